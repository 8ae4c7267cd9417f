"""Fashion-MNIST (Xiao, Rasul and Vollgraf, 2017): found on this machine, or downloaded once."""

import gzip
import hashlib
import zlib
from functools import cache
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from fgsm_repro.data.builtin import idx
from fgsm_repro.data.dataset import Description, Images
from fgsm_repro.errors import RunFailed
from fgsm_repro.files import cache_folder, data_folder, folder_lock, write_whole

URL = "http://fashion-mnist.s3-website.eu-central-1.amazonaws.com"
DEBIAN = Path("/usr/share/datasets/fashion-mnist")
# These MD5 sums are of the unpacked files, since Debian compresses them anew.
_CHECKSUMS = (
    "f4a8712d7a061bf5bd6d2ca38dc4d50a",
    "9018921c3c673c538a1fc5bad174d6f9",
    "8181f5470baa50b63fa0f6fddb340f0a",
    "15d484375f8d13e6eb1aabb0c3f46965",
)
_CLASSES = (
    *("T-shirt/top", "Trouser", "Pullover", "Dress", "Coat"),
    *("Sandal", "Shirt", "Sneaker", "Bag", "Ankle boot"),
)
DESCRIPTION = Description((1, 28, 28), _CLASSES, 60_000, "+".join(_CHECKSUMS))


def _checked(packed: bytes, name: str) -> bytes:
    content = gzip.decompress(packed)
    if hashlib.md5(content, usedforsecurity=False).hexdigest() != _CHECKSUMS[idx.FILES.index(name)]:
        raise OSError("it has the wrong checksum")
    return content


def _unpacked(name: str) -> bytes:
    ours, theirs = cache_folder() / "data" / "fashion-mnist" / name, data_folder()
    places = [
        theirs / "fashion-mnist" / name,
        theirs / "FashionMNIST" / "raw" / name,
        DEBIAN / name,
    ]
    found = next((path for path in (*places, ours) if path.is_file()), None)
    try:
        if found:
            return _checked(found.read_bytes(), name)
        with urlopen(f"{URL}/{name}", timeout=60) as response:
            packed = response.read()
        content = _checked(packed, name)
    except (OSError, EOFError, zlib.error, HTTPException) as error:
        raise RunFailed(
            f"Cannot get Fashion-MNIST from {found or URL} ({error}). Install Debian's "
            f"dataset-fashion-mnist, or download {URL}/{name} by hand and put it at {ours}."
        ) from error
    with folder_lock(ours.parent):
        write_whole({ours: packed})
    return content


@cache
def pixels(*, train: bool) -> Images:
    return idx.images(_unpacked, train=train)
