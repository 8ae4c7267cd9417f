"""Running the user's own code, and saying where it went wrong."""

import importlib
import sys
import sysconfig
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from types import ModuleType
from typing import Any

from torch import nn

from fgsm_repro.errors import BadInput, RunFailed, suggestion
from fgsm_repro.files import file_checksum

_NOT_THE_USERS = (
    str(Path(__file__).parent),
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    "<",
)
# These are the user's modules that an earlier import of ours brought in, with their checksums.
_imported: dict[str, str] = {}


@dataclass(frozen=True)
class Built:
    value: Any
    checksums: list[str]  # These are of the source file, and of the user's files that it imports.


def explain(error: BaseException) -> str:
    """Describe an error, with the last line of the user's own code that led to it."""
    if isinstance(error, SyntaxError):
        place = f"{error.filename}, line {error.lineno}"
        return f"SyntaxError: {error.msg}\n  {place}: {(error.text or '').strip()}"
    text = f"{type(error).__name__}: {error}"
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if not frame.filename.startswith(_NOT_THE_USERS) and frame.name != "__main__":
            return f"{text}\n  {frame.filename}, line {frame.lineno}: {frame.line}"
    return text


@contextmanager
def users_fault(what: str) -> Iterator[None]:
    """Turn whatever the user's code raises into `BadInput`."""
    try:
        yield
    except (BadInput, RunFailed, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        raise BadInput(f"{what} failed with {explain(error)}") from error


def _import(where: str, option: str) -> ModuleType:
    if not where.endswith(".py"):
        sys.path.append(str(Path.cwd()))
        return importlib.import_module(where)
    path = Path(where).expanduser().resolve()
    if not path.is_file():
        raise BadInput(f"{option}: no file {where}.")
    # Python does the same for a script, so that it can import its neighbours.
    sys.path.insert(0, str(path.parent))
    name = f"fgsm_repro_model_{path.stem}"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    # Cached bytecode would miss an edit of the same length within the same second.
    exec(compile(path.read_bytes(), str(path), "exec"), vars(module))
    return module


def _source_checksum(module: ModuleType | None) -> str | None:
    file = vars(module).get("__file__") if isinstance(module, ModuleType) else None
    return file_checksum(Path(file)) if file and Path(file).is_file() else None


def build(where: str, name: str, option: str, arguments: Mapping[str, Any] | None = None) -> Built:
    """Get `name` from a file or an importable module, and call it if it is a function or class."""
    # Two folders may each have a `layers.py`, and a file may have been edited since it was read.
    for stale in _imported:
        sys.modules.pop(stale, None)
    _imported.clear()
    importlib.invalidate_caches()
    before = set(sys.modules)
    with users_fault(f"{option} {where}:{name}"):
        module = _import(where, option)
        if not hasattr(module, name.partition(".")[0]):
            public = [key for key in vars(module) if not key.startswith("_")]
            raise BadInput(f"{option}: {where} has no '{name}'. {suggestion(name, public)}")
        value: Any = reduce(getattr, name.split("."), module)
        if callable(value) and not isinstance(value, nn.Module):
            value = value(**arguments or {})
        elif arguments:
            raise BadInput(f"{option} {where}:{name} is already built, so it takes no options.")
    for new in set(sys.modules) - before:
        file = str(getattr(sys.modules[new], "__dict__", {}).get("__file__") or "<")
        is_the_users = file.endswith(".py") and not file.startswith(_NOT_THE_USERS)
        installed = {"site-packages", "dist-packages"} & set(Path(file).parts)
        if is_the_users and not installed and (checksum := _source_checksum(sys.modules[new])):
            _imported[new] = checksum
    return Built(value, sorted({_source_checksum(module) or "", *_imported.values()}))
