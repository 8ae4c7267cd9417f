"""Error and confidence, summed batch by batch."""

import torch
from torch import Tensor

from fgsm_repro.errors import RunFailed
from fgsm_repro.models.outputs import Output
from fgsm_repro.report.statistics import Row, fields, mean_percentage, rate


def predict(output: Output, scores: Tensor) -> tuple[Tensor, Tensor]:
    """The predicted class, and the confidence: that class's probability."""
    classes = scores.argmax(1)
    confidence = output.probabilities(scores).gather(1, classes[:, None])[:, 0]
    if confidence.isnan().any():
        raise RunFailed("The model's outputs are NaN, so there are no numbers to report.")
    return classes, confidence


class Tally:
    def __init__(self) -> None:
        # Over all images and over the mistakes: the count, and the confidence's sum and squares.
        self._sums = torch.zeros(2, 3, dtype=torch.float64)

    def add(self, wrong: Tensor, confidence: Tensor) -> None:
        confidence = confidence.double()
        every = torch.ones_like(confidence)
        powers = torch.stack([every, confidence, confidence.square()])
        self._sums += (torch.stack([every, wrong.double()])[:, None] * powers).sum(2).cpu()

    def add_scores(self, output: Output, scores: Tensor, y: Tensor) -> None:
        classes, confidence = predict(output, scores)
        self.add(classes != y, confidence)

    def row(self) -> Row:
        (n, total, squares), (mistakes, wrong_total, wrong_squares) = self._sums.tolist()
        return {
            "n": int(n),
            "mistakes": int(mistakes),
            **fields(
                error=rate(int(mistakes), int(n)),
                confidence=mean_percentage(total, squares, int(n)),
                confidence_on_mistakes=mean_percentage(wrong_total, wrong_squares, int(mistakes)),
            ),
        }
