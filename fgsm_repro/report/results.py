"""The result document, and its folder."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

from filelock import FileLock
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from fgsm_repro.config.hashing import digest
from fgsm_repro.errors import BadInput
from fgsm_repro.files import RESULTS, cache_folder
from fgsm_repro.report.rows import QUANTITIES
from fgsm_repro.report.statistics import Row

FORMAT = 1
FILE = "result.json"


class _Part(BaseModel):
    model_config = ConfigDict(extra="allow", defer_build=True)


class Measured(_Part):
    values: list[float | None]
    mean: float | None
    interval: tuple[float, float] | None
    problem: str | None = None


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
    evidence: list[EvidenceResult]
    criteria: list[str]
    verdict: str | None


class Result(_Part):
    format: int = FORMAT
    experiment: str
    title: str = ""
    profile: str | None  # None where nothing was trained: `attack`
    stock: bool = False  # one of the project's experiments, with no setting changed
    note: str = ""
    seeds: list[int]
    rows: list[Row]
    claims: list[ClaimResult] = Field(default_factory=list)
    findings: list[FindingResult] = Field(default_factory=list)
    figures: list[Annotated[str, Field(pattern=r"^\w[\w.-]*\.png$")]] = Field(default_factory=list)
    samples: list[dict[str, Any]] = Field(default_factory=list)
    notes: list[str] = Field(default_factory=list)
    diagnostics: list[Row] = Field(default_factory=list)  # `attack`'s, on a small sample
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

    @property
    def label(self) -> str:
        """Stands wherever the result's numbers do."""
        if self.profile is None:
            return self.title
        seeds = f"{len(self.seeds)} seed{'s' * (len(self.seeds) != 1)}"
        changed = "" if self.stock else ", own settings"
        return f"{self.experiment} ({self.profile} profile{changed}, {seeds})"

    def as_json(self) -> str:
        """With one row, claim or finding a line, which keeps a diff readable."""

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
        if isinstance(document, dict) and document.get("format") != FORMAT:
            raise BadInput(
                f"{path}: its format is {document.get('format')}, and this release reads {FORMAT}."
            )
        return Result.model_validate(document)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise BadInput(f"{path}: not a result ({place}: {first['msg']}).") from None
    except (OSError, json.JSONDecodeError, UnicodeError) as error:
        raise BadInput(f"{path}: not a readable result ({error}).") from None


def find(folder: Path) -> list[tuple[Path, Result]]:
    """The results in and under a folder, each with its own folder."""
    return [(path.parent, read(path)) for path in sorted(folder.rglob(FILE))]


def shipped() -> list[tuple[Path, Result]]:
    """The reference results."""
    return find(RESULTS / "paper") + find(RESULTS / "quick")


def lock(folder: Path) -> FileLock:
    """Held while a result's folder is written. It lies in the cache, to keep that folder clean."""
    locks = cache_folder() / "locks"
    locks.mkdir(parents=True, exist_ok=True)
    return FileLock(locks / f"{digest(str(folder.resolve()))}.lock")
