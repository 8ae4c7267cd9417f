"""Fresh results against reference ones, within bounds that hold on another machine."""

import json
import statistics
from collections.abc import Iterator, Mapping
from functools import cache

from fgsm_repro.files import RESULTS
from fgsm_repro.report.results import Result
from fgsm_repro.report.rows import NOT_PERCENTAGES, QUANTITIES, by_identity, identity
from fgsm_repro.report.statistics import Row

SPREAD_FILE = RESULTS / "spread.json"
DEVIATIONS = 6  # of the seed-to-seed standard deviation; two runs differ by 1.4 of them
FLOOR = 0.25  # percentage points
RELATIVE_FLOOR = 0.02  # for what is not a percentage
FEWEST_CASES = 30  # a conditional rate on fewer is noise
_CONDITIONAL = {"confidence_on_mistakes": "mistakes", "share": "n", "agreement": "n"}


def spread(result: Result) -> dict[str, float]:
    """The standard deviation over seeds of each number."""
    series = {claim.id: claim.values for claim in result.claims}
    for name, rows in by_identity(result.rows).items():
        series |= {f"{name} {q}": [row.get(q) for row in rows] for q in QUANTITIES}
    defined = {name: [v for v in values if v is not None] for name, values in series.items()}
    return {
        name: round(statistics.stdev(values), 4)
        for name, values in defined.items()
        if len(values) > 1
    }


@cache
def _measured_spread() -> dict[str, dict[str, float]]:
    experiments = json.loads(SPREAD_FILE.read_bytes())
    return {name: entry["deviations"] for name, entry in experiments.items()}


def _bound(deviation: float, value: float | None, ends: object, *, percentage: bool) -> float:
    floor = FLOOR if percentage else RELATIVE_FLOOR * abs(value or 0)
    width = ends[1] - ends[0] if isinstance(ends, list | tuple) else 0
    return max(DEVIATIONS * deviation, width, floor)


def _drift(name: str, fresh: float | None, reference: float | None, bound: float) -> Iterator[str]:
    if fresh is None or reference is None:
        if fresh != reference:
            yield f"{name} is {json.dumps(fresh)}, and the reference is {json.dumps(reference)}"
    elif not abs(fresh - reference) <= bound:
        yield f"{name} is {fresh:g}, and the reference is {reference:g} ± {bound:.2g}"


def _row_drifts(row: Row, wanted: Row, deviations: Mapping[str, float]) -> Iterator[str]:
    name, seed = identity(wanted), wanted["seed"]
    if wanted.get("error") is not None:
        yield from _drift(f"{name} seed={seed}: n", row["n"], wanted["n"], 0)
    for quantity in QUANTITIES:
        if wanted.get(_CONDITIONAL.get(quantity, ""), FEWEST_CASES) < FEWEST_CASES:
            continue
        bound = _bound(
            deviations.get(f"{name} {quantity}", 0),
            wanted.get(quantity),
            wanted.get(f"{quantity}_interval"),
            percentage=quantity not in NOT_PERCENTAGES,
        )
        place = f"{name} seed={seed}: {quantity}"
        yield from _drift(place, row.get(quantity), wanted.get(quantity), bound)


def drifts(fresh: Result, reference: Result) -> Iterator[str]:
    """Each number that moved too far, or is missing, in the seeds that both results have."""
    deviations = dict(_measured_spread().get(reference.experiment, {}))
    for name, deviation in spread(reference).items():
        deviations[name] = max(deviation, deviations.get(name, 0))
    seeds = set(fresh.seeds) & set(reference.seeds)
    if not seeds:
        yield "the two results have no seed in common"
    claims = {claim.id: claim for claim in fresh.claims}
    for old in reference.claims:
        if (new := claims.get(old.id)) is None:
            yield f"{old.id} is missing"
            continue
        percentage = not old.id.endswith(NOT_PERCENTAGES)
        bound = _bound(deviations.get(old.id, 0), old.mean, old.interval, percentage=percentage)
        pairs = list(zip(new.values, old.values, strict=False))
        pairs += [(new.mean, old.mean)] * (fresh.seeds == reference.seeds)
        yield from dict.fromkeys(text for pair in pairs for text in _drift(old.id, *pair, bound))
    rows = {(identity(row), row["seed"]): row for row in fresh.rows}
    for wanted in reference.rows:
        if row := rows.get((identity(wanted), wanted["seed"])):
            yield from _row_drifts(row, wanted, deviations)
        elif wanted["seed"] in seeds:
            yield f"the row {identity(wanted)} seed={wanted['seed']} is missing"
