"""Faster ways for a CPU to do what any model asks of it. They change nothing but rounding."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.overrides import TorchFunctionMode

from fgsm_repro import hardware

# Below this many multiplications, oneDNN's set-up costs more than it saves.
_SMALLEST_ONEDNN_PRODUCT = 2**22
_PLAIN_TENSORS = (Tensor, torch.nn.Parameter)


def onednn_is_faster(device: torch.device) -> bool:
    """Tell whether oneDNN multiplies float32 matrices faster here than PyTorch's default does.

    The default on x86 is MKL, which uses AVX-512 on Intel's CPUs only. Only AMD's have SSE4a.
    """
    features = torch.cpu.get_capabilities()
    return bool(
        device.type == "cpu"
        and torch.backends.mkldnn.is_available()
        and features.get("avx512_f")
        and features.get("sse4a")
    )


def onednn_linear(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """Compute `F.linear` with oneDNN, which takes transposed views as they are, but no autograd."""
    if x.numel() * len(weight) < _SMALLEST_ONEDNN_PRODUCT:
        return F.linear(x, weight, bias)
    return torch.ops.mkldnn._linear_pointwise(x, weight, bias, "none", [], "")


def is_emulated(x: Tensor) -> bool:
    """Tell whether this is a bfloat16 tensor on a CPU that has no instructions for that."""
    return x.dtype == torch.bfloat16 and x.is_cpu and not hardware.has_bfloat16(x.device)


def linear(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """Compute `F.linear`. Emulated bfloat16 goes through float32, which is many times as fast.

    Native bfloat16 products also sum in float32, and round once at the end.
    """
    if not is_emulated(x):
        return F.linear(x, weight, bias)
    return F.linear(x.float(), weight.float(), None if bias is None else bias.float()).bfloat16()


@cache
def keep_freed_memory() -> None:
    """Stop glibc from returning activations to the system after each step, to fault them in again.

    It keeps blocks up to the largest size that it has seen freed, which can be at most 32 MiB.
    """
    torch.empty(31 * 2**20, dtype=torch.uint8, device="cpu")


class _FrozenLinear(torch.autograd.Function):
    """A linear layer whose weights need no gradient, with no copy to or from oneDNN's layout."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(weight)
        return onednn_linear(x, weight, bias)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        (weight,) = ctx.saved_tensors
        # Only a gradient that is itself differentiated needs a product that autograd can follow.
        multiply = F.linear if torch.is_grad_enabled() else onednn_linear
        return multiply(gradient, weight.T), None, None


def _linear(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    parameters = [weight] if bias is None else [weight, bias]
    suits = (
        x.ndim > 1
        and weight.ndim == 2
        and x.numel() * len(weight) >= _SMALLEST_ONEDNN_PRODUCT
        and x.dtype == torch.float32
        # oneDNN would misread a bias that is a strided view.
        and all(part.dtype == x.dtype and part.is_contiguous() for part in parameters)
        and not torch.is_autocast_enabled("cpu")
    )
    if not suits:
        return F.linear(x, weight, bias)
    rows = x.reshape(-1, x.shape[-1])
    if torch.is_grad_enabled() and any(part.requires_grad for part in parameters):
        products = F.linear(rows.to_mkldnn(), weight, bias).to_dense()
    else:
        products = _FrozenLinear.apply(rows, weight, bias)
    return products.view(*x.shape[:-1], -1)


def _max(x: Tensor, *args: Any, **kwargs: Any) -> Any:
    """Take the maximum of a few long slices, as maxout does, by pooling, which is vectorised."""
    named = dict(zip(("dim", "keepdim"), args, strict=False)) | kwargs
    dim: Any = named.get("dim")
    suits = (
        isinstance(dim, int)
        and -x.ndim <= dim < x.ndim
        and x.dtype == torch.float32
        and x.is_contiguous()
        and x.numel() > 0
        and 2 <= x.shape[dim] <= 16 <= x.stride(dim)
    )
    if not suits:
        return torch.max(x, *args, **kwargs)
    count, length = int(x.shape[dim]), x.stride(int(dim))
    slices = x.view(-1, count, 1, length).permute(0, 3, 1, 2)
    values, indices = F.max_pool2d(slices, (count, 1), return_indices=True)
    shape = list(x.shape)
    if named.get("keepdim"):
        shape[dim] = 1
    else:
        del shape[dim]
    return torch.return_types.max((values.view(shape), indices.view(shape)))


class _StridedInputGradient(torch.autograd.Function):
    """Gives a convolution of stride 2 its input's gradient, as a convolution of stride 1.

    Each pixel of a 2 x 2 tile becomes a channel. With few channels this is up to three times as
    fast as oneDNN's own, and an attack spends much of its time there.
    """

    @staticmethod
    def forward(ctx: Any, output: Tensor, x: Tensor, weight: Tensor, padding: Any) -> Tensor:
        ctx.mark_dirty(output)
        ctx.save_for_backward(weight)
        ctx.size, ctx.padding = x.shape[2:], padding
        return output

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None, None]:
        weight = ctx.saved_tensors[0].to(gradient.dtype)
        _, channels, rows, columns = weight.shape
        tiles = (
            F.pad(weight, (0, columns % 2, 0, rows % 2)).unflatten(3, (-1, 2)).unflatten(2, (-1, 2))
        )
        spread = F.conv_transpose2d(gradient, tiles.permute(0, 3, 5, 1, 2, 4).flatten(1, 3))
        count, _, high, wide = spread.shape
        pixels = spread.permute(0, 2, 3, 1).reshape(count, high, wide, 2, 2 * channels)
        pixels = pixels.transpose(2, 3).reshape(count, 2 * high, 2 * wide, channels)
        (top, left), (height, width) = ctx.padding, ctx.size
        # Negative padding crops. A last row that no window reached gets a gradient of zero.
        edges = (0, 0, -left, width + left - 2 * wide, -top, height + top - 2 * high)
        return gradient, F.pad(pixels, edges).permute(0, 3, 1, 2), None, None


def _conv2d(x: Tensor, weight: Tensor, *rest: Any) -> Tensor:
    # `nn.Conv2d` passes the bias, the stride, the padding, the dilation and the groups.
    suits = (
        x.requires_grad
        and torch.is_grad_enabled()
        and x.ndim == 4
        and len(rest) == 5
        and (rest[1], rest[3], rest[4]) == ((2, 2), (1, 1), 1)
        and isinstance(rest[2], tuple)
        and min(weight.shape[2:]) > 2
        and x.shape[1] <= (4 if weight.shape[3] % 2 else 16)
    )
    if not suits:
        return F.conv2d(x, weight, *rest)
    return _StridedInputGradient.apply(
        F.conv2d(x.detach(), weight, *rest), x, weight.detach(), rest[2]
    )


def _flatten(x: Tensor, *dimensions: int) -> Tensor:
    """Have the gradient come back with its channels last too.

    A mix of layouts is ten times slower.
    """
    if x.requires_grad and x.ndim == 4 and not x.is_contiguous():
        x = x.view_as(x)
        if x.requires_grad:
            x.register_hook(lambda gradient: gradient.contiguous(memory_format=torch.channels_last))
    return x.flatten(*dimensions)


class _Faster(TorchFunctionMode):
    def __init__(self, device: torch.device) -> None:
        super().__init__()
        self.faster: dict[Any, Callable[..., Any]] = {
            F.conv2d: _conv2d,
            Tensor.flatten: _flatten,
            torch.flatten: _flatten,
            Tensor.max: _max,
            torch.max: _max,
        }
        if onednn_is_faster(device):
            self.faster[F.linear] = _linear

    def __torch_function__(
        self,
        function: Callable[..., Any],
        types: Any,
        args: tuple[Any, ...] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        kwargs = kwargs or {}
        if (faster := self.faster.get(function)) and args and kwargs.keys() <= {"dim", "keepdim"}:
            tensors = [given for given in args if isinstance(given, Tensor)]
            if all(type(t) in _PLAIN_TENSORS and t.layout == torch.strided for t in tensors):
                return faster(*args, **kwargs)
        return function(*args, **kwargs)


def faster_kernels(device: torch.device) -> AbstractContextManager[Any]:
    """Use these kernels in a block. Every other call to torch takes a little longer there."""
    if device.type != "cpu":
        return nullcontext()
    keep_freed_memory()
    return _Faster(device)
