"""The fast step against a plain one, written out here in float64."""

import math
from functools import partial
from unittest.mock import Mock

import pytest
import torch
import torch.nn.functional as F

from fgsm_repro.config.recipe import Recipe
from fgsm_repro.data.dataset import Images
from fgsm_repro.data.sources import describe
from fgsm_repro.models.networks import initialised
from fgsm_repro.models.noise import Noise
from fgsm_repro.training.fast import stepper as step
from fgsm_repro.training.fast.stepper import FastStepper
from fgsm_repro.training.step import GeneralStepper

from .test_trainer_version import CONVOLUTION, DENSE, RECIPES, TRAINING

RATE, MOMENTUM, MAX_NORM, BATCH = 0.1, 0.6, 0.8, 20
NETWORK = {"kind": "layered", "units": 12, "pieces": 3, "keep_input": 0.8, "keep_hidden": 0.5}
NETWORK |= {"max_norm": MAX_NORM, "output_max_norm": MAX_NORM, "initial_range": 0.05}
ADVERSARIAL = {"kind": "adversarial", "eps": 0.1, "alpha": 0.3}
THROUGH = ADVERSARIAL | {"direction": "rotation", "eps": 10}
THROUGH |= {"differentiable": True, "dropout": "shared"}


def without_ties(recipe, images):
    """Make a net whose biases differ, or pieces would tie on padding and on a fully dropped row."""
    model = initialised(recipe, 0, images)
    with torch.no_grad():
        for bias in (p for p in model.parameters() if p.ndim == 1):
            bias += torch.linspace(0, 0.1, len(bias))
    return model


def stepper_for(device, dtype=torch.float32, compiled=None, network=(), training=(), **recipe):
    recipe = Recipe(
        network=NETWORK | dict(network),
        training={"epochs": 1, "rate": RATE, "batch": BATCH} | dict(training),
        **recipe,
    )
    torch.manual_seed(0)
    x = torch.rand(3 * BATCH, *describe(recipe).shape)
    images = Images(x, torch.arange(len(x)) % 10)
    model = without_ties(recipe, images)
    stepper = FastStepper(recipe, model, images.to(device, dtype), compiled=compiled)
    stepper.start_epoch(0, torch.full((stepper.steps,), RATE), MOMENTUM)
    return stepper


def masks(noise, rows, layers=(0, 1, 2)):
    like = [torch.empty(rows, width).double() for width in (784, 12, 12)]
    return {i: 2 * noise.mask(like[i], 0.5) if i else noise.mask(like[0], 0.8) for i in layers}


def through(weights, x, network, dropout, start=0, stop=3):
    for index in range(start, stop):
        x = x * dropout.get(index, 1) @ weights[2 * index].T + weights[2 * index + 1]
        if index < 2:
            x = x.relu() if network.activation == "relu" else x.view(len(x), 3, -1).max(1).values
    return x


def scores(weights, x, network, noise):
    return through(weights, x, network, masks(noise, len(x)))


def adversarial_reference(objective, network, weights, x, targets, noise, cost):
    layer = objective.layer
    making = masks(noise, len(x)) if objective.dropout is True else {}
    if objective.differentiable:
        clean, attacked = masks(noise, len(x)), masks(noise, len(x), range(layer, 3))
    else:
        both = masks(noise, 2 * len(x))
        clean, attacked = ({i: m.chunk(2)[half] for i, m in both.items()} for half in (0, 1))
    making = clean if objective.dropout == "shared" else making
    point = through(weights, x.clone().requires_grad_(), network, making, stop=layer)
    loss = cost(through(weights, point, network, making, layer), targets)
    (gradient,) = torch.autograd.grad(loss, point, create_graph=True)
    change = objective.eps * gradient.sign()
    if objective.direction == "scaled":
        change = objective.eps * 28 * F.normalize(gradient, eps=1e-300)
    elif objective.direction == "rotation":
        along, angle = F.normalize(point), math.radians(objective.eps)
        across = F.normalize(gradient - along * (gradient * along).sum(1, True), eps=1e-300)
        turned = along * math.cos(angle) + across * math.sin(angle)
        change = turned * point.norm(dim=1, keepdim=True) - point
    if not objective.differentiable:
        point, change = through(weights, x, network, attacked, stop=layer), change.detach()
    first = cost(through(weights, x, network, clean), targets)
    second = cost(through(weights, point + change, network, attacked, layer), targets)
    return objective.alpha * first + (1 - objective.alpha) * second


def reference_loss(recipe, weights, x, y, noise):
    network, objective = recipe.network, recipe.objective

    def cost(z, targets):
        if network.output == "sigmoid":
            return F.binary_cross_entropy_with_logits(z, targets)
        return F.cross_entropy(z, targets)

    targets, other = F.one_hot(y, 10).double(), None
    if objective.kind == "noise":
        draw = noise.uniform(x)
        x = x + objective.eps * (draw.sign() if objective.distribution == "sign" else draw)
    elif objective.kind == "rubbish":
        other = noise.normal(x), torch.full_like(targets, 0.1 * (network.output == "softmax"))
    elif objective.kind == "adversarial":
        return adversarial_reference(objective, network, weights, x, targets, noise, cost)
    if other is None:
        return cost(scores(weights, x, network, noise), targets)
    first, second = scores(weights, torch.cat([x, other[0]]), network, noise).chunk(2)
    return objective.alpha * cost(first, targets) + (1 - objective.alpha) * cost(second, other[1])


def reference_step(recipe, weights, velocities, x, y, noise):
    loss = (
        reference_loss(recipe, weights, x, y, noise) + recipe.training.l1 * weights[0].abs().sum()
    )
    loss = loss + recipe.training.l2 / 2 * sum(w.square().sum() for w in weights[::2])
    gradients = torch.autograd.grad(loss, weights)
    with torch.no_grad():
        for w, v, g in zip(weights, velocities, gradients, strict=True):
            w += v.copy_(MOMENTUM * v - RATE * g)
            if w.ndim == 2:
                w *= (MAX_NORM / w.norm(dim=1, keepdim=True)).clamp(max=1)


def weights_of(stepper):
    return [p.detach().cpu().double() for p in stepper.master.parameters()]


def worst_error(start, ours, wanted):
    """Of any parameter's movement, relative to that movement."""
    triples = zip(start, ours, wanted, strict=True)
    return max(float((a - b.detach()).norm() / (b.detach() - s).norm()) for s, a, b in triples)


def error_against_reference(stepper):
    start = weights_of(stepper)
    weights = [w.clone().requires_grad_() for w in start]
    velocities = [torch.zeros_like(w) for w in start]
    for index in range(stepper.steps):
        stepper.step(index)
        stepper.wait()
        batch = stepper.images[stepper.order[index]].to("cpu", torch.float64)
        noise = Noise(stepper.bits.cpu().view(torch.int16))
        reference_step(stepper.recipe, weights, velocities, batch.x.flatten(1), batch.y, noise)
    return worst_error(start, weights_of(stepper), weights)


CASES = {
    "plain": {},
    "relu": {"network": {"activation": "relu"}},
    "sigmoid": {"network": {"output": "sigmoid"}},
    "decay": {"training": {"l1": 0.01, "l2": 0.1}},
    "signs": {"objective": {"kind": "noise", "distribution": "sign", "eps": 0.25}},
    "uniform": {"objective": {"kind": "noise", "distribution": "uniform", "eps": 0.25}},
    "rubbish": {"objective": {"kind": "rubbish", "alpha": 0.7}},
    "sigmoid rubbish": {"objective": {"kind": "rubbish"}, "network": {"output": "sigmoid"}},
    "adversarial": {"objective": ADVERSARIAL},
    "textbook": {"objective": ADVERSARIAL | {"gradient": "textbook"}},
    "scaled": {"objective": ADVERSARIAL | {"direction": "scaled"}},
    "rotation": {"objective": ADVERSARIAL | {"direction": "rotation", "eps": 10}},
    "first hidden": {"objective": ADVERSARIAL | {"layer": 1}},
    "last hidden": {"objective": ADVERSARIAL | {"layer": 2}},
    "own dropout": {"objective": ADVERSARIAL | {"dropout": True}},
    "shared dropout": {"objective": ADVERSARIAL | {"dropout": "shared"}},
    "shared dropout, hidden": {"objective": ADVERSARIAL | {"dropout": "shared", "layer": 1}},
    "through scaled": {"objective": THROUGH | {"direction": "scaled", "eps": 0.1}},
    "through rotation": {"objective": THROUGH},
    "through rotation, no dropout": {"objective": THROUGH | {"dropout": False}},
    "through hidden rotation": {"objective": THROUGH | {"layer": 1}},
    "through last rotation": {"objective": THROUGH | {"layer": 2, "gradient": "textbook"}},
}


@pytest.mark.parametrize("case", CASES)
def test_fast_step_is_the_reference_step(device, case):
    assert error_against_reference(stepper_for(device, **CASES[case])) < 1e-3


@pytest.mark.parametrize("case", CASES)
def test_autograd_step_is_the_reference_step(case):
    stepper = stepper_for(torch.device("cpu"), **CASES[case])
    stepper._dense = None
    assert error_against_reference(stepper) < 1e-3


ITERATED = ADVERSARIAL | {"start": "random", "steps": 3, "clip": True, "dropout": True}


@pytest.mark.parametrize(
    "case", [*CASES.values(), {"objective": ITERATED}], ids=[*CASES, "iterated"]
)
def test_fast_step_is_the_general_step(device, case):
    fast = stepper_for(device, **case)
    start, net = weights_of(fast), without_ties(fast.recipe, fast.images)
    general = GeneralStepper(fast.recipe, net, fast.images, None, bfloat16=False)
    general.start_epoch(0, torch.full((general.steps,), RATE), MOMENTUM)
    for index in range(fast.steps):
        fast.step(index), general.step(index)
    fast.wait()
    assert worst_error(start, weights_of(fast), weights_of(general)) < 1e-3


@pytest.mark.parametrize("case", ["plain", "adversarial"])
def test_bfloat16_step_is_near_the_reference_step(device, case):
    # Rounding changes which piece wins now and then. A wrong rule would be out by about 1.
    assert error_against_reference(stepper_for(device, torch.bfloat16, **CASES[case])) < 0.25


def emulated_and_torchs_own(objective, monkeypatch):
    """Yield the velocities after two bfloat16 steps, without and with the CPU's support."""
    for is_native in (False, True):
        monkeypatch.setattr("fgsm_repro.hardware.has_bfloat16", Mock(return_value=is_native))
        stepper = stepper_for(torch.device("cpu"), torch.bfloat16, objective=objective)
        stepper.step(0), stepper.step(1)
        yield torch.cat([part.flatten() for part in stepper.update.velocity.values()]).float()


@pytest.mark.parametrize("objective", [{"kind": "plain"}, ADVERSARIAL], ids=str)
def test_emulated_bfloat16_rounds_as_torchs_own_does(objective, monkeypatch):
    emulated, own = emulated_and_torchs_own(objective, monkeypatch)
    # The order of a sum moves a last bit now and then. A second rounding would move a third.
    assert (emulated != own).float().mean() < 0.1


def test_emulated_bfloat16_differentiates_twice(monkeypatch):
    # A weight's two shares of the gradient are added before they are rounded, so last bits differ.
    emulated, own = emulated_and_torchs_own(THROUGH, monkeypatch)
    assert (emulated - own).norm() < 0.1 * own.norm()


@pytest.mark.parametrize("decay", [{"l2": 1e-5}, {"l1": 1e-6}])
def test_a_small_decay_has_its_whole_effect_in_bfloat16(decay):
    def velocity(training):
        stepper = stepper_for(torch.device("cpu"), torch.bfloat16, training=training)
        start = weights_of(stepper)[0]
        stepper.step(0)
        return start, stepper.update.velocity["layers.0.weight"].double()

    (start, decayed), (_, free) = velocity(decay), velocity({})
    wanted = -RATE * (decay.get("l2", 0) * start + decay.get("l1", 0) * start.sign())
    assert float(((decayed - free) * wanted).sum() / wanted.square().sum()) == pytest.approx(
        1, 0.01
    )


def test_blocks_do_not_change_the_update(monkeypatch):
    monkeypatch.setattr("fgsm_repro.training.update._CPU_BLOCK", 1000)
    stepper = stepper_for(torch.device("cpu"), **CASES["decay"])
    assert len(stepper.update.blocks) > 10
    assert error_against_reference(stepper) < 1e-3


def test_the_step_that_a_gpu_compiles_is_right_when_compiled_for_a_cpu(monkeypatch):
    """In bfloat16, where finding a maxout's winner by equality goes wrong."""
    # This fusion, which only the CPU backend has, crashes on weights that are updated in place.
    fusion = "torch._inductor.codegen.cpp.CppScheduling.can_fuse_vertical_outer_loop"
    monkeypatch.setattr(fusion, lambda *_: False)
    stepper = stepper_for(torch.device("cpu"), torch.bfloat16, True, **CASES["adversarial"])
    assert error_against_reference(stepper) < 0.25


DEEPER = {
    "network": DENSE | {"convolutions": [CONVOLUTION, CONVOLUTION | {"kernel": 3, "pool": 2}]},
    "data": {"name": "cifar10", "augment": 8},
}


@pytest.mark.parametrize("parts", [*RECIPES.values(), DEEPER], ids=[*RECIPES, "deeper"])
def test_every_kind_of_compiled_step_is_the_eager_step(device, parts, monkeypatch):
    """Ten steps a call, and with a function that was compiled for another net and other images."""
    if device.type == "cpu":
        monkeypatch.setattr(torch, "compile", partial(torch.compile, backend="eager"))
    recipe, moved = Recipe(**parts, training=TRAINING | {"batch": BATCH}), []
    x = torch.rand(20 * BATCH, *describe(recipe).shape)
    images = Images(x, torch.arange(len(x)) % 10)
    FastStepper(recipe, initialised(recipe, 1, images), images[BATCH:].to(device), compiled=True)
    for compiled, stride in ((True, 10), (False, 1)):
        monkeypatch.setitem(step._STRIDE, device.type, stride)
        model = without_ties(recipe, images)
        stepper = FastStepper(recipe, model, images.to(device), compiled=compiled)
        start = weights_of(stepper)
        for epoch in range(2):
            stepper.start_epoch(epoch, torch.linspace(0.01, 0.03, 20), MOMENTUM)
            for index in range(0, 20, stride):
                stepper.step(index)
            stepper.wait()
        moved.append(weights_of(stepper))
    # A GPU's convolutions round to 10 bits, which changes a winner now and then.
    assert worst_error(start, *moved) < (0.05 if device.type == "cuda" else 1e-3)


def test_the_mean_loss_is_the_same_over_many_batches_at_once(device):
    stepper = stepper_for(device, compiled=False, network={"keep_input": 1, "keep_hidden": 1})
    losses = []
    for stepper.at_once in (1, 2, 5):
        losses.append(stepper.mean_loss(stepper.images, 0))
    assert losses == pytest.approx(losses[:1] * 3, rel=1e-6)


def test_convolutional_step_is_the_reference_step(device):
    layer = {"channels": 4, "kernel": 5, "pad": 2, "pool": 4, "max_norm": 0.2, "rate_scale": 0.05}
    network = {"convolutions": [layer], "layers": 1, "keep_input": 1, "keep_hidden": 1}
    stepper = stepper_for(device, network=network, data={"name": "cifar10"})
    start = weights_of(stepper)
    weights = [w.clone().requires_grad_() for w in start]
    batch = stepper.images[stepper.order[0]].to("cpu", torch.float64)
    z = F.conv2d(batch.x, *weights[:2], padding=2).reshape(BATCH, 2, 4, 32, 32).max(1).values
    z = F.linear(F.max_pool2d(z, 4, 2, ceil_mode=True).flatten(1), *weights[2:4])
    loss = F.cross_entropy(F.linear(z.view(BATCH, 3, -1).max(1).values, *weights[4:]), batch.y)
    wanted = []
    for index, (w, g) in enumerate(zip(start, torch.autograd.grad(loss, weights), strict=True)):
        w = w - RATE * (0.05 if index < 2 else 1) * g
        wanted.append(w.renorm(2, 0, 0.2 if index < 2 else MAX_NORM) if w.ndim > 1 else w)
    stepper.step(0)
    stepper.wait()
    assert worst_error(start, weights_of(stepper), wanted) < 1e-2
