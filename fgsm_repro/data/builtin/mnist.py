"""MNIST, from the archives that ship in the package."""

import gzip
import hashlib
from functools import cache
from pathlib import Path

from fgsm_repro.data.builtin import idx
from fgsm_repro.data.dataset import Description, Images
from fgsm_repro.errors import RunFailed

# These are the MD5 sums of the official archives, as torchvision lists them.
_CHECKSUMS = (
    "f68b3c2dcbeaaa9fbdd348bbdeb94873",
    "d53e105ee54ea40749a09fcbcd1e9432",
    "9fb629c4189551a2d022fa330f9573f3",
    "ec29112dd5afa0611ce80d1b7f02629c",
)
DESCRIPTION = Description((1, 28, 28), tuple("0123456789"), 60_000, "+".join(_CHECKSUMS))


def _unpacked(name: str) -> bytes:
    path = Path(__file__).parent / "mnist_files" / name
    packed = path.read_bytes()
    if hashlib.md5(packed, usedforsecurity=False).hexdigest() != _CHECKSUMS[idx.FILES.index(name)]:
        raise RunFailed(f"{path} is damaged. Install fgsm-repro again.")
    return gzip.decompress(packed)


@cache
def pixels(*, train: bool) -> Images:
    return idx.images(_unpacked, train=train)
