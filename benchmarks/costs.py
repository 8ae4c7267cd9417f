"""The estimates that `fgsm-repro list` shows: steps timed here, and the quick runs' measuring."""

import json

from fgsm_repro import hardware
from fgsm_repro.config import loading
from fgsm_repro.files import RESULTS, experiment_names
from fgsm_repro.pipeline.trainings import Trainings
from fgsm_repro.render.costs import COSTS_FILE
from fgsm_repro.results import document as results
from fgsm_repro.scheduling import estimate, plan


def write_costs() -> None:
    trainings, seconds = Trainings(), {}
    for name in experiment_names():
        quick = results.read(RESULTS / "quick" / name / results.FILE)
        seconds[name] = {}
        for profile in ("quick", "paper"):
            jobs = plan.jobs([loading.stock(name, profile)], trainings.backend)
            training = estimate.training_seconds(jobs, trainings.device)
            seconds[name][profile] = round(training + quick.provenance["measuring_seconds"])
    document = {"hardware": hardware.describe(trainings.device), "seconds": seconds}
    COSTS_FILE.write_text(json.dumps(document, indent=1) + "\n")
