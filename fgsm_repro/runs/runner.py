"""Experiments in, results out: train what is missing, measure, and draw."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import torch

from fgsm_repro import hardware
from fgsm_repro.config import yaml_text
from fgsm_repro.config.experiment import Experiment
from fgsm_repro.config.loading import is_stock
from fgsm_repro.config.measurements import Photo, Picture
from fgsm_repro.data import sources
from fgsm_repro.data.checksums import CHECKSUMS
from fgsm_repro.errors import RunFailed
from fgsm_repro.report.claims import judge
from fgsm_repro.report.results import Result
from fgsm_repro.report.rows import complete
from fgsm_repro.report.statistics import Row
from fgsm_repro.runs import dispatch, plan, provenance, trainer
from fgsm_repro.runs.launch import Launcher
from fgsm_repro.runs.measure import measure
from fgsm_repro.runs.store import Store
from fgsm_repro.runs.subjects import Subject
from fgsm_repro.terminal import Progress
from fgsm_repro.training.job import Backend, Job
from fgsm_repro.training.version import TRAINER_VERSION


class Runner:
    def __init__(
        self, device: str = "auto", deadline: float | None = None, backend: Backend | None = None
    ) -> None:
        """`backend` is that of the workers, where others do the training."""
        self.device = hardware.choose_device(device)
        self.backend = backend or Backend(self.device.type, hardware.has_bfloat16(self.device))
        self.store, self.deadline = Store(), deadline
        self._failed: dispatch.Failures = {}

    def pending(self, experiments: Sequence[Experiment]) -> list[Job]:
        return plan.jobs(experiments, self.backend, stored=self.store.has)

    def train(self, jobs: Sequence[Job]) -> None:
        for name in {job.recipe.data.name for job in jobs}:
            sources.fetch(name)  # a download has its own progress bar
        with Progress(jobs, self.store.steps_done) as progress:
            trainer.train(jobs, self.store, self.device, deadline=self.deadline, progress=progress)

    def train_elsewhere(self, pending: Sequence[Job], launcher: Launcher) -> None:
        """A job that fails stops only what needs it, which `run` then reports."""
        self._failed = dispatch.train(pending, launcher, self.store, self.deadline)

    def run(self, experiment: Experiment) -> tuple[Result, dict[str, bytes | str]]:
        """The result, and the files that go beside it."""
        pending = self.pending([experiment])
        if failures := dict.fromkeys(self._failed[j.key] for j in pending if j.key in self._failed):
            raise RunFailed("\n  ".join(failures))
        try:
            if pending:
                self.train(pending)
            return self._measure(experiment)
        except (OSError, torch.OutOfMemoryError) as error:
            raise RunFailed(str(error)) from error

    def _subjects(self, experiment: Experiment, seed: int) -> dict[str, Subject]:
        return {
            name: Subject.load(
                spec, plan.members(experiment, name, seed, self.backend), self.store, self.device
            )
            for name, spec in experiment.models.items()
        }

    def _measure(self, experiment: Experiment) -> tuple[Result, dict[str, bytes | str]]:
        started, stock = time.perf_counter(), is_stock(experiment)
        rows: list[Row] = []
        figures: dict[str, Any] = {}
        samples: list[dict[str, Any]] = []
        with hardware.measuring(self.device):
            for seed in range(experiment.seeds):
                subjects = self._subjects(experiment, seed)
                for name, it in experiment.measurements.items():
                    if isinstance(it, Photo):
                        # Imported here: pretrained models bring in torchvision and timm.
                        from fgsm_repro.own.photo_attack import figure_1

                        eps = it.eps or experiment.eps
                        found, figures[name] = figure_1(it.model, it.photo, eps, self.device)
                    else:
                        found = measure(experiment, it, subjects, seed)
                    rows += [complete(row, measurement=name, seed=seed) for row in found]
                if seed == 0 and (experiment.figures or experiment.samples):
                    pictures, samples = _from_models(experiment, subjects)
                    figures |= pictures
        result = Result(
            experiment=experiment.name,
            title=experiment.title,
            profile=experiment.profile,
            stock=stock,
            note=experiment.note,
            seeds=list(range(experiment.seeds)),
            rows=rows,
            **judge(experiment, rows, stock=stock),
            samples=samples,
            provenance={},
        )
        files = _drawn(experiment, result, figures) if figures or experiment.figures else {}
        result.figures = list(files)
        result.provenance = self._provenance(experiment, time.perf_counter() - started)
        return result, files | {"config.yaml": yaml_text.dump(experiment.document())}

    def _provenance(self, experiment: Experiment, measuring: float) -> dict[str, Any]:
        trainings: list[dict[str, Any]] = [
            {"model": job.name, "seed": job.seed, "stage": job.stage, "key": job.key}
            | {"device": job.backend.device_type}
            | {"precision": "bfloat16" if job.bfloat16 else "float32"}
            | asdict(log)
            | {"seconds": round(log.seconds, 1)}
            for job in plan.jobs([experiment], self.backend)
            if (log := self.store.log(job))
        ]
        seconds = measuring + sum(training["seconds"] for training in trainings)
        device = (self.device.type, hardware.describe(self.device))
        data = {model.data.name: CHECKSUMS[model.data.name] for model in experiment.models.values()}
        return provenance.describe(*device, experiment.config_hash, seconds) | {
            "trainer_version": TRAINER_VERSION,
            "data_checksum": data,
            "measuring_seconds": round(measuring, 1),
            "trainings": trainings,
        }


def _from_models(
    experiment: Experiment, subjects: Mapping[str, Subject]
) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    from fgsm_repro.runs import pictures  # matplotlib is slow to import

    def chosen(part: Any) -> tuple[dict[str, Subject], list[float]]:
        return {n: subjects[n] for n in experiment.models_of(part)}, experiment.sizes_of(part)

    figures = {
        name: pictures.draw(figure, *chosen(figure))
        for name, figure in experiment.figures.items()
        if isinstance(figure, Picture)
    }
    return figures, pictures.samples(*chosen(experiment.samples)) if experiment.samples else []


def _drawn(
    experiment: Experiment, result: Result, pictures: Mapping[str, Any]
) -> dict[str, bytes | str]:
    from fgsm_repro.report import drawing, plots  # matplotlib is slow to import

    figures = dict(pictures) | {
        name: plots.draw(figure, result.rows)
        for name, figure in experiment.figures.items()
        if not isinstance(figure, Picture)
    }
    return {f"{name}.png": drawing.png(figure, result.label) for name, figure in figures.items()}
