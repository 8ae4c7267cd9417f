"""The fast gradient sign method (section 4)."""

import torch
from torch import Tensor

from fgsm_repro.attacks.budget import clip_
from fgsm_repro.attacks.gradients import input_gradient
from fgsm_repro.models.classifier import Classifier
from fgsm_repro.names import Bounds, GradientKind


def fgsm(
    model: Classifier,
    x: Tensor,
    y: Tensor,
    eps: float,
    bounds: Bounds | None = None,
    kind: GradientKind = "exact",
) -> Tensor:
    """Return x + eps * sign(dJ/dx). A negative eps steps towards the class y, not away from it."""
    _, gradient = input_gradient(model, x, y, kind)
    return sign_step(x, gradient.sign(), eps, bounds)


def sign_step(x: Tensor, signs: Tensor, eps: float, bounds: Bounds | None = None) -> Tensor:
    """Return x + eps * signs. A sweep takes the signs once, and this step for each eps."""
    return clip_(torch.add(x, signs, alpha=eps), bounds)
