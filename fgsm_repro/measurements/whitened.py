"""What a perturbation in whitened space amounts to in pixel levels, 0 to 255."""

from collections.abc import Callable

import torch
from torch import Tensor

from fgsm_repro.attacks.batch import AttackedBatch, Trial
from fgsm_repro.measurements.errors import Batches
from fgsm_repro.models.classifier import Classifier
from fgsm_repro.report.statistics import Estimate, Row, fields


def pixel_change(
    model: Classifier, batches: Batches, eps: float, to_pixels: Callable[[Tensor], Tensor]
) -> list[Row]:
    """Each image's root mean square change, and its largest change, averaged over the images."""
    trial, clean, attacked = Trial("fgsm", "exact", eps), [], []
    for x, y in batches:
        clean.append(x.cpu())
        attacked.append(AttackedBatch(model, x, y).examples(trial).cpu())
    change = (to_pixels(torch.cat(attacked)) - to_pixels(torch.cat(clean))).flatten(1)
    sizes = fields(
        pixel_rms=Estimate(float(change.square().mean(1).sqrt().mean())),
        pixel_max=Estimate(float(change.abs().amax(1).mean())),
    )
    return [{"attack": "fgsm-in-pixels", "gradient": "exact", "eps": eps, "n": len(change)} | sizes]
