"""The rows of a result: their fields, and their means over seeds."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, get_args

from fgsm_repro.config.labels import Labels, Quantity
from fgsm_repro.results.statistics import Estimate, Row, estimate_in, fields, over_seeds, rate

LABELS: tuple[str, ...] = tuple(Labels.model_fields)
QUANTITIES: tuple[str, ...] = get_args(Quantity)
NOT_PERCENTAGES = (
    "shift",
    "activation",
    "std",
    "pixel_rms",
    "pixel_max",
    "loss",
    "rate",
    "seconds",
)
_ALWAYS = ("attack", "gradient", "eps", "n", "error", "confidence", "confidence_on_mistakes")
# The other labels settle `clipped`, and `collapsed` is an outcome, so neither names a row.
_NAMING = tuple(name for name in LABELS if name not in ("clipped", "collapsed"))


def complete(row: Row, *, measurement: str, seed: int) -> Row:
    """Give a row the fields that every row begins with, null where they do not apply."""
    start = {"measurement": measurement, "model": None, "seed": seed}
    return start | dict.fromkeys(_ALWAYS) | {"clipped": False} | row


def _text(value: Any) -> str:
    return json.dumps(value, sort_keys=True) if isinstance(value, dict) else str(value)


def identity(row: Row) -> str:
    """Name a row among those of its seed."""
    return " ".join(f"{name}={_text(row[name])}" for name in _NAMING if row.get(name) is not None)


def eps_text(eps: float) -> str:
    """Write a number as people give an eps: in grey levels, if it is a whole number of them."""
    levels = eps * 255
    in_levels = abs(levels - round(levels)) < 1e-6 and round(eps, 4) != eps and round(levels)
    return f"{levels:.0f}/255" if in_levels else f"{eps:g}"


def heading(name: str, *, unit: bool = False) -> str:
    words = name.replace("_", " ")
    return f"{words} (%)" if unit and name not in NOT_PERCENTAGES else words


def mean_of(rows: Iterable[Row], quantity: str) -> Estimate:
    if quantity == "collapse":
        # Each training is one case, so even none in twenty leaves the true share uncertain.
        collapsed = [bool(row[quantity]) for row in rows]
        return rate(sum(collapsed), len(collapsed)).rounded()
    highest = math.inf if quantity in NOT_PERCENTAGES else 100.0
    return over_seeds([estimate_in(row, quantity) for row in rows], highest)


def by_identity(rows: Iterable[Row]) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[identity(row)].append(row)
    return groups


def over_all_seeds(rows: Sequence[Row]) -> list[Row]:
    """Return one row where there was one a seed. Nets that collapsed are kept apart from the rest.

    `n` is the mean too, `seeds` counts the rows, and `<quantity>_values` lists their values.
    """
    groups = defaultdict(list)
    for row in rows:
        groups[identity(row), row.get("collapsed")].append(row)
    return [
        {name: group[0].get(name) for name in LABELS}
        | {"n": round(sum(row["n"] for row in group) / len(group)), "seeds": len(group)}
        | {"outdated": any(row.get("outdated") for row in group)}
        | fields(**{name: mean_of(group, name) for name in QUANTITIES if name in group[0]})
        | {
            f"{name}_values": [row.get(name) for row in group]
            for name in QUANTITIES
            if name in group[0]
        }
        for group in groups.values()
    ]


def with_varied_columns(row: Row) -> Row:
    """Spread a row's varied settings into fields of their own, such as `objective.eps`."""
    spread: Row = {}
    for name, value in row.items():
        if name.endswith("varied"):
            prefix = name.removesuffix("varied").replace("_", " ")
            spread |= {prefix + key: part for key, part in (value or {}).items()}
        else:
            spread[name] = value
    return spread
