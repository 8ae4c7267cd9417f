"""Measuring again whatever rests on the shipped nets and the shallow ones."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from fgsm_repro.config.experiment import Experiment, Reading
from fgsm_repro.config.measurements import Errors
from fgsm_repro.config.models import Model
from fgsm_repro.config.vary import Variant
from fgsm_repro.pipeline import reference
from fgsm_repro.pipeline.runner import Runner
from fgsm_repro.pipeline.trainings import Trainings
from fgsm_repro.results.check import trained_on
from fgsm_repro.results.claims import judge, rows_read
from fgsm_repro.results.document import Result
from fgsm_repro.results.statistics import Row
from fgsm_repro.scheduling import trained
from fgsm_repro.training.job import Job

# Another CPU rounds float32 differently, which moves a few inputs across a boundary.
_INPUTS, _SHARE = 2, 0.0015
# On a confident input, the textbook gradient follows the last bit of a probability, so more move.
_INPUTS_UNDER_TEXTBOOK_GRADIENT = 10


@dataclass(frozen=True)
class Number:
    """One number behind a claim or a finding, with the reference's row for seed 0 on a CPU."""

    owner: str
    name: str
    reading: Reading
    row: Row | None

    def allowance(self) -> float:
        assert self.row
        is_textbook = self.row.get("gradient") == "textbook"
        inputs = _INPUTS_UNDER_TEXTBOOK_GRADIENT if is_textbook else _INPUTS
        return max(
            100 * inputs / max(self.row["n"], 2000), _SHARE * abs(self.row[self.reading.read] or 0)
        )


def _is_at_hand(variant: Variant) -> bool:
    model = variant.settings
    if not isinstance(model, Model) or model.member_seeds(0) != range(1):
        return False
    shipped = (trained.named_recipe(name, "paper").recipe for name in trained.shipped_names())
    return model.network.kind in ("linear", "rbf") or model.recipe in shipped


def numbers_of(experiment: Experiment, result: Result) -> Iterator[Number]:
    """List every number of an experiment's claims and findings. One not at hand has no row."""
    owned: list[tuple[str, str, Reading]] = [
        (name, name, claim) for name, claim in experiment.claims.items()
    ]
    for finding in result.findings:
        evidence = experiment.findings[finding.id].evidence
        owned += [
            (finding.id, f"{finding.id}: {e.name}", evidence[e.name]) for e in finding.evidence
        ]
    at_hand = {str(variant) for variant in experiment.variants if _is_at_hand(variant)}
    for owner, name, reading in owned:
        rows = (
            row
            for row in rows_read(reading, result.rows)
            if row["seed"] == 0 and not row.get("outdated") and trained_on(result, row) == "cpu"
            if (needs := set(map(str, reference.variants_in(row, experiment).values())))
            and needs <= at_hand
        )
        yield Number(owner, name, reading, next(rows, None))


def needed_part(experiment: Experiment, numbers: Sequence[Number]) -> Experiment:
    """Cut an experiment down to the models, measurements and attacks that these numbers read."""
    rows = [number.row for number in numbers if number.row]
    models, measurements = dict[str, Any](), dict[str, Any]()
    for name, settings in experiment.measurements.items():
        if read := [row for row in rows if row["measurement"] == name]:
            used = {
                v.model for row in read for v in reference.variants_in(row, experiment).values()
            }
            part = reference.restricted(experiment, used, 0)
            assert part
            models, settings = models | part.models, part.measurements[name]
            if isinstance(settings, Errors):
                attacks = [
                    attack
                    for attack in settings.attacks
                    if any(r["attack"] == attack for r in read)
                ]
                settings = settings.model_copy(update={"attacks": attacks})
            measurements[name] = settings
    return Experiment(
        name=experiment.name, eps=experiment.eps, models=models, measurements=measurements
    )


def stock_with_shipped_nets(trainings: Trainings) -> None:
    """Put the shipped nets into an empty store, each under the key that its own recipe gives it."""
    trainings.store.folder.mkdir(parents=True, exist_ok=True)
    for name in trained.shipped_names():
        path = trained.SHIPPED / f"{name}.safetensors"
        job = Job(trained.from_file(path).recipe, 0, trainings.backend)
        shutil.copyfile(path, trainings.store.path(job))


def measured_again(
    part: Experiment, numbers: Sequence[Number], trainings: Trainings
) -> list[float | None]:
    with Runner(trainings) as runner:
        rows = runner.measure(part).out.rows
    return [rows_read(number.reading, rows)[0][number.reading.read] for number in numbers]


def misstated(experiment: Experiment, result: Result) -> set[str]:
    """Name the claims and findings whose values or verdict do not follow from the result's rows."""
    experiment = reference.with_seeds(experiment, len(result.seeds))
    again = Result(**result.model_dump() | judge(experiment, result.rows, stock=True))

    def gist(part: object) -> object:
        fields = ("values", "mean", "verdict", "paper", "tolerance")
        return [getattr(part, key, None) for key in fields], [
            *map(gist, getattr(part, "evidence", []))
        ]

    def gists(of: Result) -> dict[str, object]:
        return {claim.id: gist(claim) for claim in of.claims} | {f.id: gist(f) for f in of.findings}

    ours, theirs = gists(again), gists(result)
    return {name for name in ours if ours[name] != theirs.get(name)}
