"""Running the user's own code, and saying where it went wrong."""

import importlib
import importlib.util
import sys
import sysconfig
import traceback
from functools import reduce
from pathlib import Path
from types import ModuleType

from torch import nn

from fgsm_repro.errors import BadInput, suggestion

_NOT_THE_USERS = (
    str(Path(__file__).parents[1]),
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    "<",
)


def explain(error: BaseException) -> str:
    """The error, and the last line of the user's own code that led to it."""
    if isinstance(error, SyntaxError):
        place = f"{error.filename}, line {error.lineno}"
        return f"SyntaxError: {error.msg}\n  {place}: {(error.text or '').strip()}"
    text = f"{type(error).__name__}: {error}"
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if not frame.filename.startswith(_NOT_THE_USERS) and frame.name != "__main__":
            return f"{text}\n  {frame.filename}, line {frame.lineno}: {frame.line}"
    return text


def _import(where: str) -> ModuleType:
    if not where.endswith(".py"):
        sys.path.append(str(Path.cwd()))
        return importlib.import_module(where)
    path = Path(where).expanduser().resolve()
    if not path.is_file():
        raise BadInput(f"--model: no file {where}.")
    sys.path.insert(0, str(path.parent))  # as Python does, so that it can import its neighbours
    name = f"fgsm_repro_model_{path.stem}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def build(where: str, name: str) -> nn.Module:
    """`name` is a function, a class or a model, in a file or an importable module."""
    try:
        module = _import(where)
        if not hasattr(module, name.partition(".")[0]):
            public = [key for key in vars(module) if not key.startswith("_")]
            raise BadInput(f"--model: {where} has no '{name}'. {suggestion(name, public)}")
        found: object = reduce(getattr, name.split("."), module)
        model = found() if callable(found) and not isinstance(found, nn.Module) else found
    except BadInput:
        raise
    except (Exception, SystemExit) as error:
        raise BadInput(f"--model {where}:{name} failed with {explain(error)}") from error
    if not isinstance(model, nn.Module):
        raise BadInput(f"--model {where}:{name} gave a {type(model).__name__}, not an nn.Module.")
    return model
