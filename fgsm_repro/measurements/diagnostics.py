"""Cheap checks on a small sample, for the ways in which an attack's numbers mislead."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from fgsm_repro.attacks.batch import AttackedBatch, Trial
from fgsm_repro.attacks.catalogue import trials
from fgsm_repro.attacks.worst_case.sweep import WorstCase
from fgsm_repro.data.dataset import DataSet
from fgsm_repro.measurements.attacking import pools
from fgsm_repro.measurements.context import Context
from fgsm_repro.measurements.cost import flops_a_pass
from fgsm_repro.measurements.subject import Subject
from fgsm_repro.measurements.tally import Tally
from fgsm_repro.results.rows import eps_text
from fgsm_repro.results.statistics import Row, fields, rate

# The checks get a share of the passes that the attacks took, or else a second or two of arithmetic.
_SHARE, _FLOPS, _MOST_PASSES = 0.6, 2e11, 40_000
_SAMPLE, _SURVIVORS = 200, 40
_PASSES_A_SAMPLE_IMAGE = 10
_CLEAR_GAP = 3.0  # A gap counts from so many points, and from two images.
_ROUNDING = 0.5  # The note on the short search gives the error in whole points.


def diagnose(
    subject: Subject,
    data: DataSet,
    predicted: Mapping[Trial, Tensor],
    rows: Sequence[Row],
    found_by: Counter[str],
    context: Context,
) -> None:
    """Add the sample's rows to the result, with a note on whatever they and `rows` point to."""
    strongest = max(predicted, key=lambda trial: trial.eps)
    eps, bounds = strongest.eps, strongest.bounds
    if {trial.attack for trial in predicted} <= {"none", "worst-case"}:
        return  # Nothing weaker was reported, and the model may have no gradient to check.
    passes = max(_SHARE * (1 + len(predicted)) * len(data), _FLOPS / flops_a_pass(subject))
    passes = min(passes, _MOST_PASSES)
    order = np.random.default_rng(0).permutation(len(data))
    count = min(_SAMPLE, max(int(passes / 3 / _PASSES_A_SAMPLE_IMAGE), 2))
    sample = data[np.sort(order[:count])]
    wanted = trials(["none", "fgsm"], [eps], bounds=bounds, clip=bool(bounds))
    wanted += trials(
        ["fgsm-predicted", "random-signs"], [eps], ["exact"], bounds=bounds, clip=bool(bounds)
    )
    tallies = {trial: Tally() for trial in wanted}
    for pool in pools(subject, sample, wanted, context.seed):
        for trial, scores in pool.scores.items():
            tallies[trial].add_scores(subject.model.output, scores, pool.y)
    found = [trial.labels | tally.row() for trial, tally in tallies.items()]
    notes, evidence = _read_single_steps(found, eps)
    evidence += _evidence_in(rows)
    searched = any(trial.attack == "worst-case" for trial in predicted)
    unbroken = torch.stack([classes == data.labels for classes in predicted.values()]).all(0)
    if not (searched or subject.model.needs_whole_batches):
        left = passes - _PASSES_A_SAMPLE_IMAGE * len(sample)
        row, found_by, tried = _search(
            subject, data, order, unbroken, strongest, left, context.seed
        )
        found.append(row)
        notes += _stronger(row, found_by.total(), tried, rows)
    else:
        tried = int(unbroken.sum()) + found_by.total()
    if found_by["squares"] >= max(3, (tried - found_by["signs"]) / 2):
        evidence.append(
            f"a search without gradients broke {found_by['squares']} inputs that gradients had not"
        )
    if evidence:
        advice = "Trust the worst-case row alone." if searched else "Use --attack worst-case."
        notes.append(
            f"The results point to gradient masking, so FGSM and PGD overstate robustness: at eps "
            f"{eps_text(eps)}, {', and '.join(evidence)}. {advice}"
        )
    notes += [] if searched else _dead_gradients(subject, sample[:8])
    context.out.diagnostics += [context.labels(subject) | row for row in found]
    _add_notes(notes, subject, context)


def read_rows(subject: Subject, rows: Sequence[Row], context: Context) -> None:
    """Note the gradient masking that shows in a measurement's own rows, which costs no pass."""
    if evidence := _evidence_in(rows):
        note = (
            "The results point to gradient masking, so FGSM overstates robustness: "
            f"{', and '.join(evidence)}. Rely on the worst-case attack."
        )
        _add_notes([note], subject, context)


def _add_notes(notes: Sequence[str], subject: Subject, context: Context) -> None:
    """Add notes under the model's name, with its seed if it was trained here."""
    name = f"{subject.variant}, seed {context.seed}" if subject.logs else str(subject.variant)
    context.out.notes += [f"{name}: {note}" for note in notes]


def _evidence_in(rows: Sequence[Row]) -> list[str]:
    """Return the ways in which FGSM's error is lower than a sound gradient would leave it."""

    def is_clearly_below(row: Row, other: Row) -> bool:
        return bool(row["error_interval"][1] < other["error_interval"][0])

    clean = [row for row in rows if row["attack"] == "none"]
    sweep = sorted(
        (row for row in rows if row["attack"] == "fgsm"), key=lambda r: (r["gradient"], r["eps"])
    )
    evidence = []
    if any(is_clearly_below(row, other) for row in sweep for other in clean):
        evidence.append("the FGSM error is below the clean error")
    if any(a["gradient"] == b["gradient"] and is_clearly_below(b, a) for a, b in pairwise(sweep)):
        evidence.append("the FGSM error has fallen as eps grew")
    return evidence


def _read_single_steps(found: Sequence[Row], eps: float) -> tuple[list[str], list[str]]:
    """Return notes on the two gradients, and any evidence of gradient masking."""
    clean, textbook, exact, on_predicted, random = (row["error"] for row in found)
    gap, notes = max(_CLEAR_GAP, 150 / found[0]["n"]), []
    if exact - textbook >= gap:
        notes.append(
            f"The textbook gradient misleads here. On {found[0]['n']} images at eps "
            f"{eps_text(eps)} "
            f"it gives {textbook:.0f}% error, and the exact one {exact:.0f}%: float32 rounds this "
            "model's confident probabilities to 1."
        )
    weaker = {"random signs give": random, "no attack gives": clean}
    weaker["FGSM on the predicted label gives"] = on_predicted
    # An attack that beats FGSM by less than the sample's own noise is no evidence.
    noise = max(gap, found[2]["error_interval"][1] - exact)
    evidence = [
        f"{what} {error:.0f}% error on a sample where FGSM gives {exact:.0f}%"
        for what, error in weaker.items()
        if error - exact >= noise
    ]
    return notes, evidence


def _search(
    subject: Subject,
    data: DataSet,
    order: np.ndarray,
    unbroken: Tensor,
    trial: Trial,
    passes: float,
    seed: int,
) -> tuple[Row, Counter[str], int]:
    """Search the survivors among the first inputs of `order`, and give those inputs' error."""
    most = min(_SURVIVORS, max(int(passes / 800), 4))
    counts = unbroken[order].cumsum(0)
    sample = order[: int((counts <= most).sum())]
    survivors = data[np.sort(sample[unbroken[sample].numpy()])]
    found_by, left = Counter[str](), 0
    if len(survivors):
        x, y = next(survivors.batches(len(survivors), subject.device))
        search = WorstCase(subject.model, x, y, trial.bounds, subject.batch_size(data), seed)
        # The last survivors cost the most, and are left once they cannot move the note's figure.
        points_each = 100 * float(unbroken.float().mean()) / len(survivors)
        may_survive = int(_ROUNDING / points_each)
        search.search(trial.eps, most_passes=max(passes, 20), may_survive=may_survive)
        found_by, left = search.found_by, int((search.scores.argmax(1) == y).sum())
    labels = Trial("worst-case", None, trial.eps, trial.bounds).labels
    counted = {"n": len(sample), "mistakes": len(sample) - left}
    return (
        labels | counted | fields(error=rate(len(sample) - left, len(sample))),
        found_by,
        len(survivors),
    )


def _stronger(row: Row, broken: int, tried: int, rows: Sequence[Row]) -> list[str]:
    reported = max(each["error"] for each in rows)
    if not broken or (100 - reported) * broken / tried < 1:
        return []
    estimate = reported + (100 - reported) * broken / tried
    return [
        f"These attacks overstate robustness. At eps {eps_text(row['eps'])}, a short search broke "
        f"{broken} of {tried} sampled inputs that had survived them, which puts the error near "
        f"{estimate:.0f}% or above, not {reported:.1f}%. For a number to rely on, use --attack "
        "worst-case."
    ]


def _dead_gradients(subject: Subject, sample: DataSet) -> list[str]:
    x, y = next(sample.batches(subject.batch_size(sample), subject.device))
    if not (
        dead := int((~AttackedBatch(subject.model, x, y).signs("exact").flatten(1).any(1)).sum())
    ):
        return []
    return [
        f"No gradient reaches the input on {dead} of {len(x)} images tried. FGSM leaves those as "
        "they are, which does not make the model robust."
    ]
