"""Labelled photos: a folder with one subfolder a class, or any list of files and labels."""

import os
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from fgsm_repro.config.data import DataSettings
from fgsm_repro.config.hashing import digest
from fgsm_repro.data import photos
from fgsm_repro.data.dataset import DataSet, Rows
from fgsm_repro.data.photos import Framing
from fgsm_repro.data.scale import Values, bounds_of, choose_scale
from fgsm_repro.errors import BadInput
from fgsm_repro.files import file_checksum

_CLUTTER = ("__macosx", "thumbs.db", "desktop.ini", "@eadir")
# These are photos too, so skipping them would leave a user's data out of the numbers.
_UNREADABLE = (".heic", ".heif", ".jxl", ".jp2", ".dng", ".cr2", ".nef", ".dcm")


@cache
def _suffixes() -> set[str]:
    readable = {s for s, kind in Image.registered_extensions().items() if kind in photos.FORMATS}
    return readable | set(_UNREADABLE)


def is_photo(name: str) -> bool:
    return Path(name).suffix.lower() in _suffixes()


@dataclass(frozen=True)
class PhotoSet:
    """Photos before a model has said in what size it takes them."""

    origin: str
    files: Sequence[tuple[Path, str]]  # Each file comes with its label, as text.
    places: Sequence[int]
    classes: Sequence[str]  # These are all the labels, in the order that `ImageFolder` gives them.
    settings: DataSettings
    from_folders: bool = False
    skipped: Sequence[Path] = ()

    @property
    def labelled(self) -> bool:
        return self.classes != [""]

    @cached_property
    def headers(self) -> list[photos.Header]:
        """Read every header, which also finds a bad file before any work is spent."""
        return [photos.header(path) for path, _ in self.files]

    @cached_property
    def scales(self) -> tuple[float, float]:
        """Return what divides 8-bit photos, and what divides deeper ones."""
        deep = [
            photos.stored_values(path)
            for (path, _), header in zip(self.files, self.headers, strict=True)
            if header.deep
        ]
        if not deep:
            scale = choose_scale(Values("uint8", 0, 255), self.settings, self.origin, images=True)
            return scale, scale
        if len(kinds := {values.dtype for values in deep}) > 1:
            raise BadInput(f"{self.origin}: {' and '.join(sorted(kinds))} photos share no range.")
        ends = np.array([(values.lowest, values.highest) for values in deep])
        whole = Values(deep[0].dtype, float(ends.min()), float(ends.max()))
        return 255, choose_scale(whole, self.settings, self.origin, images=False)

    def framings(self, known: Framing | None) -> list[Framing]:
        """Return the framings to offer a model.

        Grey files come as grey first, and others as RGB.
        """
        if known:
            framings = [known]
        else:
            order = (1, 3) if all(header.grey for header in self.headers) else (3, 1)
            framings = [Framing(channels=channels) for channels in order]
        side = self.settings.size
        if side and (side, side) != framings[0].size:
            return [replace(framing, size=(side, side), transform=None) for framing in framings]
        if not self.labelled and not framings[0].size:
            return framings  # Such photos are attacked one at a time, each at its own size.
        commonest = Counter(header.size for header in self.headers).most_common(1)[0][0]
        return [replace(framing, size=framing.size or commonest) for framing in framings]

    def framed(self, framing: Framing) -> DataSet:
        def read(rows: Rows, size: int) -> Iterator[Tensor]:
            for start in range(0, len(rows), size):
                paths = (self.files[row][0] for row in rows[start : start + size])
                yield torch.stack([photos.read(path, framing, *self.scales) for path in paths])

        height, width = framing.size or self.headers[0].size
        how = "the model's own transform" if framing.transform else "resized and cropped"
        resized = framing.size and any(header.size != framing.size for header in self.headers)
        colour = "grey" if framing.channels == 1 else "RGB"
        numbers = {name: index for index, name in enumerate(self.classes)}
        return DataSet(
            read,
            np.arange(len(self.files)),
            torch.tensor([numbers[label] for _, label in self.files]),
            (framing.channels, height, width),
            bounds_of(self.settings),
            lambda: digest([(file_checksum(path), label) for path, label in self.files]),
            class_names=tuple(self.classes),
            files=[str(path) for path, _ in self.files],
            places=self.places,
            readings={
                "scale": self.scales[1],
                "photos": f"{colour} {width} x {height}" + (f" ({how})" if resized else ""),
            },
        )


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name.lower() in _CLUTTER


def _files(folder: Path) -> Iterator[Path]:
    for place, subfolders, names in os.walk(folder):
        subfolders[:] = sorted(name for name in subfolders if not _is_clutter(name))
        yield from (Path(place, name) for name in sorted(names) if not _is_clutter(name))


def shuffled(
    files: list[tuple[Path, str]], limit: int | None
) -> tuple[list[tuple[Path, str]], list[int]]:
    """Put files in a random but fixed order, so that the first few are a fair sample.

    Return them with the place that each had.
    """
    places = list(range(len(files)))
    random.Random(0).shuffle(places)
    return [files[place] for place in places[:limit]], places[:limit]


def from_folder(root: Path, settings: DataSettings, limit: int | None) -> PhotoSet:
    files, skipped, classes = [], [], []
    for entry in sorted(path for path in root.iterdir() if not _is_clutter(path.name)):
        if not entry.is_dir() and is_photo(entry.name):
            raise BadInput(
                f"--data {root}: {entry.name} lies in no class's subfolder, so it has no label. "
                "Move it into one, or list the photos and their labels in a CSV file."
            )
        classes += [entry.name] if entry.is_dir() else []
        for path in _files(entry):
            if is_photo(path.name):
                files.append((path, entry.name))
            else:
                skipped.append(path)
    if not files:
        raise BadInput(f"--data {root}: no photos found. It needs one subfolder a class.")
    return PhotoSet(str(root), *shuffled(files, limit), sorted(classes), settings, True, skipped)


def unlabelled(paths: Sequence[Path], settings: DataSettings) -> PhotoSet:
    """Return photos that have no labels, in the order given."""
    return PhotoSet("The photos", [(path, "") for path in paths], range(len(paths)), [""], settings)
