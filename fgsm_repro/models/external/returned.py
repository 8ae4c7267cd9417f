"""Which of the things that a model returns holds its scores."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import torch
from torch import Tensor

from fgsm_repro.errors import BadInput, suggestion
from fgsm_repro.results.statistics import beats_chance

ONLY = ""  # This is the key of a tensor that is returned alone.


def _parts(returned: Any) -> dict[str, Any]:
    if torch.is_tensor(returned):
        return {ONLY: returned}
    if isinstance(returned, Mapping):
        parts = {str(key): value for key, value in returned.items()}
    elif isinstance(returned, list | tuple):
        names = getattr(returned, "_fields", range(len(returned)))
        parts = dict(zip(map(str, names), returned, strict=True))
    elif is_dataclass(returned):
        parts = {field.name: getattr(returned, field.name) for field in fields(returned)}
    else:
        parts = {"logits": returned.logits} if hasattr(returned, "logits") else {}
    return {
        f"{key}.{inner}" if inner else key: value
        for key, part in parts.items()
        for inner, value in _parts(part).items()
    }


def _has_a_row_each(scores: Tensor, count: int) -> bool:
    """Tell whether a tensor is (count, classes), apart from dimensions of size one."""
    if count == 1:
        return scores.squeeze().ndim <= 1
    return scores.shape[:1] == (count,) and scores.squeeze().ndim <= 2


def candidates(returned: Any, count: int) -> dict[str, Tensor]:
    """Return each output that could be scores, as (count, classes), by its key or position."""
    parts = _parts(returned)
    found = {
        key: part.reshape(count, -1)
        for key, part in parts.items()
        if part.is_floating_point() and _has_a_row_each(part, count)
    }
    if not found:
        seen = [f"{part.dtype} of the shape {tuple(part.shape)}" for part in parts.values()]
        what = " and ".join(seen) or f"a {type(returned).__name__}"
        raise ValueError(f"it returned {what}, not ({count}, classes) scores")
    return found


def stated_key(stated: str, returned: Any, found: Mapping[str, Tensor]) -> str:
    """Return the key that `--output` names. A position serves for named outputs too."""
    keys = list(_parts(returned))
    if stated not in keys and stated.isdecimal() and int(stated) < len(keys):
        stated = keys[int(stated)]
    if stated not in found:
        hint = "It returns one tensor." if ONLY in found else suggestion(stated, found)
        raise BadInput(f"--output {stated}: the model returns no scores there. {hint}")
    return stated


def _predictions(scores: Tensor) -> Tensor:
    if scores.shape[1] > 1:
        return scores.argmax(1)
    is_probability = scores.min() >= 0 and scores.max() <= 1
    return (scores[:, 0] > (0.5 if is_probability else 0)).long()


def choose(found: Mapping[str, Tensor], labels: Tensor | None, classes: int | None) -> str:
    """Return the key of the one output that fits: by its name, its width, or the labels."""
    if len(found) == 1 or "logits" in found:
        return "logits" if "logits" in found else next(iter(found))
    needed = 0 if labels is None else int(labels.max()) + 1
    widths = {key: max(scores.shape[1], 2) for key, scores in found.items()}
    fitting = [key for key, width in widths.items() if width >= needed and classes in (None, width)]
    predicted = {key: _predictions(found[key].detach()).tolist() for key in fitting}
    if labels is not None and len(fitting) > 1:
        truth = labels.tolist()
        fitting = [k for k in fitting if beats_chance(predicted[k], truth, widths[k])] or fitting
    if len(fitting) == 2:
        # Logits and the probabilities made from them are one output.
        for logits, other in (fitting, fitting[::-1]):
            scores = found[logits]
            squashed = scores.softmax(1) if scores.shape[1] > 1 else scores.sigmoid()
            if squashed.shape == found[other].shape and torch.allclose(squashed, found[other]):
                return logits
    if len(fitting) == 1:
        return fitting[0]
    listed = ", ".join(f"{key} ({scores.shape[1]} wide)" for key, scores in found.items())
    raise BadInput(
        f"The model has several outputs that could be its scores: {listed}. Name one with --output."
    )
