"""Training side by side, in worker processes on this machine."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import torch

from fgsm_repro import hardware
from fgsm_repro.errors import RunFailed
from fgsm_repro.scheduling import trainer
from fgsm_repro.scheduling.store import Store
from fgsm_repro.training.job import Job

# Each holds its own copy of torch and the data, about 0.9 GB for MNIST.
_MOST_CPU_WORKERS = 8


@dataclass(frozen=True)
class Task:
    """Jobs that one worker trains together. Calling it again resumes."""

    jobs: Sequence[Job]
    store: Path
    deadline: float | None

    def __call__(self, device: str) -> None:
        chosen = hardware.choose_device(device)
        wants_bfloat16 = any(job.bfloat16 for job in self.jobs)
        if wants_bfloat16 and chosen.type == "cuda" and not hardware.has_bfloat16(chosen):
            raise RunFailed(
                f"{hardware.describe(chosen)} has no bfloat16. Ask Slurm for a later GPU, or give "
                "--set models.NAME.training.precision=float32."
            )
        trainer.train(self.jobs, Store(self.store), chosen, deadline=self.deadline)


class Launcher(Protocol):
    @property
    def width(self) -> int:
        """Return how many tasks can run at once."""

    def run(self, tasks: Sequence[Task], watch: Callable[[], None]) -> list[str | None]:
        """Wait for all tasks, calling `watch` now and then. Return why each failed, or None."""


def worker_devices(jobs: str, asked: str, device: torch.device) -> list[str]:
    """Give each worker a device. GPUs are dealt out in turn, unless one was named by number."""
    if device.type == "cpu":
        cores = min(torch.get_num_threads(), _MOST_CPU_WORKERS)
        return ["cpu"] * (cores if jobs == "auto" else int(jobs))
    gpus = [asked] if ":" in asked else [f"cuda:{i}" for i in range(torch.cuda.device_count())]
    return [gpus[i % len(gpus)] for i in range(len(gpus) if jobs == "auto" else int(jobs))]


_device = "cpu"  # of this worker


def _start_worker(devices: Any, threads: int) -> None:
    global _device
    _device = devices.get()
    torch.set_num_threads(threads)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends its workers

    def die_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    threading.Thread(target=die_with_parent, daemon=True).start()


def _work(task: Task) -> None:
    task(_device)


@dataclass(frozen=True)
class LocalWorkers:
    devices: Sequence[str]

    @property
    def width(self) -> int:
        return len(self.devices)

    def run(self, tasks: Sequence[Task], watch: Callable[[], None]) -> list[str | None]:
        context = multiprocessing.get_context("spawn")
        workers = min(self.width, len(tasks))
        devices = context.SimpleQueue()
        for device in self.devices[:workers]:
            devices.put(device)
        threads = max(torch.get_num_threads() // workers, 1)
        with ProcessPoolExecutor(workers, context, _start_worker, (devices, threads)) as pool:
            futures = [pool.submit(_work, task) for task in tasks]
            try:
                while wait(futures, timeout=1).not_done:
                    watch()
            except BaseException:
                for worker in multiprocessing.active_children():
                    worker.kill()
                raise
        return [str(error) if (error := future.exception()) else None for future in futures]
