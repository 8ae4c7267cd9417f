"""Users' arrays, in memory or in an .npz file, which is read a batch at a time."""

import hashlib
import math
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from fgsm_repro.config.data import DataSettings
from fgsm_repro.data.dataset import DataSet, Rows, in_memory_reader
from fgsm_repro.data.photos import MOST_PIXELS
from fgsm_repro.data.scale import Values, bounds_of, choose_scale
from fgsm_repro.errors import BadInput
from fgsm_repro.files import file_checksum

Array = NDArray[Any]
StoredReader = Callable[[Rows, int], Iterator[Array | Tensor]]

_SCAN_VALUES = 2**23


def as_array(given: Any, origin: str) -> Array:
    if isinstance(given, Tensor):
        return (given.float() if given.dtype == torch.bfloat16 else given).numpy(force=True)
    if isinstance(given, list | tuple) and given and isinstance(given[0], Tensor):
        given = [as_array(part, origin) for part in given]
    try:
        return np.asarray(given)
    except (ValueError, TypeError) as error:
        raise BadInput(f"{origin} is not one array of numbers ({error}).") from None


def class_numbers(y: Array, origin: str) -> Tensor:
    if y.dtype.kind not in "biuf":
        raise BadInput(f"{origin}: y must hold class numbers, not values of type {y.dtype}.")
    if y.ndim == 2 and y.shape[1] > 1 and np.isin(y, (0, 1)).all() and (y.sum(1) == 1).all():
        y = y.argmax(1)
    if y.ndim == 0 or y.size != len(y):
        raise BadInput(f"{origin}: y has the shape {y.shape}; expected (N,), (N, 1) or one-hot.")
    if y.dtype.kind == "f" and not (np.isfinite(y).all() and (y == np.floor(y)).all()):
        raise BadInput(f"{origin}: y must hold whole numbers.")
    return torch.from_numpy(y.reshape(-1).astype(np.int64))


def _ends(x: Array | Tensor) -> list[float]:
    if isinstance(x, Tensor):
        return torch.stack(x.aminmax()).tolist()
    return [float(x.min()), float(x.max())]


def _checksum(read: StoredReader, labels: Tensor, size: int) -> str:
    checksum = hashlib.sha256(labels.numpy().tobytes())
    for chunk in read(np.arange(len(labels)), size):
        checksum.update(as_array(chunk, "The data").tobytes())
    return checksum.hexdigest()


def from_reader(
    read: StoredReader,
    shape: tuple[int, ...],
    dtype: np.dtype[Any],
    y: Array,
    settings: DataSettings,
    origin: str,
    limit: int | None = None,
    checksum: Callable[[], str] | None = None,
) -> DataSet:
    """Check stored values, and make a data set that reads them in the shape that they have."""
    if dtype.kind not in "biuf" or len(shape) < 2 or 0 in shape:
        raise BadInput(f"{origin}: x must hold images as numbers, not {shape} of {dtype}.")
    labels = class_numbers(y, origin)
    if shape[0] != len(labels):
        raise BadInput(f"{origin}: x has {shape[0]} images, but y has {len(labels)} labels.")
    if (count := math.prod(shape[1:])) > 3 * MOST_PIXELS:
        raise BadInput(f"{origin}: an image is larger than the limit of {MOST_PIXELS:,} pixels.")
    labels = labels[:limit]
    rows, size = np.arange(len(labels)), max(_SCAN_VALUES // count, 1)
    ends = np.array([_ends(x) for x in read(rows, size)])
    values = Values(dtype.name, float(ends.min()), float(ends.max()))
    scale = choose_scale(values, settings, origin, images=len(shape) > 2)

    def scaled(rows: Rows, size: int) -> Iterator[Tensor]:
        for chunk in read(rows, size):
            if isinstance(chunk, Tensor):
                x = chunk.float().contiguous()
            else:
                x = torch.from_numpy(np.require(chunk, np.float32, ["C", "W"]))
            yield x if scale == 1 else x / scale

    return DataSet(
        scaled,
        rows,
        labels,
        shape[1:],
        bounds_of(settings),
        checksum or (lambda: _checksum(read, labels, size)),
        readings={"scale": scale, "range": [values.lowest / scale, values.highest / scale]},
    )


def from_memory(
    x: Any, y: Any, settings: DataSettings, origin: str = "The data", limit: int | None = None
) -> DataSet:
    if isinstance(x, Tensor) and x.is_floating_point() and x.layout == torch.strided:
        x, dtype = x.detach(), np.dtype(np.float32)  # It stays on its device.
    else:
        x = as_array(x, f"{origin}: x")
        dtype = x.dtype
    labels = as_array(y, f"{origin}: y")
    return from_reader(in_memory_reader(x), tuple(x.shape), dtype, labels, settings, origin, limit)


def _header(file: Any) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    if np.lib.format.read_magic(file) == (1, 0):
        return np.lib.format.read_array_header_1_0(file)
    return np.lib.format.read_array_header_2_0(file)


def from_npz(path: Path, settings: DataSettings, limit: int | None = None) -> DataSet:
    def read(rows: Rows, size: int) -> Iterator[Array]:
        with zipfile.ZipFile(path) as archive, archive.open("x.npy") as file:
            _header(file)
            first, length = file.tell(), math.prod(shape[1:]) * dtype.itemsize
            for start in range(0, len(rows), size):
                part, content = rows[start : start + size], []
                for run in np.split(part, np.flatnonzero(np.diff(part) > 1) + 1):
                    file.seek(first + int(run[0]) * length)
                    content.append(file.read(len(run) * length))
                yield np.frombuffer(b"".join(content), dtype).reshape(len(part), *shape[1:])

    try:
        with zipfile.ZipFile(path) as archive:
            names = [name.removesuffix(".npy") for name in archive.namelist()]
            if not {"x", "y"} <= set(names):
                raise BadInput(f"{path}: needs arrays named x and y, and has: {', '.join(names)}.")
            y = np.lib.format.read_array(archive.open("y.npy"), allow_pickle=False)
            shape, by_columns, dtype = _header(archive.open("x.npy"))
            if by_columns:  # No image lies in one piece, so the file cannot be streamed.
                x = np.lib.format.read_array(archive.open("x.npy"), allow_pickle=False)
                return from_memory(x, y, settings, str(path), limit)
        return from_reader(
            read, shape, dtype, y, settings, str(path), limit, lambda: file_checksum(path)
        )
    except BadInput:
        raise
    except (OSError, ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise BadInput(f"{path}: not a readable .npz file ({error}).") from None
