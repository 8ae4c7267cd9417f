"""How local the first layer's filters are (section 6)."""

import torch.nn.functional as F

from fgsm_repro.config.measurements import Locality
from fgsm_repro.errors import BadInput
from fgsm_repro.measurements.context import Context
from fgsm_repro.measurements.subject import Subject
from fgsm_repro.results.statistics import Row, fields, mean_percentage


def measure(settings: Locality, subject: Subject, context: Context) -> list[Row]:
    """Give the share of a filter's squared weights in its best window, averaged over filters."""
    energy = subject.image_filters().square().sum(1, keepdim=True).double()
    if settings.window > (side := min(energy.shape[2:])):
        raise BadInput(
            f"window is {settings.window}, but the filters of {subject.variant} are {side} wide."
        )
    best = F.avg_pool2d(energy, settings.window, stride=1, divisor_override=1).flatten(1).amax(1)
    shares = best / energy.flatten(1).sum(1).clamp(min=1e-30)
    mean = mean_percentage(float(shares.sum()), float(shares.square().sum()), len(shares))
    return [{"n": len(shares), **fields(locality=mean)}]
