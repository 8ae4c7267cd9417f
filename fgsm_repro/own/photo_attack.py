"""Figure 1: one sign step on one photo, judged on the PNG that holds it."""

import io
import math
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from PIL.PngImagePlugin import PngInfo
from torch import Tensor

from fgsm_repro import hardware
from fgsm_repro.attacks.gradients import loss_gradient, step
from fgsm_repro.data import photos
from fgsm_repro.measurements.tally import predict
from fgsm_repro.own import catalogue
from fgsm_repro.own.adapter import in_eval_mode
from fgsm_repro.own.catalogue import Network
from fgsm_repro.own.evaluation import adapt_to_photos, device_of
from fgsm_repro.own.settings import ModelSource
from fgsm_repro.report import pictures
from fgsm_repro.report.drawing import Figure
from fgsm_repro.report.statistics import Row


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
    levels: int  # of 255, that each pixel moved
    png: bytes
    figure: Figure


class PhotoAttack:
    """`first` is a photo on which to find out what the model takes."""

    def __init__(self, network: Network, first: Path, target: str | None = None) -> None:
        self.network, self.device = network, device_of(network)
        with in_eval_mode(network.module):
            self.model, self.framing = adapt_to_photos(
                network, network.framing, lambda f: photos.read(first, f)[None] / 255, self.device
            )
        self.classes = catalogue.classes_of(network, self.model.classes, self.model.notes)
        self.target = None if target is None else self.classes.find(target, "--target")

    @torch.no_grad()
    def _predict(self, x: Tensor) -> Prediction:
        index, confidence = predict(self.model.output, self.model(x.to(self.device)))
        return Prediction(
            int(index), self.classes.name(int(index)), round(100 * float(confidence), 4)
        )

    def __call__(self, photo: Path, eps: float, stamp: PngInfo | None = None) -> Attempt:
        """A PNG holds whole levels, so eps is rounded down to one: no pixel moves further."""
        x, levels = photos.read(photo, self.framing)[None] / 255, math.floor(eps * 255 + 1e-4)
        with in_eval_mode(self.network.module), hardware.measuring(self.device):
            before = self._predict(x)
            y = torch.tensor([before.index if self.target is None else self.target])
            on_device = (x.to(self.device), y.to(self.device))
            with self.model.attacked():
                signs = loss_gradient(self.model, self.model.output, *on_device)[1].sign().cpu()
            signs = signs.nan_to_num() * (1 if self.target is None else -1)
            moved = step(x, signs, levels / 255, (0, 1)).mul(255).round().byte()
            png = io.BytesIO()
            pixels = moved[0].permute(1, 2, 0).squeeze(2).numpy()
            Image.fromarray(pixels).save(png, "PNG", pnginfo=stamp)
            saved = photos.read(png, replace(self.framing, size=None))[None] / 255
            after, of_signs = self._predict(saved), self._predict((signs + 1) / 2)
        fooled = after.index != before.index if self.target is None else after.index == self.target
        images = [np.moveaxis(part[0].numpy(), 0, -1) for part in (x, signs, saved)]
        captions = [str(before), str(of_signs), str(after) + "\n(the attack failed)" * (not fooled)]
        figure = pictures.photo(images[0], images[1], images[2], captions, f"{levels}/255")
        return Attempt(before, of_signs, after, fooled, levels, png.getvalue(), figure)


def figure_1(spec: str, photo: str, eps: float, device: torch.device) -> tuple[list[Row], Figure]:
    """On a photo that ships with the package. An error is a change of class."""
    path = photos.SHIPPED / f"{photo}.png"
    attempt = PhotoAttack(catalogue.load(ModelSource(spec), device), path)(path, eps)
    step_taken = {"gradient": "exact", "eps": attempt.levels / 255}
    stages: list[tuple[Row, Prediction]] = [
        ({"attack": "none", "eps": 0.0}, attempt.before),
        ({"attack": "signs-alone", **step_taken}, attempt.of_signs),
        ({"attack": "fgsm", **step_taken, "error": 100.0 * attempt.fooled}, attempt.after),
    ]
    rows = [
        {"model": spec, **labels, "n": 1, "confidence": seen.confidence, "class_name": seen.name}
        for labels, seen in stages
    ]
    return rows, attempt.figure
