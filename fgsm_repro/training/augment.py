"""Crops and flips, on the device that holds the batch."""

import torch
import torch.nn.functional as F
from torch import Tensor

from fgsm_repro.models.noise import Noise


def crop_and_flip(x: Tensor, pad: int, noise: Noise) -> Tensor:
    """Pad with zeros, crop back to size at a random place, and mirror half of the images."""
    count, _, height, width = x.shape
    top, left, mirror = (noise.uniform(x.new_empty(3, count, 1)) + 1) / 2
    rows = torch.arange(height, device=x.device) + (top * (2 * pad + 1)).long()
    columns = torch.arange(width, device=x.device) + (left * (2 * pad + 1)).long()
    columns = torch.where(mirror < 0.5, columns.flip(1), columns)
    padded = F.pad(x, (pad,) * 4).permute(0, 2, 3, 1)
    images = torch.arange(count, device=x.device)[:, None, None]
    return padded[images, rows[:, :, None], columns[:, None, :]].permute(0, 3, 1, 2)
