"""Curves, bars and heat maps, drawn from a result's rows. Several seeds show as their mean."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from fgsm_repro.config.figures import Plot
from fgsm_repro.config.vary import as_text
from fgsm_repro.render.drawing import INK, Figure, canvas, literal
from fgsm_repro.results.rows import LABELS, QUANTITIES, heading, over_all_seeds, with_varied_columns
from fgsm_repro.results.statistics import Row

_DASHES = ("-", "--", ":", "-.")
_MARKERS = "os^Dv<"
_HATCHES = ("", "//", "..", "xx")


def draw(plot: Plot, rows: Sequence[Row]) -> Figure:
    chosen = [row for row in over_all_seeds(rows) if any(part.matches(row) for part in plot.rows)]
    chosen = [row for row in map(with_varied_columns, chosen) if row.get(plot.x) is not None]
    figure = canvas(2.8 + 4.2 * len(plot.y), 4.4)
    panels = figure.subplots(1, len(plot.y), squeeze=False)[0]
    for axes, quantity in zip(panels, plot.y, strict=True):
        axes.set(xlabel=literal(plot.x_label or plot.x), ylabel=heading(quantity, unit=True))
        series = _series(chosen, plot.x, quantity)
        {"curves": _curves, "bars": _bars, "heatmap": _heatmap}[plot.kind](axes, series)
        if plot.logarithmic:
            axes.set(xscale="log", yscale="log")
    handles, names = panels[0].get_legend_handles_labels()
    if handles:
        figure.legend(handles, names, loc="outside right upper", fontsize=8, handlelength=3.5)
    return figure


Series = dict[tuple[str, ...], dict[Any, float]]


def _series(rows: Sequence[Row], x: str, quantity: str) -> Series:
    """Group points by their model, and then by whichever other labels tell them apart."""
    measured = {*QUANTITIES, "n", "seeds", "outdated"}
    keys = dict.fromkeys(
        key for row in rows for key in row if not key.endswith(("_interval", "_values"))
    )
    others = [key for key in keys if key not in (x, "model", "measurement", "clipped", *measured)]
    if x in QUANTITIES:  # Then a varied setting runs along each curve.
        others = [key for key in others if key in LABELS]
    differing = [name for name in others if len({as_text(row.get(name)) for row in rows}) > 1]

    def key_of(row: Row, names: Sequence[str]) -> tuple[str, ...]:
        parts = [_part(name, row.get(name)) for name in names]
        return ("" if x == "model" else row["model"], *parts)

    def place(row: Row) -> Any:
        return as_text(row[x]) if isinstance(row[x], dict | list) else row[x]

    if (
        len({(key_of(row, differing), place(row)) for row in rows}) < len(rows)
        and x != "measurement"
    ):
        differing.append("measurement")
    series: Series = defaultdict(dict)
    for row in rows:
        value = row.get(quantity)
        series[key_of(row, differing)][place(row)] = np.nan if value is None else value
    return series


def _part(name: str, value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else f"{name} {as_text(value)}"


def _name(key: tuple[str, ...]) -> str:
    # A legend skips a label that starts with an underscore.
    return literal("\N{ZERO WIDTH SPACE}" + ", ".join(filter(None, key)))


def _curves(axes: Axes, series: Series) -> None:
    """A colour and a marker for each model, and a dash for each attack."""
    models = list(dict.fromkeys(key[0] for key in series))
    variants = list(dict.fromkeys(key[1:] for key in series))
    for key, points in series.items():
        model, variant = models.index(key[0]), variants.index(key[1:])
        axes.plot(
            *zip(*sorted(points.items()), strict=True),
            label=_name(key),
            color=INK[model % len(INK)],
            marker=_MARKERS[model % len(_MARKERS)],
            markersize=4,
            linestyle=_DASHES[variant % len(_DASHES)],
        )
    axes.grid(alpha=0.3)


def _columns(axes: Axes, series: Series) -> list[Any]:
    columns = list(dict.fromkeys(x for points in series.values() for x in points))
    names = [literal(str(column)) for column in columns]
    slant: dict[str, Any] = {"rotation": 30, "ha": "right"} if len("".join(names)) > 30 else {}
    axes.set_xticks(range(len(columns)), names, **slant)
    return columns


def _bars(axes: Axes, series: Series) -> None:
    columns, width = _columns(axes, series), 0.8 / max(len(series), 1)
    for index, (key, points) in enumerate(series.items()):
        axes.bar(
            np.arange(len(columns)) - 0.4 + (index + 0.5) * width,
            [points.get(column, np.nan) for column in columns],
            width,
            label=_name(key),
            color=("#7a7a7a", "#9ecae1", "#ffffff")[index % 3],
            edgecolor="black",
            hatch=_HATCHES[index % len(_HATCHES)],
        )


def _heatmap(axes: Axes, series: Series) -> None:
    if not series:
        return
    columns = _columns(axes, series)
    grid = np.array([[points.get(x, np.nan) for x in columns] for points in series.values()])
    image = axes.imshow(grid, cmap="Greys", vmin=0, vmax=100, aspect="auto")
    axes.figure.colorbar(image, ax=axes, label=axes.get_ylabel())
    axes.set_yticks(range(len(series)), [_name(key) for key in series])
    axes.set_ylabel("tested model")
    for (row, column), value in np.ndenumerate(grid):
        ink = "white" if value > 55 else "black"
        axes.text(column, row, f"{value:.0f}", ha="center", va="center", color=ink)
