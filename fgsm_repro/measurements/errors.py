"""Errors under attack: on the attacked model, on others, and along a line of growing eps."""

import copy
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

import torch
from torch import Tensor

from fgsm_repro.attacks.batch import AttackedBatch, Trial
from fgsm_repro.attacks.gradients import Bounds, loss_gradient, step
from fgsm_repro.attacks.pgd import STEPS
from fgsm_repro.measurements.tally import Tally, predict
from fgsm_repro.models.classifier import Classifier
from fgsm_repro.names import GRADIENTS, Gradient
from fgsm_repro.report.statistics import Row, fields, rate

Batches = Iterable[tuple[Tensor, Tensor]]


def trials(
    attacks: Sequence[str],
    sizes: Sequence[float],
    gradients: Sequence[Gradient] = GRADIENTS,
    steps: int = STEPS,
) -> list[Trial]:
    """Each attack at each size; each kind of FGSM with each gradient."""
    found = []
    for attack in attacks:
        if attack == "none":
            found.append(Trial())
            continue
        kinds: Sequence[Gradient | None] = [None] if attack == "random-signs" else ["exact"]
        kinds = gradients if attack.startswith("fgsm") else kinds
        found += [Trial(attack, kind, eps, steps) for kind in kinds for eps in sizes]
    return found


def _labels(trial: Trial) -> Row:
    return {"attack": trial.attack, "gradient": trial.gradient, "eps": trial.eps}


def errors(
    model: Classifier,
    batches: Batches,
    wanted: Sequence[Trial],
    *,
    seed: int = 0,
    bounds: Bounds | None = None,
) -> list[Row]:
    """A row for each trial."""
    generator = torch.Generator().manual_seed(seed)
    tallies = {trial: Tally() for trial in wanted}
    # Clean trials go last: by then a gradient has given their scores.
    order = sorted(tallies, key=lambda trial: trial.eps == 0)
    for x, y in batches:
        batch = AttackedBatch(model, x, y, generator, bounds)
        for trial in order:
            tallies[trial].add_scores(model.output, batch.scores(trial), y)
    return [_labels(trial) | tally.row() for trial, tally in tallies.items()]


@torch.no_grad()
def transfer(
    source: Classifier, targets: Mapping[str, Classifier], batches: Batches, eps: float
) -> list[Row]:
    """Each target's error on the FGSM examples of `source` (sections 6, 8 and 9)."""
    tallies: dict[tuple[str, Trial], Tally] = defaultdict(Tally)
    for x, y in batches:
        batch = AttackedBatch(source, x, y)
        for trial in trials(["fgsm"], [eps]):
            examples = batch.examples(trial)
            for name, target in targets.items():
                tallies[name, trial].add_scores(target.output, target(examples), y)
    return [
        {"model": name, **_labels(trial), "attack": "fgsm-transfer", **tally.row()}
        for (name, trial), tally in tallies.items()
    ]


@torch.no_grad()
def agreement(
    source: Classifier, models: Mapping[str, Classifier], batches: Batches, eps: float
) -> list[Row]:
    """How often a model names the class that a reference model wrongly names (section 8)."""
    named: dict[tuple[Trial, str], list[Tensor]] = defaultdict(list)
    labels, wanted = [], trials(["fgsm"], [eps])
    for x, y in batches:
        labels.append(y)
        batch = AttackedBatch(source, x, y)
        for trial in wanted:
            examples = batch.examples(trial)
            for name, model in models.items():
                named[trial, name].append(predict(model.output, model(examples))[0])
    y, rows = torch.cat(labels), []
    for trial in wanted:
        for reference, name in combinations(models, 2):
            theirs, ours = torch.cat(named[trial, reference]), torch.cat(named[trial, name])
            conditions = {"reference errs": theirs != y, "both err": (theirs != y) & (ours != y)}
            for given, cases in conditions.items():
                n, same = int(cases.sum()), int((ours == theirs)[cases].sum())
                rows.append(
                    {"model": name, "reference": reference, "given": given, **_labels(trial)}
                    | {"attack": "fgsm-transfer", "n": n, **fields(agreement=rate(same, n))}
                )
    return rows


def contiguity(model: Classifier, batches: Batches, sizes: Sequence[float]) -> list[Row]:
    """Of the images that err before the largest eps, the share that stay wrong (section 8)."""
    counts = {gradient: [0, 0] for gradient in GRADIENTS}
    for x, y in batches:
        batch = AttackedBatch(model, x, y)
        for gradient, count in counts.items():
            line = trials(["fgsm"], sorted(sizes), [gradient])
            wrong = torch.stack([batch.scores(trial).argmax(1) != y for trial in line])
            once, recovers = wrong[:-1].any(0), (wrong[:-1] & ~wrong[1:]).any(0)
            count[0] += int((once & ~recovers).sum())
            count[1] += int(once.sum())
    return [
        {"attack": "fgsm-line", "gradient": gradient, "eps": max(sizes), "n": n}
        | fields(stay_wrong=rate(stay, n))
        for gradient, (stay, n) in counts.items()
    ]


@torch.no_grad()
def rounding(model: Classifier, batches: Batches, eps: float) -> list[Row]:
    """What float32 does to FGSM.

    `saturated` counts images whose true class has a probability of exactly 1. `wrong_signs`
    counts pixels whose sign is not that of the exact gradient in float64.
    """
    double = copy.deepcopy(model).double()
    tallies: dict[str, Tally] = defaultdict(Tally)
    saturated: dict[str, int] = defaultdict(int)
    wrong: dict[str, int] = defaultdict(int)
    pixels = 0
    variants: dict[str, tuple[Classifier, Gradient, torch.dtype]] = {
        "textbook": (model, "textbook", torch.float32),
        "textbook-float64": (double, "textbook", torch.float64),
        "exact": (model, "exact", torch.float32),
    }
    for x, y in batches:
        pixels += x.numel()
        truth = loss_gradient(double, model.output, x.double(), y)[1].sign()
        for name, (net, gradient, dtype) in variants.items():
            scores, slope = loss_gradient(net, model.output, x.to(dtype), y, gradient)
            certain = model.output.probabilities(scores).gather(1, y[:, None]) == 1
            saturated[name] += int(certain.sum())
            wrong[name] += int((slope.sign() != truth).sum())
            tallies[name].add_scores(model.output, model(step(x, slope.sign().float(), eps)), y)
    rows = []
    for name, tally in tallies.items():
        row = {"attack": "fgsm-rounding", "gradient": name, "eps": eps, **tally.row()}
        # Pixels of one image are not independent, so this rate gets no interval.
        signs = rate(wrong[name], pixels)._replace(interval=None)
        rows.append(row | fields(saturated=rate(saturated[name], row["n"]), wrong_signs=signs))
    return rows
