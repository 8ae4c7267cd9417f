"""The gradient of the loss with respect to the input, and the single steps made from it."""

import math
from collections.abc import Callable

import torch
from torch import Tensor

from fgsm_repro.models.outputs import Output
from fgsm_repro.names import Gradient

Bounds = tuple[float, float]


def loss_gradient(
    scores_of: Callable[[Tensor], Tensor],
    output: Output,
    x: Tensor,
    y: Tensor,
    gradient: Gradient = "exact",
) -> tuple[Tensor, Tensor]:
    """The scores at `x`, and a positive multiple of dJ/dx for each image.

    The loss is summed, not averaged, so that small gradients do not underflow in a large batch.
    """
    with torch.inference_mode(False), torch.enable_grad():
        x, y = (given.clone() if given.is_inference() else given.detach() for given in (x, y))
        x.requires_grad_()
        scores = scores_of(x)
        scores = scores.to(torch.promote_types(scores.dtype, torch.float32))
        # Handing the backward pass to a GPU's own thread takes longer than a small one does.
        with torch.autograd.set_multithreading_enabled(False):
            (slope,) = torch.autograd.grad(scores, x, output.slope(scores.detach(), y, gradient))
    return scores.detach(), slope


def step(x: Tensor, direction: Tensor, eps: float, bounds: Bounds | None = None) -> Tensor:
    """x + eps * direction. With the gradient's sign as the direction, this is FGSM (section 4)."""
    moved = torch.add(x, direction, alpha=eps)
    return moved.clamp_(*bounds) if bounds else moved


def _lengths(x: Tensor) -> Tensor:
    return torch.linalg.vector_norm(x, dim=tuple(range(1, x.ndim)), keepdim=True)


def _unit(x: Tensor) -> Tensor:
    tiny = torch.finfo(x.dtype).tiny
    # Scaled first, since the square of a tiny gradient underflows.
    x = x / x.abs().amax(tuple(range(1, x.ndim)), keepdim=True).clamp(min=tiny)
    return x / _lengths(x).clamp(min=tiny)


def scaled(slope: Tensor) -> Tensor:
    """The gradient itself, at the length that its sign has (section 6)."""
    return _unit(slope) * math.sqrt(slope[0].numel())


def rotate(x: Tensor, slope: Tensor, degrees: float) -> Tensor:
    """Turn each image, as a vector of pixels, towards its gradient (section 4)."""
    along = _unit(x)
    across = _unit(slope - along * (slope * along).sum(tuple(range(1, x.ndim)), keepdim=True))
    angle = math.radians(degrees)
    return x * math.cos(angle) + across * _lengths(x) * math.sin(angle)
