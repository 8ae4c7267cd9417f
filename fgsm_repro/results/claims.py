"""The paper's numbers, and the verdicts on them."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from fgsm_repro.config.experiment import Experiment, Finding, Reading
from fgsm_repro.files import CONFIGS
from fgsm_repro.results.rows import by_identity, mean_of
from fgsm_repro.results.statistics import Row


@dataclass(frozen=True)
class PaperClaim:
    id: str
    experiment: str
    section: str
    quantity: str
    paper: float | str  # This is a number, or a lower bound such as ">5".
    tolerance: float

    def verdict(self, mean: float | None) -> str:
        if mean is None:
            holds = False
        elif isinstance(self.paper, str):
            holds = mean > float(self.paper.removeprefix(">"))
        else:
            holds = round(abs(mean - self.paper), 9) <= self.tolerance
        return "reproduced" if holds else "differs"


@cache
def ledger() -> dict[str, PaperClaim]:
    with (CONFIGS / "claims.csv").open(newline="", encoding="utf-8") as file:
        entries: list[dict[str, Any]] = list(csv.DictReader(file))
    for entry in entries:
        entry["tolerance"] = float(entry["tolerance"])
        entry["paper"] = entry["paper"] if entry["paper"][0] == ">" else float(entry["paper"])
    return {entry["id"]: PaperClaim(**entry) for entry in entries}


def rows_read(reading: Reading, rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if reading.matches(row) and reading.read in row]


def _read(reading: Reading, rows: Sequence[Row], seeds: int) -> dict[str, Any]:
    """Read every seed's value.

    Changed settings may leave a reading with no row, or with several.
    """
    found = rows_read(reading, rows)
    if (count := len(by_identity(found))) != 1:
        problem = f"matches {count} rows, not one" if count else "not run"
        if not count and reading.collapsed is not None:
            problem = "no such seed"
        return {"values": [None] * seeds, "mean": None, "interval": None, "problem": problem}
    mean, interval = mean_of(found, reading.read)
    return {
        "values": [row[reading.read] for row in found],
        "seeds": [row["seed"] for row in found],
        "mean": mean,
        "interval": interval and list(interval),
        "outdated": next((row["outdated"] for row in found if row.get("outdated")), None),
    }


def _filled(summary: str, means: dict[str, float | None]) -> str:
    for name, mean in means.items():
        value = "an undefined " if mean is None else f"{mean:.1f}".removesuffix(".0")
        summary = summary.replace(f"{{{name}}}", value)
    return summary


def _holds(finding: Finding, means: dict[str, Any]) -> bool:
    return all(comparison.holds(means) for comparison in finding.holds_if)


def _is_close(finding: Finding, rows: Sequence[Row], means: dict[str, Any]) -> bool:
    """Tell whether leaving out one seed would reverse a finding's verdict.

    Evidence that was measured on that seed alone keeps its value.
    """
    holds = _holds(finding, means)
    read = {key: rows_read(item, rows) for key, item in finding.evidence.items()}
    for seed in {row["seed"] for found in read.values() for row in found}:
        without = dict(means)
        for key, found in read.items():
            others = [row for row in found if row["seed"] != seed]
            if others and (mean := mean_of(others, finding.evidence[key].read)[0]) is not None:
                without[key] = mean
        if _holds(finding, without) != holds:
            return True
    return False


def _finding(
    name: str, finding: Finding, rows: Sequence[Row], seeds: int, *, judged: bool
) -> dict[str, Any]:
    evidence = [
        {"name": key, "quantity": item.read, "paper": item.paper, **_read(item, rows, seeds)}
        for key, item in finding.evidence.items()
    ]
    means: dict[Any, Any] = {item["name"]: item["mean"] for item in evidence}
    verdict = None
    if judged and finding.holds_if and None not in means.values():
        verdict = "holds" if _holds(finding, means) else "does not hold"
    return {
        "id": name,
        "section": finding.section,
        "statement": finding.statement,
        "summary": finding.summary and _filled(finding.summary, means),
        "evidence": evidence,
        "criteria": [str(comparison) for comparison in finding.holds_if],
        "verdict": verdict,
        "close_call": verdict is not None and _is_close(finding, rows, means),
    }


def judge(experiment: Experiment, rows: Sequence[Row], *, stock: bool) -> dict[str, Any]:
    """Return a result's `claims` and `findings`. Only the paper's own recipe gets claims judged."""
    at_scale, seeds = experiment.profile == "paper", experiment.seeds
    claims, findings = [], dict(experiment.findings)
    for name, claim in experiment.claims.items():
        known = ledger().get(name)
        if known is None or known.experiment != experiment.name:
            paper = known.paper if known and isinstance(known.paper, float) else None
            evidence = claim.model_dump(exclude={"fitted"}) | {"paper": paper}
            statement = known.quantity if known else name
            findings[name] = Finding(statement=statement, evidence={name: evidence})
            continue
        read = _read(claim, rows, seeds)
        claims.append(
            {"id": name, "paper": known.paper, "tolerance": known.tolerance, **read}
            | {"verdict": known.verdict(read["mean"]) if at_scale and stock else None}
            | {"fitted": claim.fitted}
        )
    return {
        "claims": claims,
        "findings": [
            _finding(name, finding, rows, seeds, judged=at_scale)
            for name, finding in findings.items()
        ],
    }
