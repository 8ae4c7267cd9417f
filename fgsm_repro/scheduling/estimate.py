"""How long training will take here, from timing a few steps on noise."""

import time
from collections.abc import Callable, Iterable

import torch

from fgsm_repro.data import sources
from fgsm_repro.data.dataset import Images
from fgsm_repro.models.networks import initialised
from fgsm_repro.training.job import Job
from fgsm_repro.training.loop import stepper_for

_STEPS, _SECONDS = 20, 0.5


def step_seconds(job: Job, device: torch.device) -> float:
    recipe, generator = job.recipe, torch.Generator().manual_seed(0)
    count, data = 10 * recipe.training.batch, sources.describe(recipe)
    count = min(count, max(data.training_images, 2 * recipe.training.batch))
    x = torch.rand(count, *data.shape, generator=generator)
    images = Images(x, torch.arange(count) % len(data.class_names))
    stepper = stepper_for(job, initialised(recipe, 0, images), images, device)
    times: list[float] = []
    while len(times) < 2 or (len(times) < _STEPS and sum(times[1:]) < _SECONDS):
        stepper.start_epoch(len(times), torch.full((stepper.steps,), 1e-6), 0.5)
        started = time.perf_counter()
        stepper.step(1)
        stepper.wait()
        times.append((time.perf_counter() - started) / stepper.stride)
    return sorted(times[1:])[(len(times) - 1) // 2]


def training_seconds(
    jobs: Iterable[Job], device: torch.device, steps_done: Callable[[Job], int] = lambda job: 0
) -> float:
    """Estimate the time of training these jobs, one after another."""
    timed: dict[str, float] = {}
    total = 0.0
    for job in jobs:
        if (work := job.recipe.step_key) not in timed:
            timed[work] = step_seconds(job, device)
        total += timed[work] * max(job.expected_steps - steps_done(job), 0)
    return total
