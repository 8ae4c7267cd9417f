"""Training an ordinary module, beside the loop that a competent user would write for it."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from benchmarks import plain
from benchmarks.timing import Entry, interleaved, ratio
from benchmarks.training import PLAIN, steps_alone
from fgsm_repro.config.recipe import Adversarial, Recipe
from fgsm_repro.data import sources
from fgsm_repro.data.dataset import Images
from fgsm_repro.training.job import Backend, Job
from fgsm_repro.training.loop import Training

RATE = 0.001
ROUNDS = 3


def _recipe(net: str, data: str, batch: int, objective: dict[str, Any]) -> Recipe:
    return Recipe.model_validate(
        {
            "network": {"kind": "module", "source": f"fgsm_repro.models.convnets:{net}"},
            "data": data,
            "objective": objective,
            "training": {"epochs": 100, "batch": batch, "optimizer": "adam", "rate": RATE},
        }
    )


def _examples(net: nn.Module, x: Tensor, y: Tensor, objective: Adversarial) -> Tensor:
    eps, size = objective.eps, objective.step_size
    point = x + torch.empty_like(x).uniform_(-eps, eps)
    net.eval()
    for _ in range(objective.steps):
        (slope,) = torch.autograd.grad(F.cross_entropy(net(point.requires_grad_()), y), point)
        point = (point.detach() + size * slope.sign()).clamp(x - eps, x + eps).clamp(0, 1)
    net.train()
    return point


def _eager_epoch(net: nn.Module, recipe: Recipe, images: Images) -> Callable[[], None]:
    optimizer = torch.optim.Adam(net.train().parameters(), RATE)

    def epoch() -> None:
        order = torch.randperm(len(images), device=images.x.device)
        for rows in order.split(recipe.training.batch):
            x, y = images.x[rows], images.y[rows]
            if isinstance(recipe.objective, Adversarial):
                x = _examples(net, x, y, recipe.objective)
            optimizer.zero_grad()
            F.cross_entropy(net(x), y).backward()
            optimizer.step()

    return epoch


def _products(net: nn.Module, training: Training) -> Callable[[], None]:
    """Return an epoch's convolutions and matrix products with nothing between them."""
    recipe, stepper, calls = training.job.recipe, training.stepper, []
    net = deepcopy(net).to(memory_format=torch.channels_last)
    dtype = torch.bfloat16 if training.job.bfloat16 else torch.float32
    layers = [layer for layer in net.modules() if isinstance(layer, nn.Conv2d | nn.Linear)]
    hooks = [
        layer.register_forward_hook(lambda *call: calls.append((call[0], call[1][0], call[2])))
        for layer in layers
    ]
    with torch.no_grad():
        net.to(dtype)(stepper.images.x[: recipe.training.batch].to(dtype))
    for hook in hooks:
        hook.remove()

    def epoch() -> None:
        for _ in range(stepper.steps):
            for index, (layer, x, slope) in enumerate(calls):
                leaf = x.detach().requires_grad_()
                for _ in range(getattr(recipe.objective, "steps", 0)):
                    torch.autograd.grad(layer(leaf), leaf, slope)
                wanted = [layer.weight, leaf] if index else [layer.weight]
                torch.autograd.grad(layer(leaf if index else x), wanted, slope)

    return epoch


def _compare(work: str, target: float, recipe: Recipe, backend: Backend, steps: int) -> Entry:
    device = torch.device(backend.device_type)
    images = sources.training_set(recipe)[: steps * recipe.training.batch].in_memory()
    ours = Training(Job(recipe, 0, backend), images, device)
    # Both sides start from the same weights.
    theirs = deepcopy(ours.stepper.master.adapter.module).to(memory_format=torch.contiguous_format)
    sides = {
        PLAIN: _eager_epoch(theirs, recipe, images.to(device)),
        "ours": lambda: steps_alone(ours),
    }
    if device.type == "cpu":
        sides["products alone"] = _products(theirs, ours)
    interleaved(sides, 1)
    entry = ratio(work, PLAIN, target, interleaved(sides, ROUNDS), ours.stepper.steps)
    seen = images[:1000]
    nets = {"ours": ours.stepper.master, PLAIN: theirs}
    return entry | {
        "errors": {side: plain.error(net, seen.to(device)) for side, net in nets.items()}
    }


def _rows(backend: Backend, where: str, targets: tuple[float, float]) -> Iterator[Entry]:
    for (name, net, data, batch, eps, pgd_steps, steps), target in zip(
        (
            ("Wong's net", "wong", "mnist", 100, 0.3, 40, (100, 60, 4)),
            ("ResNet-18", "resnet", "cifar10", 64, 8 / 255, 7, (2, 1, 1)),
        ),
        targets,
        strict=True,
    ):
        start = {"kind": "adversarial", "eps": eps, "alpha": 0, "start": "random", "clip": True}
        objectives = {
            "plain": {"kind": "plain"},
            "random start": start | {"step_size": 1.25 * eps},
            f"PGD-{pgd_steps}": start | {"steps": pgd_steps, "step_size": 2.5 * eps / pgd_steps},
        }
        for (method, objective), count in zip(objectives.items(), steps, strict=True):
            recipe = _recipe(net, data, batch, objective)
            count *= 20 if backend.device_type == "cuda" else 1
            yield _compare(f"{name}, {method}, {where}", target, recipe, backend, count)


def modules() -> Iterator[Entry]:
    return _rows(Backend("cpu", True), "bfloat16", (2, 2))


def float32_modules() -> Iterator[Entry]:
    return _rows(Backend("cpu", False), "float32", (1, 1))


def gpu_modules() -> Iterator[Entry]:
    return _rows(Backend("cuda", True), "GPU", (5, 2))
