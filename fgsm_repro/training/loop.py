"""The training loop, its stopping rules, and the state that lets it resume."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from fgsm_repro.attacks.gradients import loss_gradient, step
from fgsm_repro.data.dataset import Images
from fgsm_repro.errors import BadInput, RunFailed
from fgsm_repro.training import schedule
from fgsm_repro.training.job import Job
from fgsm_repro.training.networks import initialised
from fgsm_repro.training.step import Stepper

_VALIDATION_BATCH = 500
# Enough to keep a GPU busy while the host ends another training's epoch.
_MOST_QUEUED = 8

OnSteps = Callable[[Job, int], None]


@dataclass
class Log:
    """Where a training stands. `epoch` and `step` are its place in the schedule."""

    epoch: int = 0
    step: int = 0
    epochs_run: int = 0
    seconds: float = 0.0
    validation_error: float | None = None  # of the best epoch, in a search
    best_epoch: int = 0
    best_step: int = 0
    target_loss: float | None = None  # the best weights' training loss
    capped: bool = False  # the cap ended it, not its stopping rule


@dataclass
class Snapshot:
    """A trained model, or a checkpoint."""

    tensors: dict[str, Tensor]
    log: Log


def on_device(images: Images, job: Job, device: torch.device) -> Images:
    return images.to(device, torch.bfloat16 if job.bfloat16 else torch.float32)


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
        images = on_device(images, job, device)
        self.validation = images[split:]
        self.stepper = Stepper(job.recipe, model, images[:used])
        self.best: dict[str, Tensor] = {}
        self.last_epoch = self.settings.epochs
        self.done = False
        self._taken = 0  # steps of this epoch
        self._held_rate: Tensor | None = None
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
        """One for the starting weights, and one for each use of randomness in each epoch."""
        entropy = [self.job.seed, self.log.epoch, purpose]
        return int(np.random.SeedSequence(entropy).generate_state(1)[0])

    def advance(self, on_steps: OnSteps | None = None) -> bool:
        """Do what needs no waiting for a GPU, up to the end of an epoch. Says if that came."""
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
        momentum = schedule.momentum(self.settings, self.log.epoch)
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
        satisfied = self._stopping_rule_is_met()
        self.done = satisfied or log.epoch >= self.last_epoch
        log.capped = self.done and not satisfied and self.job.stage in ("search", "continue")

    def _stopping_rule_is_met(self) -> bool:
        log, stopping = self.log, self.job.stopping
        if log.target_loss is not None:
            return self.stepper.mean_loss(self.validation, self._seed(2)) <= log.target_loss
        if stopping is None or self.job.stage != "search":
            return False
        error = self._validation_error(stopping.eps)
        if log.validation_error is None or error < log.validation_error:
            log.validation_error, log.best_epoch, log.best_step = error, log.epoch, log.step
            self.best = {k: v.clone() for k, v in self.stepper.master.state_dict().items()}
        return log.epoch - log.best_epoch >= stopping.patience

    @torch.no_grad()
    def _validation_error(self, eps: float) -> float:
        model, images, wrong = self.stepper.working, self.validation, []
        size = self.settings.batch * self.stepper.at_once if images.x.is_cuda else _VALIDATION_BATCH
        for x, y in zip(images.x.split(size), images.y.split(size), strict=True):
            if eps:
                x = step(x, loss_gradient(model, model.output, x, y)[1].sign(), eps)
            wrong.append(model(x).argmax(1) != y)
        return 100 * int(torch.cat(wrong).sum()) / len(images)

    def outcome(self) -> Snapshot:
        log = self.log
        if self.best:
            self.stepper.load(self.best)
            loss = self.stepper.mean_loss(self.stepper.images, self._seed(2))
            log = replace(log, target_loss=loss)
        return Snapshot(self.stepper.master.state_dict(), log)

    def _state(self) -> dict[str, dict[str, Tensor]]:
        weights, velocity = self.stepper.master.state_dict(), self.stepper.update.velocity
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
            part, name = path.split("/")
            parts[part][name] = value
        self.stepper.load(parts["weights"])
        for name, velocity in self.stepper.update.velocity.items():
            velocity.copy_(parts["velocity"][name])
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
