"""The training loop, its stopping rules, and the state that lets it resume."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import torch
from torch import Tensor

from fgsm_repro.config.external import Module
from fgsm_repro.config.recipe import Adversarial
from fgsm_repro.data import sources
from fgsm_repro.data.dataset import Images
from fgsm_repro.errors import BadInput, RunFailed
from fgsm_repro.kernels import keep_freed_memory
from fgsm_repro.models.classifier import Trainable
from fgsm_repro.models.networks import initialised
from fgsm_repro.training import history, schedule
from fgsm_repro.training.fast.graphed import GraphedStepper
from fgsm_repro.training.fast.replayed import FEWEST_STEPS, ReplayingStepper
from fgsm_repro.training.fast.stepper import FastStepper
from fgsm_repro.training.history import Record
from fgsm_repro.training.job import Job
from fgsm_repro.training.step import GeneralStepper, Stepper

_VALIDATION_BATCH = 500
# This is enough to keep a GPU busy while the host ends another training's epoch.
_MOST_QUEUED = 8
# An epoch on a GPU can be shorter than the history's attack, which is made less often there.
_EPOCHS_BETWEEN_ATTACKS = {"cuda": 10}

OnSteps = Callable[[Job, int], None]


@dataclass
class Log:
    """Where a training stands. `epoch` and `step` are its place in the schedule."""

    epoch: int = 0
    step: int = 0
    epochs_run: int = 0
    seconds: float = 0.0
    validation_error: float | None = None  # In a search, this is the best epoch's.
    best_epoch: int = 0
    best_step: int = 0
    target_loss: float | None = None  # This is the best weights' training loss.
    capped: bool = False  # The cap ended it, not its stopping rule.
    history: list[Record] = field(default_factory=list)


@dataclass
class Snapshot:
    """A trained model, or a checkpoint."""

    tensors: dict[str, Tensor]
    log: Log


def stepper_for(job: Job, model: Trainable, images: Images, device: torch.device) -> Stepper:
    """Choose the fast step where there is one, and the general one otherwise."""
    keep_freed_memory()
    recipe, bounds = job.recipe, sources.training_bounds(job.recipe)
    if getattr(recipe.objective, "clip", False) and bounds is None:
        raise BadInput(f"{job.name}: objective.clip needs bounds, and this data has none.")
    if isinstance(recipe.network, Module) or recipe.training.optimizer != "pylearn2":
        steps = recipe.training.epochs * (len(images) // recipe.training.batch)
        replaying = GraphedStepper if device.type == "cuda" else ReplayingStepper
        kind = replaying if steps >= FEWEST_STEPS else GeneralStepper
        return kind(recipe, model, images.to(device), bounds, bfloat16=job.bfloat16)
    dtype = torch.bfloat16 if job.bfloat16 else torch.float32
    return FastStepper(recipe, model, images.to(device, dtype), bounds)


class Training:
    """One job in progress. `search` is the outcome of `job.search`, where there is one."""

    def __init__(
        self, job: Job, images: Images, device: torch.device, search: Snapshot | None = None
    ) -> None:
        self.job, self.settings, self.log = job, job.recipe.training, Log()
        held_out = job.stopping.validation if job.stopping else 0
        split = len(images) - held_out
        if min(split, held_out or split) < self.settings.batch:
            raise BadInput(
                f"{job.name}: {len(images)} images, {held_out} of them for validation, "
                f"do not fill a batch of {self.settings.batch}."
            )
        used = split if job.stage == "search" else len(images)
        model = initialised(job.recipe, self._seed(0), images[:used])
        self.stepper = stepper_for(job, model, images[:used], device)
        self.validation = images[split:].to(device, self.stepper.images.x.dtype)
        self.best: dict[str, Tensor] = {}
        self.last_epoch = self.settings.epochs
        self.done = False
        self._taken = 0  # This counts the steps of the present epoch.
        self._held_rate: Tensor | None = None
        self._last_rate = 0.0
        if search and job.stopping and job.stage == "continue":
            self.stepper.load(search.tensors)
            best = search.log
            self.log = Log(best.best_epoch, best.best_step, target_loss=best.target_loss)
            self.last_epoch = best.best_epoch + job.stopping.continue_epochs
            if job.stopping.hold_rate:
                self._held_rate = schedule.rates(self.settings, best.best_epoch, best.best_step, 1)
        elif search:
            self.last_epoch = search.log.best_epoch

    def _seed(self, purpose: int) -> int:
        """Return a seed for the starting weights, or for one use of randomness in this epoch."""
        entropy = [self.job.seed, self.log.epoch, purpose]
        return int(np.random.SeedSequence(entropy).generate_state(1)[0])

    def advance(self, on_steps: OnSteps | None = None) -> bool:
        """Take the steps that need no waiting for a GPU, and tell whether they ended an epoch."""
        stepper = self.stepper
        if self._taken == 0:
            self.start_epoch()
        while self._taken < stepper.steps and stepper.queued() < _MOST_QUEUED:
            stepper.step(self._taken)
            self._taken += stepper.stride
            if on_steps:
                on_steps(self.job, stepper.stride)
        if self._taken < stepper.steps or stepper.queued():
            return False
        self._taken = 0
        self.end_epoch()
        return True

    def start_epoch(self) -> None:
        rates = schedule.rates(self.settings, self.log.epoch, self.log.step, self.stepper.steps)
        if self._held_rate is not None:
            rates = self._held_rate.expand_as(rates)
        momentum, self._last_rate = (
            schedule.momentum(self.settings, self.log.epoch),
            float(rates[-1]),
        )
        self.stepper.start_epoch(self._seed(1), rates, momentum)

    def end_epoch(self) -> None:
        log, loss = self.log, self.stepper.mean_loss(self.stepper.images[: self.settings.batch], 0)
        sums = torch.stack([weight.detach().sum() for weight in self.stepper.master.parameters()])
        if not math.isfinite(loss) or not sums.isfinite().all():
            raise RunFailed(
                f"Training {self.job} diverged: its loss went to NaN or infinity in epoch "
                f"{log.epoch + 1}, so there are no numbers to report. Try a lower training.rate."
            )
        log.epoch, log.epochs_run = log.epoch + 1, log.epochs_run + 1
        log.step += self.stepper.steps
        log.history.append({"epoch": log.epoch, "loss": loss, "rate": self._last_rate})
        satisfied = self._stopping_rule_is_met()
        self.done = satisfied or log.epoch >= self.last_epoch
        log.capped = self.done and not satisfied and self.job.stage in ("search", "continue")
        log.history[-1] |= self._errors_on_a_sample()

    def _errors_on_a_sample(self) -> Record:
        stepper, objective = self.stepper, self.job.recipe.objective
        count = history.sample_size(len(stepper.images))
        sample = stepper.images[:: max(len(stepper.images) // count, 1)][:count]
        errors = {
            "n": len(sample),
            "error": history.errors_under_steps(stepper.working, sample, count),
        }
        due = (
            self.done or self.log.epoch % _EPOCHS_BETWEEN_ATTACKS.get(sample.x.device.type, 1) == 0
        )
        if due and isinstance(objective, Adversarial) and objective.is_a_defence:
            errors |= history.robust_errors(stepper.working, objective, sample, stepper.bounds)
        return errors

    def _stopping_rule_is_met(self) -> bool:
        log, stopping = self.log, self.job.stopping
        if log.target_loss is not None:
            return self.stepper.mean_loss(self.validation, self._seed(2)) <= log.target_loss
        if stopping is None or self.job.stage != "search":
            return False
        error = log.history[-1]["validation_error"] = self._validation_error(stopping.eps)
        if log.validation_error is None or error < log.validation_error:
            log.validation_error, log.best_epoch, log.best_step = error, log.epoch, log.step
            self.best = {k: v.clone() for k, v in self.stepper.master.state_dict().items()}
        return log.epoch - log.best_epoch >= stopping.patience

    def _validation_error(self, eps: float) -> float:
        stepper, on_gpu = self.stepper, self.validation.x.is_cuda
        size = self.settings.batch * stepper.at_once if on_gpu else _VALIDATION_BATCH
        bounds = stepper.bounds if getattr(self.job.recipe.objective, "clip", False) else None
        return history.errors_under_steps(stepper.working, self.validation, size, eps, bounds)

    def outcome(self) -> Snapshot:
        log = self.log
        if self.best:
            self.stepper.load(self.best)
            loss = self.stepper.mean_loss(self.stepper.images, self._seed(2))
            log = replace(log, target_loss=loss)
        return Snapshot(self.stepper.master.state_dict(), log)

    def _state(self) -> dict[str, dict[str, Tensor]]:
        weights, velocity = self.stepper.master.state_dict(), self.stepper.optimizer_state()
        return {"weights": weights, "velocity": velocity, "best": self.best}

    def checkpoint(self) -> Snapshot:
        parts = self._state().items()
        tensors = {
            f"{part}/{name}": value for part, state in parts for name, value in state.items()
        }
        return Snapshot(tensors, self.log)

    def resume(self, checkpoint: Snapshot) -> None:
        parts: dict[str, dict[str, Tensor]] = {part: {} for part in self._state()}
        for path, value in checkpoint.tensors.items():
            part, name = path.split("/", 1)
            parts[part][name] = value
        self.stepper.load(parts["weights"])
        self.stepper.load_optimizer_state(parts["velocity"])
        self.best, self.log = parts["best"], checkpoint.log


def next_epochs(trainings: Sequence[Training], on_steps: OnSteps | None = None) -> list[Training]:
    """Train until some have ended an epoch, and return those.

    On a GPU each goes at its own pace, and the others' steps run on meanwhile.
    """
    started, ended = time.perf_counter(), list[Training]()
    while not ended:
        ended = [training for training in trainings if training.advance(on_steps)]
    for training in trainings:
        training.log.seconds += (time.perf_counter() - started) / len(trainings)
    return ended
