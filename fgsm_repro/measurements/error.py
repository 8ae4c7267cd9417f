"""The error and the confidence of a model under attack."""

from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor

from fgsm_repro.attacks.batch import Trial
from fgsm_repro.attacks.catalogue import trials
from fgsm_repro.config.measurements import Errors
from fgsm_repro.data.dataset import DataSet
from fgsm_repro.errors import BadInput
from fgsm_repro.measurements import diagnostics, per_image
from fgsm_repro.measurements.attacking import pools
from fgsm_repro.measurements.context import Context
from fgsm_repro.measurements.subject import Subject
from fgsm_repro.measurements.tally import Tally
from fgsm_repro.results.rows import eps_text
from fgsm_repro.results.statistics import Row, beats_chance, fields, paired_difference


def check_eps(sizes: Sequence[float], subject: Subject) -> None:
    """Refuse an eps in the wrong units, on data that a user brought."""
    if not (reach := subject.test.bounds or subject.readings.get("range")):
        return
    low, high = reach if subject.test.bounds else (min(reach[0], 0), max(reach[1], 1))
    if (eps := max(sizes)) >= high - low:
        raise BadInput(
            f"--eps {eps:g} spans the whole pixel range, [{low:g}, {high:g}]. "
            f"Did you mean {eps:g}/255?"
        )


def measure(settings: Errors, subject: Subject, context: Context) -> list[Row]:
    data, out = subject.data(settings.limit, settings.split), context.out
    wanted = trials(
        settings.attacks,
        context.eps,
        settings.gradients,
        bounds=subject.test.bounds,
        clip=settings.clip,
        options=settings,
    )
    if subject.readings and settings.clip and set(settings.attacks) - {"none", "rotation"}:
        check_eps(context.eps, subject)
    clean = Trial(bounds=subject.bounds(settings.clip))
    last = max((t for t in wanted if t.attack == settings.attacks[-1]), key=_largest_and_exact)
    watched = settings.per_image or settings.diagnose or subject.readings
    run = _Run(subject, context, list(dict.fromkeys([*wanted, clean] if watched else wanted)))
    keeper = per_image.Examples(data, save=settings.save_examples)
    run.attack(data, last if settings.per_image or settings.save_examples else None, keeper)
    rows = [run.row(trial) for trial in wanted]
    if settings.split != "test":
        rows = [row | {"split": settings.split} for row in rows]
    if context.rehearsal:
        return rows
    data = data[: rows[0]["n"]]
    predicted = {trial: torch.cat(parts).cpu() for trial, parts in run.predicted.items()}
    if subject.readings:
        _note_chance(subject, predicted[clean], data, out.notes)
    if settings.split == "test":
        _compare(subject, {t: predicted[t] != data.labels for t in wanted}, context)
    if settings.per_image:
        per_image.record(subject, data, predicted, clean, last, context)
    if settings.per_image or settings.save_examples:
        keeper.finish(subject, data, predicted.get(clean), predicted[last], last, context)
    if settings.diagnose and max(context.eps) > 0 and not out.unfinished:
        diagnostics.diagnose(subject, data, predicted, rows, run.found_by, context)
    else:
        diagnostics.read_rows(subject, rows, context)
    if rising := [eps_text(row["eps"]) for row in rows if row.get("still_rising")]:
        out.notes.append(
            f"The worst-case error of {subject.variant} was still rising when the search ended, at "
            f"eps {', '.join(rising)}. A larger --budget would find more."
        )
    return rows


def _largest_and_exact(trial: Trial) -> tuple[float, bool]:
    return trial.eps, trial.gradient == "exact"


class _Run:
    """The trials of one measurement on one model, counted as their pools come in."""

    def __init__(self, subject: Subject, context: Context, wanted: Sequence[Trial]) -> None:
        self.subject, self.context = subject, context
        self.tallies = {trial: Tally() for trial in wanted}
        self.predicted: dict[Trial, list[Tensor]] = {trial: [] for trial in wanted}
        self.still_rising, self.found_by, self.passes = set[Trial](), Counter[str](), 0

    def attack(self, data: DataSet, keep: Trial | None, keeper: per_image.Examples) -> None:
        """Attack all of the data. After Ctrl-C, the pools that are done still count."""
        subject, context, done = self.subject, self.context, 0
        shown = max(self.tallies, key=lambda trial: (trial.eps, trial.attack == "worst-case"))
        mistakes: Tensor | int = 0

        def on_search(trial: Trial, searched: float, broken: int) -> None:
            found = f"worst-case, eps {eps_text(trial.eps)}: {broken} of this pool broken"
            context.on_progress((done + searched) / len(data), found)

        try:
            for pool in pools(subject, data, list(self.tallies), context.seed, keep, on_search):
                for trial, scores in pool.scores.items():
                    classes = self.tallies[trial].add_scores(subject.model.output, scores, pool.y)
                    self.predicted[trial].append(classes)
                if pool.examples is not None:
                    keeper.add(pool.x, pool.examples)
                if pool.search:
                    self.found_by += pool.search.found_by
                    self.passes += pool.search.oracle.passes
                self.still_rising |= pool.still_rising
                done += len(pool.y)
                if pool.interrupted:
                    raise KeyboardInterrupt
                if done < len(data):
                    mistakes = mistakes + (self.predicted[shown][-1] != pool.y).sum()
                    found = f"{shown.attack} error so far {100 * int(mistakes) / done:.1f}%"
                    context.on_progress(done / len(data), found)
        except KeyboardInterrupt:
            counted = {sum(map(len, parts)) for parts in self.predicted.values()}
            searching = any(trial.attack in ("pgd", "worst-case") for trial in self.tallies)
            if not (done and searching and counted == {done}):
                raise
            context.out.unfinished = True

    def row(self, trial: Trial) -> Row:
        row = trial.labels | self.tallies[trial].row()
        if trial.attack == "worst-case":
            row |= {"still_rising": trial in self.still_rising, "passes": self.passes}
        return row | {"unfinished": True} if self.context.out.unfinished else row


def _note_chance(subject: Subject, predicted: Tensor, data: DataSet, notes: list[str]) -> None:
    if not beats_chance(predicted.tolist(), data.labels.tolist(), subject.model.classes):
        accuracy = 100 * float((predicted == data.labels).float().mean())
        notes.insert(
            0,
            f"{subject.variant} is at chance on clean inputs ({accuracy:.0f}% right), "
            "so its errors "
            "say nothing of robustness. Check the units of --mean, --std and --scale, "
            "the --layout, "
            "the --weights, and that labels count from 0 in the model's order (--classes).",
        )


def _compare(subject: Subject, wrong: dict[Trial, Tensor], context: Context) -> None:
    """Set a model beside the first one that met the same inputs, input by input."""
    first, theirs = context.earlier.setdefault(subject.data_key, (subject, wrong))
    for trial, ours in wrong.items() if first is not subject else ():
        if trial in theirs and len(ours) == len(theirs[trial]):
            only_first, only_ours = (
                int((theirs[trial] & ~ours).sum()),
                int((ours & ~theirs[trial]).sum()),
            )
            context.out.comparisons.append(
                context.labels(subject)
                | first.variant.labels("reference")
                | trial.labels
                | {"n": len(ours), "only_reference_errs": only_first, "only_model_errs": only_ours}
                | fields(difference=paired_difference(only_first, only_ours, len(ours)))
            )
