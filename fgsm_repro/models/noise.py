"""The randomness of one training step."""

import math

import torch
from torch import Tensor

_HALF = 2**15


def _laid_out(row: Tensor, like: Tensor) -> Tensor:
    """With the shape and the memory layout of `like`."""
    if like.is_contiguous() or like.ndim != 4:
        return row.view(like.shape)
    return row.view(like.permute(0, 2, 3, 1).shape).permute(0, 3, 1, 2)


class Noise:
    """Deals out masks and samples from a row of raw 16-bit numbers.

    Raw bits cost a tenth of what `bernoulli_` does on a CPU, and they leave the step a pure
    function of its tensors, which is what a compiler needs. Given no bits, it deals zeros and
    counts: that is how a step learns how many it needs.
    """

    def __init__(self, bits: Tensor | None, *, used: int = 0, stride: int = 1) -> None:
        self.bits, self.used, self.stride = bits, used, stride

    def first_half(self) -> "Noise":
        """Deal ahead of time the masks that the first half of the next batch will get."""
        return Noise(self.bits, used=self.used, stride=2)

    def _take(self, like: Tensor) -> Tensor:
        """A number for each element of `like`, in a row."""
        start, self.used = self.used, self.used + self.stride * like.numel()
        if self.bits is None:
            return like.new_zeros(like.numel(), dtype=torch.int16)
        return self.bits[start : start + like.numel()]

    def mask(self, like: Tensor, probability: float) -> Tensor:
        """Ones with this probability, to the nearest 1 in 65,536, and zeros elsewhere."""
        highest = max(round(probability * 2 * _HALF), 1) - _HALF - 1
        bits = self._take(like)
        # Integers compare and convert several times faster than bools do.
        return _laid_out(torch.le(bits, highest, out=torch.empty_like(bits)).to(like.dtype), like)

    def uniform(self, like: Tensor) -> Tensor:
        """U(-1, 1), in float32."""
        return _laid_out(self._take(like).float().add_(0.5).div_(_HALF), like)

    def normal(self, like: Tensor) -> Tensor:
        return self.uniform(like).erfinv_().mul_(math.sqrt(2)).to(like.dtype)
