"""The gradient of the loss with respect to the input."""

from collections.abc import Callable

from torch import Tensor

from fgsm_repro.models.classifier import Classifier, backpropagate
from fgsm_repro.models.outputs import Output
from fgsm_repro.names import GradientKind


def input_gradient(
    model: Classifier, x: Tensor, y: Tensor, kind: GradientKind = "exact"
) -> tuple[Tensor, Tensor]:
    """Return the scores at `x`, and a positive multiple of dJ/dx for each input.

    The loss is summed, not averaged, so that small gradients do not underflow in a large batch.
    """
    return model.backpropagate(x, lambda scores: model.output.gradient(scores, y, kind))


def loss_gradient(
    scores_of: Callable[[Tensor], Tensor],
    output: Output,
    x: Tensor,
    y: Tensor,
    kind: GradientKind = "exact",
) -> tuple[Tensor, Tensor]:
    """Do as `input_gradient` for any function that gives scores, such as a net's upper layers."""
    return backpropagate(scores_of, x, lambda scores: output.gradient(scores, y, kind))
