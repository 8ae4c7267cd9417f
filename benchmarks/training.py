"""Training steps, and the quick maxout run as a whole command."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import torch

from benchmarks import plain
from benchmarks.timing import Entry, command, interleaved, not_measured, ratio
from fgsm_repro import hardware
from fgsm_repro.config.recipe import Recipe
from fgsm_repro.data import sources
from fgsm_repro.results import document as results
from fgsm_repro.scheduling.trained import named_recipe
from fgsm_repro.training import schedule
from fgsm_repro.training.job import Backend, Job
from fgsm_repro.training.loop import Training, next_epochs

PLAIN = "plain PyTorch"
CPU = torch.device("cpu")


def _recipe(name: str, units: int | None) -> Recipe:
    document = named_recipe(name, "paper").recipe.model_dump()
    document["training"] |= {"early_stopping": None, "precision": "auto"}
    document["network"]["units"] = units or document["network"]["units"]
    # From the recipe's tiny weights, neither side would learn anything in so few steps.
    document["network"]["initial_range"] = 0.05
    return Recipe(**document)


def _products(training: Training) -> Callable[[], None]:
    """The matrix products of a dense net's epoch and nothing else: the limit for our step."""
    stepper = training.stepper
    weights = [p.detach() for p in stepper.parameters if p.ndim == 2]
    adversarial = stepper.recipe.objective.kind == "adversarial"
    rows = stepper.recipe.training.batch * (1 + adversarial)
    layers = [
        (w, torch.zeros_like(w), w.new_ones(rows, w.shape[1]), w.new_ones(rows, len(w)))
        for w in weights
    ]

    def epoch() -> None:
        for _ in range(stepper.steps):
            for index, (w, gradient, x, back) in enumerate(layers):
                _ = x @ w.T, torch.mm(back.T, x, out=gradient), index and back @ w
                if adversarial:
                    _ = x[: rows // 2] @ w.T, back[: rows // 2] @ w

    return epoch


def steps_alone(training: Training) -> None:
    """Take an epoch's steps without its history, which would outweigh so short an epoch."""
    training.start_epoch()
    for index in range(training.stepper.steps):
        training.stepper.step(index)
    training.stepper.wait()
    training.log.epoch += 1


def _an_epoch_of_each(trainings: list[Training]) -> None:
    while trainings:
        ended = next_epochs(trainings)
        trainings = [training for training in trainings if training not in ended]


def _steps(
    work: str, target: float, recipe: Recipe, backend: Backend, steps: int, seeds: int = 1
) -> Entry:
    device = torch.device(backend.device_type)
    images = sources.training_images(recipe)[: steps * recipe.training.batch]
    ours = [Training(Job(recipe, seed, backend), images, device) for seed in range(seeds)]
    theirs, rates = plain.PlainLoop(recipe, images.to(device)), torch.full((steps,), 0.1)
    sides = {PLAIN: lambda: theirs.epoch(rates, 0.5), "ours": lambda: _an_epoch_of_each(ours)}
    if device == CPU:
        sides["ours"] = lambda: steps_alone(ours[0])
        sides["products alone"] = _products(ours[0])
    interleaved(sides, 1)
    times = interleaved(sides, 5 if device == CPU else 3)
    times["ours"] = [seconds / seeds for seconds in times["ours"]]
    entry, seen = ratio(work, PLAIN, target, times, steps), images[:1000].to(device)
    errors = {
        "ours": plain.error(ours[0].stepper.master, seen),
        PLAIN: plain.error(theirs.net, seen),
    }
    return entry | {"errors": errors}


def steps() -> Iterator[Entry]:
    for bfloat16, target in ((True, 3), (False, 1.3)):
        for units, count in ((240, 100), (1600, 6)):
            for kind, name in (("plain", "maxout"), ("adversarial", "maxout-adversarial")):
                work = f"{kind} step, {units} units, CPU, {'bfloat16' if bfloat16 else 'float32'}"
                if bfloat16 and not hardware.has_bfloat16(CPU):
                    yield not_measured(work, target)
                else:
                    yield _steps(
                        work, target, _recipe(name, units), Backend("cpu", bfloat16), count
                    )


def gpu_steps() -> Iterator[Entry]:
    for work, target, name, units, count, seeds in (
        ("plain step, 240 units, GPU", 30, "maxout", 240, 600, 1),
        ("the same, a seed of twelve at once", 100, "maxout", 240, 600, 12),
        ("plain step, 1600 units, GPU", 8, "maxout", 1600, 600, 1),
        ("CIFAR-10 step, GPU", 2, "cifar10-large", None, 390, 1),
    ):
        yield _steps(work, target, _recipe(name, units), Backend("cuda", True), count, seeds)


def whole_command() -> Iterator[Entry]:
    """Our side includes start-up, attacks and tables. Theirs is only the 12,000 steps."""
    recipe = named_recipe("maxout", "quick")
    train, test = (
        sources.training_images(recipe),
        sources.open_data("mnist", recipe.data).in_memory(),
    )
    errors = {}

    def theirs() -> None:
        loop, training = plain.PlainLoop(recipe, train), recipe.training
        for epoch in range(training.epochs):
            rates = schedule.rates(training, epoch, 0, len(train) // training.batch)
            loop.epoch(rates, schedule.momentum(training, epoch))
        errors[PLAIN] = plain.error(loop.net, test)

    def ours() -> None:
        with tempfile.TemporaryDirectory() as folder:
            options = ("--profile", "quick", "--device", "cpu", "--out", folder)
            command("run", "mnist-maxout", *options, FGSM_REPRO_CACHE=folder)
            errors["ours"] = results.find(Path(folder))[0][1].rows[0]["error"]

    times = interleaved({PLAIN: theirs, "ours": ours}, 2)
    yield ratio("quick mnist-maxout, the whole command", PLAIN, 2.3, times) | {"errors": errors}
