"""Two searches for a point of low margin in a box: by the gradient's signs, and by squares."""

import math
from typing import NamedTuple

import torch
from torch import Tensor

from fgsm_repro.attacks.budget import Box
from fgsm_repro.attacks.worst_case.oracle import Oracle, margin_to

# An axis this short holds channels, which a square covers whole.
_MOST_CHANNELS = 4


class Best(NamedTuple):
    """The best point that a search found for each of its inputs."""

    point: Tensor
    margin: Tensor  # This is the margin to the best other class, at that point.
    rival_margin: Tensor  # This is the lowest margin that was seen to the class that was aimed at.


def _each(values: Tensor, like: Tensor) -> Tensor:
    return values.view(-1, *[1] * (like.ndim - 1))


def sign_search(
    oracle: Oracle,
    y: Tensor,
    rival: Tensor | None,
    box: Box,
    start: Tensor,
    steps: int,
    first_step: float,
    momentum: float,
) -> Best:
    """Take sign steps on the margin to a rival class, with a step that falls to zero.

    Momentum averages the gradients on both sides of a kink, between which plain steps zigzag.
    """
    infinite = torch.full_like(y, math.inf, dtype=start.dtype)
    best = Best(start.clone(), infinite, infinite.clone())
    rows, point = torch.arange(len(y), device=y.device), start
    velocity = torch.zeros_like(start)
    for step in range(steps + 1):
        if step < steps:
            scores, gradient = oracle.ascent(point, y, rival)
        else:
            scores = oracle.scores(point)
        margin = margin_to(scores, y)
        better = (margin < best.margin[rows]).nonzero()[:, 0]
        best.point[rows[better]], best.margin[rows[better]] = point[better], margin[better]
        best.rival_margin[rows] = best.rival_margin[rows].minimum(margin_to(scores, y, rival))
        left = (margin >= 0).nonzero()[:, 0]
        if step == steps or not len(left):
            break
        velocity = gradient.add(velocity, alpha=momentum) if momentum else gradient
        if len(left) < len(rows):
            rows, point, velocity, y = (part[left] for part in (rows, point, velocity, y))
            box, rival = box[left], None if rival is None else rival[left]
        point = box.project_(point.add(velocity.sign(), alpha=first_step * (1 - step / steps) ** 2))
    return best


def _spatial_axes(shape: torch.Size) -> list[int]:
    long = [axis for axis in range(1, len(shape)) if shape[axis] > _MOST_CHANNELS]
    return long or [len(shape) - 1]


def _coins(x: Tensor, shared_axes: list[int], generator: torch.Generator) -> Tensor:
    """Toss a coin for each entry of `x`, but only one along each of the shared axes."""
    shape = [1 if axis in shared_axes else size for axis, size in enumerate(x.shape)]
    return (torch.rand(shape, generator=generator) < 0.5).to(x.device)


def stripes(box: Box, generator: torch.Generator) -> Tensor:
    """Return a corner of the box with random vertical stripes, from which squares start well."""
    coins = _coins(box.lowest, _spatial_axes(box.lowest.shape)[:-1], generator)
    return torch.where(coins, box.highest, box.lowest)


def _window(shape: torch.Size, share: float, generator: torch.Generator) -> tuple[slice, ...]:
    """Choose a square, or for a series a run, that covers about this share of an input."""
    axes, window = _spatial_axes(shape), [slice(None)] * len(shape)
    for axis, place in zip(axes, torch.rand(len(axes), generator=generator).tolist(), strict=True):
        side = max(round(shape[axis] * share ** (1 / len(axes))), 1)
        # A square may hang over the edge, so that the edges are tried as often as the middle.
        first = int(place * (shape[axis] + side // 2 * 2 - side + 1)) - side // 2
        window[axis] = slice(max(first, 0), first + side)
    return tuple(window)


def square_search(
    oracle: Oracle,
    y: Tensor,
    box: Box,
    start: Tensor,
    queries: int,
    shares: tuple[float, float],
    generator: torch.Generator,
) -> Best:
    """Move random squares to a side of the box, and keep each move that lowers the margin.

    This needs no gradient (after Andriushchenko et al., 2020). The squares shrink from the first
    share of the input to the second.
    """
    point, axes = start.clone(), _spatial_axes(start.shape)
    margin = margin_to(oracle.scores(point), y)
    best = Best(point.clone(), margin.clone(), margin)
    rows = torch.arange(len(y), device=y.device)
    for query in range(queries):
        if query % 8 == 0 and (margin < 0).any():
            best.point[rows], best.margin[rows] = point, margin
            left = (margin >= 0).nonzero()[:, 0]
            rows, point, margin, y = (part[left] for part in (rows, point, margin, y))
            box = box[left]
            if not len(rows):
                break
        window = _window(
            point.shape, shares[0] * (shares[1] / shares[0]) ** (query / queries), generator
        )
        before, low, high = point[window].clone(), box.lowest[window], box.highest[window]
        coins = _coins(before, axes, generator)
        # A move that would change nothing is replaced by its opposite.
        idle = (torch.where(coins, high, low) == before).flatten(1).all(1)
        point[window] = torch.where(coins ^ _each(idle, before), high, low)
        tried = margin_to(oracle.scores(point), y)
        # Equal margins are taken too, which lets the search cross the flat parts of a model.
        better = tried <= margin
        point[window] = torch.where(_each(better, before), point[window], before)
        margin = torch.where(better, tried, margin)
    best.point[rows], best.margin[rows] = point, margin
    return best._replace(rival_margin=best.margin)
