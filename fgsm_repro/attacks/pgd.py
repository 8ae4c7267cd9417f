"""Projected gradient descent (Madry et al., 2018). It is not in the paper."""

import torch
from torch import Tensor

from fgsm_repro.attacks.gradients import Bounds, loss_gradient
from fgsm_repro.models.classifier import Classifier

STEPS = 40
# Dropping the misclassified makes a GPU wait, so between drops they only stand still.
_STEPS_BETWEEN_DROPS = {"cuda": 4}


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
    examples, rows, scores = torch.empty_like(x), torch.arange(len(x), device=x.device), None
    for taken in range(steps + 1):
        if taken < steps:
            latest, slope = loss_gradient(model, model.output, current, y)
        else:
            with torch.no_grad():
                latest = model(current)
        right = latest.argmax(1) == y
        if taken == steps or taken % _STEPS_BETWEEN_DROPS.get(x.device.type, 1) == 0:
            scores = latest.clone() if scores is None else scores.index_copy_(0, rows, latest)
            left = right.nonzero()[:, 0] if taken < steps else rows[:0]
            if len(left) < len(rows):
                examples.index_copy_(0, rows, current)
                if not len(left):
                    break
                kept = (rows, current, y, slope, lowest, highest, right)
                rows, current, y, slope, lowest, highest, right = (t[left] for t in kept)
        moving = right.view(-1, *[1] * (x.ndim - 1)).to(x.dtype)
        current = current.addcmul(slope.sign_(), moving, value=2.5 * eps / steps)
        current.clamp_(lowest, highest)
    assert scores is not None
    return examples, scores
