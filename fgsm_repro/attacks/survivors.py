"""The bookkeeping of an iterated attack: which inputs still resist, and the examples so far."""

import torch
from torch import Tensor

from fgsm_repro.attacks.budget import Box
from fgsm_repro.models.classifier import Classifier

# Dropping the misclassified makes a GPU wait, so between drops they only stand still.
STEPS_BETWEEN_DROPS = {"cuda": 4}


class Survivors:
    """`examples`, `y` and `box` hold the inputs that are still classified rightly."""

    examples: Tensor

    def __init__(self, model: Classifier, y: Tensor, box: Box) -> None:
        self.model, self.y, self.box = model, y, box
        self._rows = torch.arange(len(y), device=y.device)
        self._all_examples = torch.empty_like(box.lowest)
        self._all_scores: Tensor | None = None
        self._settled = torch.zeros_like(y, dtype=torch.bool)
        self._steps = 0

    def __bool__(self) -> bool:
        return len(self._rows) > 0

    def begin(self, start: Tensor) -> None:
        """Start again from these points, which are given for all of the inputs."""
        self.examples = self.box.project_(start[self._rows])

    def drop_misclassified(self, scores: Tensor, gradient: Tensor) -> Tensor:
        """Set aside the examples that these scores get wrong, and return the others' gradient."""
        if self.model.draws > 1:
            return gradient  # One unlucky draw of a random model is no reason to stop.
        right = scores.argmax(1) == self.y
        due = self._steps % STEPS_BETWEEN_DROPS.get(scores.device.type, 1) == 0
        self._steps += 1
        if due and not self.model.needs_whole_batches:
            kept = self._keep(right, scores)
            return gradient if kept is None else gradient[kept]
        return gradient * right.view(-1, *[1] * (gradient.ndim - 1))

    def end(self, scores: Tensor) -> None:
        """Take the scores of the last step from one start."""
        if self.model.draws > 1:
            scores = sum((self.model(self.examples) for _ in range(self.model.draws)), scores)
        right = scores.argmax(1) == self.y
        if self.model.needs_whole_batches:
            settled = self._settled.view(-1, *[1] * (self.examples.ndim - 1))
            self._all_examples = torch.where(settled, self._all_examples, self.examples)
            self._settled |= ~right
        elif self._keep(right, scores) is None:
            self._record(scores)

    def _record(self, scores: Tensor) -> None:
        if self._all_scores is None:
            self._all_scores = torch.empty_like(scores)
        self._all_scores.index_copy_(0, self._rows, scores)
        self._all_examples.index_copy_(0, self._rows, self.examples)

    def _keep(self, right: Tensor, scores: Tensor) -> Tensor | None:
        """Go on with these examples alone. Return their positions, or None if all are kept."""
        kept = right.nonzero()[:, 0]
        if len(kept) == len(right):
            return None
        self._record(scores)
        self._rows, self.examples, self.y = self._rows[kept], self.examples[kept], self.y[kept]
        self.box = self.box[kept]
        return kept

    def outcome(self) -> tuple[Tensor, Tensor]:
        """Return every example with its scores. A random model is scored on a fresh draw."""
        if self._all_scores is None or self.model.draws > 1:
            return self._all_examples, self.model(self._all_examples)
        return self._all_examples, self._all_scores
