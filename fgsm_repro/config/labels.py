"""The vocabulary of a result's rows: what tells one from another, and what they measure."""

from typing import Any, Literal

from pydantic import JsonValue

from fgsm_repro.config.base import Settings, Text
from fgsm_repro.names import GradientKind

Quantity = Literal[
    "error",
    "confidence",
    "confidence_on_mistakes",
    "agreement",
    "stay_wrong",
    "saturated",
    "wrong_signs",
    "share",
    "success",
    "locality",
    "shift",
    "activation",
    "std",
    "pixel_rms",
    "pixel_max",
    "loss",
    "rate",
    "seconds",
    "collapse",
]


class Labels(Settings):
    """Picks out the rows that have all the labels given."""

    measurement: str | None = None
    model: str | None = None
    varied: dict[str, JsonValue] | None = None
    source: str | None = None
    source_varied: dict[str, JsonValue] | None = None
    reference: str | None = None
    reference_varied: dict[str, JsonValue] | None = None
    given: str | None = None
    split: str | None = None
    attack: str | None = None
    gradient: GradientKind | Literal["textbook-float64"] | None = None
    eps: float | None = None
    clipped: bool | None = None
    dimension: int | None = None
    layer: int | None = None
    epoch: int | None = None
    label: Text | None = None
    collapsed: bool | None = None

    def matches(self, row: dict[str, Any]) -> bool:
        for name in Labels.model_fields:
            wanted = getattr(self, name)
            if isinstance(wanted, dict):
                if not wanted.items() <= (row.get(name) or {}).items():
                    return False
            elif wanted is not None and row.get(name) != wanted:
                return False
        return True
