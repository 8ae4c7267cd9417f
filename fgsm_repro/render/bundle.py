"""The files that stand beside a result: its tables, its figures and its config."""

from collections.abc import Mapping, Sequence
from typing import Any

from fgsm_repro.config import yaml_text
from fgsm_repro.config.experiment import Experiment
from fgsm_repro.config.figures import Plot
from fgsm_repro.config.measurements import Errors, Photo
from fgsm_repro.files import Content
from fgsm_repro.render import tables
from fgsm_repro.results.document import Result
from fgsm_repro.results.statistics import Row

# A picture is the name of a function in `pictures.py`, with its arguments.
Pictures = Mapping[str, tuple[str, dict[str, Any]]]


def names(experiment: Experiment) -> list[str]:
    """Name the files that a run of this experiment may write, beside those that every run does."""
    figures, others = list(experiment.figures), list[str]()
    for name, settings in experiment.measurements.items():
        figures += [name] if isinstance(settings, Photo) else []
        if isinstance(settings, Errors) and settings.per_image:
            figures, others = [*figures, "before-after"], [*others, "images.csv"]
        if isinstance(settings, Errors) and settings.save_examples:
            others.append("examples.npz")
    return [*(f"{name}.png" for name in figures), *others]


def _figures(
    result: Result, experiment: Experiment, gathered: Pictures, failures: list[str]
) -> dict[str, Content]:
    from fgsm_repro.render import drawing, pictures, plots  # matplotlib is slow to import.

    files: dict[str, Content] = {}
    wanted = {
        name: figure for name, figure in experiment.figures.items() if isinstance(figure, Plot)
    }
    figures: dict[str, Any] = {**gathered, **wanted}
    for name, figure in figures.items():
        try:
            if isinstance(figure, Plot):
                drawn = plots.draw(figure, result.rows)
            else:
                drawn = getattr(pictures, figure[0])(**figure[1])
            files[f"{name}.png"] = drawing.png(drawn, result.label)
        except Exception as error:  # Whatever went wrong, the numbers must still be written.
            failures.append(f"figures.{name} could not be drawn: {error}")
    return files


def files_beside(
    result: Result,
    experiment: Experiment,
    pictures: Pictures,
    images: Sequence[Row],
    failures: list[str],
) -> dict[str, Content]:
    """Make a result's files, and list them in it. A figure that fails is added to `failures`."""
    files = (
        _figures(result, experiment, pictures, failures) if pictures or experiment.figures else {}
    )
    result.figures = list(files)
    if images:
        files["images.csv"] = tables.images_csv(images)
        result.files.append("images.csv")
    return files | text_files(result, experiment)


def text_files(result: Result, experiment: Experiment) -> dict[str, Content]:
    """Make the files that follow from a result and its config alone."""
    return {
        "table.csv": tables.as_csv(result),
        "table.md": tables.as_markdown(result),
        "config.yaml": yaml_text.dump(experiment.document()),
    }


def reference_files(result: Result, experiment: Experiment) -> dict[str, Content]:
    """Make the tables, the config and the plots of a reference. Its pictures stay as they are."""
    failures: list[str] = []
    has_plots = any(isinstance(figure, Plot) for figure in experiment.figures.values())
    plots = _figures(result, experiment, {}, failures) if has_plots else {}
    assert not failures, failures
    return plots | text_files(result, experiment)
