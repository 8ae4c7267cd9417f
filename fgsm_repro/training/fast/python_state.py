"""A fingerprint of all that a forward pass may change outside its tensors.

A trace runs none of a module's Python, so it would freeze such a thing as a count of the calls.
"""

import inspect
import io
import pickle
import random
import sys
from collections.abc import Mapping
from functools import partial
from types import BuiltinMethodType, FunctionType, GenericAlias, MethodType, ModuleType
from typing import Any

import numpy as np
from torch import Tensor, nn

# The search does not enter these packages, except for the files that define the model's parts.
_LIBRARIES = {*sys.stdlib_module_names, "fgsm_repro", "numpy", "timm", "torch", "torchvision"}


def _is_library(module_name: str | None) -> bool:
    return (module_name or "").partition(".")[0] in _LIBRARIES


def _variables(namespace: Mapping[str, Any]) -> dict[str, Any]:
    """Leave out what Python itself keeps in a namespace, but not a method such as `__call__`."""
    return {
        name: value
        for name, value in namespace.items()
        if not name.startswith("__") or isinstance(value, FunctionType)
    }


def _held_by(code: Any) -> Any:
    """Return the values that a file, a class or a callable can reach when it runs."""
    match code:
        case GenericAlias():
            return None
        case ModuleType():
            return None if _is_library(code.__name__) else _variables(vars(code))
        case type():
            return (
                None if _is_library(code.__module__) else [_variables(vars(code)), code.__bases__]
            )
        case FunctionType():
            closure = [cell.cell_contents for cell in code.__closure__ or ()]
            is_library = _is_library(code.__globals__.get("__name__"))
            file = None if is_library else _variables(code.__globals__)
            return [closure, file, code.__defaults__, code.__kwdefaults__, vars(code)]
        case MethodType() | BuiltinMethodType() | classmethod() | staticmethod():
            return [getattr(code, "__self__", None), getattr(code, "__func__", None)]
        case property():
            return [code.fget, code.fset]
        case partial():
            return [code.func, code.args, code.keywords]
    return [type(code), getattr(code, "__dict__", None)]


class _StatePickler(pickle.Pickler):
    """Writes plain values whole, and code and tensors by their identity."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.seen: dict[int, Any] = {}
        self.unwritten: list[Any] = []

    def persistent_id(self, value: Any) -> str | None:
        if isinstance(value, Tensor):
            return f"{id(value)} {value.data_ptr()}"
        # An import that nothing has used yet holds no state.
        if type(value).__name__ == "lazy_import":
            return str(id(value))
        is_code = callable(value) or isinstance(value, ModuleType | classmethod)
        if not (is_code or inspect.isdatadescriptor(value)):
            return None
        if id(value) not in self.seen:
            self.seen[id(value)] = value
            self.unwritten.append(_held_by(value))
        return str(id(value))


def fingerprint(model: nn.Module) -> bytes:
    """Write down all that the model's code can reach, and Python's and NumPy's random generators.

    It raises an exception if some value cannot be written, since that one might change unseen.
    """
    # The search reaches a user's classes by itself. Those of a library such as timm are added here.
    classes = {kind for part in model.modules() for kind in type(part).__mro__}
    borrowed = [
        kind
        for kind in classes
        if issubclass(kind, nn.Module)
        and _is_library(kind.__module__)
        and not kind.__module__.startswith("torch.")
    ]
    files = [getattr(kind.forward, "__globals__", {}) for kind in borrowed]
    namespaces = [_variables(names) for names in (*map(vars, borrowed), *files)]
    written = io.BytesIO()
    pickler = _StatePickler(written)
    pickler.dump([model, namespaces, random.getstate(), np.random.get_state()])
    while pickler.unwritten:
        pickler.dump(pickler.unwritten.pop())
    return written.getvalue()
