"""The result document, and its folder."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from fgsm_repro.errors import BadInput
from fgsm_repro.files import RESULTS
from fgsm_repro.results.rows import QUANTITIES, by_identity
from fgsm_repro.results.statistics import Row

FORMAT = 1
FILE = "result.json"
# A result that a newer one has replaced moves into a folder of this name, beside its own.
EARLIER = "earlier"


class _Part(BaseModel):
    model_config = ConfigDict(extra="allow", defer_build=True)


class Measured(_Part):
    values: list[float | None]
    mean: float | None
    interval: tuple[float, float] | None
    problem: str | None = None
    seeds: list[int] | None = None  # Each value's seed. One seed may have run on two devices.
    # The recipe has been corrected since this commit, which is the last to have measured the value.
    outdated: str | None = None


class ClaimResult(Measured):
    id: str
    paper: float | str
    tolerance: float
    verdict: Literal["reproduced", "differs"] | None
    fitted: bool


class EvidenceResult(Measured):
    name: str
    quantity: str
    paper: float | None


class FindingResult(_Part):
    id: str
    section: str | None
    statement: str
    summary: str | None = None
    evidence: list[EvidenceResult]
    criteria: list[str]
    verdict: str | None
    close_call: bool = False  # Leaving out one of the seeds would reverse the verdict.


class Result(_Part):
    format: int = FORMAT
    experiment: str
    title: str = ""
    profile: str | None  # `attack` and `examine` have none.
    stock: bool = False  # It is one of the project's experiments, with no setting changed.
    changes: list[str] = Field(default_factory=list)  # These were given to `--set`.
    unfinished: bool = False
    note: str = ""
    seeds: list[int]
    rows: list[Row]
    claims: list[ClaimResult] = Field(default_factory=list)
    findings: list[FindingResult] = Field(default_factory=list)
    figures: list[Annotated[str, Field(pattern=r"^\w[\w.-]*\.png$")]] = Field(default_factory=list)
    samples: list[dict[str, Any]] = Field(default_factory=list)
    notes: list[str] = Field(default_factory=list)
    diagnostics: list[Row] = Field(default_factory=list)  # These were measured on a sample.
    by_class: list[Row] = Field(default_factory=list)
    comparisons: list[Row] = Field(default_factory=list)
    readings: dict[str, dict[str, Any]] = Field(default_factory=dict)
    # These are the other files that were written beside this one.
    files: list[Annotated[str, Field(pattern=r"^\w[\w.-]*$")]] = Field(default_factory=list)
    provenance: dict[str, Any]

    @field_validator("rows")
    @classmethod
    def _rows_hold_numbers(cls, rows: list[Row]) -> list[Row]:
        for row in rows:
            if not all(isinstance(row.get(name), int) for name in ("seed", "n")):
                raise ValueError("each row needs a seed and an n")
            if not all(isinstance(row.get(name), int | float | None) for name in QUANTITIES):
                raise ValueError("a measured value must be a number or null")
        return rows

    @model_validator(mode="after")
    def _rows_say_if_clipped(self) -> Self:
        """Mark the rows of 0.3.0, where `fgsm-clipped`, photos and a bounded `attack` clipped."""
        settings = self.provenance.get("settings")
        bounded = isinstance(settings, dict) and bool(settings.get("bounds"))
        for row in (*self.rows, *self.diagnostics):
            by_name = row.get("attack") == "fgsm-clipped" or "class_name" in row
            row.setdefault("clipped", bounded or by_name)
        return self

    @property
    def label(self) -> str:
        """Return the name that stands wherever the result's numbers do."""
        marks = []
        if self.profile:
            counts = sorted(
                {len(group) for group in by_identity(self.rows).values()} or {len(self.seeds)}
            )
            seeds = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else str(counts[0])
            marks = [f"{self.profile} profile"] + ([] if self.stock else ["own settings"])
            marks += [*self.changes, f"{seeds} seed" if seeds == "1" else f"{seeds} seeds"]
        marks += ["unfinished"] if self.unfinished else []
        name = self.experiment if self.profile else self.title
        return f"{name} ({', '.join(marks)})" if marks else name

    @property
    def own_files(self) -> list[str]:
        """Name the files in the result's folder that the product wrote."""
        always = ["table.csv", "table.md", "config.yaml"]
        return list(dict.fromkeys([*always, *self.figures, *self.files, FILE]))

    def as_json(self) -> str:
        """Write one row, claim or finding a line, which keeps a diff readable."""

        def text(value: Any) -> str:
            return json.dumps(value, allow_nan=False)

        def entry(value: Any) -> str:
            if isinstance(value, list) and value and isinstance(value[0], dict):
                return "[\n  " + ",\n  ".join(map(text, value)) + "\n ]"
            return text(value)

        document = self.model_dump()
        return "{\n" + ",\n".join(f" {text(k)}: {entry(v)}" for k, v in document.items()) + "\n}\n"


def read(path: Path) -> Result:
    try:
        document = json.loads(path.read_bytes())
        if isinstance(document, dict) and document.get("format", FORMAT) != FORMAT:
            raise BadInput(
                f"{path}: its format is {document.get('format')}, and this release reads {FORMAT}."
            )
        return Result.model_validate(document)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise BadInput(f"{path}: damaged, or not a result ({place}: {first['msg']}).") from None
    except (json.JSONDecodeError, UnicodeError, RecursionError) as error:
        raise BadInput(f"{path}: this result is damaged ({error}). Run it again.") from None
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}.") from None


def find(folder: Path) -> list[tuple[Path, Result]]:
    """Return the current results in and under a folder, each with its own folder."""
    paths = (
        p for p in sorted(folder.rglob(FILE)) if EARLIER not in p.relative_to(folder).parts[:-2]
    )
    return [(path.parent, read(path)) for path in paths]


def shipped() -> list[tuple[Path, Result]]:
    """Return the reference results."""
    return find(RESULTS / "paper") + find(RESULTS / "quick")


def reference(experiment: str, profile: str) -> Result | None:
    path = RESULTS / profile / experiment / FILE
    return read(path) if path.is_file() else None
