"""Training as a Slurm job array, through submitit."""

import inspect
import math
import operator
import re
import shutil
import subprocess
import time
from collections.abc import Callable, Sequence
from typing import Any

import torch

from fgsm_repro import hardware
from fgsm_repro.config import yaml_text
from fgsm_repro.errors import BadInput, RunFailed, suggestion
from fgsm_repro.files import cache_folder
from fgsm_repro.scheduling.launch import Task
from fgsm_repro.training.job import Backend

try:
    import submitit
except ImportError:
    raise BadInput("--slurm needs submitit: pip install submitit") from None

# A job that reaches its time is requeued and resumes, so a short one costs little and starts soon.
_DEFAULTS = {"job_name": "fgsm-repro", "time": 60, "cpus_per_task": 1}
_MOST_REQUEUES = 1000
_POLL_SECONDS = 2
_LOG_LINES = 5


def minutes(limit: str) -> int:
    """Convert any of Slurm's ways of writing a time to minutes, which is what submitit takes."""
    if not (match := re.fullmatch(r"(?:(\d+)-)?(\d+(?::\d+){0,2})", limit.strip())):
        raise BadInput(f"--slurm-option time={limit}: expected minutes, H:MM:SS or D-H:MM:SS.")
    parts = list(map(int, match[2].split(":")))
    # After a number of days, or in three parts, the first part is hours. Otherwise it is minutes.
    units = (60, 1, 1 / 60) if match[1] or len(parts) == 3 else (1, 1 / 60)
    total = 1440 * int(match[1] or 0) + sum(map(operator.mul, parts, units))
    return max(math.ceil(total), 1)


class _Resumable:
    def __call__(self, task: Task, device: str) -> None:
        task(device)

    def checkpoint(self, *arguments: Any) -> Any:
        """Requeue on pre-emption or at the time limit. The store holds the real checkpoint."""
        return submitit.helpers.DelayedSubmission(self, *arguments)


class Slurm:
    """`device` is that of the jobs. Results are measured here, on whatever this machine has."""

    width = 256

    def __init__(
        self, partition: str, device: str, jobs: str | None, options: Sequence[str]
    ) -> None:
        if not shutil.which("sbatch"):
            raise BadInput("--slurm: there is no sbatch command on this machine.")
        if re.fullmatch(r"cuda:\d+", device):
            raise BadInput(f"--device {device}: Slurm chooses the GPU. Give --device cuda.")
        self.local_device = "auto" if device == "cuda" else device
        kind = "cuda" if device == "cuda" else hardware.choose_device(device).type
        # With no GPU here to ask, bfloat16 is assumed. `Task` refuses a card that lacks it.
        unknown = kind == "cuda" and not torch.cuda.is_available()
        self.backend = Backend(kind, unknown or hardware.has_bfloat16(torch.device(kind)))
        self.parameters: dict[str, Any] = _DEFAULTS | {"partition": partition}
        if kind == "cuda":
            self.parameters["gres"] = "gpu:1"
        if jobs and jobs != "auto":
            self.parameters["array_parallelism"] = int(jobs)
        known = set(inspect.signature(submitit.slurm.slurm._make_sbatch_string).parameters)
        for option in options:
            key, _, value = option.partition("=")
            if key not in known - {"command", "folder"} or not value:
                raise BadInput(
                    f"--slurm-option {option}: expected KEY=VALUE. {suggestion(key, known)}"
                )
            origin = f"--slurm-option {key}"
            self.parameters[key] = (
                minutes(value) if key == "time" else yaml_text.parse(value, origin)
            )

    def run(self, tasks: Sequence[Task], watch: Callable[[], None]) -> list[str | None]:
        executor = submitit.SlurmExecutor(cache_folder().resolve() / "slurm", _MOST_REQUEUES)
        executor.update_parameters(**self.parameters)
        try:
            devices = [self.backend.device_type] * len(tasks)
            jobs = executor.map_array(_Resumable(), tasks, devices)
        except submitit.core.utils.FailedJobError as error:
            raise RunFailed(f"Slurm refused the jobs: {str(error).strip()}") from None
        array = jobs[0].job_id.partition("_")[0]
        try:
            while _is_queued(array):
                watch()
                time.sleep(_POLL_SECONDS)
        except KeyboardInterrupt:
            subprocess.run(["scancel", array], check=False)
            raise
        return [_failure(job) for job in jobs]


def _is_queued(array: str) -> bool:
    """Ask squeue. submitit would ask sacct, which a cluster without accounting does not have."""
    listing = subprocess.run(
        ["squeue", "--me", "--noheader", "--format=%F"], capture_output=True, text=True, check=False
    )
    return listing.returncode != 0 or array in listing.stdout.split()


def _failure(job: Any) -> str | None:
    pickled = job.paths.result_pickle
    if pickled.exists() and submitit.core.utils.pickle_load(pickled)[0] == "success":
        return None
    tail = "".join(f"\n    {line}" for line in (job.stderr() or "").splitlines()[-_LOG_LINES:])
    return f"Slurm job {job.job_id} failed. Its log is {job.paths.stderr}{tail}"
