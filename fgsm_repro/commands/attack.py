"""`fgsm-repro attack`"""

from pathlib import Path

from fgsm_repro.commands.finishing import run_on_one_model
from fgsm_repro.commands.options import ModelOptions
from fgsm_repro.config.one_model import attack_experiment
from fgsm_repro.config.overrides import Document
from fgsm_repro.errors import RunFailed
from fgsm_repro.render import bundle
from fgsm_repro.results.destination import RUNS, Destination
from fgsm_repro.results.document import Result
from fgsm_repro.results.rows import eps_text


def _check_limit(result: Result, most: float) -> None:
    """Fail if any attack gave more errors than allowed.

    A sample counts by the least that it shows.
    """
    found = [(row["error"], row, "") for row in result.rows]
    found += [
        (row["error_interval"][0], row, f"at least, to judge by a sample of {row['n']}, ")
        for row in result.diagnostics
        if row["attack"] == "worst-case"
    ]
    error, row, hedge = max(found, key=lambda each: each[0])
    if error > most:
        raise RunFailed(
            f"The error under {row['attack']} at eps {eps_text(row['eps'])} is "
            f"{hedge}{error:.2f}%, "
            f"which is above --max-error {most:g}."
        )


def run_attack(
    model: ModelOptions,
    measurement: Document,
    seed: int,
    max_error: float | None,
    device: str,
    out: Path | None,
    *,
    as_json: bool,
) -> None:
    lines = [{"attack": attack} for attack in measurement["attacks"][1:]]
    sweep = {"kind": "curves", "rows": lines, "x": "eps", "y": ["error", "confidence"]}
    title = f"{model.model} on {model.data}"
    experiment = attack_experiment(
        model.model, model.document(), measurement, seed, title=title, figures={"sweep": sweep}
    )
    place = Destination((out or RUNS) / "attack")
    place.check(bundle.names(experiment))
    result = run_on_one_model(lambda runner: experiment, place, device, as_json=as_json)
    if max_error is not None:
        _check_limit(result, max_error)
