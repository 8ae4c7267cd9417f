"""The files that a config names. They are relative to the config's own folder."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from fgsm_repro.config.data import BUILT_IN

MODEL_FILES = (".pt", ".pth", ".pt2", ".ts", ".jit", ".torchscript", ".safetensors")


def _file(text: str, folder: Path) -> str:
    return str((folder / Path(text).expanduser()).resolve())


def _code(text: str, folder: Path) -> str:
    """Resolve `file.py:NAME` or a model's file, and leave a package or a hub's name as it is."""
    where, _, name = text.rpartition(":")
    if where.endswith(".py"):
        return f"{_file(where, folder)}:{name}"
    if where == "hf" and (folder / name).is_dir():
        return f"hf:{_file(name, folder)}"
    return _file(text, folder) if text.lower().endswith(MODEL_FILES) else text


def _data(text: str, folder: Path) -> str:
    if text in BUILT_IN:
        return text
    is_code = text.rpartition(":")[2].isidentifier() and ":" in text
    return _code(text, folder) if is_code else _file(text, folder)


_RESOLVERS: dict[str, Callable[[str, Path], str]] = {
    **dict.fromkeys(["load", "load.model", "network.source"], _code),
    **dict.fromkeys(["load.weights", "load.classes", "network.weights"], _file),
    **dict.fromkeys(["data", "data.train", "data.test"], _data),
}


def resolved(value: Any, folder: Path, path: str = "") -> Any:
    """Return a model's settings, or the part of them at `path`, with every file made absolute."""
    if path == "vary" and isinstance(value, dict):
        return {
            name: [resolved(each, folder, name) for each in values]
            if isinstance(values, list)
            else resolved(values, folder, name)
            for name, values in value.items()
        }
    if isinstance(value, dict):
        prefix = f"{path}." if path else ""
        return {key: resolved(part, folder, f"{prefix}{key}") for key, part in value.items()}
    if isinstance(value, str) and path in _RESOLVERS:
        return _RESOLVERS[path](value, folder)
    return value
