"""Users' arrays, in memory or in an .npz file, which is read a batch at a time."""

import math
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from fgsm_repro.data.photos import MOST_PIXELS
from fgsm_repro.errors import BadInput

Array = NDArray[Any]
Chunks = Callable[[int, int], Iterator[Array | Tensor]]  # given a batch size and an image count

_CHANNELS = (1, 3, 4)
_SCAN_VALUES = 2**23


@dataclass(frozen=True)
class Labelled:
    """Images that can be read again and again, in batches of float32."""

    labels: Tensor
    pixels: Callable[[int], Iterator[Tensor]]  # given a batch size
    lowest: float = 0.0
    highest: float = 1.0

    @cached_property
    def values_an_image(self) -> int:
        return next(self.pixels(1)).numel()

    def batches(self, size: int, device: torch.device) -> Iterator[tuple[Tensor, Tensor]]:
        for x, y in zip(self.pixels(size), self.labels.split(size), strict=True):
            yield x.to(device), y.to(device)


def _labels(y: Array, origin: str) -> Tensor:
    if y.dtype.kind not in "biuf":
        raise BadInput(f"{origin}: y must hold class numbers, not values of type {y.dtype}.")
    if y.ndim == 2 and y.shape[1] > 1 and np.isin(y, (0, 1)).all() and (y.sum(1) == 1).all():
        y = y.argmax(1)
    if y.ndim == 0 or y.size != len(y):
        raise BadInput(f"{origin}: y has the shape {y.shape}; expected (N,), (N, 1) or one-hot.")
    if not (np.isfinite(y).all() and (y == np.floor(y.astype(float))).all()):
        raise BadInput(f"{origin}: y must hold whole numbers.")
    return torch.from_numpy(y.reshape(-1).astype(np.int64))


def _channels_are_last(shape: tuple[int, ...], origin: str) -> bool:
    if len(shape) != 4 or shape[3] not in _CHANNELS or shape[1] == shape[3] == 1:
        return False
    if shape[1] not in _CHANNELS or (shape[1] == 4 and shape[3] != 4):
        return True
    if shape[3] == 4 and shape[1] != 4:
        return False
    raise BadInput(f"{origin}: x has the shape {shape}, which is ambiguous: NCHW or NHWC?")


def _labelled(
    chunks: Chunks,
    shape: tuple[int, ...],
    dtype: np.dtype[Any],
    y: Array,
    origin: str,
    *,
    limit: int | None,
    keep_levels: bool,
    channels_last: bool,
) -> Labelled:
    labels = _labels(y, origin)
    if dtype.kind not in "biuf" or len(shape) < 2 or 0 in shape:
        raise BadInput(f"{origin}: x must hold images as numbers, not {shape} of {dtype}.")
    if shape[0] != len(labels):
        raise BadInput(f"{origin}: x has {shape[0]} images, but y has {len(labels)} labels.")
    if (values := math.prod(shape[1:])) > 3 * MOST_PIXELS:
        raise BadInput(f"{origin}: an image is larger than the limit of {MOST_PIXELS:,} pixels.")
    labels = labels[:limit]
    scanned = chunks(max(_SCAN_VALUES // values, 1), len(labels))
    ends = [(float(x.min()), float(x.max())) for x in scanned]
    if not np.isfinite(ends).all():
        raise BadInput(f"{origin}: x holds NaN or infinite pixels.")
    lowest, highest = float(np.min(ends)), float(np.max(ends))
    divisor = 1
    if dtype.kind in "iu" and lowest >= 0 and highest > 1 and not keep_levels:
        divisor = 255 if highest <= 255 else 65535 if dtype.name == "uint16" else 1

    def pixels(size: int) -> Iterator[Tensor]:
        for chunk in chunks(size, len(labels)):
            if isinstance(chunk, Tensor):
                x = chunk.float().contiguous()
            else:
                x = torch.from_numpy(np.require(chunk, np.float32, ["C", "W"]))
            x = x[:, None] if x.ndim == 3 else x
            x = x.permute(0, 3, 1, 2).contiguous() if channels_last else x
            yield x / divisor if divisor > 1 else x

    return Labelled(labels, pixels, lowest / divisor, highest / divisor)


def _as_array(given: Tensor | Array) -> Array:
    if not isinstance(given, Tensor):
        return np.asarray(given)
    return (given.float() if given.dtype == torch.bfloat16 else given).numpy(force=True)


def from_memory(
    x: Tensor | Array, y: Tensor | Array, *, limit: int | None = None, keep_levels: bool = False
) -> Labelled:
    """Whole numbers from 0 to 255 are divided by 255, unless `keep_levels`. A tensor is NCHW."""
    origin, images = "The data", x.detach() if isinstance(x, Tensor) else x
    if isinstance(images, Tensor) and images.is_floating_point():
        dtype = np.dtype(np.float32)  # it stays on its device
    else:
        images = _as_array(images)
        dtype = images.dtype

    def chunks(size: int, count: int) -> Iterator[Array | Tensor]:
        return (images[start : min(start + size, count)] for start in range(0, count, size))

    last = not isinstance(x, Tensor) and _channels_are_last(images.shape, origin)
    form = (tuple(images.shape), dtype, _as_array(y), origin)
    return _labelled(chunks, *form, limit=limit, keep_levels=keep_levels, channels_last=last)


def _header(file: Any) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    if np.lib.format.read_magic(file) == (1, 0):
        return np.lib.format.read_array_header_1_0(file)
    return np.lib.format.read_array_header_2_0(file)


def from_npz(path: Path, *, limit: int | None = None, keep_levels: bool = False) -> Labelled:
    def chunks(size: int, count: int) -> Iterator[Array]:
        with zipfile.ZipFile(path) as archive, archive.open("x.npy") as file:
            _header(file)
            for start in range(0, count, size):
                part = (min(size, count - start), *shape[1:])
                content = file.read(math.prod(part) * dtype.itemsize)
                yield np.frombuffer(content, dtype).reshape(part)

    try:
        with zipfile.ZipFile(path) as archive:
            names = [name.removesuffix(".npy") for name in archive.namelist()]
            if not {"x", "y"} <= set(names):
                raise BadInput(f"{path}: needs arrays named x and y, and has: {', '.join(names)}.")
            y = np.lib.format.read_array(archive.open("y.npy"), allow_pickle=False)
            shape, by_columns, dtype = _header(archive.open("x.npy"))
            if by_columns:  # no image lies in one piece, so it cannot be streamed
                x = np.lib.format.read_array(archive.open("x.npy"), allow_pickle=False)
                return from_memory(x, y, limit=limit, keep_levels=keep_levels)
        last, form = _channels_are_last(shape, str(path)), (shape, dtype, y, str(path))
        return _labelled(chunks, *form, limit=limit, keep_levels=keep_levels, channels_last=last)
    except BadInput:
        raise
    except (OSError, ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise BadInput(f"{path}: not a readable .npz file ({error}).") from None
