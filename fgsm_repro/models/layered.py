"""Maxout networks, dense and convolutional (section 4), and their ReLU relatives."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from fgsm_repro import kernels
from fgsm_repro.models.classifier import Limits, Trainable, zeros
from fgsm_repro.models.noise import Noise
from fgsm_repro.models.outputs import Output


def route(gradient: Tensor, pieces: Tensor, top: Tensor) -> Tensor:
    """Hand each unit's gradient to its largest piece, in dimension -2.

    Pieces that tie each get all of it. One dtype throughout keeps this vectorised.
    """
    won = torch.eq(pieces, top.unsqueeze(-2), out=torch.empty_like(pieces))
    return won.mul_(gradient.unsqueeze(-2))


class _MaxOfPieces(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, pieces: Tensor) -> Tensor:
        top = pieces.amax(-2)
        ctx.save_for_backward(pieces, top)
        return top

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Tensor:
        pieces, top = ctx.saved_tensors
        return route(gradient, pieces.detach(), top.detach())


def maxout(z: Tensor, pieces: int, *, by_index: bool) -> Tensor:
    """The largest piece of each unit. The last dimension holds piece 0 of all units, then piece 1.

    Finding the winner by equality is the fast way on a CPU, but is wrong under a compiler, which
    moves bfloat16 roundings between the two sides. Compiled steps go `by_index`.
    """
    z = z.unflatten(-1, (pieces, -1))
    if not by_index:
        return _MaxOfPieces.apply(z)
    # Not `max`, whose backward pass scatters, which cannot be fused.
    won = z.argmax(-2, keepdim=True) == torch.arange(pieces, device=z.device)[:, None]
    return torch.where(won, z, 0).sum(-2)


class Layer(nn.Module):
    """An affine map with `pieces` outputs a unit, then their maximum or a rectifier."""

    compiled = False  # true while a step is traced

    def __init__(
        self, shape: tuple[int, ...], units: int, pieces: int, limits: Limits, *, relu: bool = False
    ) -> None:
        super().__init__()
        self.pieces, self.limits, self.relu = pieces, limits, relu
        self.weight = zeros(pieces * units, *shape)
        self.bias = zeros(pieces * units)

    def activate(self, z: Tensor) -> Tensor:
        if self.pieces > 1:
            z = maxout(z, self.pieces, by_index=self.compiled)
        return z.relu() if self.relu else z

    def forward(self, x: Tensor) -> Tensor:
        return self.activate(kernels.linear(x, self.weight, self.bias))


class ConvolutionLayer(Layer):
    def __init__(
        self,
        shape: tuple[int, int, int],
        units: int,
        pieces: int,
        limits: Limits,
        *,
        relu: bool,
        pad: int,
        pool: int,
        stride: int,
    ) -> None:
        super().__init__(shape, units, pieces, limits, relu=relu)
        self.pad, self.pool, self.stride = pad, pool, stride
        self.weight.data = self.weight.data.contiguous(memory_format=torch.channels_last)

    def _pooled(self, z: Tensor) -> Tensor:
        if self.compiled and self.pool == 2 * self.stride:
            # Tiles, and then pairs of tiles: half the reads, going forward or back.
            return F.max_pool2d(F.max_pool2d(z, self.stride, ceil_mode=True), 2, 1)
        return F.max_pool2d(z, self.pool, self.stride, ceil_mode=True)

    def forward(self, x: Tensor) -> Tensor:
        # Pooling commutes with the bias and the other maximum, and leaves them a quarter as much.
        z = self._pooled(F.conv2d(x, self.weight, padding=self.pad))
        # Channels are last in memory, so neither permutation copies.
        return self.activate(z.permute(0, 2, 3, 1) + self.bias).permute(0, 3, 1, 2)


class Layered(Trainable):
    """Dropout acts on every layer's input. The first layer's is not rescaled, as in pylearn2."""

    def __init__(
        self,
        layers: list[Layer],
        output: Output,
        *,
        keep_input: float,
        keep_hidden: float,
        initial_range: float,
    ) -> None:
        super().__init__(len(layers[-1].bias))
        self.layers = nn.ModuleList(layers)
        self.stack = layers  # slicing a ModuleList builds a new module each time
        self.output = output
        self.keep_input, self.keep_hidden = keep_input, keep_hidden
        self.initial_range = initial_range

    @property
    def is_dense(self) -> bool:
        return not isinstance(self.stack[0], ConvolutionLayer)

    def dropout_mask(self, index: int, x: Tensor, noise: Noise | None) -> Tensor | None:
        keep = self.keep_hidden if index else self.keep_input
        if noise is None or keep == 1:
            return None
        mask = noise.mask(x, keep)
        return mask.mul_(1 / keep) if index else mask

    def _run(self, x: Tensor, noise: Noise | None, start: int, stop: int) -> Tensor:
        for index in range(start, stop):
            layer = self.stack[index]
            x = x if isinstance(layer, ConvolutionLayer) else x.flatten(1)
            mask = self.dropout_mask(index, x, noise)
            x = layer(x if mask is None else x * mask)
        return x

    def forward(self, x: Tensor, noise: Noise | None = None) -> Tensor:
        return self.above(0, x, noise)

    def below(self, layer: int, x: Tensor, noise: Noise | None = None) -> Tensor:
        return self._run(x, noise, 0, layer)

    def above(self, layer: int, hidden: Tensor, noise: Noise | None = None) -> Tensor:
        return self._run(hidden, noise, layer, len(self.stack))

    def initialise(self, generator: torch.Generator, x: Tensor, y: Tensor) -> None:
        for layer in self.stack:
            nn.init.uniform_(layer.weight, -self.initial_range, self.initial_range, generator)

    def limits(self) -> dict[str, Limits]:
        limits = {}
        for index, layer in enumerate(self.stack):
            limits[f"layers.{index}.weight"] = layer.limits
            limits[f"layers.{index}.bias"] = Limits(rate_scale=layer.limits.rate_scale)
        return limits

    def filters(self) -> Tensor:
        """Return the filters with the pieces of each unit side by side."""
        first = self.stack[0]
        return first.weight.unflatten(0, (first.pieces, -1)).transpose(0, 1).flatten(0, 1)
