"""The files that stand beside a result: its tables, its figures, its page and its config."""

from collections.abc import Mapping, Sequence
from typing import Any

from fgsm_repro.config import yaml_text
from fgsm_repro.config.experiment import Experiment
from fgsm_repro.config.figures import Plot
from fgsm_repro.config.measurements import Errors, Photo
from fgsm_repro.files import Content
from fgsm_repro.render import captions, html, run_page, tables
from fgsm_repro.results.document import Result
from fgsm_repro.results.statistics import Row

PAGE = "report.html"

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
    drawn = (f"{name}.{suffix}" for name in figures for suffix in ("png", "pdf"))
    return [*drawn, *others, PAGE]


def _figures(
    result: Result, experiment: Experiment, gathered: Pictures, failures: list[str], *, pdf: bool
) -> dict[str, bytes]:
    """Draw the gathered pictures and the experiment's plots."""
    wanted = {name: plot for name, plot in experiment.figures.items() if isinstance(plot, Plot)}
    figures: dict[str, Any] = {**gathered, **wanted}
    if not figures:
        return {}
    from fgsm_repro.render import drawing, pictures, plots  # matplotlib is slow to import.

    files = {}
    for name, figure in figures.items():
        try:
            if isinstance(figure, Plot):
                drawn = plots.draw(figure, result.rows)
            else:
                drawn = getattr(pictures, figure[0])(**figure[1])
            files[f"{name}.png"] = drawing.png(drawn, result.label)
            if pdf:
                files[f"{name}.pdf"] = drawing.pdf(drawn, result.label)
        except Exception as error:  # Whatever went wrong, the numbers must still be written.
            failures.append(f"figures.{name} could not be drawn: {error}")
    return files


def _page(
    result: Result, experiment: Experiment, drawn: Mapping[str, bytes], failures: Sequence[str]
) -> str:
    config = experiment.document()
    figures = [captions.figure_of(name, drawn[name], result, config) for name in result.figures]
    shown = result.model_copy(update={"notes": [*result.notes, *failures]})
    return html.render(run_page.page(shown, config, figures))


def files_beside(
    result: Result,
    experiment: Experiment,
    pictures: Pictures,
    images: Sequence[Row],
    failures: list[str],
) -> dict[str, Content]:
    """Make a result's files, and list them in it.

    A figure or page that fails is added to `failures`.
    """
    drawn = _figures(result, experiment, pictures, failures, pdf=True)
    result.figures = [name for name in drawn if name.endswith(".png")]
    others: dict[str, Content] = {name: drawn[name] for name in drawn if name.endswith(".pdf")}
    if images:
        others["images.csv"] = tables.images_csv(images)
    try:
        others[PAGE] = _page(result, experiment, drawn, failures)
    except Exception as error:  # Whatever went wrong, the numbers must still be written.
        failures.append(f"{PAGE} could not be made: {error}")
    result.files += others
    return {**drawn, **others, **text_files(result, experiment)}


def text_files(result: Result, experiment: Experiment) -> dict[str, Content]:
    """Make the files that follow from a result and its config alone."""
    return {
        "table.csv": tables.as_csv(result),
        "table.md": tables.as_markdown(result),
        "config.yaml": yaml_text.dump(experiment.document()),
    }


def reference_files(result: Result, experiment: Experiment) -> dict[str, Content]:
    """Make the tables, the config and the plots of a reference. Its pictures stay as they are.

    A reference has no page and no PDFs, so these are taken off its list of files.
    """
    failures: list[str] = []
    plots = _figures(result, experiment, {}, failures, pdf=False)
    assert not failures, failures
    result.figures = list(dict.fromkeys([*result.figures, *plots]))
    result.files = [name for name in result.files if name != PAGE and not name.endswith(".pdf")]
    return {**plots, **text_files(result, experiment)}
