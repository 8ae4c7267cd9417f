"""Checking, before any training, that each figure and finding will get its rows."""

from collections.abc import Sequence

from fgsm_repro.config import loading
from fgsm_repro.config.experiment import Experiment
from fgsm_repro.config.figures import Plot
from fgsm_repro.config.labels import Labels
from fgsm_repro.errors import BadInput, suggestion
from fgsm_repro.files import experiment_names
from fgsm_repro.results.rows import LABELS, QUANTITIES, by_identity, with_varied_columns
from fgsm_repro.results.statistics import Row


def _matching(place: str, labels: Labels, rows: Sequence[Row]) -> list[Row]:
    """Return the rows that have these labels, or name the first label that none of them has."""
    found = list(rows)
    for name in (name for name in LABELS if name != "collapsed"):
        if (wanted := getattr(labels, name)) is None:
            continue
        known = {str(row[name]) for row in found if row.get(name) is not None}
        found = [row for row in found if Labels.model_construct(**{name: wanted}).matches(row)]
        if not found:
            raise BadInput(
                f"{place}: no row has {name}: {wanted}. {suggestion(str(wanted), known)}"
            )
    return found


def _having(place: str, quantity: str, rows: Sequence[Row]) -> list[Row]:
    if found := [row for row in rows if quantity in row]:
        return found
    known = {name for row in rows for name in QUANTITIES if name in row}
    raise BadInput(f"{place}: its rows have no {quantity}. {suggestion(quantity, known)}")


def _check_plot(place: str, plot: Plot, rows: Sequence[Row]) -> None:
    chosen = [
        with_varied_columns(row) for part in plot.rows for row in _matching(place, part, rows)
    ]
    known = {
        n for row in chosen for n, v in row.items() if v is not None and (n in LABELS or "." in n)
    }
    known |= {name for row in rows for name in row.get("varied") or ()} & {
        n for r in chosen for n in r
    }
    if plot.x not in known | set(QUANTITIES):
        raise BadInput(
            f"{place}: its rows have no {plot.x} for an x axis. {suggestion(plot.x, known)}"
        )
    if plot.x in QUANTITIES:
        _having(place, plot.x, chosen)
    placed = [row for row in chosen if row.get(plot.x) is not None or plot.x in QUANTITIES]
    for quantity in plot.y:
        _having(place, quantity, placed)


def check_selections(experiment: Experiment, rows: Sequence[Row]) -> None:
    """Refuse a figure or a piece of evidence that the rows of a rehearsal do not serve.

    The parts of one of the project's experiments are exempt, since `--set` may leave them no rows.
    """
    is_ours = experiment.name in experiment_names()
    ours = loading.stock(experiment.name, experiment.profile) if is_ours else None
    for name, figure in experiment.figures.items():
        if isinstance(figure, Plot) and not (ours and ours.figures.get(name) == figure):
            _check_plot(f"figures.{name}", figure, rows)
    for name, finding in experiment.findings.items():
        if ours and ours.findings.get(name) == finding:
            continue
        for key, evidence in finding.evidence.items():
            place = f"findings.{name}.evidence.{key}"
            found = _having(place, evidence.read, _matching(place, evidence, rows))
            if len(named := list(by_identity(found))) > 1:
                raise BadInput(
                    f"{place}: it matches {len(named)} rows, such as `{named[0]}` and "
                    f"`{named[1]}`. Add the label that tells them apart."
                )
