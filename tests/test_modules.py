"""Training any module, with the optimisers and the defences that followed the paper."""

import copy
import re
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
import torch.nn.functional as F

from fgsm_repro import api
from fgsm_repro.config import loading
from fgsm_repro.data import sources
from fgsm_repro.data.builtin import mnist
from fgsm_repro.models.noise import Noise
from fgsm_repro.scheduling import plan, trainer
from fgsm_repro.scheduling.store import Store
from fgsm_repro.training import schedule
from fgsm_repro.training.history import collapse
from fgsm_repro.training.job import Backend
from fgsm_repro.training.loop import Training

from .conftest import REPOSITORY, row

NET = """
from torch import nn
from parts import WIDTH
def make(dropout=0.2):
    return nn.Sequential(
        nn.Conv2d(1, WIDTH, 4, 2, 1, bias=False), nn.BatchNorm2d(WIDTH), nn.ReLU(), nn.Flatten(),
        nn.Dropout(dropout), nn.Linear(WIDTH * 14 * 14, 10),
    )
"""
SCALED = """
from torch import nn
{at_the_top}
class Net(nn.Sequential):
    def __init__(self):
        super().__init__(nn.Flatten(), nn.Linear(784, 10))
    def forward(self, x):
        {in_forward}
        return super().forward(x) * factor.FACTOR
"""
CPU = torch.device("cpu")
DEFENCE = {"kind": "adversarial", "eps": 0.1, "alpha": 0, "start": "random", "clip": True}


@pytest.fixture(autouse=True)
def own_files(own_folders):
    Path("net.py").write_text(NET)
    Path("parts.py").write_text("WIDTH = 4")


def config(network=(), training=(), **more):
    model = {
        "network": {"kind": "module", "source": "net.py:make"} | dict(network),
        "data": {"images": [0, 500]},
        "training": {"epochs": 3, "optimizer": "adam", "rate": 0.01, "batch": 50} | dict(training),
    }
    return {"models": {"net": model | more}, "measurements": {"e": {"kind": "error", "limit": 300}}}


def job_of(document, bfloat16=False):
    return plan.members(loading.load(document).variants[0], 0, Backend("cpu", bfloat16))[0]


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_a_module_learns_and_keeps_its_batch_statistics(precision):
    state = torch.get_rng_state()
    found = api.run(config(training={"precision": precision}), device="cpu")
    net, digits = found.models["net"], mnist.pixels(train=False)[:300]
    assert found.rows[0]["mistakes"] == (net(digits.x / 255).argmax(1) != digits.y).sum() < 90
    assert net[1].num_batches_tracked == 30
    assert net[1].running_mean.dtype == torch.float32
    assert torch.equal(state, torch.get_rng_state())


OBJECTIVES = {
    "plain": {"kind": "plain"},
    "Wong": DEFENCE | {"step_size": 0.125},
    "Wong, in train mode": DEFENCE | {"mode": "train"},
    "Madry": DEFENCE | {"steps": 3, "step_size": 0.03, "clip_start": True},
    "N-FGSM": DEFENCE
    | {"clip_start": True, "start_range": 2, "step_size": 0.1, "projection": "none"},
}


@pytest.mark.parametrize("optimizer", ["sgd", "adam", "adamw"])
@pytest.mark.parametrize("name", OBJECTIVES)
def test_the_step_is_that_of_a_plain_loop(name, optimizer):
    settings = {"optimizer": optimizer, "l2": 0.01, "schedule": "cosine"}
    job = job_of(config({"options": {"dropout": 0}}, settings, objective=OBJECTIVES[name]))
    training = Training(job, sources.training_images(job.recipe), CPU)
    stepper, wanted = training.stepper, OBJECTIVES[name]
    net = copy.deepcopy(stepper.master.adapter.module)
    start_weights = copy.deepcopy(net.state_dict())
    groups = [
        {
            "params": [p for p in net.parameters() if (p.ndim > 1) == decays],
            "weight_decay": 0.01 * decays,
        }
        for decays in (True, False)
    ]
    kinds = {"sgd": lambda g: torch.optim.SGD(g, momentum=0.5), "adam": torch.optim.Adam}
    plain = kinds.get(optimizer, torch.optim.AdamW)(groups)
    training.start_epoch()
    for index, rate in enumerate(schedule.rates(job.recipe.training, 0, 0, 10).tolist()[:3]):
        stepper.step(index)
        batch = stepper.images[stepper.order[index]]
        x = batch.x
        if name != "plain":
            start = (
                0.1
                * wanted.get("start_range", 1)
                * Noise(stepper.bits.view(torch.int16)).uniform(x)
            )
            x, radius = x + start, 9 if "projection" in wanted else 0.1
            x = x.clamp(0, 1) if "clip_start" in wanted else x
            for _ in range(wanted.get("steps", 1)):
                loss = F.cross_entropy(net.train("mode" in wanted)(x.requires_grad_()), batch.y)
                x = (
                    x.detach()
                    + wanted.get("step_size", 0.125) * torch.autograd.grad(loss, x)[0].sign()
                )
                x = x.clamp(batch.x - radius, batch.x + radius).clamp(0, 1)
        plain.zero_grad()
        F.cross_entropy(net.train()(x), batch.y).backward()
        for group in plain.param_groups:
            group["lr"] = rate
        plain.step()
    # Rounding can flip the sign of a tiny gradient, which Adam turns into a whole step.
    allowed = 0.01 if optimizer == "sgd" else 0.1
    ours, theirs = stepper.master.adapter.module.state_dict(), net.state_dict()
    for key in ("0.weight", "1.weight", "1.running_var", "5.weight", "5.bias"):
        moved = (theirs[key] - start_weights[key]).norm()
        assert (ours[key] - theirs[key]).norm() < allowed * moved, key


@pytest.mark.parametrize("optimizer", ["pylearn2", "sgd", "adamw"])
def test_stopping_after_every_epoch_changes_nothing(optimizer, tmp_path):
    stopping = {"early_stopping": {"validation": 100, "patience": 5}, "optimizer": optimizer}
    job, store = (
        job_of(config(training=stopping, objective=DEFENCE), True),
        Store(tmp_path / "broken"),
    )
    trainer.train([job], Store(), CPU)
    for _ in range(3):
        training = Training(job, sources.training_images(job.recipe), CPU)
        if checkpoint := store.load(job, checkpoint=True):
            training.resume(checkpoint)
        torch.rand(7)  # Whatever else the process draws must not matter.
        while not training.advance():
            pass
        store.save(job, training.checkpoint(), checkpoint=True)
    unbroken = Store().load(job)
    torch.testing.assert_close(training.outcome().tensors, unbroken.tensors, atol=0, rtol=0)
    assert training.log.history == unbroken.log.history


def test_the_key_follows_the_source_its_imports_and_the_data_but_not_their_place():
    digits = mnist.pixels(train=True)[:200]
    np.savez("d.npz", x=digits.x[:, 0].numpy(), y=digits.y.numpy())
    document = config(training={"epochs": 1}, data={"train": "d.npz", "test": "d.npz"})

    def key():
        return api.run(document).provenance["trainings"][0]["key"]

    keys = [key()]
    Path("parts.py").write_text("WIDTH = 16")
    keys.append(key())
    Path("net.py").write_text(NET.replace("ReLU", "SiLU"))
    keys.append(key())
    np.savez("d.npz", x=digits.x[1:, 0].numpy(), y=digits.y[1:].numpy())
    keys.append(key())
    Path("d.npz").rename("moved.npz")
    document["models"]["net"]["data"] = {"train": "moved.npz", "test": "moved.npz"}
    assert key() == keys[-1]
    assert len(set(keys)) == 4


@pytest.mark.parametrize("source", ["scaled.v2.py:Net", "scaled:Net", "nets.scaled:Net"])
@pytest.mark.parametrize(
    ("at_the_top", "in_forward"), [("lazy import factor", "pass"), ("", "import factor")]
)
def test_an_import_that_runs_late_is_in_the_key(source, at_the_top, in_forward, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    Path("nets").mkdir()
    for path in ("scaled.v2.py", "scaled.py", "nets/scaled.py"):
        Path(path).write_text(SCALED.format(at_the_top=at_the_top, in_forward=in_forward))
    found = []
    for factor in (1, 0.0):
        Path("factor.py").write_text(f"FACTOR = {factor}")
        found.append(api.run(config({"source": source}, {"epochs": 1})))
    first, second = (each.provenance["trainings"][0]["key"] for each in found)
    assert first != second
    assert found[0].rows[0]["error"] < 50 < found[1].rows[0]["error"]


def test_a_hubs_net_gets_the_datas_classes_and_starts_from_given_weights():
    np.savez("d.npz", x=np.random.rand(20, 3, 32, 32), y=np.arange(20) % 3)
    data, training = {"train": "d.npz", "test": "d.npz"}, {"epochs": 1, "batch": 10}
    first = api.run(config({"source": "timm:test_resnet"}, training, data=data)).models["net"]
    assert first.num_classes == 3
    torch.save(first.state_dict(), "start.pt")
    network = {"source": "timm:test_resnet", "weights": "start.pt", "mean": 0, "std": 1}
    second = api.run(config(network, training | {"rate": 1e-9}, data=data)).models["net"]
    torch.testing.assert_close(next(second.parameters()), next(first.parameters()))


def test_a_grid_gives_columns_and_a_history_gives_rows():
    document = config(objective=DEFENCE, vary={"objective.eps": [0, 0.1]}) | {"seeds": 2}
    document["measurements"]["history"] = {"kind": "history"}
    document["figures"] = {
        "grid": {
            "kind": "curves",
            "rows": {"measurement": "e"},
            "x": "objective.eps",
            "y": "error",
        },
        "loss": {"kind": "curves", "rows": {"measurement": "history"}, "x": "epoch", "y": "loss"},
    }
    found = api.run(document, out="out").result.model_dump()
    assert len(list(Store().folder.glob("*.safetensors"))) == 4
    assert found["figures"] == ["grid.png", "loss.png"]
    assert ",objective.eps," in Path("out/experiment/table.csv").read_text().partition("\n")[0]
    labels = {"measurement": "history", "seed": 1, "varied": {"objective.eps": 0.1}}
    first, last = (row(found, **labels, epoch=epoch, attack="none") for epoch in (1, 3))
    assert last["loss"] < first["loss"]
    assert row(found, **labels, epoch=3, attack="pgd")["error"] > last["error"]


def test_a_collapse_is_a_jump_or_a_gap_or_no_defence_at_all():
    def history(*errors):
        return [
            {"epoch": i, "error": min(a, 89), "fgsm_error": a, "pgd_error": b}
            for i, (a, b) in enumerate(errors, start=1)
        ]

    assert collapse(history((60, 70), (20, 25), (8, 12))) is None
    assert "from 20% after epoch 1 to 55% after epoch 2" in collapse(history((15, 20), (10, 55)))
    assert "where FGSM gives 3%" in collapse(history((3, 70)))
    assert "still 100%" in collapse(history((95, 100)))
    assert "with or without an attack" in collapse(history((89, 89)))
    assert collapse(history((75, 85))) is None


def test_a_run_says_when_a_net_collapses():
    notes = api.run(config(objective=DEFENCE | {"eps": 0.6})).notes
    assert any("collapsed" in note for note in notes)


def test_the_manual_goes_from_a_net_and_an_npz_to_the_trade_off(cli):
    page = (REPOSITORY / "docs/training.md").read_text()
    Path("net.py").write_text(re.search(r"```python\n(.*?)```", page, re.S)[1])
    Path("trade-off.yaml").write_text(re.search(r"```yaml\n(.*?)```", page, re.S)[1])
    for name, digits in (
        ("train", mnist.pixels(train=True)[:1000]),
        ("test", mnist.pixels(train=False)[:100]),
    ):
        np.savez(f"{name}.npz", x=digits.x[:, 0].numpy(), y=digits.y.numpy())
    found = cli(re.search(r"```sh\nfgsm-repro (.*?)\n", page)[1], "--json").json
    plain, defended = (
        row(found, measurement="errors", attack="pgd", varied={"objective.eps": eps})
        for eps in (0, 0.1)
    )
    assert defended["error"] < plain["error"] - 5
    assert Path("runs/paper/trade-off/trade-off.png").exists()
