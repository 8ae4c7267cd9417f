"""A replayed step gives the general step's weights, and a module that it would not is left out."""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
import torch

from fgsm_repro.config import loading
from fgsm_repro.data import sources
from fgsm_repro.models.external.surroundings import torch_seeded
from fgsm_repro.models.networks import initialised
from fgsm_repro.scheduling import plan
from fgsm_repro.training.fast import cuda_graphs
from fgsm_repro.training.fast.graphed import GraphedStepper
from fgsm_repro.training.fast.replayed import ReplayingStepper
from fgsm_repro.training.job import Backend
from fgsm_repro.training.loop import Training, next_epochs
from fgsm_repro.training.step import GeneralStepper

NET = """
import random
import numpy as np
import torch
from torch import nn

import beside_the_net as helpers

CALLS, DRAWS = [], np.random.default_rng(0)

class Net(nn.Module):
    calls = 0

    def __init__(self):
        super().__init__()
        self.convolution, self.norm = nn.Conv2d(1, 4, 4, 2, 1, bias=False), nn.BatchNorm2d(4)
        self.head = nn.Sequential(nn.Flatten(), nn.Dropout(0.2), nn.Linear(4 * 14 * 14, 10))
        self.unused = nn.Linear(2, 2)
        self.steps, self.own = 0, random.Random(0)
        self.register_buffer("count", torch.zeros(()))

    def forward(self, x):
        h = self.norm(self.convolution(x)).relu()
        if self.training:
            {line}
        return self.head(h)
"""
HELPERS = """
from functools import partial

steps = 0

def counter():
    count = 0
    def tick():
        nonlocal count
        count += 1
    return tick

class Clock:
    ticks = 0
    def __call__(self):
        self.ticks += 1

def remember(seen=[]):
    seen.append(1)

tick, clock, append, add = counter(), Clock(), [].append, partial(list.append, [])
"""
STEPS = 8
DEFENCE = {"kind": "adversarial", "eps": 0.1, "start": "random", "clip": True}


def job_of(line="pass", *, device="cpu", bfloat16=False, epochs=1, **settings):
    Path("net.py").write_text(NET.format(line=line))
    Path("beside_the_net.py").write_text(HELPERS)
    model = {
        "network": {"kind": "module", "source": "net.py:Net"},
        "data": {"images": [0, 20 * STEPS], "augment": True},
        "training": {"epochs": epochs, "optimizer": "sgd", "rate": 0.01, "batch": 20},
    }
    document = {"models": {"net": model | settings}, "measurements": {"e": {"kind": "error"}}}
    return plan.members(loading.load(document).variants[0], 0, Backend(device, bfloat16))[0]


def trained(kind, job, device, momenta=(0.5,)):
    """Train for an epoch at each momentum, with a rate that changes at every step."""
    images = sources.training_images(job.recipe)
    model = initialised(job.recipe, 0, images)
    stepper = kind(job.recipe, model, images.to(device), (0, 1), bfloat16=job.bfloat16)
    for epoch, momentum in enumerate(momenta):
        stepper.start_epoch(100 * epoch, torch.linspace(0.02, 0.005, STEPS) / (epoch + 1), momentum)
        for index in range(STEPS):
            stepper.step(index)
        stepper.wait()
    return stepper


def fast_and_general(job, device, **options):
    fast = GraphedStepper if device.type == "cuda" else ReplayingStepper
    return (trained(kind, job, device, **options) for kind in (fast, GeneralStepper))


def assert_same_weights(first, second, device):
    slack = 1e-5 if device.type == "cuda" else 0
    states = (stepper.master.state_dict() for stepper in (first, second))
    torch.testing.assert_close(*states, atol=slack, rtol=slack)


@pytest.mark.parametrize("bfloat16", [False, True])
@pytest.mark.parametrize(
    "objective",
    [
        {"kind": "plain"},
        {"kind": "adversarial", "eps": 0.1},
        {"kind": "noise", "distribution": "sign", "eps": 0.1},
        DEFENCE | {"alpha": 0, "steps": 3},
        DEFENCE | {"mode": "train"},
    ],
    ids=str,
)
def test_a_replay_keeps_batch_statistics_and_dropout(objective, bfloat16, device):
    job = job_of(device=device.type, bfloat16=bfloat16, objective=objective)
    replayed, general = fast_and_general(job, device)
    assert replayed.graph if device.type == "cuda" else replayed.replay
    assert_same_weights(replayed, general, device)


@pytest.mark.parametrize("optimizer", ["sgd", "adam", "adamw", "pylearn2"])
def test_a_replay_follows_the_rate_and_the_momentum(optimizer, device):
    training = {"epochs": 4, "optimizer": optimizer, "rate": 0.01, "batch": 20, "l2": 0.01}
    job = job_of(device=device.type, training=training)
    replayed, general = fast_and_general(job, device, momenta=(0, 0.5, 0.5, 0.9))
    assert replayed.graph if device.type == "cuda" else replayed.replay
    assert_same_weights(replayed, general, device)


@pytest.mark.parametrize("optimizer", ["sgd", "adam", "pylearn2"])
def test_the_step_that_a_gpu_captures_is_the_general_step_on_a_cpu(optimizer, monkeypatch):
    """A plain call stands in for the graph, so that CI checks all that the graph will hold."""
    cpu, dropout, captures = torch.device("cpu"), [], []

    def graph(steps, generator, changed):
        with cuda_graphs.undone(changed):
            steps()

        def replay():
            with torch_seeded(dropout[-1].initial_seed(), cpu):
                steps()

        captures.append(Mock(side_effect=replay))
        return captures[-1]

    monkeypatch.setattr(cuda_graphs, "Replay", graph)
    monkeypatch.setattr(cuda_graphs, "drawing_from", lambda own: nullcontext(dropout.append(own)))
    monkeypatch.setattr(cuda_graphs, "check_that_nothing_waits", Mock())
    job = job_of(training={"epochs": 4, "optimizer": optimizer, "rate": 0.01, "batch": 20})
    graphed, general = (
        trained(kind, job, cpu, (0, 0.5, 0.5, 0.9)) for kind in (GraphedStepper, GeneralStepper)
    )
    assert [each.call_count for each in captures] == [STEPS - 2, 2 * STEPS - 1, STEPS - 1]
    assert_same_weights(graphed, general, cpu)


@pytest.mark.parametrize("device", ["cuda"], indirect=True)
def test_a_step_that_waits_for_the_gpu_is_replayed_without_a_graph(device):
    job = job_of("torch.linalg.inv(torch.eye(2, device=x.device))", device=device.type)
    replayed, general = fast_and_general(job, device)
    assert replayed.replay and replayed.graph is None
    assert_same_weights(replayed, general, device)


@pytest.mark.parametrize("device", ["cuda"], indirect=True)
def test_graphs_that_run_at_once_keep_their_own_dropout(device):
    job = job_of(device=device.type, epochs=40)
    images = sources.training_images(job.recipe)
    alone, *together = (Training(replace(job, seed=seed), images, device) for seed in (0, 0, 1, 2))
    for trainings in ([alone], together):
        while running := [training for training in trainings if not training.done]:
            next_epochs(running)
    assert all(training.stepper.graph for training in together)
    assert_same_weights(alone.stepper, together[0].stepper, device)


@pytest.mark.parametrize("device", ["cuda"], indirect=True)
def test_a_deep_net_under_pgd_is_replayed(device):
    """Any difference in rounding flips some of PGD's signs, and the replay is then refused."""
    source = "fgsm_repro.models.convnets:resnet"
    network = {"kind": "module", "source": source, "options": {"channels": 1, "blocks": 1}}
    job = job_of(device="cuda", bfloat16=True, network=network, objective=DEFENCE | {"steps": 5})
    assert trained(GraphedStepper, job, device).graph


# Each of these does nothing unusual in the steps on which the replay is compared.
UNSAFE = {
    "an attribute": "self.steps += 1; h = h * (1 + (self.steps > 5))",
    "a variable of the class": "Net.calls += 1",
    "a variable of the file": "CALLS.append(1)",
    "a variable of another file": "helpers.steps += 1",
    "a closure": "helpers.tick()",
    "a callable object": "helpers.clock()",
    "a default argument": "helpers.remember()",
    "a bound method": "helpers.append(1)",
    "a partial function": "helpers.add(1)",
    "Python's generator": "h = h * (random.random() < 2)",
    "NumPy's generator": "h = h * (np.random.rand() < 2)",
    "a generator of the file": "h = h * (DRAWS.random() < 2)",
    "a generator of its own": "h = h * (self.own.random() < 2)",
    "a branch on a value": "self.count += 1; h = 2 * h if self.count > 5 else h",
    "a value as a number": "self.count += 1; h = h * max(self.count.item() - 5, 1)",
    "a value as a list": "self.count += 1; h = h * max(self.count.tolist() - 5, 1)",
    "a value in NumPy": "self.count += 1; h = h * max(float(self.count.cpu().numpy()) - 5, 1)",
    "a shape from values": "self.count += 1; h = h * (1 + len((self.count > 5).nonzero()))",
    "work on another device": "torch.rand(1, device='cpu' if x.is_cuda else 'meta')",
    "a buffer that is replaced": "self.count = self.count + 1",
    "a weight that is replaced": "self.unused.weight.data = self.unused.weight.data.clamp(-9, 9)",
}


@pytest.mark.parametrize("name", UNSAFE)
def test_a_module_that_a_trace_would_freeze_trains_by_the_general_step(name, device):
    job = job_of(UNSAFE[name], device=device.type)
    replayed, general = fast_and_general(job, device)
    assert replayed.replay is None
    assert_same_weights(replayed, general, device)


def test_a_trace_that_differs_from_the_general_step_is_dropped(device):
    # NumPy is called inside a backward pass here, where only the comparison can find it.
    hook = "h.register_hook(lambda g: torch.as_tensor(g.cpu().numpy().copy()).to(g.device))"
    job = job_of(hook, device=device.type)
    replayed, general = fast_and_general(job, device)
    assert replayed.replay is None
    assert_same_weights(replayed, general, device)


def test_a_weight_that_changes_between_passes_is_cast_again(device):
    line = "self.head[2].weight.data.mul_(0.9)"
    job = job_of(line, device=device.type, bfloat16=True, objective=DEFENCE | {"steps": 2})
    replayed, general = fast_and_general(job, device)
    assert_same_weights(replayed, general, device)


@pytest.mark.parametrize("source", ["timm:resnet10t", "torchvision:squeezenet1_1"])
def test_the_libraries_own_nets_are_replayed(source, device):
    images = np.random.default_rng(0).random((2 * STEPS, 3, 32, 32), np.float32)
    np.savez("colour.npz", x=images, y=np.arange(2 * STEPS) % 2)
    job = job_of(
        device=device.type,
        network={"kind": "module", "source": source, "options": {"num_classes": 2}},
        data={"train": "colour.npz", "test": "colour.npz"},
        training={"epochs": 1, "optimizer": "sgd", "rate": 0.01, "batch": 2},
    )
    if device.type == "cuda":
        assert trained(GraphedStepper, job, device).graph
    else:
        assert trained(ReplayingStepper, job, device).replay


def test_a_lazy_import_that_is_never_used_does_not_stop_the_replay():
    job = job_of()
    Path("net.py").write_text("lazy import not_installed" + NET.format(line="pass"))
    assert trained(ReplayingStepper, job, torch.device("cpu")).replay


def test_only_a_long_training_is_traced():
    for epochs, traced in ((1, False), (100, True)):
        job = job_of(epochs=epochs)
        training = Training(job, sources.training_images(job.recipe), torch.device("cpu"))
        assert isinstance(training.stepper, ReplayingStepper) == traced
