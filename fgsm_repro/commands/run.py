"""`fgsm-repro run`"""

import re
import sys
from collections.abc import Sequence
from contextlib import ExitStack, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from fgsm_repro.commands import finishing
from fgsm_repro.config import loading
from fgsm_repro.config.experiment import Experiment
from fgsm_repro.config.hashing import digest
from fgsm_repro.errors import BadInput, RunFailed
from fgsm_repro.files import experiment_names
from fgsm_repro.render import bundle, terminal
from fgsm_repro.render.text import duration
from fgsm_repro.results.destination import RUNS, Destination
from fgsm_repro.results.document import Result

if TYPE_CHECKING:
    from fgsm_repro.pipeline.runner import Runner
    from fgsm_repro.pipeline.trainings import Trainings

_LONG_SECONDS = 60


@dataclass(frozen=True)
class Placement:
    """Where training happens, and until when."""

    device: str = "auto"
    jobs: str | None = None
    slurm: str | None = None
    slurm_options: Sequence[str] = ()
    deadline: float | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None and not re.fullmatch(r"auto|[1-9]\d{0,3}", self.jobs):
            raise BadInput(f"--jobs {self.jobs}: expected auto, or a whole number from 1.")
        if self.slurm_options and not self.slurm:
            raise BadInput("--slurm-option needs --slurm.")


@dataclass
class _Run:
    """One experiment of a command. It has a result already, or a runner, or a failure."""

    source: str
    experiment: Experiment
    place: Destination
    result: Result | None = None
    runner: "Runner | None" = None
    failure: RunFailed | None = None


def _folder(source: str, experiment: Experiment, changes: Sequence[str], out: Path | None) -> Path:
    """Choose `runs/<profile>/<name>`. Changed settings get a folder of their own beside it."""
    group: str = experiment.profile
    if not loading.is_stock(experiment) and (changes or experiment.name in experiment_names()):
        origin = source if source in experiment_names() else str(Path(source).resolve())
        group += f"-{digest([origin, sorted(changes)])[:8]}"
    return (out or RUNS / group) / experiment.name


def _planned(
    experiments: Sequence[tuple[str, Experiment]],
    changes: Sequence[str],
    out: Path | None,
    force: bool,
) -> list[_Run]:
    runs: dict[Path, _Run] = {}
    for source, experiment in experiments:
        place = Destination(_folder(source, experiment, changes, out), force)
        if runs.setdefault(place.folder, _Run(source, experiment, place)).experiment != experiment:
            raise BadInput(
                f"Two different configs are named {experiment.name}. Give each a name of its own."
            )
        place.check(bundle.names(experiment))
    return list(runs.values())


def run_experiments(
    experiments: Sequence[tuple[str, Experiment]],
    changes: Sequence[str],
    placement: Placement,
    out: Path | None,
    *,
    force: bool,
    as_json: bool,
) -> None:
    """Run experiments, each given with its name or file.

    One that fails does not stop the others.
    """
    runs = _planned(experiments, changes, out, force)
    for run in runs:
        # Files outside a config can change in any way, so what rests on them is measured again.
        if not run.experiment.reads_files:
            run.result = run.place.finished(run.experiment.config_hash, placement.device)
    try:
        with ExitStack() as cleanup:
            if missing := [run for run in runs if not run.result]:
                with redirect_stdout(sys.stderr):  # Users' models, and downloads, print.
                    _prepare(missing, placement, cleanup)
            for run in runs:
                _finish(run, changes, as_json=as_json)
                if run.result and run.result.unfinished:
                    break
    except KeyboardInterrupt:
        raise RunFailed("Interrupted. The same command resumes from the checkpoint.") from None
    if as_json and (documents := [run.result.as_json() for run in runs if run.result]):
        sys.stdout.write(documents[0] if len(experiments) == 1 else f"[{','.join(documents)}]\n")
    if failed := [run for run in runs if run.failure]:
        lines = "".join(f"\n  {run.experiment.name}: {run.failure}" for run in failed)
        raise RunFailed(f"Could not run {len(failed)} of {len(runs)} experiment(s):{lines}")


def _finish(run: _Run, changes: Sequence[str], *, as_json: bool) -> None:
    if run.result:
        terminal.say(f"{run.experiment.name} was already run; --force measures again.", aside=True)
        finishing.show(run.result, run.place, as_json=as_json)
    elif run.runner and not run.failure:
        try:
            with redirect_stdout(sys.stderr), run.runner as runner:
                finished = runner.run(run.experiment, changes=changes)
            finishing.write_and_show(finished, run.place, as_json=as_json)
            run.result, run.runner = finished.result, None
            finishing.check_complete(finished)
        except RunFailed as error:
            run.failure = error


def _prepare(runs: Sequence[_Run], placement: Placement, cleanup: ExitStack) -> None:
    """Rehearse every experiment, and then have workers or Slurm train what they are to train."""
    from fgsm_repro.pipeline.runner import Runner
    from fgsm_repro.pipeline.trainings import Trainings

    slurm = None
    if placement.slurm:
        from fgsm_repro.scheduling.slurm import Slurm

        slurm = Slurm(placement.slurm, placement.device, placement.jobs, placement.slurm_options)
    device = slurm.local_device if slurm else placement.device
    trainings = Trainings(device, placement.deadline, slurm.backend if slurm else None)
    for run in runs:
        run.runner = cleanup.enter_context(Runner(trainings))
        try:
            run.runner.rehearse(run.experiment)
        except RunFailed as error:
            run.failure = error
        except BadInput as error:
            raise BadInput(f"{run.source}: {error}") from error
    experiments = [run.experiment for run in runs if not run.failure]
    if slurm:
        trainings.train_elsewhere(trainings.pending(experiments), slurm)
    else:
        _say_how_long(experiments, trainings)
        _train_in_workers(experiments, trainings, placement)


def _say_how_long(experiments: Sequence[Experiment], trainings: "Trainings") -> None:
    from fgsm_repro.scheduling import estimate

    has_grid = [
        e for e in experiments if len(e.variants) > len(e.models) and not loading.is_stock(e)
    ]
    jobs = trainings.pending([e for e in experiments if e.profile == "paper" or e in has_grid])
    seconds = estimate.training_seconds(jobs, trainings.device, trainings.store.steps_done)
    if seconds > _LONG_SECONDS:
        short = (
            " For a short run, add --profile quick."
            if any(map(loading.is_stock, experiments))
            else ""
        )
        terminal.say(
            f"These {len(jobs)} training(s) will take about {duration(seconds)} here, "
            "one at a time. "
            f"They can be stopped and resumed.{short}",
            aside=True,
        )


def _train_in_workers(
    experiments: Sequence[Experiment], trainings: "Trainings", placement: Placement
) -> None:
    from fgsm_repro.scheduling import launch

    devices = launch.worker_devices(placement.jobs or "1", placement.device, trainings.device)
    spread = trainings.pending(experiments)
    if placement.jobs == "auto" and trainings.device.type == "cpu":
        # Convolutions use all cores well, and a copy of CIFAR-10 for each worker is 1 GB.
        spread = [job for job in spread if job.recipe.data.name != "cifar10"]
    if len(devices) > 1 and len(spread) > 1:
        trainings.train_elsewhere(spread, launch.LocalWorkers(devices))
