"""Run at paper scale what `results/paper` lacks, add it there, and pack what has changed.

Run it again to resume. It works down `results/queue.yaml`, and leaves out what needs a GPU where
there is none. With `--collect` it trains nothing, and measures what the model store already has.
With `--whole` it runs each experiment as its config stands, in place of the queue.
To rehearse it in a few minutes, give `--profile quick --results DIR`, where DIR is a copy of
`results`.
"""

import argparse
import sys
import tarfile
import time
from pathlib import Path
from typing import Any

from fgsm_repro.config import loading, yaml_text
from fgsm_repro.config.experiment import Experiment
from fgsm_repro.errors import RunFailed
from fgsm_repro.files import RESULTS, experiment_names
from fgsm_repro.names import Profile
from fgsm_repro.pipeline import reference
from fgsm_repro.pipeline.runner import Runner
from fgsm_repro.pipeline.trainings import Trainings
from fgsm_repro.results import document
from fgsm_repro.scheduling import launch, plan
from fgsm_repro.training.job import Backend

ARCHIVE = Path("paper-results.tar.gz")
MOST_SEEDS = 20


class References:
    """The references of one profile, and the folders among them that have changed."""

    def __init__(self, root: Path, profile: Profile, trainings: Trainings) -> None:
        self.root, self.profile, self.trainings = root, profile, trainings
        self.changed: set[Path] = set()

    def _folder(self, name: str) -> Path:
        return self.root / self.profile / name

    def _read(self, experiment: Experiment) -> document.Result | None:
        folder = self._folder(experiment.name)
        return reference.current(folder, experiment) if (folder / document.FILE).exists() else None

    def missing_seeds(self, experiment: Experiment, models: list[str], wanted: int) -> list[int]:
        """Return the first seeds on which some model has not been run with today's recipe."""
        result = self._read(experiment)
        measured = {
            (model, row["seed"])
            for row in (result.rows if result else ())
            if not row.get("outdated")
            for model in (row["model"], row.get("source"))
        }
        return [
            seed for seed in range(wanted) if any((model, seed) not in measured for model in models)
        ]

    def train(self, item: dict[str, Any], jobs: str) -> None:
        """Train what an item of the queue lacks, with whatever its measurements set beside it."""
        experiment, trainings = loading.stock(item["experiment"], self.profile), self.trainings
        models = item.get("models") or list(experiment.models)
        wanted = [
            job
            for seed in self.missing_seeds(experiment, models, item["seeds"])
            for variant in experiment.variants_of(models)
            for job in plan.members(variant, seed, trainings.backend)
        ]
        pending = plan.missing(wanted, trainings.store.has)
        devices = launch.worker_devices(jobs, trainings.device.type, trainings.device)
        if len(devices) > 1 and len(pending) > 1:
            trainings.train_elsewhere(pending, launch.LocalWorkers(devices))
        trainings.train(plan.missing(wanted, trainings.store.has))

    def collect(self, name: str) -> None:
        """Measure each stored net of an experiment that its reference lacks, and add the rows."""
        experiment, trainings, folder = (
            loading.stock(name, self.profile),
            self.trainings,
            self._folder(name),
        )
        result = self._read(experiment)
        files: dict[str, Any] = {}
        for seed in range(MOST_SEEDS):
            stored = [
                model
                for model in experiment.models
                if all(
                    trainings.store.has(job)
                    for variant in experiment.variants_of([model])
                    for job in plan.members(variant, seed, trainings.backend)
                )
            ]
            part = reference.restricted(experiment, stored, seed)
            if part and (not result or reference.lacks(result, part, trainings.device.type)):
                print(f"Measuring {name}, seed {seed}: {', '.join(stored)}", flush=True)
                with Runner(trainings) as runner:
                    finished = runner.run(part, part_of_stock=True)
                result = reference.merged(result or finished.result, finished.result, experiment)
                files |= finished.files
        is_there = (folder / document.FILE).exists()
        if result and not (is_there and result == document.read(folder / document.FILE)):
            reference.write(folder, result, experiment, files)
            self.changed.add(folder)

    def run_whole(self, name: str, seeds: int | None) -> None:
        """Run an experiment. A quick reference is replaced, and a paper-scale one is added to."""
        experiment, folder = loading.load(name, self.profile, seeds=seeds), self._folder(name)
        earlier = self._read(experiment) if self.profile == "paper" else None
        with Runner(self.trainings) as runner:
            finished = runner.run(experiment)
        result = finished.result
        result = reference.merged(earlier, result, experiment) if earlier else result
        reference.write(folder, result, experiment, finished.files)
        self.changed.add(folder)

    def run_variant(self, item: dict[str, Any]) -> None:
        """Run an experiment with changed settings, whose result is kept but not scored."""
        folder = self.root / "variants" / item["variant"]
        if not (folder / document.FILE).exists():
            experiment = loading.load(item["experiment"], self.profile, item["set"])
            with Runner(self.trainings) as runner:
                finished = runner.run(experiment, changes=item["set"])
            reference.write(folder, finished.result, experiment, finished.files)
            self.changed.add(folder)

    def pack(self) -> None:
        with tarfile.open(ARCHIVE, "w:gz") as archive:
            for folder in sorted(self.changed):
                archive.add(folder, str(folder.relative_to(self.root)))


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("experiments", nargs="*", help="by default, all of them")
    parser.add_argument("--collect", action="store_true", help="train nothing")
    parser.add_argument("--whole", action="store_true", help="run each experiment, not the queue")
    parser.add_argument("--seeds", type=int, help="in place of the queue's own numbers")
    parser.add_argument(
        "--time-limit", type=float, metavar="SECONDS", help="for all training together"
    )
    parser.add_argument("--jobs", default="1", metavar="N|auto")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--profile", default="paper", choices=["paper", "quick"])
    parser.add_argument("--results", type=Path, default=RESULTS, metavar="DIR")
    given = parser.parse_args(arguments)
    deadline = None if given.time_limit is None else time.time() + given.time_limit
    trainings = Trainings(given.device, deadline)
    if given.profile == "paper":
        # New seeds join nets that `precision: auto` trained in bfloat16, so they must use it too.
        trainings.backend = Backend(trainings.device.type, bfloat16=True)
    references = References(given.results, given.profile, trainings)
    names = given.experiments or experiment_names()
    can_run_all = trainings.device.type == "cuda" or given.profile == "quick"
    queue = (
        []
        if given.collect or given.whole
        else yaml_text.read(given.results / "queue.yaml")["queue"]
    )
    queue = [
        i for i in queue if i["experiment"] in names and (can_run_all or not i.get("needs_gpu"))
    ]
    status = 0
    try:
        for item in queue:
            try:
                if "variant" in item:
                    references.run_variant(item)
                else:
                    references.train(item | {"seeds": given.seeds or item["seeds"]}, given.jobs)
            except RunFailed as error:
                print(f"{item['experiment']}: {error}", file=sys.stderr)
                status = 1
            references.collect(item["experiment"])
            references.pack()
        # Experiments share their nets, so those outside the queue may have gained rows too.
        for name in names:
            if given.whole:
                references.run_whole(name, given.seeds)
            else:
                references.collect(name)
    except KeyboardInterrupt:
        status = 1
    references.pack()
    print(
        f"{len(references.changed)} result(s) changed in {given.results}. {ARCHIVE} holds them too."
    )
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
