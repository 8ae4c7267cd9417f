"""`vary`: one model's settings, made into a grid of models."""

import itertools
import json
import math
from dataclasses import dataclass, field
from typing import Any

from fgsm_repro.config.models import Loaded, Model
from fgsm_repro.config.overrides import assign
from fgsm_repro.config.validation import validate

MOST_POINTS = 256


@dataclass(frozen=True)
class Variant:
    """One point of a model's grid. A model with no `vary` has one, at which nothing is varied."""

    model: str
    settings: Model | Loaded
    varied: dict[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        return f"{self.model} ({describe(self.varied)})" if self.varied else self.model

    def labels(self, role: str = "model") -> dict[str, Any]:
        """Return what names this variant in a row, as its model, source or reference."""
        return (
            {role: self.model, varied_key(role): self.varied} if self.varied else {role: self.model}
        )


def varied_key(role: str) -> str:
    return "varied" if role == "model" else f"{role}_varied"


def as_text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:g}"
    return value if isinstance(value, str) else json.dumps(value)


def describe(varied: dict[str, Any]) -> str:
    return ", ".join(f"{name}={as_text(value)}" for name, value in varied.items())


def variants(name: str, model: Model | Loaded) -> list[Variant]:
    if not model.vary:
        return [Variant(name, model)]
    if (points := math.prod(map(len, model.vary.values()))) > MOST_POINTS:
        raise ValueError(f"models.{name}.vary has {points:,} points; the limit is {MOST_POINTS}")
    found = []
    for values in itertools.product(*model.vary.values()):
        varied = dict(zip(model.vary, values, strict=True))
        origin = f"models.{name}.vary, at {describe(varied)}"
        document = model.model_dump(mode="json") | {"vary": None}
        for path, value in varied.items():
            assign(document, path, value, origin)
        found.append(Variant(name, validate(type(model), document, origin), varied))
    return found
