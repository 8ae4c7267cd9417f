"""Experiments in, results out: train what is missing, measure, and put the result together."""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from typing import Any, Self

import torch

from fgsm_repro import hardware
from fgsm_repro.config.experiment import Experiment
from fgsm_repro.config.loading import is_stock
from fgsm_repro.config.models import Model
from fgsm_repro.data import sources
from fgsm_repro.errors import RunFailed
from fgsm_repro.files import Content
from fgsm_repro.measurements.context import OnProgress
from fgsm_repro.models import module
from fgsm_repro.pipeline.measuring import Measuring, reach
from fgsm_repro.pipeline.rehearsal import check_selections
from fgsm_repro.pipeline.subjects import Given, Subjects
from fgsm_repro.pipeline.trainings import Trainings
from fgsm_repro.render import bundle, terminal
from fgsm_repro.results import provenance
from fgsm_repro.results.claims import judge
from fgsm_repro.results.document import Result
from fgsm_repro.scheduling import plan
from fgsm_repro.training.version import TRAINER_VERSION, corrections


@dataclass(frozen=True)
class Finished:
    result: Result
    files: dict[str, Content]  # These go beside the result.
    failures: Sequence[str]  # These are figures that could not be made.


class Runner:
    """Runs one experiment. Inside its `with` block, loaded models are in eval mode."""

    def __init__(self, trainings: Trainings, given: Given | None = None) -> None:
        sources.forget()
        module.forget()
        self.trainings, self._cleanup = trainings, ExitStack()
        self.subjects = Subjects(trainings, self._cleanup, given)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self._cleanup.close()

    def rehearse(self, experiment: Experiment) -> None:
        """Refuse, before any work, whatever has no meaning for these models and their data."""
        self.subjects.limit = reach(experiment)
        if not is_stock(experiment):
            check_selections(
                experiment, Measuring(experiment, self.subjects, rehearsal=True).run().rows
            )

    def measure(
        self, experiment: Experiment, on_progress: OnProgress = lambda share, found: None
    ) -> Measuring:
        """Train what is missing, and measure. The outcome is in the `out` of what is returned."""
        self.subjects.limit = reach(experiment)
        try:
            self.trainings.train(self.trainings.pending([experiment]))
            measuring = Measuring(experiment, self.subjects, on_progress=on_progress)
            measuring.run()
        except (OSError, torch.OutOfMemoryError) as error:
            raise RunFailed(str(error)) from error
        return measuring

    def run(
        self,
        experiment: Experiment,
        *,
        changes: Sequence[str] = (),
        is_command: bool = False,
        part_of_stock: bool = False,
    ) -> Finished:
        """Run an experiment. The result of `attack` or `examine` has no profile.

        A part of one of the project's experiments is not labelled as having changed settings.
        """
        self.trainings.train(self.trainings.pending([experiment]))
        started = time.perf_counter()
        with terminal.measuring_progress() as on_progress:
            measuring = self.measure(experiment, on_progress)
        out, stock = measuring.out, part_of_stock or is_stock(experiment)
        result = Result(
            experiment=experiment.name,
            title=experiment.title,
            profile=None if is_command else experiment.profile,
            stock=stock,
            changes=[] if stock else list(changes),
            unfinished=out.unfinished,
            note=experiment.note,
            seeds=sorted({row["seed"] for row in out.rows}),
            rows=out.rows,
            **judge(experiment, out.rows, stock=stock and not out.unfinished),
            samples=out.samples,
            notes=out.notes,
            diagnostics=out.diagnostics,
            by_class=out.by_class,
            comparisons=[] if stock else out.comparisons,
            readings=out.readings,
            provenance=self._provenance(experiment, measuring, time.perf_counter() - started),
        )
        files = bundle.files_beside(result, experiment, out.pictures, out.images, out.failures)
        result.files += list(out.files)
        result.provenance |= {"failures": out.failures} if out.failures else {}
        return Finished(result, files | out.files, out.failures)

    def _provenance(
        self, experiment: Experiment, measuring: Measuring, seconds: float
    ) -> dict[str, Any]:
        store, device = self.trainings.store, self.trainings.device
        trainings: list[dict[str, Any]] = [
            {"model": job.name, "seed": job.seed, "stage": job.stage, "key": job.key}
            | {"device": job.backend.device_type}
            | {"precision": "bfloat16" if job.bfloat16 else "float32"}
            | {key: value for key, value in asdict(log).items() if key != "history"}
            | {"seconds": round(log.seconds, 1)}
            for job in plan.jobs([experiment], self.trainings.backend)
            if (log := store.log(job))
        ]
        recipes = [v.settings.recipe for v in experiment.variants if isinstance(v.settings, Model)]
        total = seconds + sum(training["seconds"] for training in trainings)
        made = provenance.describe(
            device.type, hardware.describe(device), experiment.config_hash, total
        )
        return made | {
            "trainer_version": TRAINER_VERSION,
            "corrections": corrections_of(experiment),
            "data_checksum": {
                r.data.train or r.data.name: sources.describe(r).checksum for r in recipes
            },
            "checksums": {name: checksums() for name, checksums in measuring.checksums.items()},
            "measuring_seconds": round(seconds, 1),
            "trainings": trainings,
        }


def corrections_of(experiment: Experiment) -> dict[str, list[str]]:
    """Name, for each model that has any, the changes to the trainer that can alter its weights."""
    found = {
        str(variant): corrections(model.recipe, bfloat16=model.training.precision != "float32")
        for variant in experiment.variants
        if isinstance(model := variant.settings, Model)
    }
    return {name: names for name, names in found.items() if names}
