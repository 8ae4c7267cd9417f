"""Curves, bars and heat maps, drawn from a result's rows with their spread over the seeds."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from fgsm_repro.config.figures import Plot
from fgsm_repro.config.vary import as_text
from fgsm_repro.render.drawing import INK, Figure, canvas, literal
from fgsm_repro.render.series import Series, series_of
from fgsm_repro.results.rows import NOT_PERCENTAGES, heading
from fgsm_repro.results.statistics import Row

_DASHES: tuple[Any, ...] = ("-", "--", ":", "-.")
_MARKERS = "os^Dv<>"
_HATCHES = ("", "//", "..", "xx", "\\\\")
_MOST_MARKED_POINTS = 20
_MOST_LEGEND_ENTRIES = 24
# About so many characters of 10-point text fit across a plot.
_CHARACTERS_ACROSS = 48
_INCHES_A_CHARACTER = 0.078
_LONGEST_SLANTED_NAME = 56
_LONGEST_NAME = 160

Legend = dict[str, Artist]


def draw(plot: Plot, rows: Sequence[Row]) -> Figure:
    """Draw a panel for each quantity, one above another, under one legend."""
    series = series_of(plot, rows)
    places = list(dict.fromkeys(x for each in series for x in each.points))
    figure = canvas(1)
    panels = figure.subplots(len(plot.y), squeeze=False, sharex=True)[:, 0]
    draw_panel = {"curves": _curves, "bars": _bars, "heatmap": _heatmap}[plot.kind]
    for axes, quantity in zip(panels, plot.y, strict=True):
        axes.set_ylabel(heading(quantity, unit=True))
        axes.spines[["top", "right"]].set_visible(False)
        legend = draw_panel(axes, series, places, quantity)
        if plot.logarithmic and plot.kind != "heatmap":
            axes.set_yscale("log")
    if plot.kind != "curves" or not _are_numbers(places):
        extra_height = _name_columns(panels[-1], places)
    else:
        extra_height = 0.0
        _number_axis(panels[-1], places, logarithmic=plot.logarithmic)
    panels[-1].set_xlabel(literal(plot.x_label or heading(plot.x), _CHARACTERS_ACROSS))
    extra_height += _add_legend(figure, legend)
    panel_height = max(2.4, 0.5 * len(series)) if plot.kind == "heatmap" else 2.1
    figure.set_figheight(min(1.1 + panel_height * len(plot.y) + extra_height, 30))
    return figure


def _are_numbers(places: Sequence[Any]) -> bool:
    return not any(isinstance(place, str) for place in places)


def _value(row: Row | None, quantity: str) -> float:
    value = row.get(quantity) if row else None
    return math.nan if value is None else value


def _seeds(row: Row | None, quantity: str) -> list[float]:
    """Return each seed's value, where there are several."""
    values = row.get(f"{quantity}_values", []) if row else []
    defined = [value for value in values if value is not None]
    return defined if len(defined) > 1 else []


def _number_axis(axes: Axes, places: Sequence[float], *, logarithmic: bool) -> None:
    if logarithmic:
        axes.set_xscale("log")
    else:
        whole = all(isinstance(place, int) for place in places)
        axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=whole))


def _name_columns(axes: Axes, places: Sequence[Any]) -> float:
    """Name each column, and return the inches that slanted names need."""
    step = max(math.ceil(len(places) / 20), 1)
    names = [as_text(place) for place in places[::step]]
    longest = max(map(len, names), default=0)
    # A grid's points differ only at the ends of their names, so those must not be cut off.
    if longest > _LONGEST_SLANTED_NAME:
        angle, width, lines = 90, _LONGEST_NAME, 1
    elif len(names) <= 7:
        angle, width, lines = 45, _LONGEST_SLANTED_NAME // 2, 3
    else:
        angle, width, lines = 45 if len(names) <= 12 else 90, _LONGEST_SLANTED_NAME, 1
    labels = [literal(name, width, lines) for name in names]
    positions = range(0, len(places), step)
    if (longest + 1) * len(names) <= _CHARACTERS_ACROSS - 10:
        axes.set_xticks(positions, labels)
        return 0.0
    axes.set_xticks(
        positions, labels, rotation=angle, ha="right", va="center", rotation_mode="anchor"
    )
    return _INCHES_A_CHARACTER * math.sin(math.radians(angle)) * min(longest, width)


def _add_legend(figure: Figure, legend: Legend) -> float:
    """Put the legend above the panels, and return the inches that it needs."""
    entries = [(name, handle) for name, handle in legend.items() if name]
    if not entries:
        return 0.0
    if (extra := len(entries) - _MOST_LEGEND_ENTRIES) > 0:
        entries[_MOST_LEGEND_ENTRIES:] = [(f"and {extra} more", Line2D([], [], linestyle=""))]
    columns = 2 if max(len(name) for name, _ in entries) <= 22 else 1
    # A legend skips a label that starts with an underscore.
    names = ["\N{ZERO WIDTH SPACE}" + literal(name, _CHARACTERS_ACROSS) for name, _ in entries]
    handles = [handle for _, handle in entries]
    figure.legend(
        handles, names, loc="outside upper center", ncols=columns, frameon=False, handlelength=2.6
    )
    return 0.21 * math.ceil(sum(1 + name.count("\n") for name in names) / columns)


def _colour(index: int) -> dict[str, Any]:
    return {"color": INK[index % len(INK)], "marker": _MARKERS[index % len(_MARKERS)], "ms": 4}


def _curves(axes: Axes, series: Sequence[Series], places: list[Any], quantity: str) -> Legend:
    """Give each model a colour and each condition a dash. A band spans the seeds."""
    models = list(dict.fromkeys(each.model for each in series))
    conditions = list(dict.fromkeys(each.condition for each in series))
    names = list(dict.fromkeys(each.name for each in series))
    # Where models and conditions cross, the legend explains the colours and the dashes apart.
    crossed = len(models) > 1 and 1 < len(conditions) <= len(_DASHES)
    legend: Legend = {}
    for each in series:
        style = _colour(models.index(each.model) if crossed else names.index(each.name))
        style["linestyle"] = _DASHES[conditions.index(each.condition) % len(_DASHES)]
        if len(each.points) > _MOST_MARKED_POINTS:
            style["marker"] = ""
        if len(series) > len(names):  # Each seed has a curve of its own.
            style |= {"linewidth": 1, "alpha": 0.8, "ms": 2.5}
        positions = {x if _are_numbers(places) else places.index(x): x for x in each.points}
        xs = sorted(positions)
        rows = [each.points[positions[x]] for x in xs]
        (legend[each.name],) = axes.plot(xs, [_value(row, quantity) for row in rows], **style)
        _spread(axes, xs, [_seeds(row, quantity) for row in rows], style["color"])
    axes.grid(alpha=0.3)
    if not crossed:
        return legend
    legend = {model: Line2D([], [], **_colour(index)) for index, model in enumerate(models)}
    for condition, dash in zip(conditions, _DASHES, strict=False):
        legend[condition] = Line2D([], [], color="#555555", linestyle=dash)
    return legend


def _spread(axes: Axes, xs: Sequence[float], seeds: Sequence[list[float]], colour: str) -> None:
    """Shade from the lowest seed to the highest, and draw each seed as a small dot."""
    if not any(seeds):
        return
    low, high = ([end(values, default=math.nan) for values in seeds] for end in (min, max))
    axes.fill_between(xs, low, high, color=colour, alpha=0.15, linewidth=0)
    dots = [(x, value) for x, values in zip(xs, seeds, strict=True) for value in values]
    axes.plot(*zip(*dots, strict=True), ".", color=colour, markersize=3, alpha=0.5)


def _bars(axes: Axes, series: Sequence[Series], places: list[Any], quantity: str) -> Legend:
    """Draw each mean as a bar, with a dot for each seed."""
    width, legend = 0.8 / max(len(series), 1), Legend()
    for index, each in enumerate(series):
        style: dict[str, Any] = {"facecolor": (INK[index % len(INK)], 0.45), "edgecolor": "#333333"}
        style |= {"hatch": _HATCHES[index % len(_HATCHES)], "linewidth": 0.6}
        centres = np.arange(len(places)) - 0.4 + (index + 0.5) * width
        rows = [each.points.get(place) for place in places]
        axes.bar(centres, [_value(row, quantity) for row in rows], width, **style)
        for centre, row in zip(centres, rows, strict=True):
            if values := _seeds(row, quantity):
                offsets = np.linspace(-0.25, 0.25, len(values)) * width
                axes.plot(centre + offsets, values, ".", color="black", markersize=4)
        legend[each.name] = Patch(**style)
    return legend


def _heatmap(axes: Axes, series: Sequence[Series], places: list[Any], quantity: str) -> Legend:
    """Shade each cell by its mean. Where there is room, it also gives the range of the seeds."""
    if not series:
        return {}
    rows = [[each.points.get(place) for place in places] for each in series]
    grid = np.array([[_value(row, quantity) for row in line] for line in rows])
    is_percentage = quantity not in NOT_PERCENTAGES
    highest, digits = (100, ".0f") if is_percentage else (np.nanmax(grid, initial=0), ".2g")
    axes.imshow(grid, cmap="Blues", vmin=0, vmax=highest, aspect="auto")
    axes.set_title(axes.get_ylabel(), fontsize=10)
    axes.set_yticks(range(len(series)), [literal(each.name, 18) for each in series])
    axes.set_ylabel("tested model")
    for (line, column), value in np.ndenumerate(grid):
        if math.isnan(value):
            continue
        text = f"{value:{digits}}"
        if len(places) <= 6 and (values := _seeds(rows[line][column], quantity)):
            low, high = (f"{end(values):{digits}}" for end in (min, max))
            text += "" if low == high else f"\n({low}\N{EN DASH}{high})"
        ink = "white" if value > 0.55 * highest else "black"
        axes.text(column, line, text, ha="center", va="center", color=ink, fontsize=9)
    return {}
