"""Finding a model's weights in a checkpoint, under whatever keys and prefixes it has."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from fgsm_repro.errors import BadInput, suggestion
from fgsm_repro.models.external import checkpoints

State = dict[str, Any]

# DataParallel, AveragedModel and torch.compile put these into names, at any depth.
_WRAPPERS = ("module", "_orig_mod")
_COUNTERS = ("num_batches_tracked", "n_averaged")


def _flattened(content: Any, prefix: str = "") -> State:
    if isinstance(content, list | tuple) and any(isinstance(part, Mapping) for part in content):
        content = dict(enumerate(content))
    if not isinstance(content, Mapping) or prefix.endswith("_extra_state."):
        return {prefix.removesuffix("."): content}
    return {
        name: value
        for key, part in content.items()
        for name, value in _flattened(part, f"{prefix}{key}.").items()
    }


def _unwrapped(name: str) -> str:
    return ".".join(part for part in name.split(".") if part not in _WRAPPERS)


def read(path: Path) -> State:
    """Return all that a checkpoint holds, by dotted name."""
    content = _flattened(checkpoints.read(path))
    if not any(map(torch.is_tensor, content.values())):
        pickled = any(isinstance(value, checkpoints.Inert) for value in content.values())
        cause = "pickled objects, which could run code; save model.state_dict()"
        raise BadInput(f"--weights {path}: it holds {cause if pickled else 'no state dict'}.")
    return content


def _sets(content: State, wanted: State) -> dict[str, State]:
    """Return each set of entries that has all the wanted names, by the prefix that it is under."""
    needed = [name for name in wanted if not name.endswith(_COUNTERS)]
    entries = {_unwrapped(name): value for name, value in content.items()}
    first = f".{_unwrapped(needed[0])}"
    found = {}
    for prefix in (name[: 1 - len(first)] for name in entries if f".{name}".endswith(first)):
        state = {
            name: entries[key] for name in wanted if (key := prefix + _unwrapped(name)) in entries
        }
        if all(name in state for name in needed):
            found[prefix.removesuffix(".")] = state
    return found


def _left_over(content: State, key: str, sets: Mapping[str, State]) -> list[str]:
    """Name the tensors that stand among a set's own, and that the model has no place for."""
    used = {id(value) for state in sets.values() for value in state.values()}
    prefix = f"{key}." if key else ""
    return [
        name
        for name, value in content.items()
        if torch.is_tensor(value) and id(value) not in used and not name.endswith(_COUNTERS)
        if _unwrapped(name).startswith(prefix)
        if value.ndim or "." in name  # A lone number beside the weights is a score or a count.
    ]


def _equal(first: State, second: State) -> bool:
    pairs = ((value, second.get(name)) for name, value in first.items() if torch.is_tensor(value))
    return all(torch.is_tensor(b) and a.shape == b.shape and torch.equal(a, b) for a, b in pairs)


def choose(content: State, model: nn.Module, stated: str | None, path: Path) -> tuple[str, State]:
    """Return the key and the entries of the one set of weights that has the model's names."""
    wanted = model.state_dict()
    if all(name.endswith(_COUNTERS) for name in wanted):
        raise BadInput(f"--weights {path}: the model has no weights to load.")
    if not (sets := _sets(content, wanted)):
        held = {_unwrapped(name) for name in content}
        missing = [n for n in wanted if not any(h.endswith(_unwrapped(n)) for h in held)]
        raise BadInput(
            f"--weights {path} do not fit the model, which needs "
            f"{', '.join((missing or list(wanted))[:4])}. The file holds "
            f"{', '.join([*content][:4])}."
        )
    names = {key or ".": key for key in sets}
    if stated is not None:
        keys = [key for name, key in names.items() if stated in (name, name.partition(".")[0])]
        keys = [names[stated]] if stated in names else keys
        if not keys:
            hint = suggestion(stated, names)
            raise BadInput(f"--weights-key {stated}: {path} has no weights there. {hint}")
    else:
        keys = list(sets)
    if not all(_equal(sets[keys[0]], sets[key]) for key in keys[1:]):
        raise BadInput(
            f"--weights {path} holds several sets of weights, such as raw and averaged (EMA) ones: "
            f"{', '.join(key or '.' for key in keys)}. Choose one with --weights-key."
        )
    if extra := _left_over(content, keys[0], sets):
        raise BadInput(
            f"--weights {path} do not fit the model, which has no {', '.join(extra[:4])}."
        )
    return keys[0], sets[keys[0]]


def load_into(model: nn.Module, state: State, path: Path) -> None:
    try:
        model.load_state_dict(model.state_dict() | state)
    except RuntimeError as error:
        details = " ".join(str(error).split()[5:])
        raise BadInput(f"--weights {path} do not fit the model: {details[:400]}") from None


def head_size(content: State, model: nn.Module) -> int | None:
    """Return the number of classes in a checkpoint, if it is not the number that the model has."""
    for name, tensor in reversed(model.state_dict().items()):
        given = next((v for k, v in content.items() if f".{k}".endswith(f".{name}")), tensor)
        if given.ndim and given.shape[1:] == tensor.shape[1:] and len(given) != len(tensor):
            return len(given)
    return None


def checksum(state: Mapping[str, Any]) -> str:
    """Return the SHA-256 of some tensors' names, types, shapes and values."""
    total = hashlib.sha256()
    for name, tensor in sorted(state.items()):
        if isinstance(tensor, Tensor) and not nn.parameter.is_lazy(tensor):
            plain = tensor.dequantize() if tensor.is_quantized else tensor.detach().to_dense()
            total.update(f"{name} {plain.dtype} {tuple(plain.shape)}".encode())
            total.update(plain.cpu().reshape(-1).contiguous().view(torch.uint8).numpy().data)
    return total.hexdigest()
