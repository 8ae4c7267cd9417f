"""A folder of photos with one subfolder a class."""

import os
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import torch
from PIL import Image
from torch import Tensor

from fgsm_repro.data import photos
from fgsm_repro.data.photos import Framing
from fgsm_repro.errors import BadInput

_CLUTTER = ("__macosx", "thumbs.db", "desktop.ini", "@eadir")


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name.lower() in _CLUTTER


def _files(folder: Path) -> Iterator[Path]:
    for place, subfolders, names in os.walk(folder):
        subfolders[:] = sorted(name for name in subfolders if not _is_clutter(name))
        yield from (Path(place, name) for name in sorted(names) if not _is_clutter(name))


@dataclass(frozen=True)
class Folder:
    files: list[tuple[Path, str]]  # each with the name of its class's folder
    skipped: list[Path]  # in a class's folder, but not photos

    @classmethod
    def scan(cls, root: Path, limit: int | None) -> Self:
        """In a shuffled but fixed order, so that the first few are a fair sample."""
        suffixes = {
            suffix
            for suffix, kind in Image.registered_extensions().items()
            if kind in photos.FORMATS
        }
        files, skipped = [], []
        for folder in sorted(root.iterdir()):
            for path in _files(folder) if not _is_clutter(folder.name) else ():
                if path.suffix.lower() in suffixes:
                    files.append((path, folder.name))
                else:
                    skipped.append(path)
        if not files:
            raise BadInput(f"--data {root}: no photos found. It needs one subfolder a class.")
        random.Random(0).shuffle(files)
        return cls(files[:limit], skipped)

    def sizes(self) -> Counter[tuple[int, int]]:
        """Reading every header also finds a bad file before any work is spent."""
        return Counter(photos.upright_size(path) for path, _ in self.files)

    def pixels(self, framing: Framing, size: int) -> Iterator[Tensor]:
        for start in range(0, len(self.files), size):
            batch = [photos.read(path, framing) for path, _ in self.files[start : start + size]]
            yield torch.stack(batch) / 255
