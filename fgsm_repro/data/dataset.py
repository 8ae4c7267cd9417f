"""Labelled data: `Images` in memory for training, and a `DataSet` that streams for measuring."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from fgsm_repro.names import Bounds

Rows = NDArray[np.int64]
# A reader takes rising row numbers and a batch size, and yields those rows as float32 batches.
Reader = Callable[[Rows, int], Iterator[Tensor]]

_CHANNEL_COUNTS = (1, 3, 4)


@dataclass(frozen=True)
class Images:
    x: Tensor
    y: Tensor

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, rows: slice | Tensor) -> "Images":
        return Images(self.x[rows], self.y[rows])

    def to(self, device: torch.device, dtype: torch.dtype | None = None) -> "Images":
        return Images(self.x.to(device, dtype), self.y.to(device))


@dataclass(frozen=True)
class Description:
    """What a network and a training's key need to know of their data, without reading it."""

    shape: tuple[int, ...]
    class_names: tuple[str, ...]
    training_images: int
    checksum: str


@dataclass(frozen=True)
class DataSet:
    """Labelled inputs that can be read again and again, a batch at a time."""

    read: Reader
    rows: Rows
    labels: Tensor
    shape: tuple[int, ...]  # This is the shape of one input, as the user stored it.
    bounds: Bounds | None
    checksum: Callable[[], str]
    # The labels count along these names, where the data has any.
    class_names: tuple[str, ...] | None = None
    files: Sequence[str] | None = None
    # Photos are read in a shuffled order. This gives each row its place in the user's own.
    places: Sequence[int] | None = None
    readings: dict[str, Any] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, part: slice | Rows) -> Self:
        return replace(self, rows=self.rows[part], labels=self.labels[part])

    def of_classes(self, classes: Sequence[int]) -> Self:
        """Keep only these classes, numbered from 0 in the order given."""
        kept, labels = (self.labels[:, None] == torch.tensor(classes)).nonzero(as_tuple=True)
        names = self.class_names and tuple(self.class_names[label] for label in classes)
        return replace(self, rows=self.rows[kept.numpy()], labels=labels, class_names=names)

    def sample(self, count: int) -> Self:
        """Keep a fixed random choice of the inputs, in their order."""
        return self[np.sort(np.random.default_rng(0).permutation(len(self))[:count])]

    def batches(self, size: int, device: torch.device) -> Iterator[tuple[Tensor, Tensor]]:
        labels = self.labels.to(device).split(size)
        for x, y in zip(self.read(self.rows, size), labels, strict=True):
            yield x.to(device), y

    def in_memory(self) -> Images:
        return Images(next(self.read(self.rows, len(self))), self.labels)

    @property
    def values_an_input(self) -> int:
        return math.prod(self.shape)


def in_memory_reader(x: Tensor | NDArray[Any]) -> Callable[[Rows, int], Iterator[Any]]:
    """Read rows of an array or a tensor. A run of neighbouring rows is not copied."""

    def read(rows: Rows, size: int) -> Iterator[Any]:
        for start in range(0, len(rows), size):
            part = rows[start : start + size]
            yield x[part[0] : part[-1] + 1] if part[-1] - part[0] + 1 == len(part) else x[part]

    return read


def channel_axis(shape: Sequence[int]) -> int | None:
    """Return 0 or 2 for an image whose shape shows where its channels are, and None otherwise."""
    if len(shape) != 3:
        return None
    # Four channels are rare, so one or three at the other end win over them.
    for counts in (_CHANNEL_COUNTS[:2], _CHANNEL_COUNTS):
        if ends := [axis for axis in (0, 2) if shape[axis] in counts]:
            return ends[0] if len(ends) == 1 else None
    return None


def channels_first(x: Tensor) -> Tensor | None:
    """View a batch as (N, channels, height, width), or return None if it holds no images."""
    if x.ndim == 3:
        return x[:, None]
    axis = channel_axis(x.shape[1:])
    return None if axis is None else x.movedim(axis + 1, 1)
