"""The learning rate and the momentum over time. Epochs and steps count from 0."""

import math

import torch
from torch import Tensor

from fgsm_repro.config.recipe import TrainingSettings


def rates(training: TrainingSettings, epoch: int, first_step: int, steps: int) -> Tensor:
    """Return the learning rate of each step of one epoch."""
    within = torch.arange(steps, dtype=torch.float64)
    progress = (epoch + within / steps) / (training.final_rate_epoch or training.epochs)
    share = _share_of_rate(training, progress.clamp(max=1))
    return training.rate * share / training.rate_divisor ** (first_step + within)


def _share_of_rate(training: TrainingSettings, progress: Tensor) -> Tensor:
    if training.schedule == "linear":
        return 1 - (1 - training.final_rate_share) * progress
    # These two end at zero, unless a final share is given.
    final = training.final_rate_share if training.final_rate_share < 1 else 0
    if training.schedule == "cosine":
        return final + (1 - final) * (1 + torch.cos(math.pi * progress)) / 2
    rising = progress / max(training.warmup, 1e-9)
    falling = 1 - (1 - final) * (progress - training.warmup) / max(1 - training.warmup, 1e-9)
    return torch.where(progress < training.warmup, rising, falling)


def momentum(training: TrainingSettings, epoch: int) -> float:
    if training.final_momentum is None:
        return training.momentum
    progress = min(epoch / (training.final_momentum_epoch - 1), 1)
    return training.momentum + (training.final_momentum - training.momentum) * progress
