"""pylearn2's update rule: v = m * v - rate * g, w += v, then the max norm."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from fgsm_repro.models.classifier import Limits, Trainable

# A CPU updates a large matrix a block of rows at a time, so that all passes find it in the cache.
_CPU_BLOCK = 2**18


@dataclass(frozen=True)
class _Block:
    weight: Tensor
    velocity: Tensor
    working: Tensor
    max_norm: float | None
    l1: float
    l2: float


def limit_norm_(weight: Tensor, max_norm: float) -> None:
    """Shrink each row, or each filter, that is longer than the max norm."""
    norms = torch.linalg.vector_norm(weight, dim=tuple(range(1, weight.ndim)), keepdim=True)
    weight.mul_(norms.reciprocal_().mul_(max_norm).clamp_(max=1))


def _split(tensors: tuple[Tensor, ...], size: int | None) -> Iterator[tuple[Tensor, ...]]:
    if size is None:
        return iter([tensors])
    blocks = -(-tensors[0].numel() // size)
    return zip(*(tensor.detach().chunk(blocks) for tensor in tensors), strict=True)


class Update:
    """Moves the float32 weights of `master`, and copies them to the model that computes.

    The velocity has the precision of the gradients that it sums, unless there is weight decay.
    A small decay would be rounded away beside a bfloat16 gradient, so it is then float32.
    """

    def __init__(
        self, master: Trainable, working: Trainable, l1: float, l2: float, *, in_blocks: bool
    ) -> None:
        copies = {name: copy for name, copy in working.named_parameters() if copy.requires_grad}
        dtype = torch.float32 if l1 or l2 else None
        self.velocity = {name: torch.zeros_like(copy, dtype=dtype) for name, copy in copies.items()}
        self.limits = dict.fromkeys(copies, Limits()) | master.limits()
        self.copies = working is not master
        self.blocks = [
            _Block(
                weight,
                velocity,
                copy,
                self.limits[name].max_norm,
                l1=self.limits[name].rate_scale * l1 * (index == 0),
                l2=self.limits[name].rate_scale * l2 * (whole.ndim > 1),
            )
            for index, (name, whole) in enumerate(master.named_parameters())
            if name in copies
            for weight, velocity, copy in _split(
                (whole, self.velocity[name], copies[name]), _CPU_BLOCK if in_blocks else None
            )
        ]

    @torch.no_grad()
    def push(self, gradients: Sequence[Tensor], momentum: Tensor) -> None:
        """Advance the velocity, given each parameter's gradient times -rate."""
        for (name, velocity), gradient in zip(self.velocity.items(), gradients, strict=True):
            velocity.mul_(momentum).add_(gradient, alpha=self.limits[name].rate_scale)

    @torch.no_grad()
    def move(self, negative_rate: Tensor) -> None:
        """Add the weight decay to the velocity, and that to the weights."""
        for block in self.blocks:
            weight, velocity = block.weight, block.velocity
            if block.l1:
                velocity.addcmul_(weight.sign(), negative_rate * block.l1)
            if block.l2:
                velocity.addcmul_(weight, negative_rate * block.l2)
            weight.add_(velocity)
            if block.max_norm:
                limit_norm_(weight, block.max_norm)
            if self.copies:
                block.working.copy_(weight)

    def load(self, velocities: Mapping[str, Tensor]) -> None:
        for name, velocity in self.velocity.items():
            velocity.copy_(velocities[name])

    def drop_vanishing_velocity(self) -> None:
        """Zero the velocities that have decayed to subnormal numbers, which slow some CPUs."""
        for velocity in self.velocity.values():
            torch.hardshrink(velocity, 1e-25, out=velocity)
