"""A model from elsewhere, with what its source says of its input and its classes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from fgsm_repro.data.classes import IMAGENET_CLASSES, Classes
from fgsm_repro.data.photos import Framing
from fgsm_repro.errors import BadInput


@dataclass(frozen=True)
class ExternalModel:
    module: nn.Module
    mean: list[float] | None = None
    std: list[float] | None = None
    framing: Framing | None = None
    classes: Classes | None = None
    shape: tuple[int, ...] | None = None  # It takes inputs of exactly this shape.
    batch_size: int | None = None  # It takes batches of exactly this size.
    source_checksums: list[str] = field(default_factory=list)
    readings: dict[str, Any] = field(default_factory=dict)

    @property
    def device(self) -> torch.device | None:
        tensors = chain(self.module.parameters(), self.module.buffers())
        return next((tensor.device for tensor in tensors), None)

    def own_classes(self) -> Classes | None:
        """Return the classes as they were stated, or as the module names them."""
        if self.classes:
            return self.classes
        by_index = getattr(getattr(self.module, "config", None), "id2label", None)
        listed = [by_index[i] for i in sorted(by_index)] if isinstance(by_index, dict) else None
        for names in (*(getattr(self.module, n, None) for n in ("class_names", "classes")), listed):
            if isinstance(names, list | tuple):
                return Classes.named([str(name) for name in names])
        return None

    def classes_for(self, count: int, *, named_labels: bool) -> Classes:
        """Return the model's classes, now that its scores have shown how many there are."""
        own = self.own_classes()
        if own and own.count == count:
            return own
        if self.classes:
            raise BadInput(f"{self.classes.count} class names, but the model has {count} classes.")
        if count == IMAGENET_CLASSES and named_labels:
            return Classes(count, Classes.imagenet().aliases, assumed=True)
        return Classes(count)


class Function(nn.Module):
    """A plain function as a module. A module's own method brings that module's weights along."""

    def __init__(self, function: Callable[[Tensor], Any]) -> None:
        super().__init__()
        self.function, self.owner = function, getattr(function, "__self__", None)

    def forward(self, x: Tensor) -> Any:
        return self.function(x)


def stated_classes(given: str | list[str]) -> Classes:
    """Read a file that has a class's name on each line, or take a list of names."""
    if isinstance(given, str):
        try:
            lines = Path(given).read_text("utf-8-sig").strip().splitlines()
        except (OSError, UnicodeError) as error:
            raise BadInput(f"--classes {given}: not a readable UTF-8 file ({error}).") from None
        given = [line.strip() for line in lines]
    return Classes.named(given)
