"""How far a perturbation of n inputs moves a linear unit (section 3)."""

import torch

from fgsm_repro.config.measurements import Dimension
from fgsm_repro.errors import BadInput
from fgsm_repro.measurements.context import Context
from fgsm_repro.measurements.subject import Subject
from fgsm_repro.results.statistics import Estimate, Row, fields

_DRAWS = 50


def measure(settings: Dimension, subject: Subject, context: Context) -> list[Row]:
    """Perturb n random inputs of each first-layer unit.

    Along the weights' signs, w.eta = eps * m * n for a mean magnitude m. Random signs cancel, and
    move the unit in proportion to the square root of n.
    """
    generator, (eps,) = torch.Generator().manual_seed(context.seed), context.eps
    weights, rows = subject.filters().flatten(1), []
    if (most := max(settings.dimensions)) > weights.shape[1]:
        raise BadInput(
            f"dimensions has {most}, but a first-layer unit of {subject.variant} has "
            f"{weights.shape[1]} inputs."
        )
    for n in settings.dimensions:
        inputs = torch.rand(_DRAWS, weights.shape[1], generator=generator).argsort(1)[:, :n]
        chosen = weights[:, inputs]
        random = torch.randint(2, inputs.shape, generator=generator) * 2 - 1
        for attack, signs in (("weight-signs", chosen.sign()), ("random-signs", random)):
            shift = eps * float((chosen * signs).sum(2).abs().mean())
            labels = {"attack": attack, "eps": eps, "dimension": n, "n": len(weights)}
            rows.append(labels | fields(shift=Estimate(shift)))
    return rows
