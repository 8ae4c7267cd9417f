"""What attacks and the trainer need of a model."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from fgsm_repro.models.noise import Noise
from fgsm_repro.models.outputs import SOFTMAX, Output

# This maps scores to the gradient of some objective with respect to those scores.
AtScores = Callable[[Tensor], Tensor]


def pull_back(scores: Tensor, x: Tensor, at_scores: AtScores) -> tuple[Tensor, Tensor]:
    """Carry an objective's gradient from the scores back to the input `x` that gave them."""
    scores = scores.to(torch.promote_types(scores.dtype, torch.float32))
    # Giving autograd a gradient to start from would have it import SymPy, which is slow.
    objective = (scores * at_scores(scores.detach())).sum()
    # Handing the backward pass to a GPU's own thread takes longer than a small one does.
    with torch.autograd.set_multithreading_enabled(False):
        (gradient,) = torch.autograd.grad(objective, x)
    return scores.detach(), gradient


def backpropagate(
    scores_of: Callable[[Tensor], Tensor], x: Tensor, at_scores: AtScores
) -> tuple[Tensor, Tensor]:
    """Return the scores at `x`, and the gradient of an objective with respect to `x`."""
    with torch.inference_mode(False), torch.enable_grad():
        x = (x.clone() if x.is_inference() else x.detach()).requires_grad_()
        return pull_back(scores_of(x), x, at_scores)


class Classifier(nn.Module):
    """A classifier maps inputs to scores, (N, classes), which `output` reads."""

    output: Output = SOFTMAX
    classes: int
    # A random model's gradient is averaged over several draws.
    draws = 1
    # Where one input's scores depend on the others in its batch, an attack must not drop any.
    needs_whole_batches = False

    def backpropagate(
        self, x: Tensor, at_scores: AtScores, *, strict: bool = True
    ) -> tuple[Tensor, Tensor]:
        """As the function of that name. Unless `strict`, a gradient that is missing is zero."""
        return backpropagate(self, x, at_scores)

    def check_gradients(self) -> None:
        """Refuse the model if gradients were asked of it and none ever reached its input."""

    def filters(self) -> Tensor | None:
        """Return the first layer's weights, a row a filter, if the model has such a layer."""
        return next(self.parameters(), None)


@dataclass(frozen=True)
class Limits:
    """How the update rule treats one parameter."""

    max_norm: float | None = None  # This bounds the length of each row.
    rate_scale: float = 1.0


class Trainable(Classifier):
    """Dropout is on when a `Noise` is passed, and never otherwise: there is no train mode."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.classes = classes

    def forward(self, x: Tensor, noise: Noise | None = None) -> Tensor:
        raise NotImplementedError

    def below(self, layer: int, x: Tensor, noise: Noise | None = None) -> Tensor:
        """Return the activations of hidden layer `layer`. Layer 0 is the input."""
        return x

    def above(self, layer: int, hidden: Tensor, noise: Noise | None = None) -> Tensor:
        """Return the scores, given what `below` returned."""
        return self(hidden, noise)

    def initialise(self, generator: torch.Generator, x: Tensor, y: Tensor) -> None:
        """Set the starting weights. They are zero until then."""

    def limits(self) -> dict[str, Limits]:
        """Return the limits by parameter name. Those left out have none."""
        return {}


def zeros(*shape: int) -> nn.Parameter:
    return nn.Parameter(torch.zeros(shape))
