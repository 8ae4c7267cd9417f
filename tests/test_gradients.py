import math
from unittest.mock import patch

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

from fgsm_repro.attacks.batch import AttackedBatch, Trial
from fgsm_repro.attacks.budget import Box
from fgsm_repro.attacks.catalogue import attacked, trials
from fgsm_repro.attacks.directions import rotate, scaled
from fgsm_repro.attacks.gradients import loss_gradient
from fgsm_repro.attacks.pgd import pgd
from fgsm_repro.measurements.attacking import pools
from fgsm_repro.models.linear import Linear
from fgsm_repro.models.outputs import SOFTMAX, Sigmoid, Unnormalised

from .conftest import subject_of

seeds = st.integers(0, 2**31)


def linear(seed, classes=10, margin=0.0, inputs=50):
    """A model, and images on which class 0 leads by about `margin`."""
    torch.manual_seed(seed)
    model = Linear(inputs, classes).requires_grad_(False)
    model.weight.normal_(0, 0.1)
    model.bias[0] = -margin if classes == 2 else margin
    return model, torch.rand(16, inputs), torch.zeros(16, dtype=torch.long)


def closed_form(model, x):
    """The others' weights, averaged by their share of the others' probability, less the true."""
    weight, logits = model.weight.double(), model.double()(x.double())
    model.float()
    return logits[:, 1:].softmax(1) @ weight[1:] - weight[0]


@given(seeds, st.floats(0, 200))
def test_exact_gradient_is_the_closed_form_at_any_margin(seed, margin):
    model, x, y = linear(seed, margin=margin)
    _, slope = loss_gradient(model, SOFTMAX, x, y)
    torch.testing.assert_close(slope.double(), closed_form(model, x), atol=1e-6, rtol=1e-4)


@pytest.mark.parametrize("margin", [20, 200])
def test_textbook_gradient_saturates_where_the_exact_one_does_not(margin):
    model, x, y = linear(0, margin=margin + 3)
    truth = closed_form(model, x).sign()
    assert torch.equal(loss_gradient(model, SOFTMAX, x, y, "exact")[1].sign().double(), truth)
    assert (loss_gradient(model, SOFTMAX, x, y, "textbook")[1].sign() != truth).float().mean() > 0.2


@pytest.mark.parametrize("margin", [0, 20, 200])
@pytest.mark.parametrize("label", [0, 1])
def test_one_logit_moves_by_minus_y_sign_w(margin, label):
    model, x, y = linear(0, classes=2, margin=margin * (1 - 2 * label))
    signs = loss_gradient(model, SOFTMAX, x, y + label)[1].sign()
    assert torch.equal(signs, ((1 - 2 * label) * model.weight.sign()).expand_as(x))


@pytest.mark.parametrize("output", [SOFTMAX, Sigmoid()])
@pytest.mark.parametrize("margin", [0, 15, 60, 200])
def test_exact_gradient_has_the_signs_of_the_loss_in_float64(output, margin):
    net = nn.Sequential(nn.Linear(30, 40), nn.Tanh(), nn.Linear(40, 5)).requires_grad_(False)
    net[2].bias += torch.tensor([1, -1, -1, -1, -1]) * margin / 2
    x, y = torch.rand(50, 30), torch.zeros(50, dtype=torch.long)
    signs = loss_gradient(net, output, x, y)[1].sign()
    wide = x.double().requires_grad_()
    z = net.double()(wide)
    # The loss itself, written with log1p so that float64 does not round it to nothing either.
    if output is SOFTMAX:
        loss = (z[:, 1:] - z[:, :1]).exp().sum(1).log1p()
    else:
        loss = torch.cat([-z[:, :1], z[:, 1:]], 1).exp().log1p().sum(1)
    assert (torch.autograd.grad(loss.sum(), wide)[0].sign() == signs).float().mean() > 0.999


def test_rbf_loss_is_binary_cross_entropy_and_survives_tiny_probabilities():
    scores, y = -torch.rand(4, 3).double() * 5, torch.tensor([0, 1, 2, 0])
    wanted = nn.functional.binary_cross_entropy(
        scores.exp(), torch.eye(3).double()[y], reduction="none"
    )
    torch.testing.assert_close(Unnormalised().loss(scores, y), wanted.sum(1))
    slope = loss_gradient(lambda s: s, Unnormalised(), torch.full((1, 3), -500.0), y[:1])[1]
    assert slope.tolist() == [[-1, 0, 0]]


@given(seeds, st.floats(0.001, 0.5), st.booleans())
def test_pgd_stays_within_its_budget_and_bounds(seed, eps, clip):
    model, x, y = linear(seed, margin=2)
    starts = [x + eps * (torch.rand_like(x) * 2 - 1) for _ in range(2)]
    examples, scores = pgd(
        model, y, Box.around(x, eps, (0, 1) if clip else None), starts, 7, eps / 3
    )
    assert (examples - x).abs().max() <= eps + 1e-6
    assert not clip or 0 <= examples.min() <= examples.max() <= 1
    torch.testing.assert_close(scores, model(examples))


@given(seeds, st.floats(0.05, 0.5), st.integers(2, 9))
def test_pgd_is_the_same_however_often_it_drops_the_misclassified(seed, eps, every):
    model, x, y = linear(seed, margin=2)
    x = x.double()
    given = (
        model.double(),
        y,
        Box.around(x, eps, None),
        [x + eps * torch.rand_like(x)],
        7,
        eps / 3,
    )
    at_once = pgd(*given)
    with patch.dict("fgsm_repro.attacks.survivors.STEPS_BETWEEN_DROPS", cpu=every):
        torch.testing.assert_close(pgd(*given), at_once)


@given(seeds, st.floats(0.01, 0.3))
def test_pgd_finds_the_known_worst_case_of_logistic_regression(seed, eps):
    model, x, y = linear(seed, classes=2, margin=0.5)
    batch = AttackedBatch(model, x, y)
    wrong = [
        attacked(batch, Trial(name, "exact", eps))[1].argmax(1) != y for name in ("fgsm", "pgd")
    ]
    assert torch.equal(*wrong)


@given(seeds, st.floats(1, 89))
def test_rotation_keeps_the_length_and_turns_towards_the_gradient(seed, degrees):
    torch.manual_seed(seed)
    x, slope = torch.rand(4, 1, 6, 6).double(), torch.randn(4, 1, 6, 6).double() * 1e-200
    turned = rotate(x, slope, degrees).flatten(1)
    x, slope = x.flatten(1), slope.flatten(1) * 1e200
    torch.testing.assert_close(turned.norm(dim=1), x.norm(dim=1))
    assert torch.cosine_similarity(turned, x).tolist() == pytest.approx(
        [math.cos(math.radians(degrees))] * 4
    )
    across = turned - x * math.cos(math.radians(degrees))
    assert ((across * slope).sum(1) > 0).all()


def test_scaled_gradient_is_as_long_as_its_sign():
    slope = torch.randn(3, 49) * 1e-30
    torch.testing.assert_close(scaled(slope).norm(dim=1), torch.full((3,), 7.0))


def test_a_sweep_takes_one_gradient_for_all_its_eps():
    model, x, y = linear(0)
    subject, passes = subject_of(model, x, y), []
    model.register_forward_hook(lambda _, given, __: passes.append(given[0].requires_grad))
    next(pools(subject, subject.test, trials(["none", "fgsm"], [0, 0.1, 0.2, 0.3], ["exact"]), 0))
    assert passes == [True, False, False, False]
