"""Fresh results against reference ones, within bounds that hold on another machine."""

import json
import statistics
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache

from fgsm_repro.files import RESULTS
from fgsm_repro.results.document import Result
from fgsm_repro.results.rows import NOT_PERCENTAGES, QUANTITIES, by_identity, identity
from fgsm_repro.results.statistics import Row

SPREAD_FILE = RESULTS / "spread.json"
DEVIATIONS = 6  # This counts standard deviations over seeds. Two runs differ by 1.4 of them.
FLOOR = 0.25  # This is in percentage points.
RELATIVE_FLOOR = 0.02  # This share serves for what is not a percentage.
WIDEST = 10.0  # A bound of more points than this checks nothing worth the name.
FEWEST_CASES = 30  # A conditional rate on fewer is noise.
_CONDITIONAL = {"confidence_on_mistakes": "mistakes", "share": "n", "agreement": "n"}


@dataclass
class Comparison:
    drifts: list[str] = field(default_factory=list)
    # These claims vary too much from seed to seed to be checked, or have no current reference.
    unchecked: list[str] = field(default_factory=list)
    checked_numbers: int = 0
    unchecked_numbers: int = 0

    def compare(self, name: str, fresh: float | None, wanted: float | None, bound: float) -> None:
        if fresh is None or wanted is None:
            if fresh != wanted:
                self.drifts.append(
                    f"{name} is {json.dumps(fresh)}, and the reference is {json.dumps(wanted)}"
                )
        elif not abs(fresh - wanted) <= bound:
            self.drifts.append(
                f"{name} is {fresh:g}, and the reference is {wanted:g} ± {bound:.2g}"
            )


def spread(result: Result) -> dict[str, float]:
    """Return the standard deviation over seeds of each number."""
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


def trained_on(result: Result, row: Row) -> str:
    """Return the kind of device that trained the models behind a row."""
    runs = result.provenance.get("runs")
    made = runs[row["run"]] if runs and "run" in row else result.provenance
    trainings = made.get("trainings") or [{}]
    return str(trainings[0].get("device") or made.get("device"))


def _compare_row(row: Row, wanted: Row, deviations: Mapping[str, float], found: Comparison) -> None:
    name, seed = identity(wanted), wanted["seed"]
    if wanted.get("error") is not None:
        found.compare(f"{name} seed={seed}: n", row["n"], wanted["n"], 0)
    for quantity in QUANTITIES:
        if quantity == "seconds" or (row.get(quantity) is None and wanted.get(quantity) is None):
            continue
        percentage = quantity not in NOT_PERCENTAGES
        deviation, ends = (
            deviations.get(f"{name} {quantity}", 0),
            wanted.get(f"{quantity}_interval"),
        )
        bound = _bound(deviation, wanted.get(quantity), ends, percentage=percentage)
        too_few = wanted.get(_CONDITIONAL.get(quantity, ""), FEWEST_CASES) < FEWEST_CASES
        if too_few or (percentage and bound > WIDEST):
            found.unchecked_numbers += 1
        else:
            found.checked_numbers += 1
        if not too_few:
            found.compare(
                f"{name} seed={seed}: {quantity}", row.get(quantity), wanted.get(quantity), bound
            )


def _compare_claims(
    fresh: Result, reference: Result, deviations: Mapping[str, float], found: Comparison
) -> None:
    claims = {claim.id: claim for claim in fresh.claims}
    for old in reference.claims:
        if (new := claims.get(old.id)) is None:
            found.drifts.append(f"{old.id} is missing")
            continue
        percentage = not old.id.endswith(NOT_PERCENTAGES)
        sampling = old.interval if len(old.values) == 1 else None
        bound = _bound(deviations.get(old.id, 0), old.mean, sampling, percentage=percentage)
        if old.outdated and not new.outdated:
            found.unchecked.append(f"{old.id}: its reference is of an earlier recipe")
            continue
        if percentage and bound > WIDEST:
            found.unchecked.append(f"{old.id}: it may move {bound:.0f} points from seed to seed")
        ours, theirs = (
            dict(zip(claim.seeds or result.seeds, claim.values, strict=False))
            for claim, result in ((new, fresh), (old, reference))
        )
        pairs = [(ours[seed], theirs[seed]) for seed in ours if seed in theirs]
        pairs += [(new.mean, old.mean)] if ours.keys() == theirs.keys() else []
        for pair in dict.fromkeys(pairs):
            found.compare(old.id, *pair, bound)


def compare(fresh: Result, reference: Result) -> Comparison:
    """Find each number that moved too far, or is missing, in the seeds that both results have."""
    deviations, found = dict(_measured_spread().get(reference.experiment, {})), Comparison()
    for name, deviation in spread(reference).items():
        deviations[name] = max(deviation, deviations.get(name, 0))
    seeds = set(fresh.seeds) & set(reference.seeds)
    if not seeds:
        found.drifts.append("the two results have no seed in common")
    _compare_claims(fresh, reference, deviations, found)
    rows = {(identity(row), row["seed"]): row for row in fresh.rows}
    wanted: dict[tuple[str, int], Row] = {}
    for row in (row for row in reference.rows if row["seed"] in seeds):
        key = (identity(row), row["seed"])
        # Where a seed was run on two kinds of device, the same kind is the better reference.
        same_device = key in rows and trained_on(reference, row) == trained_on(fresh, rows[key])
        if key not in wanted or same_device:
            wanted[key] = row
    for (name, seed), row in wanted.items():
        if row.get("outdated"):
            found.unchecked_numbers += sum(row.get(q) is not None for q in QUANTITIES)
        elif (name, seed) in rows:
            _compare_row(rows[name, seed], row, deviations, found)
        else:
            found.drifts.append(f"the row {name} seed={seed} is missing")
    return found
