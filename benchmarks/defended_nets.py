"""The nets and the data behind the worst-case benchmark."""

import torch
from torch import Tensor, nn
from torch.utils.data import TensorDataset

from fgsm_repro.data.builtin import mnist


def small(channels: int, features: int, classes: int = 10) -> nn.Module:
    return nn.Sequential(
        *(nn.Conv2d(channels, 16, 4, 2, 1), nn.ReLU(), nn.Conv2d(16, 32, 4, 2, 1), nn.ReLU()),
        *(nn.Flatten(), nn.Linear(features, 128), nn.ReLU(), nn.Linear(128, classes)),
    )


def smooth() -> nn.Module:
    """Build a net with batch norm and no kinks, unlike the others."""
    return nn.Sequential(
        *(nn.Conv2d(1, 16, 4, 2, 1), nn.BatchNorm2d(16), nn.SiLU()),
        *(nn.Conv2d(16, 32, 4, 2, 1), nn.BatchNorm2d(32), nn.SiLU()),
        *(nn.Flatten(), nn.Linear(32 * 7 * 7, 10)),
    )


class Staircase(nn.Module):
    """A masking defence: it rounds pixels to five levels by steep, smooth steps."""

    def forward(self, x: Tensor) -> Tensor:
        return sum(torch.sigmoid(200 * (x - edge)) for edge in (0.125, 0.375, 0.625, 0.875)) / 4


class Ripple(nn.Module):
    """A masking defence: a ripple too small to matter, whose gradient drowns the true one."""

    def forward(self, x: Tensor) -> Tensor:
        return x + 0.002 * torch.sin(3000 * x)


def digit_pairs(*, train: bool = False) -> TensorDataset:
    """Put two digits side by side, which makes a hundred classes."""
    digits = mnist.pixels(train=train)
    x = torch.cat([digits.x, digits.x.roll(1, 0)], 3)
    return TensorDataset(x, 10 * digits.y + digits.y.roll(1))


def training_pairs() -> TensorDataset:
    return digit_pairs(train=True)
