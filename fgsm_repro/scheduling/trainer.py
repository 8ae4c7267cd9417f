"""Train jobs into the store, in this process, resuming whatever was begun."""

import time
from collections.abc import Sequence
from contextlib import ExitStack

import torch
from filelock import Timeout

from fgsm_repro.data import sources
from fgsm_repro.errors import RunFailed
from fgsm_repro.scheduling import plan
from fgsm_repro.scheduling.progress import Progress
from fgsm_repro.scheduling.store import Store
from fgsm_repro.training.job import Job
from fgsm_repro.training.loop import Training, next_epochs

CHECKPOINT_SECONDS = 15
_CHECKPOINT_SHARE = 0.05  # of the time, at most: a GPU trains large nets faster than disks write


class OutOfTime(RunFailed):
    def __str__(self) -> str:
        return "Stopped at the time limit. The same command resumes from the checkpoint."


def train(
    jobs: Sequence[Job],
    store: Store,
    device: torch.device,
    *,
    deadline: float | None = None,
    progress: Progress | None = None,
) -> None:
    """Train as many jobs at once as suit the device, each as soon as its search is in the store.

    `deadline` is a Unix time.
    """
    with ExitStack() as cleanup:
        _Trainer(list(jobs), store, device, deadline, progress, cleanup).run()
    if not all(map(store.has, jobs)):
        raise OutOfTime


class _Trainer:
    """A job is locked only while it trains, so that two runs share out their work."""

    def __init__(
        self,
        waiting: list[Job],
        store: Store,
        device: torch.device,
        deadline: float | None,
        progress: Progress | None,
        cleanup: ExitStack,
    ) -> None:
        self.waiting, self.store, self.device = waiting, store, device
        self.deadline, self.progress, self.cleanup = deadline, progress, cleanup
        self.keys = {job.key for job in waiting}
        self.checkpoint_due: dict[Training, float] = {}  # holds those that are running
        self.held: dict[str, ExitStack] = {}  # by the key of the job

    @property
    def late(self) -> bool:
        return self.deadline is not None and time.time() > self.deadline

    def run(self) -> None:
        while self.checkpoint_due or (self.waiting and not self.late):
            for job in list(self.waiting):
                if len(self.checkpoint_due) < plan.TOGETHER[self.device.type] and not self.late:
                    self._try_to_begin(job)
            if self.checkpoint_due:
                advance = self.progress.advance if self.progress else None
                for training in next_epochs(list(self.checkpoint_due), advance):
                    self._after_epoch(training)
            elif self.waiting:
                time.sleep(0.1)  # another process has all that is left

    def _try_to_begin(self, job: Job) -> None:
        if not self.store.has(job) and job.search and not self.store.has(job.search):
            if job.search.key in self.keys:
                return
            raise RunFailed(f"{job} needs {job.search}, which did not finish.")
        held = ExitStack()
        try:
            held.enter_context(self.store.lock(job).acquire(timeout=0))
        except Timeout:
            return
        self.held[job.key] = self.cleanup.enter_context(held)
        self.waiting.remove(job)
        if self.store.has(job):
            self._let_go(job)
            return
        if self.progress:
            self.progress.begin([job])
        search = self.store.load(job.search) if job.search else None
        training = Training(job, sources.training_images(job.recipe), self.device, search)
        held.callback(training.stepper.wait)  # a GPU must be done with its memory before we are
        if checkpoint := self.store.load(job, checkpoint=True):
            training.resume(checkpoint)
        self.checkpoint_due[training] = time.monotonic() + CHECKPOINT_SECONDS

    def _after_epoch(self, training: Training) -> None:
        late, now = self.late, time.monotonic()
        if training.done:
            self.store.save(training.job, training.outcome())
        elif late or now > self.checkpoint_due[training]:
            self.store.save(training.job, training.checkpoint(), checkpoint=True)
            pause = (time.monotonic() - now) * len(self.checkpoint_due) / _CHECKPOINT_SHARE
            self.checkpoint_due[training] = now + max(CHECKPOINT_SECONDS, pause)
        if training.done or late:
            del self.checkpoint_due[training]
            self._let_go(training.job)

    def _let_go(self, job: Job) -> None:
        self.held.pop(job.key).close()
        if self.progress:
            self.progress.finish([job])
