"""Data that comes as Python objects: a pair of arrays, a list, a Dataset or a DataLoader."""

import tempfile
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from torch.utils import data as torch_data

from fgsm_repro.config.data import DataSettings
from fgsm_repro.data import arrays
from fgsm_repro.data.arrays import Array, as_array
from fgsm_repro.data.dataset import DataSet, Rows
from fgsm_repro.errors import BadInput
from fgsm_repro.user_code import users_fault

_ORIGIN = "The data"
_INPUT_KEYS = ("x", "image", "img", "pixel_values", "input", "inputs")
_LABEL_KEYS = ("y", "label", "labels", "target")


def _pair(item: Any) -> tuple[Array, Array]:
    """Split one item or one batch into its input and its label."""
    if isinstance(item, Mapping):
        keys = [key for names in (_INPUT_KEYS, _LABEL_KEYS) for key in names if key in item]
        if len(keys) == 2 and keys[0] in _INPUT_KEYS and keys[1] in _LABEL_KEYS:
            item = [item[key] for key in keys]
    if not (isinstance(item, list | tuple) and len(item) == 2):
        raise BadInput(
            f"{_ORIGIN} must give (input, label) pairs, or dicts with `image` and `label`, "
            f"but it gives a {type(item).__name__} of something else."
        )
    return as_array(item[0], f"{_ORIGIN}: an input"), as_array(item[1], f"{_ORIGIN}: a label")


def _checked(x: Array, first: Array, axis: int) -> Array:
    if x.shape[axis:] != first.shape[axis:] or x.dtype != first.dtype:
        raise BadInput(
            f"{_ORIGIN} has inputs of {first.shape[axis:]} {first.dtype} and of {x.shape[axis:]} "
            f"{x.dtype}. Give it a transform that makes them alike."
        )
    return x


def _from_indexed(dataset: Any, settings: DataSettings, limit: int | None) -> DataSet:
    """Read a Dataset by index whenever its items are needed, so that it is never held whole."""

    def item(index: int) -> tuple[Array, Array]:
        with users_fault(f"Item {index} of the data"):
            return _pair(dataset[index])

    if not (count := min(len(dataset), limit or len(dataset))):
        raise BadInput(f"{_ORIGIN} is empty.")
    first = item(0)[0]

    def read(rows: Rows, size: int) -> Iterator[Array]:
        for start in range(0, len(rows), size):
            inputs = (item(row)[0] for row in rows[start : start + size].tolist())
            yield np.stack([_checked(x, first, 0) for x in inputs])

    y = as_array([item(index)[1] for index in range(count)], f"{_ORIGIN}: y")
    return arrays.from_reader(read, (count, *first.shape), first.dtype, y, settings, _ORIGIN)


def _from_stream(
    items: Iterable[Any], settings: DataSettings, limit: int | None, *, batched: bool
) -> DataSet:
    """Copy a stream to a temporary file, since a second pass might give another order, or none."""
    first, labels = None, list[Array]()
    with tempfile.TemporaryFile() as file:
        with users_fault("Reading the data"):
            for x, y in map(_pair, items):
                x, y = (x, y) if batched else (x[None], y[None])
                first = x if first is None else first
                if len(x) != len(y):
                    raise BadInput(f"{_ORIGIN}: a batch has {len(x)} inputs and {len(y)} labels.")
                file.write(_checked(x, first, 1).tobytes())
                labels += list(y)
                if limit and len(labels) >= limit:
                    break
        if first is None or first.dtype.kind not in "biuf" or not file.tell():
            raise BadInput(f"{_ORIGIN} gives no inputs that are numbers.")
        file.flush()
        stored = np.memmap(file, first.dtype, "r", shape=(len(labels), *first.shape[1:]))
    return arrays.from_memory(stored, labels, settings)


def _only_batches_its_dataset(loader: torch_data.DataLoader[Any]) -> bool:
    samplers = (torch_data.SequentialSampler, torch_data.RandomSampler)
    return (
        loader.collate_fn is torch_data.default_collate
        and loader.batch_size is not None
        and type(loader.sampler) in samplers
        and not getattr(loader.sampler, "replacement", False)
        and len(loader) == len(torch_data.DataLoader(loader.dataset, loader.batch_size))
    )


def _is_item(given: Any) -> bool:
    if isinstance(given, list | tuple):
        return len(given) == 2 and np.ndim(as_array(given[0], _ORIGIN)) > np.ndim(
            as_array(given[1], _ORIGIN)
        )
    return isinstance(given, Mapping)


def from_object(given: Any, settings: DataSettings, limit: int | None = None) -> DataSet:
    if isinstance(given, torch_data.DataLoader):
        if _only_batches_its_dataset(given):
            return _from_indexed(given.dataset, settings, limit)
        return _from_stream(given, settings, limit, batched=given.batch_sampler is not None)
    if isinstance(given, list | tuple) and len(given) == 2 and not _is_item(given[0]):
        return arrays.from_memory(given[0], given[1], settings, _ORIGIN, limit)
    if isinstance(given, list | tuple) and given and _is_item(given[0]):
        x, y = _pair(given[0])
        if y.ndim and len(y) == len(x) > 1:
            return _from_stream(given, settings, limit, batched=True)
    if isinstance(given, torch_data.IterableDataset | Iterator):
        return _from_stream(given, settings, limit, batched=False)
    if hasattr(given, "__getitem__") and hasattr(given, "__len__") and not hasattr(given, "ndim"):
        return _from_indexed(given, settings, limit)
    raise BadInput(
        f"{_ORIGIN} must be (x, y), a list of pairs, a Dataset, a DataLoader or a path, "
        f"not a {type(given).__name__}."
    )
