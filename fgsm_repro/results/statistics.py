"""95% intervals, and measured values as they stand in a row."""

import math
import operator
import statistics
from collections import Counter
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

    def rounded(self) -> "Estimate":
        """Keep as many digits as a result holds."""
        value, ends = self
        return Estimate(
            None if value is None else round(value, _DIGITS),
            ends and (round(ends[0], _DIGITS), round(ends[1], _DIGITS)),
        )


def rate(hits: int, cases: int) -> Estimate:
    """Return a percentage, with Wilson's interval."""
    if cases == 0:
        return Estimate(None)
    centre = (hits + _Z**2 / 2) / (cases + _Z**2)
    half = _Z * math.sqrt(hits * (cases - hits) / cases + _Z**2 / 4) / (cases + _Z**2)
    return Estimate(100 * hits / cases, (100 * max(centre - half, 0), 100 * min(centre + half, 1)))


def mean_percentage(total: float, squares: float, cases: int) -> Estimate:
    """Return the mean of values in [0, 1], from their sum and their sum of squares."""
    if cases < 2:
        return Estimate(100 * total if cases else None)
    mean = total / cases
    half = _Z * math.sqrt(max(squares - total * mean, 0) / (cases - 1) / cases)
    return Estimate(100 * mean, (100 * max(mean - half, 0), 100 * min(mean + half, 1)))


def over_seeds(estimates: Sequence[Estimate], highest: float = 100.0) -> Estimate:
    """Return the mean over seeds.

    Its interval covers Student's t over the seeds, and is never narrower than
    the sampling interval of one seed, since all seeds are tested on the same images.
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
    return Estimate(mean, (low, high)).rounded()


def fields(**estimates: Estimate) -> Row:
    """`error=...` becomes the fields `error` and `error_interval`."""
    row: Row = {}
    for name, estimate in estimates.items():
        row[name], interval = estimate.rounded()
        if interval:
            row[f"{name}_interval"] = list(interval)
    return row


def estimate_in(row: Row, name: str) -> Estimate:
    interval = row.get(f"{name}_interval")
    return Estimate(row.get(name), (interval[0], interval[1]) if interval else None)


def beats_chance(predicted: Sequence[int], labels: Sequence[int], classes: int) -> bool:
    """Tell whether predictions are right more often than ones that ignore the inputs would be."""
    count, guesses, truths = len(labels), Counter(predicted), Counter(labels)
    chance = 1 / classes
    if len(truths) > 1:
        # A model that always names the commonest class has learnt nothing either.
        chance = max(chance, sum(guesses[label] * n for label, n in truths.items()) / count**2)
    accuracy = sum(map(operator.eq, predicted, labels)) / count
    margin = max(3 * math.sqrt(chance * (1 - chance) / count), 0.02)
    return accuracy > min(chance + margin, (1 + chance) / 2)


def paired_difference(only_first: int, only_second: int, cases: int) -> Estimate:
    """Return the second rate less the first, in points, where both come from the same cases.

    The counts are of the cases that are hits for one alone. The interval is Agresti and Min's.
    """
    first, second, total = only_first + 0.5, only_second + 0.5, cases + 2
    centre = (second - first) / total
    half = _Z * math.sqrt(first + second - (second - first) ** 2 / total) / total
    ends = (100 * max(centre - half, -1), 100 * min(centre + half, 1))
    return Estimate(100 * (only_second - only_first) / cases, ends)
