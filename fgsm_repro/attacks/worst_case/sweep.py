"""The worst case over a list of eps, with every example that counts checked afresh."""

import math
from collections import Counter

import torch
from torch import Tensor

from fgsm_repro.attacks.budget import Box
from fgsm_repro.attacks.worst_case.oracle import Oracle
from fgsm_repro.attacks.worst_case.strategy import OnSearchProgress, Search
from fgsm_repro.errors import BadInput
from fgsm_repro.models.classifier import Classifier
from fgsm_repro.names import Bounds


class WorstCase:
    """The worst example so far of each of some inputs. Call `search` with rising eps.

    What is broken at one eps keeps its example at a larger one, so the error never falls.
    """

    def __init__(
        self,
        model: Classifier,
        x: Tensor,
        y: Tensor,
        bounds: Bounds | None,
        batch_size: int,
        seed: int,
    ) -> None:
        if model.needs_whole_batches:
            raise BadInput("worst-case needs a model whose scores do not depend on the batch.")
        self.x, self.y, self.bounds, self.oracle = x, y, bounds, Oracle(model, batch_size)
        self.generator = torch.Generator().manual_seed(seed)
        self.examples, self.scores = x.clone(), self.oracle.fresh_scores(x)
        self.found_by = Counter[str]()
        self.still_rising = False

    @property
    def _open(self) -> Tensor:
        """Return the inputs that are left to attack. One draw of a random model settles none."""
        right = self.scores.argmax(1) == self.y
        return (right | (self.oracle.model.draws > 1)).nonzero()[:, 0]

    def _take(self, rows: Tensor, examples: Tensor, eps: float) -> None:
        """Put examples back inside their budget, and score them afresh."""
        box = Box.strictly_around(self.x[rows], eps, self.bounds)
        examples = box.project_(torch.where(examples.isnan(), self.x[rows], examples))
        assert box.holds(examples).all()
        self.examples[rows], self.scores[rows] = examples, self.oracle.fresh_scores(examples)

    def offer(self, rows: Tensor, examples: Tensor, eps: float) -> None:
        """Take the examples with which another attack broke some inputs, to save searching."""
        wanted = torch.isin(rows, self._open)
        if wanted.any() and self.oracle.model.draws == 1:
            self._take(rows[wanted], examples[wanted], eps)

    @torch.no_grad()
    def search(
        self,
        eps: float,
        budget: float = 1.0,
        most_passes: float = math.inf,
        on_progress: OnSearchProgress = lambda share, broken: None,
        may_survive: int = 0,
    ) -> None:
        """Attack what is not yet broken. If Ctrl-C stops this, what it found is kept."""
        rows, self.still_rising = self._open, False
        if not (eps and len(rows)):
            return
        settled = len(self.y) - len(rows)
        search = Search(
            self.oracle,
            self.x[rows],
            self.y[rows],
            eps,
            self.bounds,
            self.generator,
            lambda share, broken: on_progress(share, settled + broken),
        )
        try:
            search.run(budget, most_passes, may_survive)
        finally:
            self._take(rows, search.points, eps)
            self.found_by += search.found_by
            self.still_rising = search.still_rising
