"""Confident classes on Gaussian noise (appendix A)."""

import torch

from fgsm_repro.config.measurements import RubbishErrors
from fgsm_repro.errors import BadInput, suggestion
from fgsm_repro.measurements.context import Context
from fgsm_repro.measurements.subject import Subject
from fgsm_repro.measurements.tally import Tally, predict
from fgsm_repro.results.statistics import Row, fields, rate


def measure(settings: RubbishErrors, subject: Subject, context: Context) -> list[Row]:
    """Count any class above 0.5 as an error. Each group of classes gets its share of those."""
    model, names = subject.model, subject.classes.names
    groups = {name: [index] for index, name in enumerate(names)} if settings.shares else {}
    for group, members in settings.groups.items():
        if unknown := [name for name in members if name not in names]:
            raise BadInput(f"no class '{unknown[0]}'. {suggestion(unknown[0], names)}")
        groups[group] = [names.index(name) for name in members]
    tally, claimed = Tally(), torch.zeros(len(names), dtype=torch.long, device=subject.device)
    for x in subject.noise(settings.count, context.seed, subject.bounds(settings.clip)):
        classes, confidence = predict(model.output, model(x))
        tally.add(confidence > 0.5, confidence)
        claimed.index_add_(0, classes, (confidence > 0.5).long())
    counts, total = claimed.tolist(), int(claimed.sum())
    return [{"attack": "rubbish", "clipped": settings.clip, **tally.row()}] + [
        {"attack": "rubbish-share", "clipped": settings.clip, "label": name, "n": total}
        | fields(share=rate(sum(counts[index] for index in group), total))
        for name, group in groups.items()
    ]
