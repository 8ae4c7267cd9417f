"""Trained models and checkpoints, as safetensors files named by their job's key."""

import json
from dataclasses import asdict
from pathlib import Path

import safetensors.torch
from filelock import FileLock
from safetensors import SafetensorError, safe_open

from fgsm_repro.files import cache_folder, write_whole
from fgsm_repro.training.job import Job
from fgsm_repro.training.loop import Log, Snapshot

FORMAT = "1"


class Store:
    """Every file is written whole or not at all. A file damaged since counts as absent."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or cache_folder() / "models"

    def _path(self, job: Job, *, checkpoint: bool = False) -> Path:
        return self.folder / f"{job.key}{'.checkpoint' if checkpoint else ''}.safetensors"

    def lock(self, job: Job) -> FileLock:
        """Held while a job trains. The system frees it when its process dies."""
        self.folder.mkdir(parents=True, exist_ok=True)
        return FileLock(self.folder / f"{job.key}.lock")

    def log(self, job: Job, *, checkpoint: bool = False) -> Log | None:
        try:
            with safe_open(self._path(job, checkpoint=checkpoint), "pt") as file:
                return Log(**json.loads(file.metadata()["log"]))
        except (FileNotFoundError, SafetensorError):
            return None

    def has(self, job: Job) -> bool:
        return self.log(job) is not None

    def steps_done(self, job: Job) -> int:
        log = self.log(job) or self.log(job, checkpoint=True)
        return log.epochs_run * job.steps_an_epoch if log else 0

    def load(self, job: Job, *, checkpoint: bool = False) -> Snapshot | None:
        if (log := self.log(job, checkpoint=checkpoint)) is None:
            return None
        content = self._path(job, checkpoint=checkpoint).read_bytes()
        return Snapshot(safetensors.torch.load(content), log)

    def save(self, job: Job, snapshot: Snapshot, *, checkpoint: bool = False) -> None:
        metadata = {
            "format": FORMAT,
            "recipe": job.recipe.model_dump_json(),
            "seed": str(job.seed),
            "log": json.dumps(asdict(snapshot.log)),
        }
        tensors = {name: value.cpu().contiguous() for name, value in snapshot.tensors.items()}
        content = safetensors.torch.save(tensors, metadata)
        write_whole({self._path(job, checkpoint=checkpoint): content})
        if not checkpoint:
            self._path(job, checkpoint=True).unlink(missing_ok=True)
