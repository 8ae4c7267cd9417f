"""What a perturbation in CIFAR-10's whitened space amounts to in pixel levels, 0 to 255."""

import torch
from torch import Tensor

from fgsm_repro.attacks.fgsm import fgsm
from fgsm_repro.config.measurements import Whitening
from fgsm_repro.data.builtin import cifar10
from fgsm_repro.errors import BadInput
from fgsm_repro.measurements.context import Context
from fgsm_repro.measurements.subject import Subject
from fgsm_repro.results.statistics import Estimate, Row, fields


def in_pixels(subject: Subject, white: Tensor) -> Tensor:
    """Undo the whitening of the subject's first test images, or of their examples."""
    if not subject.whitened:
        raise BadInput(f"it needs a recipe on whitened cifar10, which {subject.variant} is not.")
    originals = cifar10.pixels(train=False).x[subject.test.rows[: len(white)]]
    return cifar10.fitted_whitening().undo(white.cpu(), originals)


def measure(settings: Whitening, subject: Subject, context: Context) -> list[Row]:
    """Give the data's deviation, and FGSM's root mean square and largest change to an image."""
    (eps,), clean, attacked = context.eps, [], []
    for x, y in subject.batches(settings.limit):
        clean.append(x.cpu())
        attacked.append(fgsm(subject.model, x, y, eps).cpu())
    before, after = (in_pixels(subject, torch.cat(parts)) for parts in (clean, attacked))
    change, train = (after - before).flatten(1), subject.data(None, "train").in_memory()
    sizes = fields(
        pixel_rms=Estimate(float(change.square().mean(1).sqrt().mean())),
        pixel_max=Estimate(float(change.abs().amax(1).mean())),
    )
    return [
        {"split": "train", "n": len(train)} | fields(std=Estimate(float(train.x.std()))),
        {"attack": "fgsm-in-pixels", "gradient": "exact", "eps": eps, "n": len(change)} | sizes,
    ]
