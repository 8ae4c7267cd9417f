"""The paper's other ways of moving along the gradient: scaling it, and rotating towards it."""

import math

import torch
from torch import Tensor


def _lengths(x: Tensor) -> Tensor:
    return torch.linalg.vector_norm(x, dim=tuple(range(1, x.ndim)), keepdim=True)


def _unit(x: Tensor) -> Tensor:
    tiny = torch.finfo(x.dtype).tiny
    # It is scaled first, since the square of a tiny gradient underflows.
    largest = x.detach().abs().amax(tuple(range(1, x.ndim)), keepdim=True)
    x = x / torch.where(largest > 0, largest.clamp(min=tiny), 1)
    return x / torch.where(largest > 0, _lengths(x).clamp(min=tiny), 1)


def scaled(gradient: Tensor) -> Tensor:
    """Return the gradient itself, at the length that its sign has (section 6)."""
    return _unit(gradient) * math.sqrt(gradient[0].numel())


def rotate(x: Tensor, gradient: Tensor, degrees: float) -> Tensor:
    """Turn each image, as a vector of pixels, towards its gradient (section 4)."""
    along = _unit(x)
    overlap = (gradient * along).sum(tuple(range(1, x.ndim)), keepdim=True)
    across, angle = _unit(gradient - along * overlap), math.radians(degrees)
    return x * math.cos(angle) + across * _lengths(x) * math.sin(angle)
