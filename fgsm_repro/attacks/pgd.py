"""Projected gradient descent (Madry et al., 2018). It is not in the paper."""

from collections.abc import Iterable

import torch
from torch import Tensor

from fgsm_repro.attacks.budget import Box
from fgsm_repro.attacks.gradients import input_gradient
from fgsm_repro.attacks.survivors import Survivors
from fgsm_repro.models.classifier import Classifier


def default_step_size(eps: float, steps: int) -> float:
    """Return a step with which the search can cross its box: eps / 16 for 40 steps."""
    return 2.5 * eps / steps


def pgd_step(examples: Tensor, gradient: Tensor, step_size: float, box: Box) -> Tensor:
    """Take one sign step, and project it back into the box. Training takes this step too."""
    return box.project_(torch.add(examples, gradient.sign(), alpha=step_size))


@torch.no_grad()
def pgd(
    model: Classifier, y: Tensor, box: Box, starts: Iterable[Tensor], steps: int, step_size: float
) -> tuple[Tensor, Tensor]:
    """Take sign steps from each start in turn, and return the examples with their scores.

    An input is left alone once it is misclassified, which `Survivors` keeps track of.
    """
    left = Survivors(model, y, box)
    for start in starts:
        left.begin(start)
        for _ in range(steps):
            scores, gradient = input_gradient(model, left.examples, left.y)
            gradient = left.drop_misclassified(scores, gradient)
            if not left:
                return left.outcome()
            left.examples = pgd_step(left.examples, gradient, step_size, left.box)
        left.end(model(left.examples))
        if not left:
            break
    return left.outcome()
