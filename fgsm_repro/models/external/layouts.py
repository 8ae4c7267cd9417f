"""The forms in which a model may take its input."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from fgsm_repro.data.dataset import channel_axis
from fgsm_repro.errors import BadInput
from fgsm_repro.names import Layout

Arrange = Callable[[Tensor], Tensor]


def _as_is(x: Tensor) -> Tensor:
    return x


def layouts(shape: Sequence[int], channels_first: bool) -> dict[Layout, Arrange]:
    """Return the layouts that inputs of this shape can be given. The first changes nothing."""
    found: dict[Layout, Arrange] = {"as-is": _as_is}
    if len(shape) == 2:
        found |= {"nchw": lambda x: x[:, None], "nhwc": lambda x: x[..., None], "nhw": _as_is}
    if len(shape) == 3:
        axis = 0 if channels_first else channel_axis(shape)
        found["nchw"] = _as_is if axis == 0 else lambda x: x.permute(0, 3, 1, 2)
        found["nhwc"] = _as_is if axis == 2 else lambda x: x.permute(0, 2, 3, 1)
        if axis is not None and shape[axis] == 1:
            found["nhw"] = lambda x: x.squeeze(axis + 1)
    found["flat"] = _as_is if len(shape) == 1 else lambda x: x.flatten(1)
    return found


def others(found: dict[Layout, Arrange]) -> list[Layout]:
    """Name the layouts that change something."""
    return [name for name, arrange in found.items() if arrange is not _as_is]


def per_channel(values: Sequence[float], x: Tensor, channels_first: bool, option: str) -> Tensor:
    """Shape a mean or a deviation so that it meets the channels of `x`, or its features."""
    shape = [1] * x.ndim
    if len(values) > 1:
        ends = (1,) if channels_first else (1, x.ndim - 1)
        axes = sorted({axis for axis in ends if x.shape[axis] == len(values)})
        if not axes:
            axis = 1 + (0 if channels_first else channel_axis(x.shape[1:]) or 0)
            raise BadInput(
                f"{option} has {len(values)} values, but the images have "
                f"{x.shape[axis]} channel(s)."
            )
        if len(axes) > 1:
            raise BadInput(
                f"{option} is ambiguous: either end of the shape {tuple(x.shape[1:])} could hold "
                "the channels. Normalise inside the model."
            )
        shape[axes[0]] = len(values)
    return torch.tensor(values, dtype=torch.float32, device=x.device).view(shape)
