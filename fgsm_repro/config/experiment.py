"""An experiment: models, measurements on them, and the claims that these bear on."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from fgsm_repro.config import vary
from fgsm_repro.config.base import Eps, FileName, Index, Seeds, Settings, Text
from fgsm_repro.config.external import Module
from fgsm_repro.config.figures import Figure, Plot, Samples
from fgsm_repro.config.hashing import digest, hashed_form
from fgsm_repro.config.labels import Labels, Quantity
from fgsm_repro.config.measurements import Agreement, Measurement, OnModels, Transfer
from fgsm_repro.config.models import AnyModel, Model
from fgsm_repro.config.vary import Variant
from fgsm_repro.errors import suggestion
from fgsm_repro.names import Profile

MOST_TRAININGS = 20_000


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
        if self.times != 1:
            above = f"{self.times:g} x {above}"
        if self.by:
            above += f" + {self.by:g}" if self.by > 0 else f" - {-self.by:g}"
        return f"{value} > {above}"


class Finding(Settings):
    """A claim without a number, or a variant tried on one that has."""

    statement: str
    section: Text | None = None
    evidence: Annotated[dict[str, Evidence], Field(min_length=1)]
    # This says the outcome in plain words. Each {name} in it becomes that evidence's value.
    summary: str | None = None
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
    seeds: Seeds = 1
    first_seed: Index = 0
    eps: Eps = 0.25
    models: dict[str, AnyModel] = Field(default_factory=dict)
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
        if self._trainings() > MOST_TRAININGS:
            raise ValueError(f"seeds, members and vary make over {MOST_TRAININGS:,} trainings")
        for name, labels in self.selections():
            for kind, wanted, known in (
                ("measurement", labels.measurement, self.measurements),
                ("model", labels.source, self.models),
                ("model", labels.reference, self.models),
            ):
                if wanted and wanted not in known:
                    raise ValueError(f"{name}: no {kind} '{wanted}'. {suggestion(wanted, known)}")
        return self

    def _trainings(self) -> int:
        models = (variant.settings for variant in self.variants)
        return self.seeds * sum(model.members for model in models if isinstance(model, Model))

    def _check_models(self, name: str, part: OnModels) -> None:
        if not (used := [*self.models_of(part), *self.sources_of(part)]):
            raise ValueError(f"{name} needs a model, and `models` lists none")
        for model in used:
            if model not in self.models:
                raise ValueError(f"{name}: no model '{model}'. {suggestion(model, self.models)}")
        if isinstance(part, Agreement) and len(self.variants_of(self.models_of(part))) < 2:
            raise ValueError(f"{name}: agreement needs at least two models")

    def selections(self) -> list[tuple[str, Labels]]:
        """Return each set of labels that picks out rows, with the name of the part that has it."""
        found: list[tuple[str, Labels]] = [*self.claims.items()]
        for name, finding in self.findings.items():
            found += [(name, evidence) for evidence in finding.evidence.values()]
        for name, figure in self.figures.items():
            if isinstance(figure, Plot):
                found += [(name, rows) for rows in figure.rows]
        return found

    @cached_property
    def variants(self) -> list[Variant]:
        return [each for name, model in self.models.items() for each in vary.variants(name, model)]

    def variants_of(self, models: list[str]) -> list[Variant]:
        return [each for name in models for each in self.variants if each.model == name]

    @property
    def seed_range(self) -> range:
        return range(self.first_seed, self.first_seed + self.seeds)

    @property
    def reads_files(self) -> bool:
        """Tell whether the numbers depend on code, weights or data outside the config."""
        return any(
            not isinstance(model, Model) or model.data.test or isinstance(model.network, Module)
            for model in (variant.settings for variant in self.variants)
        )

    def models_of(self, part: OnModels) -> list[str]:
        return part.models or list(self.models)

    def sources_of(self, part: OnModels) -> list[str]:
        """Return the models that examples are made on, where others are tested on them."""
        if isinstance(part, Transfer):
            return part.sources or list(self.models)
        return [part.source] if isinstance(part, Agreement) else []

    def eps_of(self, part: Settings) -> list[float]:
        eps = getattr(part, "eps", None)
        return eps if isinstance(eps, list) else [self.eps if eps is None else eps]

    def document(self) -> dict[str, Any]:
        """Return every setting, in a form that loads again."""
        return self.model_dump(mode="json", exclude_none=True)

    @cached_property
    def config_hash(self) -> str:
        return digest(hashed_form(self))

    @cached_property
    def design_hash(self) -> str:
        """Return a hash that is the same for any choice of seeds."""
        return digest(hashed_form(self) | {"seeds": None, "first_seed": None})
