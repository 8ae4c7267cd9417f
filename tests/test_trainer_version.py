"""Fails when a recipe's weights change and its models keep their names.

Add a line to `corrections` that picks out what changed, and record its new output with
`python -m tests.test_trainer_version`. What was recorded before is never rewritten.
"""

import json
from pathlib import Path

import pytest
import torch

from fgsm_repro.config.recipe import Recipe
from fgsm_repro.data import sources
from fgsm_repro.training.job import Backend, Job
from fgsm_repro.training.loop import Training, next_epochs
from fgsm_repro.training.version import TRAINER_VERSION, corrections

RECORD = Path(__file__).parent / "fixtures" / f"trainer-{TRAINER_VERSION}.json"
DENSE = {"kind": "layered", "units": 32, "max_norm": 0.7, "initial_range": 0.05}
DENSE |= {"keep_input": 0.8, "keep_hidden": 0.5}
CONVOLUTION = {"channels": 2, "kernel": 5, "pad": 1, "pool": 4, "rate_scale": 0.5}
DBM = {"kind": "mpdbm", "units": (6, 5), "passes": 3, "max_norms": (2, 2, 2)}
DBM |= {"initial_biases": (-1, 0), "initial_nonzero": (4, 2), "initial_range": 0.1}
RECIPES = {
    "plain": {"network": DENSE},
    "adversarial": {"network": DENSE, "objective": {"kind": "adversarial", "eps": 0.1}},
    "noise": {"network": DENSE, "objective": {"kind": "noise", "distribution": "sign", "eps": 0.1}},
    "rubbish": {"network": DENSE | {"output": "sigmoid"}, "objective": {"kind": "rubbish"}},
    "convolutional": {
        "network": DENSE | {"convolutions": [CONVOLUTION]},
        "data": {"augment": True},
    },
    "shared dropout": {
        "network": DENSE,
        "objective": {"kind": "adversarial", "eps": 0.1, "dropout": "shared"},
    },
    "differentiable": {
        "network": DENSE,
        "objective": {
            "kind": "adversarial",
            "eps": 10,
            "direction": "rotation",
            "differentiable": True,
        },
    },
    "iterated": {
        "network": DENSE,
        "objective": {
            "kind": "adversarial",
            "eps": 0.1,
            "start": "random",
            "steps": 2,
            "clip": True,
        },
    },
    "softmax": {"network": {"kind": "linear"}},
    "rbf": {"network": {"kind": "rbf"}},
    "mpdbm": {"network": DBM, "objective": {"kind": "multi-prediction"}},
}
TRAINING = {"epochs": 2, "rate": 0.1, "rate_divisor": 1.05, "final_rate_share": 0.5, "l2": 0.01}
TRAINING |= {"final_momentum": 0.9, "final_momentum_epoch": 2}


def fingerprint(name):
    """How far each parameter moved, and in what direction. In float32, which all CPUs have."""
    job = Job(Recipe(**RECIPES[name], training=TRAINING), 0, Backend("cpu", False))
    training = Training(job, sources.training_images(job.recipe)[:300], torch.device("cpu"))
    start = [p.detach().clone() for p in training.stepper.master.parameters()]
    while not training.done:
        next_epochs([training])
    numbers = []
    for before, after in zip(start, training.stepper.master.parameters(), strict=True):
        moved = (after.detach() - before).flatten()
        numbers += [float(moved.norm()), float(moved @ torch.arange(len(moved)).cos())]
    return numbers


def entry(name):
    recipe = Recipe(**RECIPES[name], training=TRAINING)
    return ", ".join([name, *corrections(recipe, bfloat16=False)])


@pytest.mark.parametrize("name", RECIPES)
def test_training_gives_what_was_recorded_under_its_name(name):
    assert fingerprint(name) == pytest.approx(
        json.loads(RECORD.read_text())[entry(name)], 2e-3, 2e-5
    )


if __name__ == "__main__":
    recorded = json.loads(RECORD.read_text()) if RECORD.exists() else {}
    recorded |= {entry(name): fingerprint(name) for name in RECIPES if entry(name) not in recorded}
    RECORD.write_text(json.dumps(recorded, indent=1))
