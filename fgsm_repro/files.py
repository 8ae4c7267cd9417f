"""Where the product's files lie, and how it writes them."""

import os
import uuid
from pathlib import Path

from platformdirs import user_cache_path

from fgsm_repro.errors import RunFailed

_PACKAGE = Path(__file__).parent
# A wheel carries the checkout's `configs/` and `results/` under `bundled/`.
ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
CONFIGS = ROOT / "configs"
RESULTS = ROOT / "results"


def cache_folder() -> Path:
    """Holds trained models, downloads and the CIFAR-10 whitening."""
    return Path(os.environ.get("FGSM_REPRO_CACHE") or user_cache_path("fgsm-repro")).expanduser()


def write_whole(path: Path, content: bytes | str) -> None:
    """Write all of `content` or nothing, whenever the process dies or the disk fills."""
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise RunFailed(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        if partial.exists():
            partial.unlink()
