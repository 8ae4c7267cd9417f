"""Trained models and checkpoints, as safetensors files named by their job's key."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

import safetensors.torch
from filelock import FileLock
from safetensors import SafetensorError, safe_open
from torch import Tensor

from fgsm_repro.config.hashing import digest
from fgsm_repro.data import sources
from fgsm_repro.files import cache_folder, write_whole
from fgsm_repro.models.external import weights
from fgsm_repro.training.job import Job
from fgsm_repro.training.loop import Log, Snapshot

FORMAT = "1"
_KEYS_BEFORE_CHECKSUMS = {"format", "recipe", "seed", "log"}
# No trained net has a run of zeros as long as a disk's block, and a damaged file often does.
_ZEROED_BLOCK = bytes(4096)


def _checksum(tensors: Mapping[str, Tensor], metadata: Mapping[str, str]) -> str:
    described = {key: value for key, value in metadata.items() if key != "checksum"}
    return digest([weights.checksum(tensors), described])


def read(path: Path) -> tuple[Snapshot, dict[str, str]] | None:
    """Return what a stored file holds, with its metadata, or None if it is absent or damaged."""
    try:
        content = path.read_bytes()
        tensors = safetensors.torch.load(content)
        metadata = json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")])[
            "__metadata__"
        ]
        snapshot = Snapshot(tensors, Log(**json.loads(metadata["log"])))
    except (
        FileNotFoundError,
        NotADirectoryError,
        SafetensorError,
        ValueError,
        KeyError,
        TypeError,
    ):
        return None
    if metadata.keys() == _KEYS_BEFORE_CHECKSUMS:
        is_whole = _ZEROED_BLOCK not in content or path.name.endswith(".checkpoint.safetensors")
        is_whole = is_whole and all(tensor.isfinite().all() for tensor in tensors.values())
    else:
        is_whole = metadata.get("checksum") == _checksum(tensors, metadata)
    return (snapshot, metadata) if is_whole else None


class Store:
    """Every file is written whole or not at all. A file damaged since counts as absent."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or cache_folder() / "models"
        self._verified: set[tuple[Path, int, int]] = set()

    def path(self, job: Job, *, checkpoint: bool = False) -> Path:
        return self.folder / f"{job.key}{'.checkpoint' if checkpoint else ''}.safetensors"

    def lock(self, job: Job) -> FileLock:
        """Return the lock that is held while a job trains. It is freed when its process dies."""
        self.folder.mkdir(parents=True, exist_ok=True)
        return FileLock(self.folder / f"{job.key}.lock")

    def log(self, job: Job, *, checkpoint: bool = False) -> Log | None:
        """Read a training's log from its file's header, without checking the weights."""
        try:
            with safe_open(self.path(job, checkpoint=checkpoint), "pt") as file:
                return Log(**json.loads(file.metadata()["log"]))
        except (OSError, SafetensorError, ValueError, KeyError, TypeError):
            return None

    def has(self, job: Job) -> bool:
        if not (path := self.path(job)).is_file():
            return False
        version = (path, path.stat().st_mtime_ns, path.stat().st_size)
        if version not in self._verified and self.load(job):
            self._verified.add(version)
        return version in self._verified

    def steps_done(self, job: Job) -> int:
        log = self.log(job) or self.log(job, checkpoint=True)
        return log.epochs_run * job.steps_an_epoch if log else 0

    def load(self, job: Job, *, checkpoint: bool = False) -> Snapshot | None:
        found = read(self.path(job, checkpoint=checkpoint))
        return found[0] if found else None

    def save(self, job: Job, snapshot: Snapshot, *, checkpoint: bool = False) -> None:
        # Copying also parts tensors that share their memory, which safetensors would refuse.
        tensors = {
            name: value.cpu().contiguous().clone() for name, value in snapshot.tensors.items()
        }
        metadata = {
            "format": FORMAT,
            "recipe": job.recipe.model_dump_json(),
            "data": json.dumps(asdict(sources.describe(job.recipe))),
            "seed": str(job.seed),
            "log": json.dumps(asdict(snapshot.log)),
        }
        metadata["checksum"] = _checksum(tensors, metadata)
        content = safetensors.torch.save(tensors, metadata)
        write_whole({self.path(job, checkpoint=checkpoint): content})
        if not checkpoint:
            self.path(job, checkpoint=True).unlink(missing_ok=True)
