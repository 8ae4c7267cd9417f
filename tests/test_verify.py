"""`verify`, and the two nets that ship in the package."""

import json
import shutil
from pathlib import Path

import pytest
import torch

from fgsm_repro import api
from fgsm_repro.attacks import catalogue, fgsm
from fgsm_repro.config import loading
from fgsm_repro.data.builtin import mnist
from fgsm_repro.files import RESULTS
from fgsm_repro.pipeline.verification import Number
from fgsm_repro.results import document

from .conftest import row

VERIFY = "verify maxout.clean_error maxout.fgsm_error"


def test_it_agrees_and_says_what_it_cannot_check(cli):
    ran = cli(f"{VERIFY} mpdbm.fgsm_error")
    assert ran.status == 0, ran.out + ran.err
    assert "2 claim(s)" in ran.out
    assert "fgsm-repro run mnist-mpdbm" in ran.out
    assert not Path("cache").exists()
    assert cli("verify mnist-mpdbm").status == 1
    cli("verify maxout.fgsm_eror").refused("'maxout.fgsm_error'")


def test_it_fails_on_a_halved_eps(cli, monkeypatch):
    monkeypatch.setattr(catalogue, "sign_step", lambda x, d, *rest: fgsm.sign_step(x, d / 2, *rest))
    ran = cli(VERIFY)
    assert ran.status == 1
    assert "reference: maxout.fgsm_error." in ran.err


@pytest.mark.parametrize("part", ["row", "row and claim", "verdict"])
def test_it_fails_on_an_edited_result(cli, part):
    shutil.copytree(RESULTS / "paper/mnist-maxout", "edited/paper/mnist-maxout")
    path = Path("edited/paper/mnist-maxout/result.json")
    result = json.loads(path.read_text())
    claim = result["claims"][0]
    if "row" in part:
        row(result, attack="none", seed=0)["error"] -= 0.05
    if "claim" in part:
        claim["values"][0] -= 0.05
        claim["mean"] = round(sum(claim["values"]) / len(claim["values"]), 4)
    if part == "verdict":
        claim["verdict"] = "differs" if claim["verdict"] == "reproduced" else "reproduced"
    path.write_text(json.dumps(result))
    ran = cli(f"{VERIFY} --against edited")
    assert ran.status == 1
    assert "reference: maxout.clean_error." in ran.err


@pytest.mark.parametrize(
    ("gradient", "images", "allowed"),
    [("exact", 1, True), ("exact", 5, False), ("textbook", 5, True), ("textbook", 15, False)],
)
def test_only_the_textbook_gradient_may_round_several_images_differently(gradient, images, allowed):
    reading = loading.stock("mnist-maxout", "paper").claims["maxout.fgsm_error"]
    measured = {"n": 10_000, "error": 17.0, "gradient": gradient}
    number = Number("claim", "claim", reading, measured)
    assert (images / 100 <= number.allowance()) == allowed


@pytest.mark.parametrize(
    ("name", "model"), [("maxout", "maxout"), ("maxout-adversarial", "adversarial")]
)
def test_a_shipped_net_is_a_scored_seed_and_needs_no_training(cli, name, model):
    scored = document.reference("mnist-adv-training", "paper").model_dump()
    wanted = row(scored, measurement="errors", model=model, attack="none", seed=0)["mistakes"]
    net, digits = api.load(name), mnist.pixels(train=False)
    assert isinstance(net, torch.nn.Module)
    assert (net(digits.x / 255).argmax(1) != digits.y).sum() == pytest.approx(wanted, abs=1)
    found = cli(f"attack --model {name} --data mnist --eps 0 --json").json
    assert found["rows"][0]["mistakes"] == pytest.approx(wanted, abs=1)
    assert not Path("cache").exists()
