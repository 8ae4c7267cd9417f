"""CIFAR-10: found in the user's folder or downloaded once, checked, and whitened."""

import tarfile
import tempfile
from functools import cache
from http.client import HTTPException
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from filelock import FileLock

from fgsm_repro.config.hashing import digest
from fgsm_repro.data import whitening
from fgsm_repro.data.dataset import Description, Images
from fgsm_repro.data.whitening import Whitening
from fgsm_repro.errors import RunFailed
from fgsm_repro.files import cache_folder, data_folder, write_whole

_CLASSES = (
    *("airplane", "automobile", "bird", "cat", "deer"),
    *("dog", "frog", "horse", "ship", "truck"),
)
DESCRIPTION = Description((3, 32, 32), _CLASSES, 50_000, "c58f30108f718f92721af3b95e74349a")


def _torchvision() -> Any:
    """Import torchvision late, since that takes seconds, which MNIST runs are spared."""
    import torchvision

    return torchvision.datasets


def _unpack(archive: Path | None, root: Path) -> None:
    """Download the archive, unless one is given. Only a whole, checked copy reaches `root`."""
    datasets = _torchvision()
    source = datasets.CIFAR10
    with tempfile.TemporaryDirectory(dir=root) as scratch:
        try:
            if archive is None:
                datasets.utils.download_url(source.url, scratch, source.filename)
                archive = Path(scratch, source.filename)
            if not datasets.utils.check_integrity(archive, source.tgz_md5):
                raise RuntimeError(f"{archive.name} has the wrong checksum")
            datasets.utils.extract_archive(archive, scratch)
            Path(scratch, source.base_folder).rename(root / source.base_folder)
        except (OSError, RuntimeError, HTTPException, tarfile.TarError) as error:
            raise RunFailed(
                f"Cannot get CIFAR-10 ({error}). Download {source.url} by hand and put it at "
                f"{root / source.filename}, or give --data-dir a folder that holds "
                f"{source.base_folder}."
            ) from error


def _root() -> Path:
    """Return a folder that holds the batches. The user's own is never written to."""
    source, ours = _torchvision().CIFAR10, cache_folder() / "data"
    roots = [data_folder(), ours]
    if (roots[0] / source.base_folder).is_dir():
        return roots[0]
    ours.mkdir(parents=True, exist_ok=True)
    with FileLock(cache_folder() / "cifar10.lock"):
        if not (ours / source.base_folder).is_dir():
            archives = (root / source.filename for root in roots)
            _unpack(next((path for path in archives if path.is_file()), None), ours)
    return ours


@cache
def pixels(*, train: bool) -> Images:
    """Return the images as bytes. torchvision checks each batch's checksum before it reads it."""
    root, source = _root(), _torchvision().CIFAR10
    try:
        batches = source(root, train=train)
    except RuntimeError as error:
        raise RunFailed(
            f"{root / source.base_folder} is incomplete or damaged. Replace it with the contents "
            f"of {source.url}."
        ) from error
    x = torch.from_numpy(batches.data).permute(0, 3, 1, 2)
    return Images(x, torch.tensor(batches.targets))


@cache
def fitted_whitening() -> Whitening:
    """Fit the whitening on the training set alone, once, and store it."""
    key = digest([DESCRIPTION.checksum, whitening.LENGTH, whitening.RIDGE])
    path = cache_folder() / f"whitening-{key}.safetensors"
    train = pixels(train=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        try:
            return Whitening(**safetensors.torch.load(path.read_bytes()))
        except (FileNotFoundError, safetensors.SafetensorError):
            fitted = Whitening.fit(train.x)
            write_whole({path: safetensors.torch.save(vars(fitted))})
            return fitted


@cache
def whitened(*, train: bool) -> Images:
    half = pixels(train=train)
    return Images(fitted_whitening().apply(half.x), half.y)
