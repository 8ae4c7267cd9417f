"""From what `--data` or a recipe names to a data set."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch

from fgsm_repro import user_code
from fgsm_repro.config.data import BUILT_IN, DataSettings
from fgsm_repro.config.external import Module
from fgsm_repro.config.recipe import Recipe
from fgsm_repro.data import arrays, builtin, loaders, photo_sets, photo_table
from fgsm_repro.data.builtin import cifar10
from fgsm_repro.data.classes import Classes
from fgsm_repro.data.dataset import DataSet, Description, Images, channels_first, in_memory_reader
from fgsm_repro.data.photo_sets import PhotoSet
from fgsm_repro.data.scale import bounds_of
from fgsm_repro.errors import BadInput
from fgsm_repro.names import Bounds


def _built_in(name: str, settings: DataSettings, *, train: bool) -> DataSet:
    module = builtin.named(name)
    half, known = module.pixels(train=train), module.DESCRIPTION
    opened = arrays.from_memory(half.x, half.y, settings, name)
    return replace(opened, class_names=known.class_names, checksum=lambda: known.checksum)


def open_data(
    given: Any, settings: DataSettings, limit: int | None = None, *, train: bool = False
) -> DataSet | PhotoSet:
    """Open a name, a path or a Python object. What lies past `limit` may be left unread."""
    if isinstance(given, str | Path):
        path, (where, _, name) = Path(given), str(given).rpartition(":")
        if given not in BUILT_IN and path.is_dir():
            return photo_sets.from_folder(path, settings, limit)
        if path.suffix.lower() in (".csv", ".tsv", ".txt") and path.is_file():
            return photo_table.from_csv(path, settings, limit)
    if settings.size:
        raise BadInput("--size resizes photos. Arrays reach the model in the shape that they have.")
    if not isinstance(given, str | Path):
        return loaders.from_object(given, settings, limit)
    if given in BUILT_IN:
        return _built_in(str(given), settings, train=train)
    if path.exists():
        return arrays.from_npz(path, settings, limit)
    if where and name.isidentifier():
        return loaders.from_object(user_code.build(where, name, "--data").value, settings, limit)
    raise BadInput(f"--data {given}: not {', '.join(BUILT_IN)}, and no such file or folder.")


def is_whitened(recipe: Recipe) -> bool:
    """Tell whether a recipe sees whitened images, as the project's own CIFAR-10 nets do."""
    data = recipe.data
    return data.name == "cifar10" and not data.train and not isinstance(recipe.network, Module)


def whitened(*, train: bool) -> DataSet:
    """Return CIFAR-10 in whitened space, where values have no bounds."""
    half, known = cifar10.whitened(train=train), cifar10.DESCRIPTION
    read, rows = in_memory_reader(half.x), np.arange(len(half))
    return DataSet(read, rows, half.y, known.shape, None, lambda: known.checksum, known.class_names)


@cache
def _own_training_set(given: str, bounds: Any, scale: float | None, size: int | None) -> DataSet:
    opened = open_data(given, DataSettings(bounds=bounds, scale=scale, size=size), train=True)
    if isinstance(opened, PhotoSet):
        return opened.framed(opened.framings(None)[0])
    if (lowest := int(opened.labels.min())) < 0:
        raise BadInput(f"{given}: the label {lowest} is out of range; classes count from 0.")
    names = opened.class_names or Classes(max(int(opened.labels.max()) + 1, 2)).names
    return replace(opened, class_names=tuple(names))


def _whole_training_set(data: DataSettings) -> DataSet:
    if data.train:
        return _own_training_set(data.train, data.bounds, data.scale, data.size)
    return _built_in(data.name, DataSettings(), train=True)


def _for_layered(recipe: Recipe, x: torch.Tensor) -> torch.Tensor:
    """The project's own networks take images with their channels first. A module takes its own."""
    images = None if isinstance(recipe.network, Module) else channels_first(x)
    return x if images is None else images


@cache
def _description(data: str) -> Description:
    settings = DataSettings.model_validate_json(data)
    if not settings.train:
        return builtin.named(settings.name).DESCRIPTION
    whole = _whole_training_set(settings)
    return Description(whole.shape, whole.class_names or (), len(whole), whole.checksum())


def describe(recipe: Recipe) -> Description:
    """Describe the part of its data that a recipe trains on, taking classes to be of one size."""
    data = recipe.data
    whole = _description(data.model_dump_json(exclude={"images", "classes", "augment"}))
    total, names = whole.training_images, whole.class_names
    first, last = data.images or (0, total)
    if last > total:
        raise BadInput(f"data.images must be [from, to] with from < to <= {total}.")
    if max(data.classes or [0]) >= len(names):
        raise BadInput(f"data.classes must be below {len(names)}, the number of classes.")
    kept = tuple(names[label] for label in data.classes) if data.classes else names
    shape = _for_layered(recipe, torch.empty(0, *whole.shape)).shape[1:]
    return Description(tuple(shape), kept, (last - first) * len(kept) // len(names), whole.checksum)


def training_bounds(recipe: Recipe) -> Bounds | None:
    return None if is_whitened(recipe) else bounds_of(recipe.data)


def training_set(recipe: Recipe) -> DataSet:
    data = recipe.data
    whole = whitened(train=True) if is_whitened(recipe) else _whole_training_set(data)
    part = whole[slice(*data.images)] if data.images else whole
    return part.of_classes(data.classes) if data.classes else part


_last_images: dict[str, Images] = {}


def training_images(recipe: Recipe) -> Images:
    """Return a recipe's training images in memory. Trainings in a row share one copy."""
    key = f"{recipe.data.model_dump_json()} {isinstance(recipe.network, Module)}"
    if key not in _last_images:
        _last_images.clear()
        images = training_set(recipe).in_memory()
        _last_images[key] = Images(_for_layered(recipe, images.x), images.y)
    return _last_images[key]


def fetch(recipe: Recipe) -> None:
    """Do now, once, what is slow or may fail: a download, and fitting the whitening."""
    if is_whitened(recipe):
        cifar10.fitted_whitening()
    elif not recipe.data.train and recipe.data.name != "mnist":
        builtin.named(recipe.data.name).pixels(train=True)


def forget() -> None:
    """Drop what is remembered of users' training data, whose files may have changed since."""
    _own_training_set.cache_clear()
    _description.cache_clear()
    _last_images.clear()
