"""An experiment: models, measurements on them, and the claims that these bear on."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from fgsm_repro.config.base import Count, FileName, NonNegative, Settings
from fgsm_repro.config.hashing import digest, hashed_form
from fgsm_repro.config.measurements import (
    Agreement,
    Figure,
    Labels,
    Measurement,
    OnModels,
    Picture,
    Plot,
    Quantity,
    RubbishErrors,
    Samples,
    Text,
    Transfer,
)
from fgsm_repro.config.recipe import Model
from fgsm_repro.errors import suggestion
from fgsm_repro.names import Profile


class Reading(Labels):
    """One number in the row that has these labels."""

    read: Quantity = "error"


class Claim(Reading):
    fitted: bool = False  # a setting was chosen by looking at this claim's number


class Evidence(Reading):
    paper: float | None = None  # shown beside ours, with no verdict


class Comparison(Settings):
    """value > times * above + by. Each side is a number, or names a piece of evidence."""

    value: float | str
    above: float | str
    times: float = 1.0
    by: float = 0.0

    def holds(self, means: Mapping[str, float]) -> bool:
        value, above = (means[s] if isinstance(s, str) else s for s in (self.value, self.above))
        return value > self.times * above + self.by

    def __str__(self) -> str:
        value, above = (s if isinstance(s, str) else f"{s:g}" for s in (self.value, self.above))
        times = f"{self.times:g} x " * (self.times != 1)
        by = f" {'-+'[self.by > 0]} {abs(self.by):g}" * (self.by != 0)
        return f"{value} > {times}{above}{by}"


class Finding(Settings):
    """A claim without a number, or a variant tried on one that has."""

    statement: str
    section: Text | None = None
    evidence: Annotated[dict[str, Evidence], Field(min_length=1)]
    holds_if: list[Comparison] = Field(default_factory=list)

    @model_validator(mode="after")
    def _compares_its_evidence(self) -> Self:
        for side in (side for test in self.holds_if for side in (test.value, test.above)):
            if isinstance(side, str) and side not in self.evidence:
                raise ValueError(f"no evidence '{side}'. {suggestion(side, self.evidence)}")
        return self


class Experiment(Settings):
    name: FileName
    title: str = ""
    section: Text = ""
    profile: Profile = "paper"
    note: str = ""  # shown with the results; the quick profile says here what it cuts
    seeds: Count = 1
    eps: NonNegative = 0.25
    models: dict[str, Model] = Field(default_factory=dict)
    measurements: Annotated[
        dict[FileName, Annotated[Measurement, Field(discriminator="kind")]], Field(min_length=1)
    ]
    figures: dict[FileName, Annotated[Figure, Field(discriminator="kind")]] = Field(
        default_factory=dict
    )
    samples: Samples | None = None
    claims: dict[str, Claim] = Field(default_factory=dict)
    findings: dict[str, Finding] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _references_hold(self) -> Self:
        for name, part in (
            *self.measurements.items(),
            *self.figures.items(),
            ("samples", self.samples),
        ):
            if isinstance(part, OnModels):
                self._check_models(name, part)
        readings: list[tuple[str, Labels]] = [*self.claims.items()]
        for name, finding in self.findings.items():
            readings += [(name, evidence) for evidence in finding.evidence.values()]
        for name, figure in self.figures.items():
            readings += [(name, rows) for rows in figure.rows] if isinstance(figure, Plot) else []
        for name, labels in readings:
            if labels.measurement and labels.measurement not in self.measurements:
                hint = suggestion(labels.measurement, self.measurements)
                raise ValueError(f"{name}: no measurement '{labels.measurement}'. {hint}")
        return self

    def _check_models(self, name: str, part: OnModels) -> None:
        sources = self.sources_of(part)
        if not (used := [*self.models_of(part), *sources]):
            raise ValueError(f"{name} needs a model, and `models` lists none")
        for model in used:
            if model not in self.models:
                raise ValueError(f"{name}: no model '{model}'. {suggestion(model, self.models)}")
        data = [self.models[model].data for model in used]
        if sources and any((d.name, d.classes) != (data[0].name, data[0].classes) for d in data):
            raise ValueError(f"{name} compares models whose data or classes differ")
        for model, its in zip(used, data, strict=True):
            needed = {"whitening": "cifar10", "examples": "cifar10", "samples": "mnist"}.get(
                part.kind
            )
            if needed and (its.name != needed or (needed == "cifar10" and its.classes)):
                raise ValueError(f"{name} needs models of all of {needed}, and {model} is not one")
            if isinstance(part, Picture) and part.label >= its.class_count:
                raise ValueError(f"{name}: {model} has no class {part.label}")
            groups = part.groups.values() if isinstance(part, RubbishErrors) else ()
            for label in (label for group in groups for label in group):
                if label not in its.class_names:
                    raise ValueError(
                        f"{name}: no class '{label}'. {suggestion(label, its.class_names)}"
                    )

    def models_of(self, part: OnModels) -> list[str]:
        return part.models or list(self.models)

    def sources_of(self, part: OnModels) -> list[str]:
        """The models that examples are made on, where others are tested on them."""
        if isinstance(part, Transfer):
            return part.sources or list(self.models)
        return [part.source] if isinstance(part, Agreement) else []

    def sizes_of(self, part: OnModels) -> list[float]:
        eps = getattr(part, "eps", None)
        return eps if isinstance(eps, list) else [self.eps if eps is None else eps]

    def document(self) -> dict[str, Any]:
        """Every setting, in a form that loads again."""
        return self.model_dump(mode="json", exclude_none=True)

    @cached_property
    def config_hash(self) -> str:
        return digest(hashed_form(self))

    @cached_property
    def design_hash(self) -> str:
        """The same for any number of seeds."""
        return digest(hashed_form(self) | {"seeds": None})
