"""Gather from models what the paper's figures show."""

import base64
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from fgsm_repro.attacks.batch import AttackedBatch, Trial
from fgsm_repro.attacks.budget import clip_
from fgsm_repro.attacks.catalogue import attacked
from fgsm_repro.config.figures import Picture
from fgsm_repro.data.dataset import DataSet, channels_first
from fgsm_repro.errors import BadInput
from fgsm_repro.measurements.context import PictureData
from fgsm_repro.measurements.fooling import fool
from fgsm_repro.measurements.subject import Subject
from fgsm_repro.measurements.tally import predict
from fgsm_repro.measurements.whitening import in_pixels

_SAMPLES = 8
_MOST_CLASSES_TRACED = 10
# A figure of inputs with more values than this shows fewer of them.
_LARGE_INPUT = 10_000


def _array(images: Tensor) -> NDArray[np.float32]:
    """Return (N, height, width, channels) for drawing. Other than three channels show as grey."""
    images = images if images.shape[1] == 3 else images.mean(1, keepdim=True)
    return images.detach().cpu().permute(0, 2, 3, 1).numpy()


def as_pictures(x: Tensor, subject: Subject) -> NDArray[np.float32]:
    """Return inputs for drawing, in units in which the data runs from 0 to 1."""
    if (images := channels_first(x)) is None:
        raise BadInput(f"it shows images, and the inputs of {subject.variant} are not images.")
    low, high = subject.test.bounds or (0, 1)
    return _array((images - low) / (high - low))


def _batch(subject: Subject, data: DataSet) -> AttackedBatch:
    return AttackedBatch(subject.model, *next(data.batches(len(data), subject.device)))


def _predictions(subject: Subject, scores: Tensor) -> list[tuple[str, float]]:
    classes, confidence = (part.tolist() for part in predict(subject.model.output, scores))
    names = subject.classes.names
    return [(names[c], round(100 * p, 1)) for c, p in zip(classes, confidence, strict=True)]


def _trace(picture: Picture, subject: Subject, eps: float, points: int) -> dict[str, Any]:
    """Follow one input along its FGSM direction, from -eps to eps, as Figure 4 does."""
    of_class = (subject.test.labels == picture.label).nonzero()[:, 0].tolist()
    if picture.label and not of_class:
        raise BadInput(f"the test data of {subject.variant} has no input of class {picture.label}.")
    first = of_class[0] if of_class else 0
    batch = _batch(subject, subject.test[first : first + 1])
    line = torch.linspace(-eps, eps, points, device=subject.device)
    inputs = batch.x + line.view(-1, *[1] * (batch.x.ndim - 1)) * batch.signs("exact")
    inputs, true = clip_(inputs, subject.bounds(picture.clip)), int(batch.y)
    size = subject.batch_size(subject.test)
    logits = torch.cat([subject.model(part) for part in inputs.split(size)]).cpu()
    # Of many classes, those are drawn that come highest anywhere on the line.
    height = (logits - logits.amax(1, keepdim=True)).amax(0).index_fill(0, torch.tensor(true), 1)
    drawn = height.argsort(descending=True)[:_MOST_CLASSES_TRACED].sort().values.tolist()
    shown = torch.linspace(0, points - 1, 100 if points > 100 else min(points, 20)).round().long()
    is_image = channels_first(inputs) is not None
    return {
        "sizes": line.cpu().numpy(),
        "logits": logits[:, drawn].numpy(),
        "names": [subject.classes.names[index] for index in drawn],
        "true": drawn.index(true),
        "inputs": as_pictures(inputs[shown], subject) if is_image else None,
        "right": (logits.argmax(1)[shown] == true).numpy(),
    }


def gather(
    picture: Picture, subjects: Sequence[Subject], sizes: Sequence[float], *, rehearsal: bool
) -> PictureData:
    subject, eps = subjects[0], sizes[-1]
    if picture.label >= subject.model.classes:
        raise BadInput(f"{subject.variant} has no class {picture.label}.")
    bounds, small = subject.bounds(picture.clip), subject.test.values_an_input <= _LARGE_INPUT
    count = 2 if rehearsal else 100 if small else 20
    trial, parts = Trial("fgsm", "exact", eps, bounds), dict[str, Any]()
    match picture.kind:
        case "weights":
            batch = _batch(subject, subject.test[:count])
            parts = {"weight": _array(subject.image_filters()[:1]), "eps": eps}
            parts["clean"] = as_pictures(batch.x, subject)
            parts["attacked"] = as_pictures(attacked(batch, trial)[0], subject)
        case "filters":
            parts = {"by_model": {str(s.variant): _array(s.image_filters()) for s in subjects}}
        case "trace":
            parts = _trace(picture, subject, eps, 2 if rehearsal else 401 if small else 41)
        case "fooling":
            noise = torch.cat(list(subject.noise(count, 0, bounds)))
            ((made, won),) = fool(subject.model, noise, picture.label, [eps], bounds)
            parts = {"samples": as_pictures(made, subject), "won": won.cpu().numpy(), "eps": eps}
            parts["target"] = subject.classes.names[picture.label]
        case "examples":
            batch = _batch(subject, subject.test[:_SAMPLES])
            stages = [attacked(batch, each) for each in (Trial(), trial)]
            parts = {"pixels": [_array(in_pixels(subject, x)) for x, _ in stages], "eps": eps}
            parts["white"] = [_array(x) for x, _ in stages]
            parts["named"] = [_predictions(subject, scores) for _, scores in stages]
    return PictureData(picture.kind, parts)


def samples(subjects: Sequence[Subject], sizes: Sequence[float]) -> list[dict[str, Any]]:
    """Return the first test images with each model's exact signs, and its predictions at each eps.

    Pixels are base64 bytes, row by row. So are signs, as 0, 1 and 2 for -1, 0 and +1.
    """

    def text(values: Tensor) -> str:
        return base64.b64encode(values.round().byte().cpu().numpy().tobytes()).decode()

    found = []
    for subject in subjects:
        if subject.test.values_an_input != 28 * 28 or subject.test.bounds != (0, 1):
            raise BadInput(
                f"it needs grey images of 28 x 28 in [0, 1], which {subject.variant} lacks."
            )
        batch = _batch(subject, subject.test[:_SAMPLES])
        line = [_predictions(subject, attacked(batch, Trial("fgsm", "exact", e))[1]) for e in sizes]
        found += [
            {
                "model": str(subject.variant),
                "image": index,
                "label": subject.classes.names[int(batch.y[index])],
                "pixels": text(batch.x[index] * 255),
                "signs": text(batch.signs("exact")[index] + 1),
                "eps": sizes,
                "predictions": [at_eps[index][0] for at_eps in line],
                "confidences": [at_eps[index][1] for at_eps in line],
            }
            for index in range(len(batch.y))
        ]
    return found
