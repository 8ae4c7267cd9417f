"""The learning rate and the momentum over time. Epochs and steps count from 0."""

import torch
from torch import Tensor

from fgsm_repro.config.recipe import Training


def rates(training: Training, epoch: int, first_step: int, steps: int) -> Tensor:
    """One for each step of this epoch."""
    within = torch.arange(steps, dtype=torch.float64)
    progress = (epoch + within / steps) / (training.final_rate_epoch or training.epochs)
    linear = 1 - (1 - training.final_rate_share) * progress.clamp(max=1)
    return training.rate * linear / training.rate_divisor ** (first_step + within)


def momentum(training: Training, epoch: int) -> float:
    if training.final_momentum is None:
        return training.momentum
    progress = min(epoch / (training.final_momentum_epoch - 1), 1)
    return training.momentum + (training.final_momentum - training.momentum) * progress
