"""One sign step from noise towards a chosen class (appendix A)."""

from collections.abc import Sequence

import torch
from torch import Tensor

from fgsm_repro.attacks.batch import AttackedBatch
from fgsm_repro.attacks.fgsm import sign_step
from fgsm_repro.config.measurements import Fooling
from fgsm_repro.measurements.context import Context
from fgsm_repro.measurements.subject import Subject
from fgsm_repro.measurements.tally import check_numbers
from fgsm_repro.models.classifier import Classifier
from fgsm_repro.names import Bounds
from fgsm_repro.results.statistics import Row, fields, rate


def fool(
    model: Classifier, x: Tensor, target: int, sizes: Sequence[float], bounds: Bounds | None
) -> list[tuple[Tensor, Tensor]]:
    """Return, for each eps, the step towards `target`, and whether that class then has 0.5."""
    signs = AttackedBatch(model, x, torch.full((len(x),), target, device=x.device)).signs("exact")
    found = []
    for eps in sizes:
        moved = sign_step(x, signs, -eps, bounds)
        probability = model.output.probabilities(model(moved))[:, target]
        check_numbers(probability)
        found.append((moved, probability >= 0.5))
    return found


def measure(settings: Fooling, subject: Subject, context: Context) -> list[Row]:
    """Give the rate of success for each class, and the mean over the classes."""
    names, sizes, bounds = subject.classes.names, context.eps, subject.bounds(settings.clip)
    count = min(settings.targets or len(names), len(names))
    targets = [index * len(names) // count for index in range(count)]
    hits = torch.zeros(count, len(sizes), dtype=torch.long)
    for x in subject.noise(settings.count, context.seed, bounds):
        for target, counts in zip(targets[: 1 if context.rehearsal else None], hits, strict=False):
            made = fool(subject.model, x, target, sizes, bounds)
            counts += torch.tensor([int(won.sum()) for _, won in made])
    counted = [
        (names[target], row, settings.count) for target, row in zip(targets, hits, strict=True)
    ]
    counted.append(("mean", hits.sum(0), settings.count * count))
    return [
        {"attack": "fooling", "gradient": "exact", "eps": eps, "clipped": settings.clip}
        | {"label": name, "n": cases, **fields(success=rate(int(counts[index]), cases))}
        for index, eps in enumerate(sizes)
        for name, counts, cases in counted
    ]
