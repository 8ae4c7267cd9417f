"""A result's figures, each with a caption that says what it shows and what to notice."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from fgsm_repro.config import yaml_text
from fgsm_repro.config.base import as_list
from fgsm_repro.errors import BadInput
from fgsm_repro.files import RESULTS
from fgsm_repro.render.blocks import Figure, anchor_of
from fgsm_repro.render.text import joined
from fgsm_repro.results.document import Result
from fgsm_repro.results.rows import eps_text, heading
from fgsm_repro.results.statistics import Row

CAPTIONS_FILE = RESULTS / "captions.yaml"

Config = Mapping[str, Any]  # This is what a result's config.yaml holds.


class Caption(NamedTuple):
    title: str
    shows: str
    notice: str = ""


_PICTURES = {
    "before-after": Caption(
        "Inputs before and after the attack",
        "The first few test inputs, each above its adversarial example from the last attack at the "
        "largest eps, with the class that the model gives it.",
        "Judge for yourself whether the examples still show their true class.",
    ),
    "weights": Caption(
        "Weights, their signs, and FGSM examples",
        "The model's first weights (a), their signs (b), test images (c), and the same "
        "images after "
        "FGSM (d).",
        "For a linear model of two classes, the pattern in (b) is the whole perturbation.",
    ),
    "filters": Caption(
        "First-layer filters",
        "The weights of the first units of each model, drawn as images with zero as mid-grey.",
        "A filter is local if its weights gather in one small patch.",
    ),
    "trace": Caption(
        "Logits along one adversarial direction",
        "The model's logits for one input as it moves along its FGSM direction, with "
        "the true class "
        "in black. If the inputs are images they are shown too, boxed where the model is right.",
        "Straight lines mean that the model is nearly linear in this direction.",
    ),
    "fooling": Caption(
        "Fooling images",
        "Gaussian noise after one sign step towards a chosen class. Images that reach it with a "
        "probability of at least one half are boxed.",
        "Try to tell the boxed images from the others by eye.",
    ),
    "examples": Caption(
        "Images before and after FGSM",
        "Test images and their FGSM examples, in pixels and in the form that the net sees.",
        "Compare how much the images change with how much the predictions do.",
    ),
}


@cache
def _written() -> dict[str, dict[str, dict[str, str]]]:
    return yaml_text.read(CAPTIONS_FILE)


def read_config(folder: Path) -> Config:
    """Read the config beside a result. A result that has lost it can still be shown."""
    try:
        return yaml_text.read(folder / "config.yaml", ours=True)
    except BadInput:
        return {}


def part_of(config: Config, *path: str) -> Config:
    """Return the settings at a path, or none if the file holds something else there."""
    for key in path:
        part = config.get(key)
        config = part if isinstance(part, dict) else {}
    return config


class PhotoAttack(NamedTuple):
    """The rows of one photo, before and after its attack."""

    before: Row
    after: Row

    @property
    def worked(self) -> bool:
        return bool(self.after["error"])

    @property
    def method(self) -> str:
        steps = "one FGSM step" if self.after["attack"] == "fgsm" else "several sign steps"
        return f"{steps} at eps {eps_text(self.after['eps'])} on {self.after['model']}"


def photo_attack(result: Result, name: str) -> PhotoAttack | None:
    rows = [row for row in result.rows if row.get("measurement") == name and "class_name" in row]
    return PhotoAttack(rows[0], rows[-1]) if len(rows) > 1 else None


def _of_photo(attack: PhotoAttack) -> Caption:
    before, after = (f"{row['class_name']} ({row['confidence']:.1f}%)" for row in attack)
    shows = f"A photo, the signs that are added to it, and their sum, after {attack.method}."
    if attack.worked:
        notice = f"Compare the two photos: the class changes from {before} to {after}."
        return Caption("An attack on a photo that works", shows, notice)
    notice = f"The class does not change: the model goes from {before} to {after}."
    return Caption("An attack on a photo that fails", shows, notice)


def _of_plot(plot: Config) -> Caption:
    quantities = joined([heading(str(name)) for name in as_list(plot.get("y", []))])
    x = plot.get("x_label") or heading(str(plot.get("x")))
    title = f"{quantities.capitalize()} {'against' if plot['kind'] == 'curves' else 'by'} {x}"
    shows, notice = {
        "curves": (
            f"The {quantities} at each {x}, with a curve for each model and condition.",
            "Compare where the curves part, and how steeply each one moves.",
        ),
        "bars": (
            f"The {quantities} for each {x}, as bars.",
            "Compare the heights of the bars within a group, and from group to group.",
        ),
        "heatmap": (
            f"A grid of {quantities} for each tested model (rows) and each {x} (columns).",
            "Darker cells have higher values.",
        ),
    }[plot["kind"]]
    return Caption(title, shows, notice)


def _key_to_spread(plot: Config) -> str:
    if plot["kind"] == "heatmap":
        return "Cells give the mean over seeds, and any brackets give their range."
    if plot["kind"] == "bars":
        return "Bars are means, and dots are single seeds."
    if plot.get("x") == "epoch":
        return "Each seed has a curve of its own."
    return "Lines are means, and the shading and small dots span the seeds."


def caption_of(name: str, result: Result, config: Config) -> Caption:
    """Take a config's own caption, or else the project's, or else write one from the kind."""
    if attack := photo_attack(result, name):
        return _of_photo(attack)
    settings = part_of(config, "figures", name)
    is_plot = settings.get("kind") in ("curves", "bars", "heatmap")
    written = _written().get(result.experiment, {}).get(name) if result.stock else None
    if written:
        caption = Caption(**written)
    elif is_plot:
        caption = _of_plot(settings)
    else:
        unknown = Caption(name, f"The figure named {name}, whose settings were not kept.")
        caption = _PICTURES.get(str(settings.get("kind", name)), unknown)
    if settings.get("caption"):
        caption = Caption(caption.title, str(settings["caption"]))
    if is_plot and len(result.seeds) > 1:
        caption = caption._replace(notice=f"{caption.notice} {_key_to_spread(settings)}".lstrip())
    return caption


def figure_of(
    file: str, png: bytes, result: Result, config: Config, path: Path | None = None
) -> Figure:
    name = file.removesuffix(".png")
    title, shows, notice = caption_of(name, result, config)
    full_name = anchor_of(result.experiment, name)
    return Figure(full_name, title, shows, notice, result.label, png, path=path)


def stored_figures(folder: Path, result: Result, config: Config) -> dict[str, Figure]:
    """Return those of a result's figures that are in its folder, by their names in the config."""
    paths = [path for file in result.figures if (path := folder / file).is_file()]
    return {
        path.stem: figure_of(path.name, path.read_bytes(), result, config, path) for path in paths
    }
