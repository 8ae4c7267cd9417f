"""Plots show the seeds, take any x, and can be read on a phone."""

import itertools

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from fgsm_repro.config import loading
from fgsm_repro.config.figures import Plot
from fgsm_repro.files import experiment_names
from fgsm_repro.render import drawing, pictures, plots
from fgsm_repro.render.series import series_of
from fgsm_repro.results import document
from fgsm_repro.results.rows import over_all_seeds

PHONE = 366  # A page that is 390 pixels wide gives a figure so many.


def row(**fields):
    return {"measurement": "errors", "model": "net", "seed": 0, "n": 100} | fields


def plot(x, kind="curves", **more):
    return Plot(kind=kind, rows=[{}], x=x, y=["error"], **more)


def points(series):
    return {each.name: {x: at["error"] for x, at in each.points.items()} for each in series}


def assert_legible(figure):
    """Check that no label is tiny, cut off, or printed over another."""
    FigureCanvasAgg(figure).draw()
    texts = [text for legend in figure.legends for text in legend.get_texts()]
    for axes in figure.axes:
        texts += [axes.title, axes.xaxis.label, axes.yaxis.label, *axes.texts]
        for axis in (axes.xaxis, axes.yaxis):
            low, high = sorted(axis.get_view_interval())
            texts += [
                tick.label1 for tick in axis.get_major_ticks() if low <= tick.get_loc() <= high
            ]
    texts = [text for text in texts if text.get_text() and text.get_visible()]
    for text in texts:
        assert text.get_fontsize() / 72 * PHONE / figure.get_figwidth() >= 9, text
        corners = text.get_window_extent().corners()
        assert all(figure.bbox.padded(1).contains(*corner) for corner in corners), text
    upright = [text for text in texts if text.get_rotation() % 90 == 0]
    for one, other in itertools.combinations(upright, 2):
        assert not one.get_window_extent().overlaps(other.get_window_extent()), (one, other)


@pytest.mark.parametrize("name", experiment_names())
def test_the_projects_plots_are_legible(name):
    reference = document.reference(name, "paper") or document.reference(name, "quick")
    for figure in loading.stock(name, "paper").figures.values():
        if isinstance(figure, Plot):
            assert_legible(plots.draw(figure, reference.rows if reference else []))


@pytest.mark.parametrize(
    "names", [list("0123456789"), [f"a long name of class {n}" for n in range(10)]]
)
def test_figure_4_is_legible_where_its_lines_end_together(names):
    sizes, images = np.linspace(-10, 10, 41), np.zeros((100, 28, 28, 1))
    logits = np.outer(sizes.clip(max=0), np.arange(10))
    assert_legible(pictures.trace(sizes, logits, names, 4, images, np.arange(100) == 50))


def test_pictures_are_legible_with_long_class_names():
    images, names = np.zeros((8, 28, 28, 3)), ["Staffordshire bullterrier" for _ in range(8)]
    captions = [f"{name}, 99.9%\n(the attack failed)" for name in names[:3]]
    assert_legible(pictures.photo(*images[:3], captions, "16/255", 40))
    assert_legible(pictures.before_after(images, images, "worst-case", 8 / 255, *[names] * 3))
    named = [[("automobile", 99.0) for _ in images]] * 2
    assert_legible(pictures.examples([images, images], [images, images], named, 0.1))


@pytest.mark.parametrize("kind", ["curves", "bars"])
def test_each_seed_is_drawn(kind):
    rows = [row(eps=eps, seed=seed, error=eps + seed) for eps in (10, 20) for seed in (0, 1, 5)]
    (axes,) = plots.draw(plot("eps", kind), rows).axes
    dots = [y for line in axes.lines if line.get_marker() == "." for y in line.get_ydata()]
    assert sorted(dots) == [10, 11, 15, 20, 21, 25]


def test_a_heat_map_gives_the_range_of_the_seeds():
    rows = [row(source="other", seed=seed, error=error) for seed, error in enumerate((40, 60))]
    (axes,) = plots.draw(plot("source", "heatmap"), rows).axes
    assert [text.get_text() for text in axes.texts] == ["50\n(40\N{EN DASH}60)"]


def test_each_seed_has_its_own_curve_over_the_epochs():
    histories = {0: [10, 9, 100], 1: [10, 100, 100], 2: [10, 8]}
    rows = [
        row(seed=seed, epoch=epoch, attack="pgd", error=error, collapsed=errors[-1] == 100)
        for seed, errors in histories.items()
        for epoch, error in enumerate(errors, start=1)
    ]
    (axes,) = plots.draw(plot("epoch"), rows).axes
    assert [list(line.get_ydata()) for line in axes.lines] == list(histories.values())


def test_a_varied_setting_can_be_x_while_eps_moves_with_it():
    rows = [
        row(varied={"objective.eps": eps}, attack=attack, eps=eps, error=error + eps)
        for eps in (1, 2)
        for attack, error in (("fgsm", 10), ("pgd", 50))
    ]
    expected = {"net, fgsm": {1: 11, 2: 12}, "net, pgd": {1: 51, 2: 52}}
    assert points(series_of(plot("objective.eps"), rows)) == expected


def test_a_quantity_can_be_x_with_a_varied_setting_along_the_curve():
    rows = [row(varied={"training.l2": n}, confidence=90 - n, error=n) for n in (1, 2, 3)]
    assert points(series_of(plot("confidence"), rows)) == {"net": {89: 1, 88: 2, 87: 3}}


def test_two_measurements_of_one_model_are_two_curves():
    rows = [row(measurement=name, eps=1, error=len(name)) for name in ("few", "many")]
    assert points(series_of(plot("eps"), rows)) == {"net, few": {1: 3}, "net, many": {1: 4}}


def test_no_collapse_in_twenty_seeds_does_not_rule_one_out():
    (mean,) = over_all_seeds([row(seed=seed, collapse=0.0) for seed in range(20)])
    assert mean["collapse"] == 0
    assert mean["collapse_interval"] == pytest.approx([0, 16.11], abs=0.01)


@pytest.mark.parametrize("bars", [4, 9, 16])
@pytest.mark.parametrize("settings", [0, 2, 5])
def test_the_bars_of_a_grid_keep_their_values_in_their_names(bars, settings):
    others = {f"training.setting_{index}": 0.001 for index in range(settings)}
    rows = [row(varied=others | {"objective.steps": n}, error=n) for n in range(bars)]
    figure = plots.draw(plot("model", "bars"), rows)
    FigureCanvasAgg(figure).draw()
    (axes,) = figure.axes
    for steps, label in zip(range(bars), axes.get_xticklabels(), strict=True):
        assert label.get_text().endswith(f"steps={steps})")
        assert figure.bbox.contains(*label.get_window_extent().min)
    assert axes.bbox.height / figure.dpi > 1.5


def test_a_bar_names_a_setting_in_full_only_where_its_last_word_is_ambiguous():
    grids = [{"objective.eps": 1, "training.rate": 2}, {"objective.eps": 1, "stopping.eps": 2}]
    (series,) = series_of(plot("model", "bars"), [row(varied=grid, error=1) for grid in grids])
    assert list(series.points) == ["net (eps=1, rate=2)", "net (objective.eps=1, stopping.eps=2)"]


def test_a_late_collapse_stands_beside_the_other_nets_of_its_model():
    rows = [row(error=1), row(model="other", error=1), row(seed=1, collapsed=True, error=99)]
    (series,) = series_of(plot("model", "bars"), rows)
    assert list(series.points) == ["net", "net (collapsed)", "other"]


def test_nets_that_collapsed_are_not_averaged_with_the_rest():
    rows = [row(seed=0, collapsed=False, error=10), row(seed=1, collapsed=True, error=100)]
    assert points(series_of(plot("model", "bars"), rows)) == {
        "": {"net": 10, "net (collapsed)": 100}
    }


@pytest.mark.parametrize("kind", ["curves", "bars", "heatmap"])
def test_x_need_not_be_a_number_and_its_text_stays_text(kind):
    values = ["$\\nonsense{$", None, True, [1, 2], 0.5]
    rows = [row(varied={"setting": value}, error=1 + n) for n, value in enumerate(values)]
    figure = plots.draw(plot("setting", kind, logarithmic=True), rows)
    assert drawing.png(figure).startswith(b"\x89PNG")
    names = [label.get_text() for label in figure.axes[0].get_xticklabels()]
    assert names == ["\\$\\nonsense{\\$", "null", "true", "[1, 2]", "0.5"]
