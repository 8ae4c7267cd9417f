"""Getting an experiment's models trained: here, in workers or through Slurm."""

from collections.abc import Sequence

import torch

from fgsm_repro import hardware
from fgsm_repro.config.experiment import Experiment
from fgsm_repro.data import sources
from fgsm_repro.errors import RunFailed
from fgsm_repro.render.terminal import Progress
from fgsm_repro.scheduling import dispatch, plan, trainer
from fgsm_repro.scheduling.launch import Launcher
from fgsm_repro.scheduling.store import Store
from fgsm_repro.training.job import Backend, Job


class Trainings:
    def __init__(
        self,
        device: str | torch.device = "auto",
        deadline: float | None = None,
        backend: Backend | None = None,
        store: Store | None = None,
    ) -> None:
        """`backend` is that of the workers, where others do the training."""
        self.device = hardware.choose_device(device) if isinstance(device, str) else device
        self.backend = backend or Backend(self.device.type, hardware.has_bfloat16(self.device))
        self.store, self.deadline = store or Store(), deadline
        self._failed: dispatch.Failures = {}

    def pending(self, experiments: Sequence[Experiment]) -> list[Job]:
        return plan.jobs(experiments, self.backend, stored=self.store.has)

    def train(self, jobs: Sequence[Job]) -> None:
        """Train jobs in this process, unless they have already failed elsewhere."""
        if failures := dict.fromkeys(self._failed[j.key] for j in jobs if j.key in self._failed):
            raise RunFailed("\n  ".join(failures))
        if not jobs:
            return
        for recipe in {job.recipe.data.name: job.recipe for job in jobs}.values():
            sources.fetch(recipe)  # A download has its own progress bar.
        with Progress(jobs, self.store.steps_done) as progress, hardware.ordinary_modes():
            trainer.train(jobs, self.store, self.device, deadline=self.deadline, progress=progress)

    def train_elsewhere(self, pending: Sequence[Job], launcher: Launcher) -> None:
        """Hand jobs out. One that fails stops only what needs it, which `train` then reports."""
        with Progress(pending, self.store.steps_done) as progress:
            self._failed = dispatch.train(pending, launcher, self.store, self.deadline, progress)
