"""Choices that every layer names, from the options to the attacks. This imports nothing slow."""

from typing import Literal, get_args

Profile = Literal["paper", "quick"]
Gradient = Literal["textbook", "exact"]
GRADIENTS: tuple[Gradient, ...] = get_args(Gradient)
