"""The authors' CIFAR-10 preprocessing: contrast normalisation, then ZCA."""

from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor

from fgsm_repro.kernels import faster_kernels

LENGTH = 55.0
RIDGE = 0.1
_CHUNK = 2500


def _contrast(pixels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Flat images less their means, those means, and the factors that divide them to LENGTH."""
    flat = pixels.flatten(1).float()
    means = flat.mean(1, keepdim=True)
    centred = flat - means
    return centred, means, centred.norm(dim=1, keepdim=True).clamp(min=1e-8) / LENGTH


def normalise_contrast(pixels: Tensor) -> Tensor:
    centred, _, factors = _contrast(pixels)
    return centred / factors


@dataclass(frozen=True)
class Whitening:
    mean: Tensor
    matrix: Tensor
    inverse: Tensor

    @classmethod
    def fit(cls, pixels: Tensor) -> Self:
        size = pixels[0].numel()
        total = torch.zeros(size, dtype=torch.float64)
        products = torch.zeros(size, size, dtype=torch.float64)
        for chunk in pixels.split(_CHUNK):
            flat = normalise_contrast(chunk)
            total += flat.sum(0)
            products += _times(flat.T, flat.T)
        mean = total / len(pixels)
        variances, axes = torch.linalg.eigh(products / len(pixels) - mean.outer(mean))
        scales, axes = (variances + RIDGE).sqrt().float(), axes.float()
        return cls(mean.float(), _times(axes / scales, axes), _times(axes * scales, axes))

    def __call__(self, pixels: Tensor) -> Tensor:
        return _times(normalise_contrast(pixels) - self.mean, self.matrix).view(pixels.shape)

    def apply(self, pixels: Tensor) -> Tensor:
        """To a whole data set, in little more memory than the outcome takes."""
        white = torch.empty(pixels.shape, memory_format=torch.channels_last)
        for chunk, out in zip(pixels.split(_CHUNK), white.split(_CHUNK), strict=True):
            out.copy_(self(chunk))
        return white

    def undo(self, white: Tensor, originals: Tensor) -> Tensor:
        """Back to pixel levels, with the brightness and contrast that `originals` had."""
        _, means, factors = _contrast(originals)
        flat = _times(white.flatten(1), self.inverse) + self.mean
        return (flat * factors + means).view(white.shape)


def _times(left: Tensor, right: Tensor) -> Tensor:
    """left @ right.T"""
    with faster_kernels(left.device):
        return torch.nn.functional.linear(left, right.contiguous())
