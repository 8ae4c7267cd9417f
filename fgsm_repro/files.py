"""Where the product's files lie, and how it writes them."""

import os
from collections.abc import Mapping
from pathlib import Path

from platformdirs import user_cache_path

from fgsm_repro.errors import RunFailed

_PACKAGE = Path(__file__).parent
# A wheel carries the checkout's `configs/` and `results/` under `bundled/`.
ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
CONFIGS = ROOT / "configs"
RESULTS = ROOT / "results"


def experiment_names() -> list[str]:
    """MNIST first: it needs no download."""
    names = [path.stem for path in CONFIGS.glob("*.yaml")]
    return sorted(names, key=lambda name: (not name.startswith("mnist"), name))


def cache_folder() -> Path:
    """Holds trained models, downloads and the CIFAR-10 whitening."""
    return Path(os.environ.get("FGSM_REPRO_CACHE") or user_cache_path("fgsm-repro")).expanduser()


def write_whole(files: Mapping[Path, bytes | str]) -> None:
    """Each file appears whole, in this order, and none does unless all fit on the disk.

    The caller holds a lock on them. What a killed writer leaves behind, the next one writes over.
    """
    partials = {path: path.with_name(f".{path.name}.partial") for path in files}
    try:
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with partials[path].open("wb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
        for path, partial in partials.items():
            partial.replace(path)
    except OSError as error:
        raise RunFailed(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        for partial in filter(os.path.exists, partials.values()):
            partial.unlink()
