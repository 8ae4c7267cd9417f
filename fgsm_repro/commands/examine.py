"""`fgsm-repro examine`"""

from pathlib import Path
from typing import TYPE_CHECKING

from fgsm_repro.commands.finishing import run_on_one_model
from fgsm_repro.commands.options import ModelOptions
from fgsm_repro.config import one_model
from fgsm_repro.config.experiment import Experiment
from fgsm_repro.errors import BadInput
from fgsm_repro.render import bundle
from fgsm_repro.results.destination import RUNS, Destination

if TYPE_CHECKING:
    from fgsm_repro.pipeline.runner import Runner


def run_examine(
    model: ModelOptions,
    eps: list[float],
    limit: int | None,
    seed: int,
    device: str,
    out: Path | None,
    *,
    as_json: bool,
) -> None:
    document, clip = model.document(), not model.no_clip
    measurement = one_model.errors(["fgsm"], eps, "exact", clip=clip, limit=limit)
    draft = one_model.attack_experiment(model.model, document, measurement, seed)
    if not max(eps):
        raise BadInput("--eps: `examine` needs a size above 0.")
    place = Destination((out or RUNS) / "examine")
    place.check([])

    def sized(runner: "Runner") -> Experiment:
        from fgsm_repro import hardware
        from fgsm_repro.measurements.error import check_eps
        from fgsm_repro.pipeline.examination import examination

        subject = runner.subjects.get(draft.variants[0], seed)
        check_eps(eps, subject)
        with hardware.measuring(subject.device):
            config = examination(model.model, document, subject, sorted(eps), limit, clip=clip)
        config |= {"title": f"{model.model} on {model.data}", "first_seed": seed}
        experiment = one_model.checked(Experiment, config)
        place.check(bundle.names(experiment))
        return experiment

    run_on_one_model(sized, place, device, as_json=as_json)
