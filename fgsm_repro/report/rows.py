"""The rows of a result: their fields, and their means over seeds."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import get_args

from fgsm_repro.config.measurements import Labels, Quantity
from fgsm_repro.report.statistics import Estimate, Row, estimate_in, fields, over_seeds

LABELS: tuple[str, ...] = tuple(Labels.model_fields)
QUANTITIES: tuple[str, ...] = get_args(Quantity)
NOT_PERCENTAGES = ("shift", "activation", "std", "pixel_rms", "pixel_max")
_ALWAYS = ("attack", "gradient", "eps", "n", "error", "confidence", "confidence_on_mistakes")


def complete(row: Row, *, measurement: str, seed: int, model: str | None = None) -> Row:
    """Every row has the same first fields, null where they do not apply."""
    start = {"measurement": measurement, "model": model, "seed": seed}
    return start | dict.fromkeys(_ALWAYS) | row


def identity(row: Row) -> str:
    """Names a row among those of its seed."""
    return " ".join(f"{name}={row[name]}" for name in LABELS if row.get(name) is not None)


def heading(name: str, *, unit: bool = False) -> str:
    percent = unit and name not in NOT_PERCENTAGES
    return name.replace("_", " ") + " (%)" * percent


def mean_of(rows: Iterable[Row], quantity: str) -> Estimate:
    highest = math.inf if quantity in NOT_PERCENTAGES else 100.0
    return over_seeds([estimate_in(row, quantity) for row in rows], highest)


def by_identity(rows: Iterable[Row]) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[identity(row)].append(row)
    return groups


def over_all_seeds(rows: Sequence[Row]) -> list[Row]:
    """One row where there was one a seed. `n` is the mean too."""
    return [
        {name: group[0].get(name) for name in LABELS}
        | {"n": round(sum(row["n"] for row in group) / len(group))}
        | fields(**{name: mean_of(group, name) for name in QUANTITIES if name in group[0]})
        for group in by_identity(rows).values()
    ]
