"""What float32 does to FGSM."""

import copy
from collections import Counter, defaultdict

import torch

from fgsm_repro.attacks.fgsm import sign_step
from fgsm_repro.attacks.gradients import input_gradient
from fgsm_repro.config.measurements import Rounding
from fgsm_repro.errors import BadInput
from fgsm_repro.measurements.context import Context
from fgsm_repro.measurements.subject import Subject
from fgsm_repro.measurements.tally import Tally
from fgsm_repro.models.classifier import Classifier
from fgsm_repro.names import GradientKind
from fgsm_repro.results.statistics import Row, fields, rate


def measure(settings: Rounding, subject: Subject, context: Context) -> list[Row]:
    """Compare each gradient with the exact one in float64.

    `saturated` counts inputs whose true class has a probability of exactly 1, and `wrong_signs`
    counts pixels whose sign is not the reference's.
    """
    model, (eps,), bounds = subject.model, context.eps, subject.bounds(settings.clip)
    if model.draws > 1:
        raise BadInput(f"{subject.variant} is random, so its signs differ whatever the rounding.")
    double = copy.deepcopy(model).double()
    variants: dict[str, tuple[Classifier, GradientKind, torch.dtype]] = {
        "textbook": (model, "textbook", torch.float32),
        "textbook-float64": (double, "textbook", torch.float64),
        "exact": (model, "exact", torch.float32),
    }
    tallies: dict[str, Tally] = defaultdict(Tally)
    saturated, wrong, pixels = Counter[str](), Counter[str](), 0
    for x, y in subject.batches(settings.limit):
        pixels += x.numel()
        truth = input_gradient(double, x.double(), y)[1].sign()
        for name, (net, kind, dtype) in variants.items():
            scores, gradient = input_gradient(net, x.to(dtype), y, kind)
            certain = model.output.probabilities(scores).gather(1, y[:, None]) == 1
            saturated[name] += int(certain.sum())
            wrong[name] += int((gradient.sign() != truth).sum())
            examples = sign_step(x, gradient.sign().float(), eps, bounds)
            tallies[name].add_scores(model.output, model(examples), y)
    rows = []
    for name, tally in tallies.items():
        row = {"attack": "fgsm-rounding", "gradient": name, "eps": eps, "clipped": settings.clip}
        counted = tally.row()
        # Pixels of one image are not independent, so this rate gets no interval.
        signs = rate(wrong[name], pixels)._replace(interval=None)
        rows.append(
            row | counted | fields(saturated=rate(saturated[name], counted["n"]), wrong_signs=signs)
        )
    return rows
