"""Figure 1: sign steps on one photo, judged on the PNG that holds the outcome."""

import io
import math
from dataclasses import dataclass

import torch
from PIL import Image
from PIL.PngImagePlugin import PngInfo
from torch import Tensor

from fgsm_repro.attacks.budget import Box
from fgsm_repro.attacks.gradients import input_gradient
from fgsm_repro.attacks.pgd import default_step_size, pgd_step
from fgsm_repro.config.measurements import Photo
from fgsm_repro.data import photos
from fgsm_repro.data.photos import Framing
from fgsm_repro.measurements.context import Context, PictureData
from fgsm_repro.measurements.pictures import as_pictures
from fgsm_repro.measurements.subject import Subject
from fgsm_repro.measurements.tally import check_numbers, predict
from fgsm_repro.results.statistics import Row


@dataclass(frozen=True)
class Prediction:
    index: int
    name: str
    confidence: float

    def __str__(self) -> str:
        return f"{self.name}, {self.confidence:.1f}%"


@dataclass(frozen=True)
class Attempt:
    before: Prediction
    of_signs: Prediction
    after: Prediction
    fooled: bool
    levels: int  # Each pixel moved by at most so many levels of 255.
    png: bytes
    picture: PictureData


def _prediction(subject: Subject, x: Tensor) -> Prediction:
    index, confidence = predict(subject.model.output, subject.model(x.to(subject.device)))
    check_numbers(confidence)
    name = subject.classes.name(int(index))
    return Prediction(int(index), name, round(100 * float(confidence), 4))


def _stepped(
    subject: Subject, x: Tensor, y: Tensor, eps: float, steps: int
) -> tuple[Tensor, Tensor]:
    """Step away from the class y, or towards it if eps is negative. Also return the direction."""
    box, example = Box.around(x, abs(eps), (0, 1)), x
    size = eps if steps == 1 else default_step_size(eps, steps)
    for _ in range(steps):
        gradient = input_gradient(subject.model, example, y)[1]
        example = pgd_step(example, gradient, size, box)
    if steps > 1 and eps:
        return example, (example - x) / abs(eps)
    return example, gradient.sign() * math.copysign(1, eps)


def attack_photo(
    subject: Subject,
    x: Tensor,
    eps: float,
    target: int | None = None,
    steps: int = 1,
    stamp: PngInfo | None = None,
) -> Attempt:
    """Attack one photo.

    A PNG holds whole levels, so eps is rounded down to a whole number of them.
    """
    x, levels = x.mul(255).round().div(255), math.floor(eps * 255 + 1e-4)
    before = _prediction(subject, x)
    y = torch.tensor([before.index if target is None else target], device=x.device)
    moved, direction = _stepped(
        subject, x, y, levels / 255 if target is None else -levels / 255, steps
    )
    subject.model.check_gradients()
    png, pixels = io.BytesIO(), moved[0].mul(255).round().byte().permute(1, 2, 0).squeeze(2)
    Image.fromarray(pixels.cpu().numpy()).save(png, "PNG", pnginfo=stamp)
    saved = photos.read(png, Framing(channels=x.shape[1]))[None].to(x.device)
    after, of_signs = _prediction(subject, saved), _prediction(subject, (direction + 1) / 2)
    fooled = after.index != before.index if target is None else after.index == target
    parts = {
        "original": as_pictures(x, subject)[0],
        "signs": as_pictures(direction, subject)[0],
        "attacked": as_pictures(saved, subject)[0],
        "captions": [
            str(before),
            str(of_signs),
            str(after) if fooled else f"{after}\n(the attack failed)",
        ],
        "eps": f"{levels}/255",
        "steps": steps,
    }
    return Attempt(
        before, of_signs, after, fooled, levels, png.getvalue(), PictureData("photo", parts)
    )


def measure(settings: Photo, subject: Subject, context: Context) -> list[Row]:
    """Attack the subject's one photo. An error is a change of class."""
    attempt = attack_photo(
        subject, next(subject.batches(1))[0], context.eps[0], steps=settings.steps
    )
    context.out.pictures[context.name] = attempt.picture
    taken = {"gradient": "exact", "eps": attempt.levels / 255, "clipped": True}
    attack = "fgsm" if settings.steps == 1 else "pgd"
    stages: list[tuple[Row, Prediction]] = [
        ({"attack": "none", "eps": 0.0, "clipped": True}, attempt.before),
        ({"attack": "signs-alone", **taken}, attempt.of_signs),
        ({"attack": attack, **taken, "error": 100.0 * attempt.fooled}, attempt.after),
    ]
    return [
        {**labels, "n": 1, "confidence": seen.confidence, "class_name": seen.name}
        for labels, seen in stages
    ]
