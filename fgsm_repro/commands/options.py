"""The text of the options of `attack`, `examine` and `image`, as the settings of a model."""

import math
from dataclasses import dataclass
from pathlib import Path

from fgsm_repro.config import paths, yaml_text
from fgsm_repro.config.data import BUILT_IN
from fgsm_repro.config.one_model import stated
from fgsm_repro.config.overrides import Document
from fgsm_repro.errors import BadInput
from fgsm_repro.names import Layout, Profile, Returns


def numbers(text: str | None, option: str) -> list[float] | None:
    if text is None:
        return None
    try:
        values = [yaml_text.number(part) for part in text.split(",")]
    except (ValueError, ZeroDivisionError):
        values = [math.nan]
    if not all(map(math.isfinite, values)):
        raise BadInput(f"{option} {text}: expected numbers such as 0.1 or 8/255, between commas.")
    return values


def number(text: str | None, option: str) -> float | None:
    if (values := numbers(text, option)) and len(values) > 1:
        raise BadInput(f"{option} {text}: expected one number.")
    return values[0] if values else None


def _constructor_options(given: list[str] | None) -> Document | None:
    options = {}
    for assignment in given or ():
        key, equals, text = assignment.partition("=")
        if not (key and equals):
            raise BadInput(f"--model-option {assignment}: expected KEY=VALUE.")
        options[key] = yaml_text.parse(text, f"--model-option {key}")
    return options or None


@dataclass(frozen=True)
class ModelOptions:
    model: str
    weights: Path | None = None
    weights_key: str | None = None
    model_option: list[str] | None = None
    mean: str | None = None
    std: str | None = None
    layout: Layout | None = None
    output: str | None = None
    returns: Returns | None = None
    classes: Path | None = None
    size: int | None = None
    profile: Profile | None = None
    scale: str | None = None
    data: str | None = None
    bounds: str | None = None
    no_clip: bool = False
    batch_size: int | None = None

    def _load(self) -> Document:
        if self.weights and not self.weights.is_file():
            raise BadInput(f"--weights {self.weights}: no such file.")
        return stated(
            model=self.model,
            weights=self.weights and str(self.weights),
            weights_key=self.weights_key,
            options=_constructor_options(self.model_option),
            mean=numbers(self.mean, "--mean"),
            std=numbers(self.std, "--std"),
            layout=self.layout,
            output=self.output,
            returns=self.returns,
            classes=self.classes and str(self.classes),
            size=self.size,
            profile=self.profile,
            batch_size=self.batch_size,
        )

    def _data(self) -> Document:
        if self.bounds and self.no_clip:
            raise BadInput("Give --bounds or --no-clip, not both.")
        if (ends := numbers(self.bounds, "--bounds")) and len(ends) != 2:
            raise BadInput(f"--bounds {self.bounds}: expected LO,HI.")
        source = {"name" if self.data in BUILT_IN else "test": self.data}
        bounds = "none" if self.no_clip else ends
        return stated(**source, bounds=bounds, scale=number(self.scale, "--scale"))

    def document(self) -> Document:
        """Return the model as a config gives it, with paths that hold from any folder."""
        return paths.resolved({"load": self._load(), "data": self._data()}, Path())
