"""Each model and loss against something worked out another way."""

import itertools

import pytest
import torch
import torch.nn.functional as F
from hypothesis import given
from hypothesis import strategies as st

from fgsm_repro.attacks.gradients import loss_gradient
from fgsm_repro.config.data import DataSettings
from fgsm_repro.config.loading import load_recipe
from fgsm_repro.data.dataset import Images
from fgsm_repro.models.ensemble import Ensemble
from fgsm_repro.models.linear import Linear
from fgsm_repro.models.mpdbm import Mpdbm, Query
from fgsm_repro.models.networks import build, initialised
from fgsm_repro.models.noise import Noise
from fgsm_repro.models.rbf import Rbf
from fgsm_repro.models.reused import Reused
from fgsm_repro.names import GRADIENTS
from fgsm_repro.training import objectives
from fgsm_repro.training.augment import crop_and_flip


def randomised(model):
    for parameter in model.double().parameters():
        parameter.data.normal_(0, 0.7)
    return model


def noise(seed=0, count=500_000):
    generator = torch.Generator().manual_seed(seed)
    return Noise(torch.randint(-(2**15), 2**15, (count,), generator=generator).short())


def test_rbf_is_its_formula_with_the_minus_sign_and_no_normalising():
    model, x = randomised(Rbf(6, 3, 0.01)), torch.rand(5, 6).double()
    distances = ((x[:, None] - model.centres).square() * model.log_precisions.exp()).sum(2)
    torch.testing.assert_close(model.output.probabilities(model(x)), (-distances).exp())


@pytest.mark.parametrize("label", [0, 1])
def test_closed_form_logistic_loss_is_the_loss_at_the_worst_corner(label):
    model, x = randomised(Linear(4, 2)), torch.rand(1, 4).double()
    corners = x + 0.25 * torch.tensor(list(itertools.product([-1, 1], repeat=4)))
    worst = F.cross_entropy(model(corners), torch.full((16,), label), reduction="none").max()
    ours = objectives.adversarial_logistic(0.25, model, x, torch.tensor([label]))
    assert ours.item() == pytest.approx(worst.item(), rel=1e-5)


def test_an_ensemble_averages_probabilities_or_logits():
    members, x = [randomised(Linear(4, 3)) for _ in range(3)], torch.rand(5, 4).double()
    logits = torch.stack([member(x) for member in members])
    torch.testing.assert_close(Ensemble(members, average_logits=True)(x), logits.mean(0))
    mixed = Ensemble(members, average_logits=False)(x).softmax(1)
    torch.testing.assert_close(mixed, logits.softmax(2).mean(0))


@pytest.mark.parametrize("gradient", GRADIENTS)
def test_an_ensemble_of_one_saturated_net_has_that_nets_gradient(gradient):
    net, x = Linear(50, 3), torch.zeros(1, 50)
    net.weight.data.normal_()
    net.bias.data.copy_(torch.tensor([30.0, 0, 1]))
    signs = [
        loss_gradient(model, model.output, x, torch.tensor([0]), gradient)[1].sign()
        for model in (net, Ensemble([net], average_logits=False))
    ]
    assert torch.equal(*signs)


def tiny_dbm(passes):
    start = {"initial_biases": (0, 0), "initial_nonzero": (1, 1), "initial_range": 0.1}
    return randomised(Mpdbm(3, 2, units=(2, 2), passes=passes, max_norms=(1, 1, 1), **start))


def mean_field(m, pixels, masked, label, passes, training=True):
    """Each unit in turn takes the fall in energy that turning it on would bring."""

    def energy(v, h1, h2, y):
        biases = v @ m.b0 + h1 @ m.b1 + h2 @ m.b2 + y @ m.b3
        return -(biases + h1 @ m.w1 @ v + h2 @ m.w2 @ h1 + y @ m.w3 @ h2)

    def logits(name):
        off = energy(**state | {name: 0 * state[name]})
        return torch.stack(
            [off - energy(**state | {name: on}) for on in torch.eye(len(state[name])).double()]
        )

    v = torch.where(masked, m.b0.sigmoid(), pixels)
    h1 = (2 * m.w1 @ v + m.b1).sigmoid()
    state = {"v": v, "h1": h1, "h2": (2 * m.w2 @ h1 + m.b2).sigmoid(), "y": torch.zeros(2).double()}
    if training:
        state["y"] = m.b3.softmax(0) if label is None else label
        state["h2"] = logits("h2").sigmoid()
    for _ in range(passes - 1):
        state["h1"] = logits("h1").sigmoid()
        of_label = logits("y")
        state["y"] = of_label.softmax(0) if label is None else label
        of_pixels = logits("v")
        state["v"] = torch.where(masked, of_pixels.sigmoid(), pixels)
        state["h2"] = logits("h2").sigmoid()
    return of_pixels, of_label


@pytest.mark.parametrize("passes", [2, 5])
@pytest.mark.parametrize("label_masked", [0.0, 1.0])
def test_dbm_inference_is_mean_field_on_its_energy(passes, label_masked):
    model, pixels = tiny_dbm(passes), torch.tensor([1.0, 0, 1]).double()
    masked, label = torch.tensor([True, False, True]), torch.tensor([0.0, 1]).double()
    query = Query(masked[None].double(), torch.tensor([[label_masked]]).double(), label[None])
    wanted = mean_field(model, pixels, masked, None if label_masked else label, passes)
    torch.testing.assert_close(tuple(t[0] for t in model.infer(pixels[None], query)), wanted)
    grey = pixels * 0.7
    classified = mean_field(model, grey, masked & False, None, passes, training=False)[1]
    torch.testing.assert_close(model(grey[None])[0], classified)


def test_no_gradient_goes_through_the_starting_fill_of_masked_pixels():
    model, ones = tiny_dbm(2), torch.ones(1, 3).double()
    _, of_label = model.infer(ones, Query(ones, ones[:, :1], ones[:, :2]))
    assert not torch.autograd.grad(of_label[0, 0], model.b0)[0].any()


def test_dbm_gradient_goes_through_all_of_inference():
    assert torch.autograd.gradcheck(tiny_dbm(6), torch.rand(2, 3).double().requires_grad_())


@given(st.lists(st.booleans(), min_size=1, max_size=5))
def test_a_reused_matrix_gets_the_gradient_that_autograd_gives(transposed):
    matrix, x = (torch.randn(rows, 4).double().requires_grad_() for rows in (4, 3))
    reused, ours, plain = Reused(matrix), x, x
    for turn in transposed:
        ours = reused.times(ours, transposed=turn).tanh()
        plain = (plain @ (matrix.T if turn else matrix)).tanh()
    torch.testing.assert_close(*(torch.autograd.grad(z.sum(), (matrix, x)) for z in (ours, plain)))


def test_multi_prediction_scores_only_what_was_masked():
    model, x, y = tiny_dbm(3), torch.rand(8, 3).double(), torch.arange(8) % 2
    dealt = noise()
    pixels = ((dealt.uniform(x) + 1) / 2 < x).double()
    masks, label_masks = dealt.mask(x, 0.5).bool(), dealt.mask(x[:, :1], 0.5).bool()
    total = 0
    for v, masked, hidden, label in zip(pixels, masks, label_masks, y, strict=True):
        told = None if hidden else torch.eye(2).double()[label]
        of_pixels, of_label = mean_field(model, v, masked, told, 3)
        total -= F.logsigmoid(of_pixels * (2 * v - 1))[masked].sum()
        total -= of_label.log_softmax(0)[label] * hidden[0]
    ours = objectives.multi_prediction(0.5, model, x, y, noise())
    assert ours.item() == pytest.approx(total.item() / 24, rel=1e-5)


def test_dbm_starts_as_its_recipe_says():
    x = torch.rand(50, 1, 28, 28)
    model = initialised(load_recipe("mpdbm", "quick"), 0, Images(x, torch.zeros(50)))
    assert set((model.w1 != 0).sum(1).tolist()) == {15}
    assert set((model.w3 != 0).sum(1).tolist()) == {23}
    torch.testing.assert_close(model.b0.sigmoid(), x.mean(0).flatten())


@pytest.mark.parametrize(
    ("recipe", "channels", "units"),
    [("cifar10-large", (96, 192, 192), 500), ("cifar10-small", (48, 128, 128), 240)],
)
def test_cifar_layers_have_the_authors_shapes(recipe, channels, units):
    model, x = build(load_recipe(recipe, "paper")), torch.zeros(1, 3, 32, 32)
    shapes = [tuple(model.below(layer, x).shape[1:]) for layer in range(1, 6)]
    maps = [(count, side, side) for count, side in zip(channels, (16, 7, 5), strict=True)]
    assert shapes == [*maps, (units,), (10,)]


@given(st.floats(0.01, 1))
def test_a_mask_keeps_its_share(keep):
    assert noise().mask(torch.empty(200_000), keep).mean().item() == pytest.approx(keep, abs=0.005)


def test_noise_has_the_right_moments():
    uniform, normal = noise().uniform(torch.empty(400_000)), noise().normal(torch.empty(400_000))
    assert -1 < uniform.min() < uniform.max() < 1
    moments = [uniform.mean(), uniform.var(), normal.mean(), normal.var(), normal.pow(4).mean() / 3]
    assert list(map(float, moments)) == pytest.approx([0, 1 / 3, 0, 1, 1], abs=0.02)


def test_augment_is_a_number_of_pixels_or_true_for_four():
    assert [DataSettings(augment=given).largest_shift for given in (False, True, 1, 8)] == [
        0,
        4,
        1,
        8,
    ]


def test_augmentation_gives_every_crop_and_flip_and_nothing_else():
    image = torch.arange(1.0, 2 * 10 * 10 + 1).view(1, 2, 10, 10)
    padded = F.pad(image[0], (4, 4, 4, 4))
    crops = [padded[:, i : i + 10, j : j + 10] for i in range(9) for j in range(9)]
    wanted = {tuple(form.flatten().tolist()) for crop in crops for form in (crop, crop.flip(2))}
    made = crop_and_flip(image.expand(3000, -1, -1, -1), 4, noise())
    assert set(map(tuple, made.flatten(1).tolist())) == wanted
