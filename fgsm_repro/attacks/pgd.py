"""Projected gradient descent (Madry et al., 2018). It is not in the paper."""

import torch
from torch import Tensor

from fgsm_repro.attacks.gradients import Bounds, loss_gradient
from fgsm_repro.models.classifier import Classifier

STEPS = 40


def pgd(
    model: Classifier,
    x: Tensor,
    y: Tensor,
    eps: float,
    start: Tensor,
    bounds: Bounds | None = None,
    steps: int = STEPS,
) -> tuple[Tensor, Tensor]:
    """From x + eps * `start`, exact sign steps of 2.5 * eps / steps: eps / 16 for 40 of them.

    An image is left alone once it is misclassified. Returns the examples and their scores.
    """
    lowest, highest = x - eps, x + eps
    if bounds:
        lowest, highest = lowest.clamp_(*bounds), highest.clamp_(*bounds)
    current = torch.add(x, start, alpha=eps).clamp_(lowest, highest)
    examples, scores = torch.empty_like(x), None
    rows = torch.arange(len(x), device=x.device)
    for taken in range(steps + 1):
        if taken < steps:
            latest, slope = loss_gradient(model, model.output, current, y)
        else:
            with torch.no_grad():
                latest = model(current)
        scores = latest.clone() if scores is None else scores.index_copy_(0, rows, latest)
        right = latest.argmax(1) == y
        if taken == steps or not right.any():
            break
        if not right.all():
            examples[rows[~right]] = current[~right]
            rows, current, y, slope = rows[right], current[right], y[right], slope[right]
            lowest, highest = lowest[right], highest[right]
        current = current.add(slope.sign_(), alpha=2.5 * eps / steps).clamp_(lowest, highest)
    assert scores is not None
    return examples.index_copy_(0, rows, current), scores
