"""The quick maxout run, and the mistakes that `check` must catch in it."""

import json
import shutil
from pathlib import Path

import pytest
import torch

from fgsm_repro.attacks import batch, catalogue, fgsm, gradients
from fgsm_repro.files import RESULTS
from fgsm_repro.models.layered import Layered
from fgsm_repro.models.noise import Noise

from .conftest import row

RUN = "run mnist-maxout --profile quick --device cpu --json"


@pytest.fixture
def shared_store(own_folders, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("FGSM_REPRO_CACHE", str(tmp_path_factory.getbasetemp() / "quick-maxout"))


def test_quick_maxout_learns_is_fooled_and_passes_the_check(cli, shared_store):
    result = cli(RUN).json
    assert row(result, attack="none")["error"] < 1.6
    assert 75 < row(result, attack="fgsm", gradient="textbook")["error"] < 98
    assert row(result, attack="fgsm", gradient="exact")["error"] > 99
    assert cli("check").status == 0


def flip_the_sign(monkeypatch):
    monkeypatch.setattr(catalogue, "sign_step", lambda x, d, *rest: fgsm.sign_step(x, -d, *rest))


def halve_eps(monkeypatch):
    monkeypatch.setattr(catalogue, "sign_step", lambda x, d, *rest: fgsm.sign_step(x, d / 2, *rest))


def leave_dropout_on(monkeypatch):
    def gradient(model, x, *rest):
        noise = Noise(torch.randint(-(2**15), 2**15, (2_000_000,)).short())
        dropped = gradients.loss_gradient(
            lambda x: Layered.forward(model, x, noise), model.output, x, *rest
        )
        return model(x), dropped[1]

    monkeypatch.setattr(batch, "input_gradient", gradient)


@pytest.mark.parametrize("mistake", [flip_the_sign, halve_eps, leave_dropout_on])
def test_check_catches(cli, shared_store, monkeypatch, mistake):
    mistake(monkeypatch)
    assert cli(RUN).status == 0
    checked = cli("check runs/quick --against", RESULTS)
    assert checked.status == 1
    assert "attack=fgsm gradient=exact eps=0.25" in checked.out


def test_check_catches_an_adversarial_training_that_is_undone(cli):
    shutil.copytree(RESULTS / "quick/mnist-adv-training", "fresh")
    result = json.loads(Path("fresh/result.json").read_text())
    row(result, measurement="errors", model="adversarial", attack="fgsm", gradient="exact")[
        "error"
    ] *= 3
    Path("fresh/result.json").write_text(json.dumps(result))
    assert "model=adversarial attack=fgsm gradient=exact" in cli("check fresh").out


def test_check_catches_a_missing_row_and_a_missing_value(cli):
    shutil.copytree(RESULTS / "quick/mnist-softmax", "fresh")
    assert cli("check fresh").status == 0
    result = json.loads(Path("fresh/result.json").read_text())
    result["rows"].pop()
    result["claims"][0]["mean"] = None
    Path("fresh/result.json").write_text(json.dumps(result))
    checked = cli("check fresh")
    assert checked.status == 1
    assert "is missing" in checked.out
    assert "softmax.fgsm_error is null" in checked.out


def test_a_check_of_nothing_fails(cli):
    Path("empty").mkdir()
    assert cli("check empty").status == 1
    assert cli("check").status == 1
    assert cli("check --against empty", RESULTS / "quick").status == 1
    Path("empty/result.json").write_text('{"format": 1, "experiment"')
    cli("check empty").refused("result.json", "damaged")
    Path("empty/result.json").write_text('{"format": 2}')
    cli("check empty").refused("format is 2")


def test_a_bound_too_wide_to_check_anything_is_called_unchecked(cli):
    ran = cli("check", RESULTS / "quick/cifar10-rubbish")
    assert ran.status == 0
    assert "unchecked: cifar_rubbish.share_of_frogs" in ran.out
    assert "unchecked" not in cli("check", RESULTS / "quick/mnist-maxout").out
