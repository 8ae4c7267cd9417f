"""Rubbish and fooling examples (appendix A)."""

from collections.abc import Iterable, Mapping, Sequence

import torch
from torch import Tensor

from fgsm_repro.attacks.gradients import loss_gradient, step
from fgsm_repro.measurements.tally import Tally, predict
from fgsm_repro.models.classifier import Classifier
from fgsm_repro.report.statistics import Row, fields, rate


@torch.no_grad()
def rubbish(
    model: Classifier, draws: Iterable[Tensor], groups: Mapping[str, Sequence[int]]
) -> list[Row]:
    """Any class above 0.5 on noise is an error. Each group of classes gets its share of those."""
    tally, claimed = Tally(), []
    for x in draws:
        classes, confidence = predict(model.output, model(x))
        tally.add(confidence > 0.5, confidence)
        claimed += classes[confidence > 0.5].tolist()
    return [{"attack": "rubbish", **tally.row()}] + [
        {"attack": "rubbish-share", "label": name, "n": len(claimed)}
        | fields(share=rate(sum(label in group for label in claimed), len(claimed)))
        for name, group in groups.items()
    ]


@torch.no_grad()
def fool(
    model: Classifier, x: Tensor, target: int, sizes: Sequence[float]
) -> list[tuple[Tensor, Tensor]]:
    """For each eps, one sign step towards `target`, and whether that class then has 0.5 or more."""
    y = torch.full((len(x),), target, device=x.device)
    towards = -loss_gradient(model, model.output, x, y)[1].sign()
    steps = [step(x, towards, eps) for eps in sizes]
    return [(moved, model.output.probabilities(model(moved))[:, target] >= 0.5) for moved in steps]


def fooling(
    model: Classifier, draws: Iterable[Tensor], class_names: Sequence[str], sizes: Sequence[float]
) -> list[Row]:
    """The success rate for each class, and the mean over classes."""
    hits, n = torch.zeros(len(class_names), len(sizes), dtype=torch.long), 0
    for x in draws:
        n += len(x)
        for target, counts in enumerate(hits):
            counts += torch.tensor([int(won.sum()) for _, won in fool(model, x, target, sizes)])
    counted = {name: (row, n) for name, row in zip(class_names, hits, strict=True)}
    counted["mean"] = (hits.sum(0), n * len(class_names))
    return [
        {"attack": "fooling", "gradient": "exact", "eps": eps, "label": name, "n": cases}
        | fields(success=rate(int(counts[index]), cases))
        for index, eps in enumerate(sizes)
        for name, (counts, cases) in counted.items()
    ]
