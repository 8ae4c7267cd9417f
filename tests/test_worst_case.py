"""The worst-case search, on models whose true error is known."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch import nn

from fgsm_repro.api import attack, examples
from fgsm_repro.attacks.worst_case.strategy import Search
from fgsm_repro.render import terminal

from .conftest import Around


def linear(seed, classes, count=40, inputs=30):
    torch.manual_seed(seed)
    net, x = nn.Linear(inputs, classes).requires_grad_(False), torch.rand(count, inputs)
    net.weight -= net.weight.mean(1, keepdim=True)
    net.weight *= torch.rand(classes, 1) + 0.3
    net.bias.zero_()
    return net, x, net(x).argmax(1)


def true_mistakes(net, x, y, eps):
    """For each other class, a linear model's worst case is a corner of the box."""
    towards = net.weight[None] - net.weight[y][:, None]
    corners = (x[:, None] + eps * towards.sign()).clamp(0, 1)
    return int(((towards * corners).sum(2) > 0).any(1).sum())


def worst(model, x, y, eps, **options):
    return attack(model, (x, y), eps, attacks="worst-case", **options).rows[1:]


@settings(max_examples=12)
@given(st.integers(0, 1000), st.sampled_from([2, 3, 10, 100, 1000]), st.floats(0.003, 0.05))
def test_it_finds_the_closed_form_of_a_linear_model(seed, classes, eps):
    net, x, y = linear(seed, classes)
    assert worst(net, x, y, eps, budget=0.3)[0]["mistakes"] == true_mistakes(net, x, y, eps)


@settings(max_examples=8)
@given(st.floats(0.001, 0.4), st.sampled_from([(30,), (5, 6), (1, 5, 6), (5, 2, 3)]))
def test_every_example_is_within_eps_and_the_bounds_to_the_last_bit(eps, shape):
    net, x, y = linear(0, 4, count=10)
    x, model = x.view(-1, *shape), nn.Sequential(nn.Flatten(), net)
    made = examples(model, x, y, eps, attack="worst-case", budget=0.05)
    assert (made - x).abs().max() <= eps
    assert 0 <= made.min() <= made.max() <= 1
    assert (model(made).argmax(1) != y).sum() == worst(model, x, y, eps, budget=0.05)[0]["mistakes"]


MASKS = {
    "detached": lambda x: x.detach(),
    "rounded": lambda x: (x * 1e4).round() / 1e4,
    "NaN": lambda x: x + torch.where(x < 2, 0, (-x - 1).sqrt()),
    "reversed": lambda x: 2 * x.detach() - x,
}


@pytest.mark.parametrize("mask", MASKS)
def test_it_needs_no_gradient(mask):
    net, x, y = linear(1, 3)
    (found,) = worst(Around(net, lambda net, x: net(MASKS[mask](x))), x, y, 0.03)
    assert 10 < true_mistakes(net, x, y, 0.03) - 1 <= found["mistakes"] < 40


def test_the_error_never_falls_and_is_never_below_another_attacks():
    net, x, y = linear(2, 5)
    model, sizes = (
        Around(net, lambda net, x: net(x + 0.05 * (200 * x).sin())),
        [0.002, 0.004, 0.005, 0.01],
    )
    y = model(x).argmax(1)
    rows = attack(model, (x, y), sizes, attacks=["fgsm", "pgd", "worst-case"], budget=0.01).rows
    fgsm, pgd, ours = np.array([each["mistakes"] for each in rows[1:]]).reshape(3, 4)
    assert (np.diff(ours) >= 0).all()
    assert (ours >= np.maximum(fgsm, pgd)).all()


def test_a_budget_buys_more_and_a_short_search_says_that_it_was_still_rising():
    net, x, y = linear(3, 3, count=400, inputs=200)
    model = Around(net, lambda net, x: net(x.detach()))
    short, full = (attack(model, (x, y), 0.02, attacks="worst-case", budget=b) for b in (0.01, 0.5))
    assert short.rows[1]["mistakes"] < full.rows[1]["mistakes"]
    assert short.rows[1]["still_rising"]
    assert "--budget" in short.notes[0]


def test_a_default_run_exposes_masking_and_accuses_no_plain_net():
    net, x, y = linear(4, 3, count=200)
    masked = attack(
        Around(net, lambda net, x: net(x.detach() + 1e-3 * (1e5 * x).sin())), (x, y), 0.08
    )
    assert masked.rows[1]["error"] < 50
    assert "gradient masking" in " ".join(masked.notes)
    assert "--attack worst-case" in " ".join(masked.notes)
    deep = nn.Sequential(
        nn.Linear(30, 60), nn.ReLU(), nn.Linear(60, 60), nn.ReLU(), nn.Linear(60, 5)
    )
    plain = attack(lambda x: deep(9 * (x - 0.5)), (x, deep(9 * (x - 0.5)).argmax(1)), 0.03)
    assert "mask" not in " ".join(plain.notes)


# Both models give the same scores, but one has the opposite of the true gradient.
LEAKING_MODELS = """
import torch

class Leaking(torch.nn.Linear):
    def forward(self, x):
        return super().forward(2 * x.detach() - x)

honest, leaking = torch.nn.Linear(30, 3), Leaking(30, 3)
"""
LEAKING_STUDY = """
eps: 0.2
models:
  honest: {load: {model: "net.py:honest", weights: w.pt}, data: {test: d.npz}}
  leaking: {load: {model: "net.py:leaking", weights: w.pt}, data: {test: d.npz}}
measurements:
  errors: {kind: error, attacks: [none, fgsm]}
"""


@pytest.mark.parametrize("diagnose", [True, False])
def test_a_study_names_the_model_whose_fgsm_error_is_below_its_clean_one(cli, diagnose):
    net, x, y = linear(4, 3, count=1000)
    y[:20] = net(x[:20]).argsort(1)[:, 1]
    np.savez("d.npz", x=x.numpy(), y=y.numpy())
    torch.save(net.state_dict(), "w.pt")
    Path("net.py").write_text(LEAKING_MODELS)
    Path("study.yaml").write_text(LEAKING_STUDY)
    ran = cli(f"run study.yaml --json --set measurements.errors.diagnose={diagnose}")
    (note,) = [note for note in ran.json["notes"] if "masking" in note]
    assert note.startswith("leaking: ")
    assert "the FGSM error is below the clean error" in note


def test_the_default_check_spends_little_on_survivors_that_cannot_move_its_figure():
    net, x, y = linear(4, 3, count=1000)
    calls = []

    def counted(net, x):
        calls.append(len(x))
        return net(x)

    # FGSM breaks every input with a wrong label, which leaves two that nothing can break.
    y[2:] = (y[2:] + 1) % 3
    outcome = attack(Around(net, counted), (x, y), 1e-5)
    assert outcome.diagnostics[-1]["mistakes"] == 998
    assert len(calls) < 100


def saved_linear():
    net, x, y = linear(5, 3)
    np.savez("d.npz", x=x.numpy(), y=y.numpy())
    torch.save(net.state_dict(), "w.pt")
    Path("net.py").write_text("import torch\nnet = torch.nn.Linear(30, 3)")
    return net, x, y


def test_progress_moves_within_a_pool_and_never_goes_back(cli, monkeypatch):
    saved_linear()
    monkeypatch.setattr(terminal, "_SECONDS_BETWEEN_LINES", -1)
    ran = cli(
        "attack --model net.py:net --weights w.pt --data d.npz --eps 0.01,0.02 --attack worst-case"
    )
    shares = [int(share) for share in re.findall(r"(\d+)% done", ran.err)]
    assert shares == sorted(shares)
    assert any(0 < share < 50 for share in shares)
    assert 50 < shares[-1] <= 100


def test_ctrl_c_keeps_what_was_found(cli, monkeypatch):
    net, x, y = saved_linear()

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Search, "_play", interrupt)
    ran = cli(
        "attack --model net.py:net --weights w.pt --data d.npz --eps 0.02,0.04 --attack worst-case"
    )
    assert ran.status == 1
    assert "unfinished" in ran.out
    result = json.loads(Path("runs/attack/result.json").read_text())
    assert result["unfinished"]
    assert [each["mistakes"] for each in result["rows"][1:]] == [true_mistakes(net, x, y, 0.02)] * 2
