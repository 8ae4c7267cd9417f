"""95% intervals, and measured values as they stand in a row."""

import math
import statistics
from collections.abc import Sequence
from typing import Any, NamedTuple

Row = dict[str, Any]
Interval = tuple[float, float]

_Z = statistics.NormalDist().inv_cdf(0.975)
_DIGITS = 4


class Estimate(NamedTuple):
    """`value` is None where it is undefined: a rate among no cases."""

    value: float | None
    interval: Interval | None = None


def rate(hits: int, cases: int) -> Estimate:
    """A percentage, with Wilson's interval."""
    if cases == 0:
        return Estimate(None)
    centre = (hits + _Z**2 / 2) / (cases + _Z**2)
    half = _Z * math.sqrt(hits * (cases - hits) / cases + _Z**2 / 4) / (cases + _Z**2)
    return Estimate(100 * hits / cases, (100 * max(centre - half, 0), 100 * min(centre + half, 1)))


def mean_percentage(total: float, squares: float, cases: int) -> Estimate:
    """The mean of values in [0, 1], from their sum and sum of squares, with a normal interval."""
    if cases < 2:
        return Estimate(100 * total if cases else None)
    mean = total / cases
    half = _Z * math.sqrt(max(squares - total * mean, 0) / (cases - 1) / cases)
    return Estimate(100 * mean, (100 * max(mean - half, 0), 100 * min(mean + half, 1)))


def over_seeds(estimates: Sequence[Estimate], highest: float = 100.0) -> Estimate:
    """The mean over seeds. Its interval covers Student's t over the seeds, and is never narrower
    than the sampling interval of one seed, since all seeds are tested on the same images.
    """
    defined = [estimate for estimate in estimates if estimate.value is not None]
    if len(defined) < 2:
        return defined[0] if defined else Estimate(None)
    from scipy.special import stdtrit  # slow to import, and one seed does not need it

    values = [estimate.value for estimate in defined if estimate.value is not None]
    mean = statistics.fmean(values)
    half = float(stdtrit(len(values) - 1, 0.975)) * statistics.stdev(values) / len(values) ** 0.5
    low, high = max(mean - half, 0.0), min(mean + half, highest)
    if intervals := [estimate.interval for estimate in defined if estimate.interval]:
        lows, highs = zip(*intervals, strict=True)
        low, high = min(low, statistics.fmean(lows)), max(high, statistics.fmean(highs))
    return Estimate(round(mean, _DIGITS), (round(low, _DIGITS), round(high, _DIGITS)))


def fields(**estimates: Estimate) -> Row:
    """`error=...` becomes the fields `error` and `error_interval`."""
    row: Row = {}
    for name, (value, interval) in estimates.items():
        row[name] = None if value is None else round(value, _DIGITS)
        if interval:
            row[f"{name}_interval"] = [round(end, _DIGITS) for end in interval]
    return row


def estimate_in(row: Row, name: str) -> Estimate:
    interval = row.get(f"{name}_interval")
    return Estimate(row.get(name), (interval[0], interval[1]) if interval else None)
