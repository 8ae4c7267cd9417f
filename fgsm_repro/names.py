"""Choices that every layer names, from the options to the attacks. This imports nothing slow."""

from typing import Literal, get_args

Profile = Literal["paper", "quick"]
GradientKind = Literal["textbook", "exact"]
GRADIENTS: tuple[GradientKind, ...] = get_args(GradientKind)
# A layout is the form in which a model takes its input.
Layout = Literal["as-is", "nchw", "nhwc", "nhw", "flat"]
# `probabilities` share out one total among the classes; `sigmoids` are one probability a class.
Returns = Literal["logits", "probabilities", "sigmoids"]
Bounds = tuple[float, float]
