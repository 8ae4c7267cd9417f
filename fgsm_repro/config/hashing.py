"""Hashes of settings, which stay the same when a later release adds a setting.

A setting at its default is left out of a hash, so a default can never change once it is released.
`tests/test_keys.py` pins them all.
"""

import hashlib
import json
from typing import Any

from pydantic import BaseModel

# Format 1 hashed these settings even at their defaults, and stored models are named by those
# hashes. The list is closed: a new setting does not belong in it.
_HASHED_AT_DEFAULT = {
    "DataSettings": "name augment",
    "Convolution": "pieces stride rate_scale",
    "Layered": "convolutions layers activation pieces output keep_input keep_hidden initial_range",
    "Rbf": "initial_precision",
    "Adversarial": "alpha direction layer gradient dropout",
    "Rubbish": "alpha",
    "MultiPrediction": "masked",
    "EarlyStopping": "eps then continue_epochs",
    "TrainingSettings": (
        "batch rate_divisor final_rate_share momentum final_momentum_epoch l1 l2 precision"
    ),
    "Recipe": "data objective",
    "Model": "data objective members average seed_offset",
    "Errors": "attacks split steps",
    "RubbishErrors": "count shares groups",
    "Fooling": "count",
    "Locality": "window",
    "Plot": "logarithmic",
    "Picture": "label",
    "Samples": "kind",
    "Claim": "read fitted",
    "Evidence": "read",
    "Comparison": "times by",
    "Finding": "holds_if",
    "Experiment": "title section profile note seeds eps models figures claims findings",
}


def digest(value: Any) -> str:
    """Return a hash of JSON data that does not depend on the order of keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]


def hashed_form(value: Any) -> Any:
    """Return the JSON data that stands for some settings in a hash."""
    if isinstance(value, dict):
        return {key: hashed_form(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [hashed_form(part) for part in value]
    if not isinstance(value, BaseModel):
        return value
    always = _HASHED_AT_DEFAULT.get(type(value).__name__, "").split()
    return {
        name: hashed_form(getattr(value, name))
        for name, field in type(value).model_fields.items()
        if name in always or getattr(value, name) != field.get_default(call_default_factory=True)
    }
