"""Changing a config's document: merging one into another, and setting a dotted name."""

from typing import Any

from fgsm_repro.errors import BadInput, suggestion

Document = dict[str, Any]


def _other_kind(base: Document, changes: Document) -> bool:
    return "kind" in base and changes.get("kind", base["kind"]) != base["kind"]


def merge(base: Any, changes: Any) -> Any:
    """Merge mappings key by key, unless their `kind` differs. Anything else is replaced."""
    if not (isinstance(base, dict) and isinstance(changes, dict)) or _other_kind(base, changes):
        return changes
    return base | {key: merge(base.get(key), value) for key, value in changes.items()}


def without_stated(changes: Document, stated: Document, base: Document) -> Document:
    """Leave out of some changes to `base` whatever `stated` has a value of its own for."""
    kept = {}
    for key, value in changes.items():
        if key not in stated:
            kept[key] = value
        elif isinstance(value, dict) and isinstance(stated[key], dict):
            below = base.get(key) or {}
            if not _other_kind(below, stated[key]):
                kept[key] = without_stated(value, stated[key], below)
    return kept


def assign(document: Document, path: str, value: Any, origin: str) -> None:
    """Set the value at a dotted path. `origin` names the option or the grid in errors."""
    node: Any = document
    steps = path.strip().split(".")
    while True:
        key = steps.pop(0)
        keys = list(map(str, range(len(node)))) if isinstance(node, list) else list(node)
        # A claim's id, a model's name and a varied setting can all hold dots.
        while key not in keys and steps and any(known.startswith(f"{key}.") for known in keys):
            key += f".{steps.pop(0)}"
        if not steps:
            break
        if node and key not in keys:
            raise BadInput(f"{origin}: unknown key '{key}'. {suggestion(key, keys)}")
        if isinstance(node, dict) and node.get(key) is None:
            node[key] = {}
        node = node[int(key) if isinstance(node, list) else key]
        if not isinstance(node, dict | list):
            raise BadInput(f"{origin}: '{key}' is a single value, with no keys under it.")
        if key == "vary":
            steps = [".".join(steps)]
    if isinstance(node, list):
        if key not in keys:
            raise BadInput(f"{origin}: '{key}' is no position in a list of {len(node)}.")
        node[int(key)] = value
        return
    if key == "kind" and node.get("kind") != value:
        node.clear()
    node[key] = value
