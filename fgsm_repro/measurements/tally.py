"""Error and confidence, summed batch by batch."""

import torch
from torch import Tensor

from fgsm_repro.errors import RunFailed
from fgsm_repro.models.outputs import Output
from fgsm_repro.results.statistics import Row, fields, mean_percentage, rate

_BATCHES_BETWEEN_SUMS = 64


def predict(output: Output, scores: Tensor) -> tuple[Tensor, Tensor]:
    """Return the predicted class, and the confidence, which is that class's probability."""
    classes = scores.argmax(1)
    return classes, output.probabilities(scores).gather(1, classes[:, None])[:, 0]


def check_numbers(values: Tensor) -> None:
    if values.isnan().any():
        raise RunFailed("The model's outputs are NaN, so there are no numbers to report.")


class Tally:
    """Batches stay on their device until they are summed, so that a GPU seldom waits for the host.

    The sums are taken on the CPU, since not every device has float64.
    """

    def __init__(self) -> None:
        self._waiting: list[Tensor] = []
        # Over all inputs and over the mistakes, this holds the count, and the sum of the confidence
        # and of its square.
        self._sums = torch.zeros(2, 3, dtype=torch.float64, device="cpu")

    def add(self, wrong: Tensor, confidence: Tensor) -> None:
        self._waiting.append(torch.stack([wrong.to(confidence.dtype), confidence]))
        if len(self._waiting) == _BATCHES_BETWEEN_SUMS:
            self._sum()

    def add_scores(self, output: Output, scores: Tensor, y: Tensor) -> Tensor:
        """Count a batch, and return its predicted classes."""
        classes, confidence = predict(output, scores)
        self.add(classes != y, confidence)
        return classes

    def _sum(self) -> None:
        if self._waiting:
            wrong, confidence = torch.cat(self._waiting, 1).cpu().double()
            check_numbers(confidence)
            every = torch.ones_like(confidence)
            powers = torch.stack([every, confidence, confidence.square()])
            self._sums += torch.stack([every, wrong]) @ powers.T
            self._waiting.clear()

    def row(self) -> Row:
        self._sum()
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
