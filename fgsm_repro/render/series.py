"""Sort a result's rows into the series of a plot: which rows lie on one curve, and its name."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from fgsm_repro.config.figures import Plot
from fgsm_repro.config.vary import as_text, describe
from fgsm_repro.results.rows import LABELS, eps_text, over_all_seeds, with_varied_columns
from fgsm_repro.results.statistics import Row


@dataclass(frozen=True)
class Series:
    """The rows of one curve, or of one bar in each group, by their place on the x axis."""

    model: str  # This names the model, with any settings that it varies.
    condition: str  # This names whatever else sets the series apart, such as its attack.
    points: dict[Any, Row]

    @property
    def name(self) -> str:
        return ", ".join(filter(None, (self.model, self.condition)))


def series_of(plot: Plot, rows: Sequence[Row]) -> list[Series]:
    """Return a plot's series. A point is a mean over the seeds, except in a plot against epochs.

    There each seed has a series of its own, since a mean would hide the epoch of a collapse.
    """
    chosen = [row for row in rows if any(part.matches(row) for part in plot.rows)]
    chosen = [row for row in chosen if any(row.get(name) is not None for name in plot.y)]
    if plot.x != "epoch" or plot.kind != "curves":
        return _sorted_out(over_all_seeds(chosen), plot.x)
    by_training = defaultdict(list)
    for row in chosen:
        by_training[row["seed"], row.get("run")].append(row | {"collapsed": None})
    return _sorted_out(
        [
            row | {"training": training}
            for training, own in by_training.items()
            for row in over_all_seeds(own)
        ],
        plot.x,
    )


def _briefly(varied: dict[str, Any]) -> str:
    """Describe a grid's point by the last word of each setting's name, if those all differ."""
    brief = {name.rpartition(".")[2]: value for name, value in varied.items()}
    return describe(brief if len(brief) == len(varied) else varied)


def _place(row: Row, x: str) -> Any:
    if x == "model":
        marks = [_briefly(row.get("varied") or {}), "collapsed" if row.get("collapsed") else ""]
        return f"{row['model']} ({', '.join(filter(None, marks))})" if any(marks) else row["model"]
    value = row[x]
    return value if type(value) in (int, float) else as_text(value)


def _word(name: str, value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return name if value else f"not {name}"
    if name in ("source", "reference", "given", "label") or name not in LABELS:
        return f"{name} {as_text(value)}"
    if isinstance(value, str):
        return value
    return f"{name} {eps_text(value)}"


def _sorted_out(means: Sequence[Row], x: str) -> list[Series]:
    rows = [row | with_varied_columns(row) for row in means]
    rows = [row for row in rows if row.get(x) is not None or x in (row.get("varied") or {})]
    if x == "model":
        # The nets that collapsed stand beside the others of their kind, whichever seed they are.
        by_kind = defaultdict(list)
        for row in rows:
            by_kind[_place(row | {"collapsed": None}, x)].append(row)
        rows = [row for kind in by_kind.values() for row in kind]
    varied = list(dict.fromkeys(name for row in rows for name in row.get("varied") or {}))
    labels = dict.fromkeys(
        name for row in rows for name in with_varied_columns({key: row[key] for key in LABELS})
    )
    settled = {
        x,
        "model",
        "measurement",
        "clipped",
        *([*varied, "collapsed"] if x == "model" else []),
    }
    names = [name for name in labels if name not in settled]
    names = [name for name in names if len({as_text(row.get(name)) for row in rows}) > 1]

    def grouped(names: Sequence[str]) -> dict[tuple[Any, ...], dict[Any, Row]]:
        groups: dict[tuple[Any, ...], dict[Any, Row]] = defaultdict(dict)
        for row in rows:
            model = [] if x == "model" else [row["model"]]
            model += [_word(name, row.get(name)) for name in names if name in varied]
            condition = [_word(name, row.get(name)) for name in names if name not in varied]
            parts = (", ".join(filter(None, words)) for words in (model, condition))
            groups[*parts, row.get("training")][_place(row, x)] = row
        return groups

    def loses_no_row(names: Sequence[str]) -> bool:
        return sum(map(len, grouped(names).values())) == len(rows)

    if not loses_no_row(names):
        names.append("measurement")
    # A setting that only moves along with x would otherwise cut a curve into single points.
    for name in (*varied, "eps"):
        fewer = [other for other in names if other != name]
        if loses_no_row(fewer) and len(grouped(fewer)) < len(grouped(names)):
            names = fewer
    if len(grouped(names)) == 1 and x != "attack":
        names = ["attack"]  # Nothing else in the figure would say what its one series is of.
    return [
        Series(model, condition, points) for (model, condition, _), points in grouped(names).items()
    ]
