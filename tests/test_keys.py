"""Adding a setting renames nothing, and what 0.3.0 stored is found and gives its numbers again."""

import json
import shutil
from pathlib import Path

import pytest
import safetensors.torch
import torch
from safetensors import safe_open

from fgsm_repro import api
from fgsm_repro.config import loading
from fgsm_repro.config.base import Settings
from fgsm_repro.config.hashing import hashed_form
from fgsm_repro.config.recipe import Recipe, TrainingSettings
from fgsm_repro.results import document
from fgsm_repro.scheduling.store import Store
from fgsm_repro.scheduling.trained import SHIPPED
from fgsm_repro.training.job import Backend, Job

from .test_loop import zeroed

FIXTURES = Path(__file__).parent / "fixtures"
OLD = FIXTURES / "format-1"


def defaults(schema=Settings):
    found = {}
    for child in schema.__subclasses__():
        if child.__module__.startswith("fgsm_repro.config"):
            found |= defaults(child) | {
                f"{child.__name__}.{name}": hashed_form(
                    field.get_default(call_default_factory=True)
                )
                for name, field in child.model_fields.items()
                if not field.is_required()
            }
    return found


def test_no_default_has_changed():
    """A hash leaves defaults out. Record a new setting with: python -m tests.test_keys"""
    assert defaults() == json.loads((FIXTURES / "defaults.json").read_text())


def test_a_new_setting_at_its_default_changes_no_hash():
    later = type(
        "TrainingSettings",
        (TrainingSettings,),
        {"__annotations__": {"new": int}, "new": 3, "__module__": __name__},
    )
    now = hashed_form(TrainingSettings(epochs=1, rate=0.1))
    assert (
        hashed_form(later(epochs=1, rate=0.1))
        == now
        != hashed_form(later(epochs=1, rate=0.1, new=4))
    )


def test_only_the_models_that_a_correction_changes_are_renamed():
    renamed = {
        name
        for name, old in json.loads((OLD / "keys.json").read_text()).items()
        if Job(Recipe(**old["recipe"]), 0, Backend("cpu", True)).key != old["key"]
    }
    wanted = {
        "mnist-controls l1",
        "mnist-controls small-l1",
        "mnist-rubbish sigmoid",
        "mnist-mpdbm mpdbm",
    }
    assert renamed == wanted


def test_a_stored_model_and_result_of_format_1_give_their_rows_again(cli):
    (model,), old = OLD.glob("*.safetensors"), document.read(OLD / "result.json")
    Store().folder.mkdir(parents=True)
    shutil.copy(model, Store().folder)
    assert loading.load(str(OLD / "config.yaml")).config_hash == old.provenance["config_hash"]
    ran = cli("run --json --device cpu", OLD / "config.yaml")
    assert "Training" not in ran.err
    for ours, theirs in zip(ran.json["rows"], old.rows, strict=True):
        numbers = [
            {k: v for k, v in each.items() if not k.endswith("_interval")}
            for each in (ours, theirs)
        ]
        assert numbers[0] == pytest.approx(numbers[1], abs=2e-4)
    assert api.load(model)(torch.zeros(3, 1, 28, 28)).shape == (3, 2)


def test_a_zeroed_block_is_noticed_in_a_model_that_has_no_checksum():
    shipped = SHIPPED / "maxout.safetensors"
    with safe_open(shipped, "pt") as file:
        metadata = {key: file.metadata()[key] for key in ("format", "recipe", "seed", "log")}
    content = safetensors.torch.save(safetensors.torch.load_file(shipped), metadata)
    Path("whole.safetensors").write_bytes(content)
    Path("damaged.safetensors").write_bytes(zeroed(content))
    assert api.load("whole.safetensors")
    with pytest.raises(api.BadInput, match="damaged"):
        api.load("damaged.safetensors")


if __name__ == "__main__":
    pinned = json.loads((FIXTURES / "defaults.json").read_text())
    (FIXTURES / "defaults.json").write_text(
        json.dumps(defaults() | pinned, indent=1, sort_keys=True) + "\n"
    )
