"""Users' own models and arrays, through the Python API."""

import copy
import re
from collections import namedtuple

import foolbox
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

from fgsm_repro import api
from fgsm_repro.api import BadInput, attack, examples, fgsm

from .conftest import REPOSITORY, Around


def convnet(gain=1.0):
    torch.manual_seed(0)
    layers = [nn.Conv2d(3, 4, 3), nn.BatchNorm2d(4), nn.Tanh(), nn.Dropout(), nn.Flatten()]
    net = nn.Sequential(*layers, nn.Linear(4 * 6 * 6, 5)).eval()
    net[-1].weight.data *= gain
    return net


def data(net, count=72):
    x = torch.randint(256, (count, 3, 8, 8), generator=torch.Generator().manual_seed(1)) / 255
    return x, net(x).argmax(1)


def counts(outcome):
    return [(row["attack"], row["n"], row["mistakes"]) for row in outcome.rows]


def test_any_batch_size_gives_the_same_counts_and_leaves_the_model_as_found(device):
    net = convnet()
    given = data(net)
    net.to(device).train()
    net[2].eval()
    net[0].weight.grad = torch.ones_like(net[0].weight)
    before = copy.deepcopy(net.state_dict())
    found = [
        counts(
            attack(
                net, given, [0.004, 0.01], attacks=["fgsm", "pgd"], batch_size=size, diagnose=False
            )
        )
        for size in (1, 7, 64, 100)
    ]
    assert all(each == found[0] for each in found)
    assert found[0][0] == ("none", 72, 0)
    assert 0 < found[0][1][2] < found[0][2][2] < 72
    assert [part.training for part in net] == [True, True, False, True, True, True]
    torch.testing.assert_close(net.state_dict(), before)
    assert net[0].weight.grad.eq(1).all()
    assert net[0].bias.grad is None


def test_images_on_the_models_device_give_what_arrays_give(device):
    net = convnet()
    x, y = data(net)
    net.to(device)
    given = x.to(device).double().requires_grad_(), y.to(device)
    assert attack(net, given, 0.01).rows == attack(net, (x.numpy(), y.numpy()), 0.01).rows
    examples = fgsm(net, *given, 0.01)
    assert examples.device == given[0].device
    torch.testing.assert_close(examples.cpu(), fgsm(net, x, y, 0.01))


def test_eps_is_in_pixels_whatever_the_normalisation():
    net = convnet()
    x, y = data(net)
    moved = fgsm(net, x, y, 8 / 255, mean=[0.5], std=[0.25, 0.25, 0.25], bounds=None)
    torch.testing.assert_close((moved - x).abs() * 255, torch.full_like(x, 8), atol=1e-3, rtol=0)
    inside = Around(net, lambda net, x: net((x - 0.5) / 0.25))
    assert torch.equal(moved, fgsm(inside, x, y, 8 / 255, bounds=None))


@given(st.floats(0, 0.9))
def test_examples_stay_within_eps_and_the_pixel_range(eps):
    net = convnet()
    x, y = data(net, 4)
    moved = fgsm(net, x, y, eps)
    assert (moved - x).abs().max() <= eps + 1e-6
    assert 0 <= moved.min() <= moved.max() <= 1


def test_normalised_images_need_their_bounds():
    net = convnet()
    x, y = data(net)
    x = x * 3.4 - 1.7
    with pytest.raises(BadInput, match=r"-1\.7.*normalised"):
        attack(net, (x, y), 0.1)
    assert torch.equal(fgsm(net, x, y, 0, bounds=(-2, 2)), x)


Pair = namedtuple("Pair", "logits aux_logits")
FORMS = {
    "softmax": lambda net, x: net(x).softmax(1),
    "log softmax": lambda net, x: net(x).log_softmax(1),
    "features first": lambda net, x: (x.flatten(1), net(x)),
    "list": lambda net, x: [net(x), None, x],
    "named tuple": lambda net, x: Pair(net(x), -net(x)),
    "dict": lambda net, x: {"features": x, "logits": net(x)},
    "1 x 1 map": lambda net, x: net(x)[:, :, None, None],
    "squeezed": lambda net, x: net(x).squeeze(),
    "writes to its input": lambda net, x: net(x.mul_(2).div_(2)),
    "views its input": lambda net, x: net(x.view(-1, 192).view(-1, 3, 8, 8)),
    "takes flat input": lambda net, x: net((x @ torch.eye(192)).view(-1, 3, 8, 8)),
    "takes channels last": lambda net, x: net(x.permute(0, 3, 1, 2)),
}


@pytest.mark.parametrize("form", FORMS)
def test_what_models_take_and_return(form):
    net = convnet(gain=2000)  # probabilities underflow to exactly 0 and 1
    x, y = data(net, 41)
    ours, wanted = fgsm(Around(net, FORMS[form]), x, y, 0.01), fgsm(net, x, y, 0.01)
    assert (ours == wanted).float().mean() > 0.999
    assert counts(attack(Around(net, FORMS[form]), (x, y), 0.01, batch_size=8)) == counts(
        attack(net, (x, y), 0.01)
    )


def test_a_model_that_takes_one_image_at_a_time():
    net = convnet()
    single = Around(net, lambda net, x: net(x.view(1, 3, 8, 8))[0])
    given = data(net, 5)
    assert counts(attack(single, given, 0.01, batch_size=1)) == counts(attack(net, given, 0.01))


@pytest.mark.filterwarnings("ignore:.*torch.jit")
def test_scripted_probabilities_and_other_precisions():
    net = convnet()
    x, y = data(net)
    wanted = fgsm(net, x, y, 0.01)
    scripted = torch.jit._script.script(nn.Sequential(net, nn.Softmax(1)))
    for other in (scripted, copy.deepcopy(net).double(), copy.deepcopy(net).half()):
        assert (fgsm(other, x, y, 0.01) == wanted).float().mean() > 0.995
    with torch.inference_mode():
        assert torch.equal(fgsm(net, x.clone(), y.clone(), 0.01), wanted)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16])
def test_small_gradients_keep_their_signs_in_a_large_batch(dtype):
    net = nn.Linear(10, 1).to(dtype)
    net.weight.data = (torch.randn(1, 10).sign() * 1e-5).to(dtype)
    x = torch.full((1000, 10), 0.5)
    signs = (fgsm(net, x, torch.zeros(1000).long(), 0.1) - x).sign()
    assert torch.equal(signs, net.weight.sign().float().expand_as(x))
    assert net.weight.dtype == dtype


@pytest.mark.parametrize("end", [lambda z: z, lambda z: z[:, 0], lambda z: z.sigmoid().squeeze(1)])
def test_one_logit_is_its_two_logit_twin(end):
    net, x = nn.Linear(6, 1, bias=False), torch.rand(50, 6)
    net.weight.data = (net.weight - net.weight.mean()).data * 100
    twin = Around(net, lambda net, x: torch.cat([0 * net(x), net(x)], 1))
    given = (x, twin(x).argmax(1))
    assert (
        attack(Around(net, lambda net, x: end(net(x))), given, 0.05).rows
        == attack(twin, given, 0.05).rows
    )


@pytest.mark.parametrize(
    "function",
    [lambda net, x: net(x.detach()), lambda net, x: net(x).detach(), lambda net, x: net(x.round())],
)
def test_a_model_with_no_gradient_is_never_called_robust(function):
    net = convnet()
    with pytest.raises(BadInput, match="No gradient reaches the input"):
        attack(Around(net, function), data(net), 0.1, batch_size=30)
    with pytest.raises(BadInput, match="No gradient reaches the input"):
        fgsm(Around(net, function), *data(net), 0.1)


def test_notes_say_when_the_textbook_gradient_misleads_or_gradients_are_masked():
    net = convnet()
    x, y = data(net)
    assert not re.search("mask|textbook", " ".join(attack(net, (x, y), 0.03).notes))
    assert (
        "textbook gradient misleads"
        in attack(convnet(gain=2000), data(convnet(2000)), 0.03).notes[0]
    )
    rippled = Around(net, lambda net, x: net(x + 1e-3 * (1e6 * x).sin()))
    masked = attack(rippled, (x, y), 0.1)
    assert "masking" in " ".join(masked.notes)
    assert {"fgsm", "fgsm-predicted", "worst-case", "random-signs"} <= {
        r["attack"] for r in masked.diagnostics
    }


def test_arrays_as_people_save_them():
    net = convnet()
    x, y = data(net)
    wanted, levels = counts(attack(net, (x, y), 0.01)), (x * 255).round().byte().numpy()
    last = levels.transpose(0, 2, 3, 1)
    for images, labels in [
        (levels, y.numpy()[:, None]),
        (last, y.numpy().astype(np.float32)),
        (last / 255, np.eye(5)[y]),
        (np.asfortranarray(levels.astype(np.int64)), y.numpy().astype(np.uint8)),
    ]:
        np.savez_compressed("data.npz", x=images, y=labels)
        assert counts(attack(net, "data.npz", 0.01, batch_size=50)) == wanted
    grey = nn.Sequential(nn.Conv2d(1, 5, 8), nn.Flatten())
    assert attack(grey, (levels[:, 0], y), 0.01).rows == attack(grey, (x[:, :1], y), 0.01).rows


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda x, y: (x, y + 4), "label .* out of range"),
        (lambda x, y: (x, y - 5), "label -. is out of range"),
        (lambda x, y: (x, y[1:]), "72 images, but y has 71"),
        (lambda x, y: (x, y + 0.5), "whole numbers"),
        (lambda x, y: (np.where(np.arange(72).reshape(-1, 1, 1, 1) == 70, np.nan, x), y), "NaN"),
        (lambda x, y: (x * 255, y), "divide them by 255"),
        (lambda x, y: (x[..., :5], y), r"fails on images of shape \(3, 8, 5\)"),
        (lambda x, y: (x[..., :3], y), "fails on images"),
        (lambda x, y: (x[:0], y[:0]), "must hold images"),
    ],
)
def test_bad_arrays_are_refused_with_the_cause(change, cause):
    net = convnet()
    x, y = change(*(part.numpy() for part in data(net)))
    np.savez("data.npz", x=x, y=y)
    with pytest.raises(BadInput, match=cause):
        attack(net, "data.npz", 0.01)


def test_textbook_images_equal_those_of_foolbox_and_torchattacks():
    torchattacks = pytest.importorskip("torchattacks")
    net = convnet(gain=150)
    x, y = data(net, 64)
    ours = fgsm(net, x, y, 8 / 255, gradient="textbook")
    theirs = foolbox.attacks.FGSM()(
        foolbox.PyTorchModel(net, (0, 1), "cpu"), x, y, epsilons=8 / 255
    )
    torch.testing.assert_close(ours, theirs[1], atol=1e-6, rtol=0)
    torch.testing.assert_close(ours, torchattacks.FGSM(net, 8 / 255)(x, y), atol=1e-6, rtol=0)
    assert not torch.equal(ours, fgsm(net, x, y, 8 / 255))


def test_pgd_is_that_of_torchattacks():
    """Ours stops at a first mistake, so the images are compared where there is none."""
    torchattacks = pytest.importorskip("torchattacks")
    net = convnet()
    x, y = data(net)
    ours = examples(net, x, y, 0.004, attack="pgd", steps=12, step_size=0.001)
    torch.manual_seed(0)  # Both then draw the same random start.
    theirs = torchattacks.PGD(net, 0.004, 0.001, 12)(x, y)
    resisted = net(ours).argmax(1) == y
    assert 10 < resisted.sum() < 72
    assert torch.equal(resisted, net(theirs).argmax(1) == y)
    assert ((ours - theirs).abs() < 1e-6)[resisted].float().mean() > 0.995


def test_restarts_only_add_errors_and_do_not_depend_on_the_batch():
    net = Around(convnet(), lambda net, x: net(x + 0.01 * (300 * x).sin()))
    given, options = data(net), {"attacks": "pgd", "steps": 2, "diagnose": False}
    once = attack(net, given, 0.02, **options).rows[1]["mistakes"]
    several = [attack(net, given, 0.02, restarts=6, batch_size=size, **options) for size in (5, 72)]
    assert several[0].rows[1]["mistakes"] == several[1].rows[1]["mistakes"] > once


def test_the_controls_by_their_values():
    net = convnet()
    x, y = data(net, 20)
    other = (y + 1) % 5

    def signs(labels, name):
        return (examples(net, x, labels, 0.1, attack=name, bounds=None) - x).mul(10).round()

    probe = x.clone().requires_grad_()
    wanted = torch.autograd.grad(nn.functional.cross_entropy(net(probe), y), probe)[0].sign()
    assert torch.equal(signs(y, "fgsm"), wanted)
    assert torch.equal(signs(other, "fgsm-predicted"), wanted)
    assert not torch.equal(signs(other, "fgsm"), wanted)
    assert torch.equal(signs(y, "fgsm-shuffled"), wanted.roll(1, 0))
    random = signs(y, "random-signs")
    assert random.abs().eq(1).all()
    assert abs(random.mean()) < 0.05 > abs((random * wanted).mean())


@pytest.mark.parametrize(
    "change",
    [
        {"model": "a name"},
        {"data": None},
        {"data": 7},
        {"data": [1, 2, 3]},
        {"data": ([[1, 2], [3]], [0, 1])},
        {"data": iter([])},
        {"eps": "0.1"},
        {"eps": []},
        {"eps": float("nan")},
        {"eps": 1e39},
        {"attacks": ["fgms"]},
        {"attacks": None},
        {"gradient": "fast"},
        {"bounds": 3},
        {"bounds": (1, 0)},
        {"mean": "red"},
        {"std": [0]},
        {"batch_size": 0},
        {"batch_size": 10**9},
        {"limit": 1.5},
        {"layout": "sideways"},
        {"steps": 5},
        {"colour": "red"},
    ],
    ids=lambda given: repr(given).partition(" at 0x")[0],
)
def test_bad_arguments_raise_only_bad_input(change):
    net = convnet()
    with pytest.raises(BadInput):
        attack(**{"model": net, "data": data(net), "eps": 0.01} | change)


def test_the_manuals_example_runs(capsys):
    page = (REPOSITORY / "docs/your-model.md").read_text()
    exec(re.search(r"```python\n(.*?)```", page, re.S)[1], {})
    assert "fgsm" in capsys.readouterr().out


def test_built_in_images_suit_the_shipped_net_and_are_the_callers_own():
    x, y = api.images("mnist")
    assert (x.shape, float(x.min()), float(x.max())) == ((10_000, 1, 28, 28), 0, 1)
    assert (api.load("maxout")(x[:500]).argmax(1) == y[:500]).float().mean() > 0.97
    sums = float(x.sum()), int(y.sum())
    x.zero_()
    y.zero_()
    assert tuple(part.sum().item() for part in api.images("mnist")) == sums
    assert len(api.images("mnist", train=True)[1]) == 60_000
    with pytest.raises(BadInput, match="mnist"):
        api.images("digits.npz")
