"""`fgsm-repro run`"""

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from fgsm_repro import terminal
from fgsm_repro.config.experiment import Experiment
from fgsm_repro.config.loading import is_stock
from fgsm_repro.errors import BadInput, RunFailed
from fgsm_repro.files import experiment_names
from fgsm_repro.report.results import Result
from fgsm_repro.report.text import duration
from fgsm_repro.runs import destination
from fgsm_repro.runs.destination import Destination

if TYPE_CHECKING:
    from fgsm_repro.runs.runner import Runner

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


def run_experiments(
    experiments: Sequence[Experiment],
    placement: Placement,
    out: Path | None,
    *,
    force: bool,
    as_json: bool,
) -> None:
    places = _places(experiments, out, force)
    documents, failures = [], {}
    try:
        for experiment, outcome, folder in _outcomes(places, placement):
            if isinstance(outcome, RunFailed):
                failures[experiment.name] = outcome
                continue
            documents.append(outcome.as_json())
            terminal.show_result(outcome, aside=as_json)
            terminal.say(f"Results are in {folder}\n", aside=as_json)
    except KeyboardInterrupt:
        raise RunFailed("Interrupted. The same command resumes from the checkpoint.") from None
    if as_json and documents:
        sys.stdout.write(documents[0] if len(experiments) == 1 else f"[{','.join(documents)}]\n")
    if failures:
        lines = "".join(f"\n  {name}: {error}" for name, error in failures.items())
        raise RunFailed(f"Could not run {len(failures)} of {len(places)} experiment(s):{lines}")


def _places(
    experiments: Sequence[Experiment], out: Path | None, force: bool
) -> list[tuple[Experiment, Destination]]:
    places: dict[Path, tuple[Experiment, Destination]] = {}
    for experiment in experiments:
        name, config_hash = experiment.name, experiment.config_hash
        changed = name in experiment_names() and not is_stock(experiment, same_seeds=True)
        place = destination.choose(
            name, experiment.profile, config_hash, out, changed=changed, force=force
        )
        if places.setdefault(place.folder, (experiment, place))[1] != place:
            raise BadInput(f"Two different configs are named {name}. Give each a name of its own.")
    return list(places.values())


def _outcomes(
    places: Sequence[tuple[Experiment, Destination]], placement: Placement
) -> Iterator[tuple[Experiment, Result | RunFailed, Path]]:
    """One experiment's failure does not stop the others."""
    finished = [place.finished(placement.device) for _, place in places]
    missing = [pair[0] for pair, result in zip(places, finished, strict=True) if not result]
    runner = _prepare(missing, placement) if missing else None
    for (experiment, place), stored in zip(places, finished, strict=True):
        outcome: Result | RunFailed
        if stored:
            terminal.say(f"{experiment.name} was already run; --force measures again.", aside=True)
            outcome = stored
        else:
            assert runner
            try:
                outcome, files = runner.run(experiment)
                place.write(outcome, files)
            except RunFailed as error:
                outcome = error
        yield experiment, outcome, place.folder


def _prepare(experiments: Sequence[Experiment], placement: Placement) -> "Runner":
    """What workers or Slurm are to train is trained here, before anything is measured."""
    from fgsm_repro.runs import estimate, launch
    from fgsm_repro.runs.runner import Runner

    if placement.slurm:
        from fgsm_repro.runs.slurm import Slurm

        slurm = Slurm(placement.slurm, placement.device, placement.jobs, placement.slurm_options)
        runner = Runner(slurm.local_device, placement.deadline, slurm.backend)
        runner.train_elsewhere(runner.pending(experiments), slurm)
        return runner
    runner = Runner(placement.device, placement.deadline)
    at_scale = runner.pending([e for e in experiments if e.profile == "paper"])
    seconds = estimate.training_seconds(at_scale, runner.device, runner.store.steps_done)
    if seconds > _LONG_SECONDS:
        terminal.say(
            f"Training at paper scale will take about {duration(seconds)} here, one model at a "
            "time. It can be stopped and resumed. For a short run, add --profile quick.",
            aside=True,
        )
    devices = launch.worker_devices(placement.jobs or "1", placement.device, runner.device)
    spread = runner.pending(experiments)
    if placement.jobs == "auto" and runner.device.type == "cpu":
        # Convolutions use all cores well, and a copy of CIFAR-10 for each worker is 1 GB.
        spread = [job for job in spread if job.recipe.data.name == "mnist"]
    if len(devices) > 1 and len(spread) > 1:
        runner.train_elsewhere(spread, launch.LocalWorkers(devices))
    return runner
