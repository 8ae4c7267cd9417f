"""The IDX files that MNIST and Fashion-MNIST come in."""

from collections.abc import Callable

import torch

from fgsm_repro.data.dataset import Images

FILES = tuple(
    f"{half}-{kind}-ubyte.gz"
    for half in ("train", "t10k")
    for kind in ("images-idx3", "labels-idx1")
)


def images(unpacked: Callable[[str], bytes], *, train: bool) -> Images:
    """Read one half of a data set, given a function that returns the content of each file."""
    pixels, labels = (
        torch.frombuffer(bytearray(unpacked(name)), dtype=torch.uint8, offset=header)
        for name, header in zip(FILES[:2] if train else FILES[2:], (16, 8), strict=True)
    )
    return Images(pixels.view(-1, 1, 28, 28), labels.long())
