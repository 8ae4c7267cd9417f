"""A model with its data, ready to be measured. Trained and loaded models are alike here."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor

from fgsm_repro.config.vary import Variant
from fgsm_repro.data.classes import Classes
from fgsm_repro.data.dataset import DataSet, channels_first
from fgsm_repro.errors import BadInput
from fgsm_repro.models.classifier import Classifier
from fgsm_repro.names import Bounds
from fgsm_repro.training.loop import Log

Batches = Iterator[tuple[Tensor, Tensor]]

# A batch holds at most so many values, and so many inputs. Small ones leave a GPU waiting.
_CPU_BATCH, _GPU_BATCH = (5 * 2**18, 1000), (2**23, 10_000)


def largest_batch(values_an_input: int, device: torch.device) -> int:
    values, inputs = _GPU_BATCH if device.type == "cuda" else _CPU_BATCH
    return min(max(values // values_an_input, 2), inputs)


def batch_size_for(data: DataSet, device: torch.device, stated: int | None) -> int:
    """Return the stated size, or else one that splits the data evenly, so no batch is tiny."""
    if stated:
        return stated
    batches = -(-len(data) // largest_batch(data.values_an_input, device))
    size = -(-len(data) // batches)
    return size + 1 if len(data) % size == 1 and size > 1 else size


@dataclass(frozen=True)
class Subject:
    variant: Variant
    model: Classifier
    test: DataSet
    classes: Classes
    device: torch.device
    data_key: str = ""  # Two subjects with one key are tested on the same inputs.
    stated_batch_size: int | None = None
    training_set: Callable[[], DataSet] | None = None
    logs: Sequence[Log] = ()  # These are of the stages that trained its first member.
    whitened: bool = False
    readings: dict[str, Any] = field(default_factory=dict)
    notes: Sequence[str] = ()
    checksums: Callable[[], dict[str, Any]] = dict

    def data(self, limit: int | None, split: str = "test") -> DataSet:
        if split == "test":
            return self.test[:limit]
        if self.training_set is None:
            raise BadInput(f"{self.variant} was loaded, so it has no training set to measure on.")
        return self.training_set()[:limit]

    def batch_size(self, data: DataSet) -> int:
        return batch_size_for(data, self.device, self.stated_batch_size)

    def batches(self, limit: int | None) -> Batches:
        data = self.data(limit)
        return data.batches(self.batch_size(data), self.device)

    def bounds(self, clip: bool) -> Bounds | None:
        """Return the bounds that examples are clipped to, or None if they are not clipped."""
        if clip and self.test.bounds is None:
            raise BadInput(f"The data of {self.variant} has no bounds to clip to.")
        return self.test.bounds if clip else None

    def noise(self, count: int, seed: int, bounds: Bounds | None = None) -> Iterator[Tensor]:
        """Yield draws from N(0, I), in units in which the data runs from 0 to 1.

        They are the same on every device, and for every batch size: torch draws by sixteens.
        """
        generator, shape = torch.Generator().manual_seed(seed), self.test.shape
        size = self.stated_batch_size or min(
            largest_batch(self.test.values_an_input, self.device), 400
        )
        low, high = self.test.bounds or (0, 1)
        drawn_at_once = -(-size // 16) * 16
        for start in range(0, count, drawn_at_once):
            x = torch.randn(min(drawn_at_once, count - start), *shape, generator=generator)
            x = x.mul_(high - low).add_(low).to(self.device, torch.float32)
            yield from (x.clamp_(*bounds) if bounds else x).split(size)

    def filters(self) -> Tensor:
        """Return the first layer's weights, shaped as inputs if they cover a whole one."""
        filters = self.model.filters()
        if filters is None or filters.ndim < 2:
            raise BadInput(f"{self.variant} has no first layer of weights to look at.")
        filters = filters.detach().float().cpu()
        if filters.ndim == 2 and filters.shape[1] == self.test.values_an_input:
            filters = filters.view(-1, *self.test.shape)
            return filters if (images := channels_first(filters)) is None else images
        return filters

    def image_filters(self) -> Tensor:
        """Return the first layer's weights as (filters, channels, height, width)."""
        if (filters := self.filters()).ndim != 4:
            raise BadInput(f"The first layer of {self.variant} has no filters that are images.")
        return filters
