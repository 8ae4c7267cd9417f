"""Leaving a caller's model and random generators as they were found."""

import random
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
import torch
from torch import nn


@contextmanager
def in_eval_mode(module: nn.Module) -> Iterator[None]:
    """Put a module in eval mode, and give each of its parts back the mode that it had."""
    modes = {part: part.training for part in module.modules() if hasattr(part, "training")}
    if not any(modes.values()):
        yield
        return
    try:
        with suppress(NotImplementedError):  # An exported model is fixed in the mode that it had.
            module.eval()
        yield
    finally:
        with suppress(NotImplementedError):
            module.train(modes.get(module, False))
        for part, training in modes.items():
            part.training = training


def generator_states(device: torch.device) -> list[Any]:
    """Return what changes when a model draws from any of the global random generators."""
    states = [torch.get_rng_state()]
    states += [torch.cuda.get_rng_state(device)] if device.type == "cuda" else []
    numpy: Any = np.random.get_state()
    return [*(state.numpy().tobytes() for state in states), numpy[2:], random.getstate()]


@contextmanager
def torch_seeded(seed: int, device: torch.device) -> Iterator[None]:
    """Seed torch for a while, on the CPU and one device. `torch.manual_seed` seeds every GPU."""
    generators = [torch.default_generator]
    if device.type == "cuda":
        torch.cuda.init()
        generators.append(torch.cuda.default_generators[device.index or 0])
    states = [generator.get_state() for generator in generators]
    try:
        for generator in generators:
            generator.manual_seed(seed)
        yield
    finally:
        for generator, state in zip(generators, states, strict=True):
            generator.set_state(state)


@contextmanager
def seeded(seed: int, device: torch.device) -> Iterator[None]:
    """Seed the global random generators for a while, so that a random model repeats itself."""
    numpy, python = np.random.get_state(), random.getstate()
    with torch_seeded(seed, device):
        np.random.seed(seed % 2**32)
        random.seed(seed)
        try:
            yield
        finally:
            np.random.set_state(numpy)
            random.setstate(python)
