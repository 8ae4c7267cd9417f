"""Train jobs into the store, in this process, resuming whatever was begun."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack

import torch
from filelock import Timeout

from fgsm_repro.data import sources
from fgsm_repro.errors import RunFailed
from fgsm_repro.runs.store import Store
from fgsm_repro.training.job import Job
from fgsm_repro.training.loop import Training, run_epoch

CHECKPOINT_SECONDS = 15


class OutOfTime(RunFailed):
    def __str__(self) -> str:
        return "Stopped at the time limit. The same command resumes from the checkpoint."


def train(
    jobs: Sequence[Job],
    store: Store,
    device: torch.device,
    *,
    deadline: float | None = None,
    on_step: Callable[[Training], None] = lambda training: None,
) -> None:
    """Train these jobs together. Their searches must be in the store. `deadline` is a Unix time."""
    with ExitStack() as locks:
        # In one order everywhere, so that two runs cannot wait for each other.
        for job in sorted(jobs, key=lambda job: job.key):
            patience = -1 if deadline is None else max(deadline - time.time(), 0)
            try:
                locks.enter_context(store.lock(job).acquire(timeout=patience))
            except Timeout:
                raise OutOfTime from None
        jobs = [job for job in jobs if not store.has(job)]
        if jobs and deadline and time.time() > deadline:
            raise OutOfTime
        active = [_begin(job, store, device) for job in jobs]
        saved = time.monotonic()
        while active:
            run_epoch(active, on_step)
            for training in active:
                if training.done:
                    store.save(training.job, training.outcome())
            active = [training for training in active if not training.done]
            late = deadline is not None and time.time() > deadline
            if late or time.monotonic() - saved > CHECKPOINT_SECONDS:
                for training in active:
                    store.save(training.job, training.checkpoint(), checkpoint=True)
                saved = time.monotonic()
            if late and active:
                raise OutOfTime


def _begin(job: Job, store: Store, device: torch.device) -> Training:
    search = store.load(job.search) if job.search else None
    if job.search and not search:
        raise RunFailed(f"{job} needs {job.search}, which did not finish.")
    training = Training(job, sources.load(job.recipe.data).train, device, search)
    if checkpoint := store.load(job, checkpoint=True):
        training.resume(checkpoint)
    return training
