"""A labelled data set in memory."""

from dataclasses import dataclass, replace
from typing import Self

import torch
from torch import Tensor


@dataclass(frozen=True)
class Images:
    x: Tensor  # (N, channels, height, width)
    y: Tensor  # (N,)

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, rows: slice | Tensor) -> "Images":
        return Images(self.x[rows], self.y[rows])

    def to(self, device: torch.device, dtype: torch.dtype | None = None) -> "Images":
        return Images(self.x.to(device, dtype), self.y.to(device))

    def of_classes(self, classes: list[int]) -> "Images":
        """Only these classes, numbered from 0 in the order given."""
        rows, labels = (self.y[:, None] == torch.tensor(classes)).nonzero(as_tuple=True)
        return Images(self.x[rows], labels)


@dataclass(frozen=True)
class Dataset:
    train: Images
    test: Images
    class_names: tuple[str, ...]

    def subset(self, images: tuple[int, int] | None, classes: list[int] | None) -> Self:
        train = self.train[slice(*images)] if images else self.train
        if not classes:
            return replace(self, train=train)
        return replace(
            self,
            train=train.of_classes(classes),
            test=self.test.of_classes(classes),
            class_names=tuple(self.class_names[label] for label in classes),
        )
