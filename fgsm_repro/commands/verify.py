"""`fgsm-repro verify`"""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from fgsm_repro.config import loading
from fgsm_repro.config.experiment import Experiment
from fgsm_repro.errors import BadInput, RunFailed, suggestion
from fgsm_repro.files import RESULTS, experiment_names
from fgsm_repro.render import terminal
from fgsm_repro.render.costs import cost, costs_hardware
from fgsm_repro.render.tables import number as figure
from fgsm_repro.render.text import Table
from fgsm_repro.results import document
from fgsm_repro.results.claims import ledger

if TYPE_CHECKING:
    from fgsm_repro.pipeline.verification import Number


def _chosen(names: Sequence[str]) -> dict[str, set[str]]:
    """Return the ids of the claims and findings that were asked for, by their experiment."""
    experiments = {name: loading.stock(name, "paper") for name in experiment_names()}
    owned = {name: {*each.claims, *each.findings} for name, each in experiments.items()}
    known = {*owned, *(owner for owners in owned.values() for owner in owners)}
    for name in names:
        if name not in known:
            hint = suggestion(name, known)
            raise BadInput(f"No claim or experiment '{name}'. {hint if len(hint) < 200 else ''}")
    chosen = {n: ids if not names or n in names else ids & set(names) for n, ids in owned.items()}
    return {name: ids for name, ids in chosen.items() if ids}


def _measure(
    work: Sequence[tuple[Experiment, list["Number"]]],
) -> list[tuple["Number", float | None]]:
    """Train the shallow models into a store of their own, and measure every number."""
    from fgsm_repro.pipeline import verification
    from fgsm_repro.pipeline.trainings import Trainings
    from fgsm_repro.scheduling import launch
    from fgsm_repro.scheduling.store import Store

    parts = [
        (verification.needed_part(experiment, numbers), numbers) for experiment, numbers in work
    ]
    with tempfile.TemporaryDirectory() as folder:
        trainings = Trainings("cpu", store=Store(Path(folder)))
        verification.stock_with_shipped_nets(trainings)
        pending = trainings.pending([part for part, _ in parts])
        if any(job.recipe.network.kind == "layered" for job in pending):
            raise RunFailed("A shipped net is not of its recipe as it stands.")
        devices = launch.worker_devices("auto", "cpu", trainings.device)
        if len(devices) > 1 and len(pending) > 2:
            trainings.train_elsewhere(pending, launch.LocalWorkers(devices))
        return [
            pair
            for part, numbers in parts
            for pair in zip(
                numbers, verification.measured_again(part, numbers, trainings), strict=True
            )
        ]


def _agrees(number: "Number", value: float | None) -> bool:
    assert number.row
    wanted = number.row[number.reading.read]
    return (
        value == wanted
        if value is None or wanted is None
        else abs(value - wanted) <= number.allowance()
    )


def run_verify(names: Sequence[str], against: Path | None) -> None:
    chosen = _chosen(names)
    from fgsm_repro.pipeline import verification

    work, beyond, misstated = [], [], set[str]()
    for name, ids in chosen.items():
        experiment = loading.stock(name, "paper")
        result = document.read((against or RESULTS) / "paper" / name / document.FILE)
        misstated |= verification.misstated(experiment, result) & ids
        numbers = [n for n in verification.numbers_of(experiment, result) if n.owner in ids]
        if at_hand := [number for number in numbers if number.row]:
            work.append((experiment, at_hand))
        if left := dict.fromkeys(number.owner for number in numbers if not number.row):
            beyond.append([", ".join(left), f"fgsm-repro run {name}", cost(name, "paper")])
    measured = _measure(work)
    cells, differing = [], set(misstated)
    for number, value in measured:
        assert number.row
        agrees = _agrees(number, value)
        differing |= set() if agrees else {number.owner}
        verdict = "same" if agrees and number.owner not in misstated else "DIFFERENT"
        cells.append([number.name, figure(number.row[number.reading.read]), figure(value), verdict])
    if cells:
        headings = ["claim or finding", "reference", "measured now", "outcome"]
        terminal.show_table(Table("Seed 0, measured again", headings, cells))
    if beyond:
        caption = (
            "These need nets that do not ship. Times are estimates for one seed "
            f"({costs_hardware()})."
        )
        terminal.show_table(
            Table("Not checked, or only in part", ["what", "command", "time"], beyond, caption)
        )
    for name in sorted(misstated):
        terminal.say(f"The reference's values or verdict for {name} do not follow from its rows.")
    if differing:
        raise RunFailed(f"These differ from the reference: {', '.join(sorted(differing))}.")
    if not measured:
        raise RunFailed("Nothing that was asked for can be verified without training a deep net.")
    owners = {number.owner for number, _ in measured}
    claims = len(owners & set(ledger()))
    terminal.say(
        f"{claims} claim(s), and numbers of {len(owners) - claims} finding(s), agree with "
        "the reference.",
        style="bold",
    )
