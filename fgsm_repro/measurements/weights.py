"""Measurements on the first layer's weights."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor

from fgsm_repro.report.statistics import Estimate, Row, fields, mean_percentage

_DRAWS = 50


def dimension(filters: Tensor, dimensions: Sequence[int], eps: float, seed: int) -> list[Row]:
    """How far a perturbation of n random inputs moves a linear unit (section 3).

    Along the weights' signs, w.eta = eps * m * n for a mean magnitude m. Random signs cancel, and
    move it in proportion to the square root of n.
    """
    generator = torch.Generator().manual_seed(seed)
    weights, rows = filters.flatten(1).cpu(), []
    for n in (n for n in dimensions if n <= weights.shape[1]):
        inputs = torch.rand(_DRAWS, weights.shape[1], generator=generator).argsort(1)[:, :n]
        chosen = weights[:, inputs]
        random = torch.randint(2, inputs.shape, generator=generator) * 2 - 1
        for attack, signs in (("weight-signs", chosen.sign()), ("random-signs", random)):
            shift = eps * float((chosen * signs).sum(2).abs().mean())
            labels = {"attack": attack, "eps": eps, "dimension": n, "n": len(weights)}
            rows.append(labels | fields(shift=Estimate(shift)))
    return rows


def locality(filters: Tensor, window: int) -> list[Row]:
    """The share of a filter's squared weights in its best square window, averaged over filters."""
    energy = filters.square().sum(1, keepdim=True).double()
    window = min(window, energy.shape[-1])
    best = F.avg_pool2d(energy, window, stride=1, divisor_override=1).flatten(1).amax(1)
    shares = best / energy.flatten(1).sum(1).clamp(min=1e-30)
    mean = mean_percentage(float(shares.sum()), float(shares.square().sum()), len(shares))
    return [{"n": len(shares), **fields(locality=mean)}]
