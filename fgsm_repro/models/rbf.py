"""The shallow RBF network (section 7)."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor

from fgsm_repro.models.classifier import Trainable, zeros
from fgsm_repro.models.noise import Noise
from fgsm_repro.models.outputs import Unnormalised


class Rbf(Trainable):
    """p(class | x) = exp(-(x - mu)' B (x - mu)), with B diagonal and positive.

    The paper prints this without its minus sign.
    """

    output = Unnormalised()

    def __init__(self, inputs: int, classes: int, initial_precision: float) -> None:
        super().__init__(classes)
        self.centres = zeros(classes, inputs)
        self.log_precisions = zeros(classes, inputs)
        self.initial_precision = initial_precision

    def forward(self, x: Tensor, noise: Noise | None = None) -> Tensor:
        """The square is multiplied out, so that it takes two matrix products."""
        x, precisions = x.flatten(1), self.log_precisions.exp()
        pulls = precisions * self.centres
        cross = F.linear(x, 2 * pulls, -(pulls * self.centres).sum(1))
        return cross - F.linear(x.square(), precisions)

    def initialise(self, generator: torch.Generator, x: Tensor, y: Tensor) -> None:
        self.log_precisions.fill_(math.log(self.initial_precision))
        for label, centre in enumerate(self.centres):
            centre.copy_(x[y == label].mean(0).flatten())
