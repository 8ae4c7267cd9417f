"""MNIST, from the archives that ship in the package, with pixels in [0, 1]."""

import gzip
import hashlib
from functools import cache
from pathlib import Path

import torch
from torch import Tensor

from fgsm_repro.config.recipe import CLASS_NAMES
from fgsm_repro.data import checksums
from fgsm_repro.data.dataset import Dataset, Images
from fgsm_repro.errors import RunFailed


def _read(name: str, header: int) -> Tensor:
    path = Path(__file__).parent / "mnist_files" / name
    packed = path.read_bytes()
    if hashlib.md5(packed, usedforsecurity=False).hexdigest() != checksums.MNIST[name]:
        raise RunFailed(f"{path} is damaged. Install fgsm-repro again.")
    return torch.frombuffer(bytearray(gzip.decompress(packed)), dtype=torch.uint8, offset=header)


def split(*, train: bool) -> Images:
    prefix = "train" if train else "t10k"
    pixels = _read(f"{prefix}-images-idx3-ubyte.gz", header=16).view(-1, 1, 28, 28)
    return Images(pixels.float().div_(255), _read(f"{prefix}-labels-idx1-ubyte.gz", 8).long())


@cache
def load() -> Dataset:
    return Dataset(split(train=True), split(train=False), CLASS_NAMES["mnist"])
