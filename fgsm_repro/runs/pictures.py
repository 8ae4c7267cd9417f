"""Gather from trained models what the paper's figures show, and have it drawn."""

import base64
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from fgsm_repro.attacks.batch import AttackedBatch, Trial
from fgsm_repro.config.measurements import Picture
from fgsm_repro.data import cifar10
from fgsm_repro.measurements.rubbish import fool
from fgsm_repro.measurements.tally import predict
from fgsm_repro.report import pictures
from fgsm_repro.report.drawing import Figure
from fgsm_repro.runs.subjects import Subject

_SAMPLES = 8


def _array(images: Tensor) -> NDArray[np.float32]:
    """(N, height, width, channels)"""
    return images.detach().cpu().permute(0, 2, 3, 1).numpy()


def _first(subject: Subject, rows: slice | Tensor) -> AttackedBatch:
    images = subject.data.test[rows].to(subject.device)
    return AttackedBatch(subject.model, images.x, images.y)


def _predictions(subject: Subject, scores: Tensor) -> list[tuple[str, float]]:
    classes, confidence = (part.tolist() for part in predict(subject.model.output, scores))
    names = subject.data.class_names
    return [(names[c], round(100 * p, 1)) for c, p in zip(classes, confidence, strict=True)]


@torch.no_grad()
def draw(picture: Picture, subjects: Mapping[str, Subject], sizes: list[float]) -> Figure:
    subject, eps = next(iter(subjects.values())), sizes[-1]
    attack, names = Trial("fgsm", "exact", eps), subject.data.class_names
    match picture.kind:
        case "weights":
            batch = _first(subject, slice(100))
            clean, attacked = _array(batch.x), _array(batch.examples(attack))
            return pictures.weights(_array(subject.filters()[:1]), clean, attacked, eps)
        case "filters":
            return pictures.filters({name: _array(s.filters()) for name, s in subjects.items()})
        case "trace":
            batch = _first(subject, (subject.data.test.y == picture.label).nonzero()[0])
            line = torch.linspace(-eps, eps, 401, device=subject.device)
            inputs = batch.x + line.view(-1, 1, 1, 1) * batch.signs("exact")
            logits = subject.model(inputs).cpu().numpy()
            shown = torch.linspace(0, 400, 100).round().long()
            right = logits.argmax(1)[shown] == picture.label
            return pictures.trace(
                line.cpu().numpy(), logits, names, picture.label, _array(inputs[shown]), right
            )
        case "fooling":
            ((samples, won),) = fool(
                subject.model, next(subject.noise(100, 0)), picture.label, [eps]
            )
            return pictures.fooling(_array(samples), won.cpu().numpy(), names[picture.label], eps)
        case "examples":
            batch = _first(subject, slice(_SAMPLES))
            white = [batch.x.cpu(), batch.examples(attack).cpu()]
            originals = cifar10.pixels(train=False).x[:_SAMPLES]
            pixels = [cifar10.fitted_whitening().undo(images, originals) for images in white]
            named = [_predictions(subject, batch.scores(trial)) for trial in (Trial(), attack)]
            return pictures.examples([*map(_array, white)], [*map(_array, pixels)], named, eps)


@torch.no_grad()
def samples(subjects: Mapping[str, Subject], sizes: list[float]) -> list[dict[str, Any]]:
    """The first test images with each model's exact signs, and its predictions at each eps.

    Pixels are base64 bytes, row by row. So are signs, as 0, 1 and 2 for -1, 0 and +1.
    """

    def text(values: Tensor) -> str:
        return base64.b64encode(values.round().byte().cpu().numpy().tobytes()).decode()

    found = []
    for name, subject in subjects.items():
        batch = _first(subject, slice(_SAMPLES))
        line = [_predictions(subject, batch.scores(Trial("fgsm", "exact", e))) for e in sizes]
        found += [
            {
                "model": name,
                "image": index,
                "label": subject.data.class_names[int(batch.y[index])],
                "pixels": text(batch.x[index] * 255),
                "signs": text(batch.signs("exact")[index] + 1),
                "eps": sizes,
                "predictions": [at_eps[index][0] for at_eps in line],
                "confidences": [at_eps[index][1] for at_eps in line],
            }
            for index in range(len(batch.y))
        ]
    return found
