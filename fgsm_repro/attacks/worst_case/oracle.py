"""The model as a search sees it: margins and their gradients, with a count of the passes spent."""

import math
from functools import partial

import torch
from torch import Tensor

from fgsm_repro.models.classifier import Classifier


def of_other_classes(scores: Tensor, y: Tensor) -> Tensor:
    """Return the scores with the true class put below every other."""
    return scores.scatter(1, y[:, None], -math.inf)


def margin_to(scores: Tensor, y: Tensor, rival: Tensor | None = None) -> Tensor:
    """Return the true class's score less a rival's, which by default is the best other class.

    It is negative where the rival wins. A NaN counts as no progress at all.
    """
    if rival is None:
        other = of_other_classes(scores, y).amax(1, keepdim=True)
    else:
        other = scores.gather(1, rival[:, None])
    margin = scores.gather(1, y[:, None]) - other
    return margin.float().nan_to_num(math.inf, math.inf).view(-1)


class Oracle:
    """A forward pass on one input counts as one pass, and so does a backward pass."""

    def __init__(self, model: Classifier, batch_size: int) -> None:
        self.model, self.batch_size, self.passes = model, batch_size, 0

    def fresh_scores(self, x: Tensor) -> Tensor:
        self.passes += (count := len(x))
        if count <= self.batch_size:
            return self.model(x)
        return torch.cat([self.model(part) for part in x.split(self.batch_size)])

    def scores(self, x: Tensor) -> Tensor:
        """Return the scores, or their mean over several draws if the model is random."""
        total = self.fresh_scores(x)
        for _ in range(self.model.draws - 1):
            total = total + self.fresh_scores(x)
        return total if self.model.draws == 1 else total / self.model.draws

    def ascent(self, x: Tensor, y: Tensor, rival: Tensor | None) -> tuple[Tensor, Tensor]:
        """Return the scores, and the direction in which the margin to a rival falls."""

        def at_scores(scores: Tensor, rows: slice) -> Tensor:
            if rival is None:
                return self.model.output.exact_gradient(scores, y[rows])
            direction = torch.zeros_like(scores).scatter_(1, rival[rows, None], 1)
            return direction.scatter_(1, y[rows, None], -1)

        parts = []
        for start in range(0, len(x), self.batch_size):
            rows = slice(start, start + self.batch_size)
            parts.append(
                self.model.backpropagate(x[rows], partial(at_scores, rows=rows), strict=False)
            )
        self.passes += 2 * self.model.draws * len(x)
        scores, gradient = parts[0] if len(parts) == 1 else map(torch.cat, zip(*parts, strict=True))
        return scores if self.model.draws == 1 else self.scores(x), gradient
