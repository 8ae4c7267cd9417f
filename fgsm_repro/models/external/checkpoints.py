"""Reading a file of weights. Nothing in it is run."""

import collections
import pickle
import warnings
import zipfile
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import safetensors.torch
import torch

from fgsm_repro.errors import BadInput

_TENSOR_BUILDERS = ("_rebuild_tensor_v2", "_rebuild_tensor_v3", "_rebuild_parameter")


class Inert:
    """Stands in for any object that a checkpoint holds beside its tensors, and does nothing."""

    def __init__(self, *_: Any, **__: Any) -> None:
        pass

    __setstate__ = __setitem__ = append = extend = __init__

    def __call__(self, *_: Any) -> "Inert":
        return self


class _TensorsOnly(pickle.Unpickler):
    """Builds tensors and dicts, and nothing else. torch's own cannot read pickle protocol 4."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("collections", "OrderedDict"):
            return collections.OrderedDict
        if module == "torch" and isinstance(vars(torch).get(name), torch.dtype):
            return vars(torch)[name]
        if module == "torch._utils" and name in _TENSOR_BUILDERS:
            # The file gets a wrapper, since a pickle can set attributes on whatever it is given.
            return lambda *parts: getattr(torch._utils, name)(*parts)
        return type("Inert", (Inert,), {})


_SAFE_PICKLE = SimpleNamespace(
    __name__="tensors_only",
    Unpickler=_TensorsOnly,
    load=lambda file, **options: _TensorsOnly(file, **options).load(),
)


def archive_kind(path: Path) -> str | None:
    """Return `torchscript` or `export` for a file that holds a whole program, or else None."""
    if not zipfile.is_zipfile(path):
        return None
    with zipfile.ZipFile(path) as archive:
        names = {Path(name).name for name in archive.namelist()}
    if names & {"archive_format", "serialized_exported_program.json"}:
        return "export"
    return "torchscript" if "constants.pkl" in names else None


def _unpickled(path: Path) -> Any:
    with warnings.catch_warnings(action="ignore"):
        try:
            return torch.load(path, map_location="cpu", weights_only=True)
        except pickle.UnpicklingError:
            return torch.load(path, "cpu", _SAFE_PICKLE, weights_only=False)


def read(path: Path) -> Any:
    if not path.is_file():
        raise BadInput(f"--weights {path}: no such file.")
    try:
        if path.suffix.lower() == ".safetensors":
            return safetensors.torch.load_file(path)
        if not archive_kind(path):
            return _unpickled(path)
    except Exception:  # A damaged file can raise nearly anything.
        raise BadInput(
            f"--weights {path}: not safetensors or a state dict: it is damaged, or of another kind."
        ) from None
    raise BadInput(f"--weights {path} holds a whole model. Give it as --model.")
