"""Running the user's own code, and saying where it went wrong."""

import importlib
import sys
import sysconfig
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import reduce
from importlib.util import module_from_spec, spec_from_file_location
from modulefinder import ModuleFinder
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
# These are the user's modules that an earlier import of ours brought in, or may yet bring in.
_imported: set[str] = set()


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
    name = f"fgsm_repro_model_{path.stem}".replace(".", "_")
    spec = spec_from_file_location(name, path)
    assert spec
    module = sys.modules[name] = module_from_spec(spec)
    # Cached bytecode would miss an edit of the same length within the same second.
    exec(compile(path.read_bytes(), str(path), "exec"), vars(module))
    return module


def _file_of(module: object) -> str:
    return str(getattr(module, "__dict__", {}).get("__file__") or "<")


def _is_the_users(file: str) -> bool:
    installed = {"site-packages", "dist-packages"} & set(Path(file).parts)
    return file.endswith(".py") and not file.startswith(_NOT_THE_USERS) and not installed


def _files_named_by(module: ModuleType) -> dict[str, str]:
    """Find the files of its folder or package that a module imports, by their modules' names.

    This reads the code, since a `lazy import`, or one inside a function, may not have run yet.
    """
    if not _is_the_users(file := _file_of(module)):
        return {}
    depth = len(module.__package__.split(".")) if module.__package__ else 0
    finder = ModuleFinder([str(Path(file).parents[depth])], excludes=["fgsm_repro"])
    if module.__package__:
        finder.import_hook(module.__name__)
    else:
        finder.load_file(file)
    return {name: _file_of(found) for name, found in finder.modules.items()}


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
        files = _files_named_by(module)
    files |= {new: _file_of(sys.modules[new]) for new in set(sys.modules) - before}
    files = {name: file for name, file in files.items() if _is_the_users(file)}
    _imported.update(files.keys() - before)
    paths = {Path(file) for file in (_file_of(module), *files.values())}
    return Built(value, sorted({file_checksum(path) for path in paths if path.is_file()}))
