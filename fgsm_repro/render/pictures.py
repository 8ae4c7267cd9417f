"""The paper's figures. Images come as arrays of (N, height, width, channels)."""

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
    """Each image on [0, 1], with 0 as mid-grey."""
    largest = np.abs(images).max(axis=(1, 2, 3), keepdims=True)
    return 0.5 + images / (2 * np.maximum(largest, 1e-30))


def _show(axes: Axes, image: Array, title: str = "") -> None:
    axes.imshow(image.clip(0, 1).squeeze(), cmap="gray", vmin=0, vmax=1, interpolation="nearest")
    axes.set_title(literal(title), fontsize=10)
    axes.set(xticks=[], yticks=[])


def _grid(axes: Axes, images: Array, title: str, columns: int = 10, boxed: Any = ()) -> None:
    """Images in rows, with a box around those that `boxed` marks."""
    missing = -len(images) % columns
    tiles = np.pad(images, ((0, missing), (2, 2), (2, 2), (0, 0)), constant_values=1)
    _, height, width, channels = tiles.shape
    rows = tiles.reshape(-1, columns, height, width, channels).swapaxes(1, 2)
    _show(axes, rows.reshape(-1, columns * width, channels), title)
    axes.set_frame_on(False)
    for index in np.flatnonzero(boxed):
        corner = (index % columns * width + 0.7, index // columns * height + 0.7)
        for colour, thickness in (("black", 3), ("#ffe600", 1)):  # seen in greyscale too
            size = (width - 2.4, height - 2.4)
            axes.add_patch(Rectangle(corner, *size, fill=False, ec=colour, lw=thickness))


def photo(
    original: Array, signs: Array, attacked: Array, captions: Sequence[str], eps: str, steps: int
) -> Figure:
    """Figure 1."""
    figure = canvas(9.5, 3.8)
    panels = figure.subplots(1, 5, width_ratios=[4, 1.3, 4, 0.6, 4])
    images = (original, (signs + 1) / 2, attacked)
    titles = (
        "original",
        "sign of the gradient" if steps == 1 else f"sum of {steps} sign steps",
        "adversarial",
    )
    for axes, image, title, caption in zip(panels[::2], images, titles, captions, strict=True):
        _show(axes, image, title)
        axes.set_xlabel(literal(caption))
    for axes, operator in zip(panels[1::2], (f"+ {eps} \N{MULTIPLICATION SIGN}", "="), strict=True):
        axes.text(0.5, 0.5, operator, ha="center", va="center", fontsize=12)
        axes.set_axis_off()
    return figure


def weights(weight: Array, clean: Array, attacked: Array, eps: float) -> Figure:
    """Figure 2."""
    figure = canvas(11, 4.4)
    panels = figure.subplots(1, 4, width_ratios=[1, 1, 2, 2])
    _show(panels[0], _centred(weight)[0], "(a) weights")
    _show(panels[1], (np.sign(weight[0]) + 1) / 2, "(b) their signs")
    _grid(panels[2], (clean + eps) / (1 + 2 * eps), "(c) test images")
    _grid(panels[3], (attacked + eps) / (1 + 2 * eps), f"(d) after FGSM, eps {eps:g}")
    return figure


def filters(by_model: Mapping[str, Array]) -> Figure:
    """Figure 3: the first filters of each model, five a row, which for maxout is a unit a row."""
    figure = canvas(3.2 * len(by_model) + 0.6, 6.6)
    panels = figure.subplots(1, len(by_model), squeeze=False)[0]
    for axes, (name, images) in zip(panels, by_model.items(), strict=True):
        _grid(axes, _centred(images[:50]), name, columns=5)
        axes.set(xlabel="piece", ylabel="first-layer unit")
    return figure


def trace(
    sizes: Array, logits: Array, names: Sequence[str], true: int, inputs: Array | None, right: Array
) -> Figure:
    """Figure 4."""
    figure = canvas(11, 5)
    if inputs is None:
        lines = figure.subplots()
    else:
        lines, images = figure.subplots(1, 2, width_ratios=[1.25, 1])
        title, columns = "inputs as eps rises; boxed where right", 10 if len(inputs) > 20 else 5
        _grid(images, _centred(inputs), title, columns, boxed=right)
    for label, name in enumerate(names):
        style: dict[str, Any] = {"color": INK[1 + label % 5], "ls": ("--", ":")[label // 5 % 2]}
        style = {"color": "black", "lw": 2.5} if label == true else style
        lines.plot(
            sizes,
            logits[:, label],
            label=literal(f"{name} (true)" if label == true else name),
            **style,
        )
        lines.annotate(literal(name), (sizes[-1], logits[-1, label]), fontsize=8, va="center")
    lines.set(xlabel="eps", ylabel="argument to the softmax")
    lines.legend(ncols=2, fontsize=8, title="class")
    return figure


def fooling(samples: Array, won: Array, target: str, eps: float) -> Figure:
    """Figure 5."""
    figure = canvas(6.5, 7)
    title = f"One step of {eps:g} from noise towards '{target}'; {won.sum()} successes, boxed"
    _grid(figure.subplots(), _centred(samples), title, boxed=won)
    return figure


def examples(
    white: Sequence[Array], pixels: Sequence[Array], named: Sequence[list[Prediction]], eps: float
) -> Figure:
    """Clean and attacked images, as the net sees them and in pixels."""
    figure = canvas(11, 6.6)
    panels = figure.subplots(4, len(white[0]), squeeze=False)
    for index, stage in enumerate(("clean", f"FGSM, eps {eps:g}")):
        for column, (name, confidence) in enumerate(named[index]):
            _show(panels[index, column], pixels[index][column] / 255, f"{name} {confidence:.0f}%")
            _show(panels[2 + index, column], 0.5 + white[index][column] / 4)
        panels[index, 0].set_ylabel(f"pixels\n{stage}")
        panels[2 + index, 0].set_ylabel(f"whitened\n{stage}")
    return figure


def before_after(
    clean: Array,
    attacked: Array,
    attack: str,
    eps: float,
    labels: Sequence[str],
    before: Sequence[str],
    after: Sequence[str],
) -> Figure:
    """Draw the first few inputs above their examples, each with the class that the model gave it.
    """
    figure = canvas(max(1.4 * len(clean), 4), 4)
    panels = figure.subplots(2, len(clean), squeeze=False)
    for row, images, names in zip(panels, (clean, attacked), (before, after), strict=True):
        for axes, image, name, label in zip(row, images, names, labels, strict=True):
            _show(axes, image, f"{name[:16]}\n({'right' if name == label else 'wrong'})")
    panels[0, 0].set_ylabel("clean")
    panels[1, 0].set_ylabel(f"{attack}, eps {eps_text(eps)}")
    return figure
