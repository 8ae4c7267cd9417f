"""The paper's figures. Images come as arrays of (N, height, width, channels)."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from numpy.typing import NDArray

from fgsm_repro.render.drawing import INK, Figure, canvas, literal
from fgsm_repro.results.rows import eps_text

Array = NDArray[Any]
Prediction = tuple[str, float]


def _centred(images: Array) -> Array:
    """Scale each image to [0, 1], with 0 as mid-grey."""
    largest = np.abs(images).max(axis=(1, 2, 3), keepdims=True)
    return 0.5 + images / (2 * np.maximum(largest, 1e-30))


def _show(axes: Axes, image: Array, title: str = "") -> None:
    pixels = image[..., 0] if image.shape[-1] == 1 else image
    axes.imshow(pixels.clip(0, 1), cmap="gray", vmin=0, vmax=1, interpolation="nearest")
    axes.set_title(literal(title), fontsize=10)
    axes.set(xticks=[], yticks=[])


def _grid(axes: Axes, images: Array, title: str, columns: int = 10, boxed: Any = ()) -> None:
    """Draw images in rows, with a box around those that `boxed` marks."""
    missing = -len(images) % columns
    tiles = np.pad(images, ((0, missing), (2, 2), (2, 2), (0, 0)), constant_values=1)
    _, height, width, channels = tiles.shape
    rows = tiles.reshape(-1, columns, height, width, channels).swapaxes(1, 2)
    _show(axes, rows.reshape(-1, columns * width, channels), title)
    axes.set_frame_on(False)
    for index in np.flatnonzero(boxed):
        corner = (index % columns * width + 0.7, index // columns * height + 0.7)
        for colour, thickness in (("black", 3), ("#ffe600", 1)):  # This shows in grey too.
            size = (width - 2.4, height - 2.4)
            axes.add_patch(Rectangle(corner, *size, fill=False, ec=colour, lw=thickness))


def photo(
    original: Array, signs: Array, attacked: Array, captions: Sequence[str], eps: str, steps: int
) -> Figure:
    """Draw Figure 1: a photo, the signs that are added to it, and their sum."""
    figure = canvas(2.75)
    images = (original, (signs + 1) / 2, attacked)
    step = "sign of the gradient" if steps == 1 else f"sum of {steps} sign steps"
    titles = ("original", f"+ {eps} \N{MULTIPLICATION SIGN}\n{step}", "= adversarial")
    for axes, image, title, caption in zip(
        figure.subplots(1, 3), images, titles, captions, strict=True
    ):
        _show(axes, image, title)
        axes.set_xlabel(literal(caption, 20))
    return figure


def weights(weight: Array, clean: Array, attacked: Array, eps: float) -> Figure:
    """Draw Figure 2: a linear model's weights and their signs, and inputs before and after FGSM."""
    figure = canvas(4.8)
    panels = figure.subplots(2, 2, height_ratios=[2, 3]).flatten()
    _show(panels[0], _centred(weight)[0], "(a) weights")
    _show(panels[1], (np.sign(weight[0]) + 1) / 2, "(b) their signs")
    _grid(panels[2], (clean + eps) / (1 + 2 * eps), "(c) test images")
    _grid(panels[3], (attacked + eps) / (1 + 2 * eps), f"(d) after FGSM, eps {eps_text(eps)}")
    return figure


def filters(by_model: Mapping[str, Array]) -> Figure:
    """Draw Figure 3: each model's first filters, five a row, which for maxout is a unit a row."""
    lines = math.ceil(len(by_model) / 2)
    figure = canvas(5 * lines)
    for index, (name, images) in enumerate(by_model.items()):
        axes = figure.add_subplot(lines, min(len(by_model), 2), index + 1)
        _grid(axes, _centred(images[:50]), "", columns=5)
        axes.set_title(literal(name, 26), fontsize=10)
        axes.set(xlabel="piece", ylabel="first-layer unit")
    return figure


def trace(
    sizes: Array, logits: Array, names: Sequence[str], true: int, inputs: Array | None, right: Array
) -> Figure:
    """Draw Figure 4: each class's logit along one FGSM direction, and the inputs on that line."""
    columns = 5 if max(map(len, names)) <= 3 else 2
    lines_height = 3.2 + 0.21 * math.ceil(len(names) / columns)
    if inputs is None:
        figure = canvas(lines_height)
        lines = figure.subplots()
    else:
        figure = canvas(lines_height + 3.2)
        lines, images = figure.subplots(2, height_ratios=[2.4, 3])
        title = "inputs as eps rises; boxed where right"
        _grid(images, _centred(inputs), title, 10 if len(inputs) > 20 else 5, boxed=right)
    colours = [colour for colour in INK if colour != "#000000"][:5]
    for label, name in enumerate(names):
        style: dict[str, Any] = {"color": colours[label % 5], "ls": ("--", ":")[label // 5 % 2]}
        name = literal(name, 16, lines=1)
        if label == true:
            style, name = {"color": "black", "lw": 2.5}, f"{name} (true)"
        lines.plot(sizes, logits[:, label], label=f"\N{ZERO WIDTH SPACE}{name}", **style)
    lines.set(xlabel="eps", ylabel="logit (argument to the softmax)")
    lines.locator_params(axis="x", nbins=5)
    figure.legend(loc="outside upper center", ncols=columns, frameon=False, columnspacing=1)
    return figure


def fooling(samples: Array, won: Array, target: str, eps: float) -> Figure:
    """Draw Figure 5: noise after one step towards a class, boxed where that class was reached."""
    figure = canvas(0.9 + 0.47 * math.ceil(len(samples) / 10))
    title = (
        f"One step of {eps_text(eps)} from noise towards '{target}':\n{won.sum()} successes, boxed"
    )
    _grid(figure.subplots(), _centred(samples), title, boxed=won)
    return figure


def _strips(strips: Mapping[str, Sequence[tuple[Array, str]]]) -> Figure:
    """Draw the same inputs once in each strip, with their titles, four inputs to a line."""
    count = len(next(iter(strips.values())))
    lines = len(strips) * math.ceil(count / 4)
    figure = canvas(0.3 + 1.4 * lines)
    grid = figure.add_gridspec(lines, min(count, 4))
    for strip, (name, tiles) in enumerate(strips.items()):
        for index, (image, title) in enumerate(tiles):
            axes = figure.add_subplot(grid[index // 4 * len(strips) + strip, index % 4])
            _show(axes, image, title)
            axes.xaxis.set_visible(False)
            if index % 4 == 0:
                axes.set_ylabel(name)
            else:
                axes.yaxis.set_visible(False)
    return figure


def examples(
    white: Sequence[Array], pixels: Sequence[Array], named: Sequence[list[Prediction]], eps: float
) -> Figure:
    """Draw four clean and attacked images, in pixels and as the net sees them."""
    stages, strips = ("clean", f"FGSM, {eps_text(eps)}"), {}
    for stage, images, predictions in zip(stages, pixels, named, strict=True):
        titles = [f"{name[:12]}\n{confidence:.0f}%" for name, confidence in predictions]
        strips[f"pixels\n{stage}"] = list(zip(images / 255, titles, strict=True))[:4]
    for stage, images in zip(stages, white, strict=True):
        strips[f"whitened\n{stage}"] = [(0.5 + image / 4, "") for image in images[:4]]
    return _strips(strips)


def before_after(
    clean: Array,
    attacked: Array,
    attack: str,
    eps: float,
    labels: Sequence[str],
    before: Sequence[str],
    after: Sequence[str],
) -> Figure:
    """Draw the first few inputs above their examples, each with the class that it was given."""

    def tiles(images: Array, names: Sequence[str]) -> list[tuple[Array, str]]:
        return [
            (image, f"{name[:12]}\n({'right' if name == label else 'wrong'})")
            for image, name, label in zip(images, names, labels, strict=True)
        ]

    stage = f"{attack}\neps {eps_text(eps)}"
    return _strips({"clean": tiles(clean, before), stage: tiles(attacked, after)})
