"""What attacks and the trainer need of a model."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from fgsm_repro.models.noise import Noise
from fgsm_repro.models.outputs import SOFTMAX, Output


class Classifier(nn.Module):
    """Maps images to scores, (N, classes), which `output` reads."""

    output: Output = SOFTMAX


@dataclass(frozen=True)
class Limits:
    """How the update rule treats one parameter."""

    max_norm: float | None = None  # of each row
    rate_scale: float = 1.0


class Trainable(Classifier):
    """Dropout is on when a `Noise` is passed, and never otherwise: there is no train mode."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.classes = classes

    def forward(self, x: Tensor, noise: Noise | None = None) -> Tensor:
        raise NotImplementedError

    def below(self, layer: int, x: Tensor, noise: Noise | None = None) -> Tensor:
        """The activations of hidden layer `layer`. Layer 0, which all models have, is the input."""
        return x

    def above(self, layer: int, hidden: Tensor, noise: Noise | None = None) -> Tensor:
        """The scores, given what `below` returned."""
        return self(hidden, noise)

    def initialise(self, generator: torch.Generator, x: Tensor, y: Tensor) -> None:
        """Set the starting weights. They are zero until then."""

    def limits(self) -> dict[str, Limits]:
        """By parameter name; those left out have none."""
        return {}

    def filters(self) -> Tensor:
        """The first layer's weights, a row a filter."""
        return next(self.parameters())


def zeros(*shape: int) -> nn.Parameter:
    return nn.Parameter(torch.zeros(shape))
