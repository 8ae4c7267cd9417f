"""Where the product's files lie, and how it writes them."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import IO

from filelock import FileLock
from platformdirs import user_cache_path

from fgsm_repro.errors import BadInput, RunFailed

Content = bytes | str | IO[bytes]

_PACKAGE = Path(__file__).parent
# A wheel carries the checkout's `configs/` and `results/` under `bundled/`.
ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
CONFIGS = ROOT / "configs"
RESULTS = ROOT / "results"


def experiment_names() -> list[str]:
    """List the experiments. Those on MNIST come first, since they need no download."""
    names = [path.stem for path in CONFIGS.glob("*.yaml")]
    return sorted(names, key=lambda name: (not name.startswith("mnist"), name))


def cache_folder() -> Path:
    """Return the folder of trained models, downloads and the CIFAR-10 whitening."""
    return Path(os.environ.get("FGSM_REPRO_CACHE") or user_cache_path("fgsm-repro")).expanduser()


def data_folder() -> Path:
    """Return the folder in which the user keeps data sets, or else the one for downloads."""
    return Path(os.environ.get("FGSM_REPRO_DATA") or cache_folder() / "data").expanduser()


def file_checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def folder_lock(folder: Path) -> FileLock:
    """Return the lock to hold while a folder is written.

    It lies among the temporary files, which keeps the folder clean and needs no writable cache.
    """
    owner_and_place = f"{Path.home()} {folder.resolve()}".encode(errors="replace")
    name = f"fgsm-repro-{hashlib.sha256(owner_and_place).hexdigest()[:24]}.lock"
    return FileLock(Path(tempfile.gettempdir(), name))


def check_writable(folder: Path) -> None:
    """Refuse a folder that cannot be made or written to, before any work is spent."""
    try:
        nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
        if not nearest.is_dir():
            raise BadInput(f"--out: {nearest} is a file, not a folder.")
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise BadInput(f"--out: {folder} cannot be written to ({error.strerror}).") from None


def write_whole(
    files: Mapping[Path, Content], make_room: Callable[[], None] = lambda: None
) -> None:
    """Write files so that each appears whole, in this order, and none unless all fit on the disk.

    `make_room` is called once they do. The caller holds a lock on them.
    """
    partials = {path: path.with_name(f".{path.name}.partial") for path in files}
    try:
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with partials[path].open("wb") as file:
                if isinstance(content, str | bytes):
                    file.write(content.encode() if isinstance(content, str) else content)
                else:
                    content.seek(0)
                    shutil.copyfileobj(content, file)
                file.flush()
                os.fsync(file.fileno())
        make_room()
        for path, partial in partials.items():
            partial.replace(path)
    except OSError as error:
        raise RunFailed(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        for partial in filter(os.path.exists, partials.values()):
            partial.unlink()
