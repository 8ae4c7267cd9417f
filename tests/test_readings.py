"""One rule for users' models and data: a reading is stated, or alone fits, or is refused."""

import argparse
import unicodedata
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from torch import nn
from torch.utils.data import DataLoader, IterableDataset, TensorDataset

from fgsm_repro.api import BadInput, attack, examples, fgsm

from .conftest import Around


def errors(*arguments, **options):
    return [row["error"] for row in attack(*arguments, diagnose=False, **options).rows]


def share(wrong):
    return pytest.approx(100 * wrong.float().mean().item(), abs=0.01)


def logit(x):
    return 4 * (x.flatten(1) @ torch.ones(16, 1) - 8)


@pytest.fixture
def binary():
    """Images labelled by `logit`, and its true errors at eps 0.02."""
    x = 0.05 + 0.9 * torch.rand(400, 1, 4, 4)
    return (x, (logit(x)[:, 0] > 0).long()), [0, share(logit(x).abs() < 4 * 16 * 0.02)]


SHAPES = [(7,), (5, 6), (1, 5, 6), (3, 5, 6), (5, 6, 3), (5, 6, 1), (3, 3, 3), (2, 2, 3, 4)]
# Each makes a model's output from its logits, and says how its own user would read that.
MANY_CLASSES = {
    "logits": (lambda z: z, lambda out: out.argmax(1)),
    "rectified": (lambda z: (z + 1).relu(), lambda out: out.argmax(1)),
    "softmax by hand": (lambda z: z.exp() / z.exp().sum(1, True), lambda out: out.argmax(1)),
    "summed members": (
        lambda z: z.softmax(1) + (2 * z.roll(1, 1)).softmax(1),
        lambda o: o.argmax(1),
    ),
    "sigmoids by hand": (lambda z: 1 / (1 + (-z).exp()), lambda out: out.argmax(1)),
    "beside features": (lambda z: (torch.cat([-z, -z], 1), z), lambda out: out[1].argmax(1)),
    "in a dict": (lambda z: {"h": -z, "logits": z}, lambda out: out["logits"].argmax(1)),
}
TWO_CLASSES = {
    "one logit": (lambda z: z[:, 0], lambda out: out > 0),
    "clamped": (lambda z: z[:, :1].sigmoid().clamp(1e-7, 1 - 1e-7), lambda out: out[:, 0] > 0.5),
    "one column": (lambda z: z[:, :2].softmax(1)[:, 1], lambda out: out > 0.5),
    "mean of members": (lambda z: z.sigmoid().mean(1), lambda out: out > 0.5),
    "sum of members": (lambda z: z[:, :2].sigmoid().sum(1), lambda out: out > 1),
    "log probability": (lambda z: nn.functional.logsigmoid(z[:, 0]), lambda out: out.exp() > 0.5),
}


@settings(max_examples=100)
@given(
    st.sampled_from(SHAPES),
    st.sampled_from([*MANY_CLASSES.items(), *TWO_CLASSES.items()]),
    st.sampled_from(["floats", "bytes", "counts"]),
    st.integers(0, 1000),
)
def test_clean_predictions_are_those_of_calling_the_model(shape, form, values, seed):
    name, (end, read) = form
    torch.manual_seed(seed)
    stored, top = torch.randint(101, (60, *shape)), 100 if values == "counts" else 1
    stored = {"floats": stored / 100, "bytes": (2 * stored).byte(), "counts": stored}[values]
    x = stored / 255 if values == "bytes" else stored.float()
    centre = x.mean(0)
    net = Around(
        nn.Linear(centre.numel(), 4, bias=False),
        lambda net, x: end(4 * net((x - centre).flatten(1)) / top),
    )
    try:
        found = errors(net, (stored.numpy(), read(net(x)).long()), 0, bounds=(0, top))
    except BadInput as refusal:
        assert name in ("sum of members", "log probability"), refusal
        assert "--returns" in str(refusal)
    else:
        assert found == [0, 0]


@pytest.mark.parametrize(
    "model",
    [
        lambda x: logit(x).sigmoid().clamp(1e-7, 1 - 1e-7),
        lambda x: (20 * logit(x)).sigmoid().clamp(1e-7, 1 - 1e-7),
        lambda x: torch.cat([0 * logit(x), 20 * logit(x)], 1).softmax(1)[:, 1],
        lambda x: (logit(x), x.flatten(1).tanh()),
        lambda x: (logit(x).sigmoid(), logit(x)),
        lambda x: 4 * (x.flatten(1).sum(1, keepdim=True) - 8),
        lambda x: logit(x).squeeze(),
    ],
)
def test_a_binary_model_has_its_true_error_in_any_form(binary, model):
    data, right = binary
    assert errors(model, data, 0.02, attacks=["fgsm", "pgd"]) == [*right, right[1]]


def test_saturated_probabilities_are_refused_and_never_called_robust(binary):
    with pytest.raises(BadInput, match="probabilities are rounded"):
        errors(lambda x: (1 + (10 * logit(x)).tanh()) / 2, binary[0], 0.2)


def test_two_outputs_that_both_fit_need_the_option():
    first, second, x = nn.Linear(8, 3, bias=False), nn.Linear(8, 3, bias=False), torch.rand(200, 8)

    def model(x):
        return first(x - 0.5), first(x - 0.5) + 0.5 * second(x - 0.5)

    data = x, model(x)[1].argmax(1)
    with pytest.raises(BadInput, match="--output"):
        errors(model, data, 0)
    assert errors(model, data, 0, output=1)[0] == 0 < errors(model, data, 0, output=0)[0]


def test_two_layouts_that_both_fit_need_the_option():
    def model(x):
        assert x.ndim == 4
        return x[:, 0].flatten(1)[:, :3] - 0.5

    x = torch.rand(50, 4, 4)
    data = x, model(x[:, None]).argmax(1)
    assert errors(model, data, 0, layout="nchw")[0] == 0
    with pytest.raises(BadInput, match="--layout"):
        errors(lambda x: model(x) + x[:, -1].flatten(1)[:, :1], data, 0)


def test_examples_come_in_the_inputs_own_layout():
    model, x = nn.Sequential(nn.Conv2d(3, 4, 8), nn.Flatten()), torch.rand(20, 8, 8, 3)
    y = model(x.permute(0, 3, 1, 2)).argmax(1)
    wanted = fgsm(model, x.permute(0, 3, 1, 2), y, 0.01, mean=[0.1, 0.2, 0.3]).permute(0, 2, 3, 1)
    assert torch.equal(fgsm(model, x.numpy(), y, 0.01, mean=[0.1, 0.2, 0.3]), wanted)


@pytest.mark.parametrize(("dtype", "top"), [("uint16", 4095), ("int64", 16), ("float32", 255)])
def test_values_of_no_fixed_range_need_their_scale(binary, dtype, top):
    x = (binary[0][0] * top).round()
    data = x.numpy().astype(dtype), (logit(x / top)[:, 0] > 0).long()
    with pytest.raises(BadInput, match=f"range from .* to {int(x.max())}.*--scale"):
        errors(logit, data, 0)
    assert errors(logit, data, 0, scale=top)[0] == 0


def test_a_nan_gradient_on_black_pixels_gives_the_true_error():
    def model(x):
        return torch.where(x > 0.04, x.sqrt(), 5 * x).flatten(1).sum(1) - 1

    x = torch.zeros(200, 1, 4, 4)
    x[:, 0, 0, 0] = torch.linspace(0.1, 0.6, 200)
    assert errors(model, (x, torch.zeros(200).long()), 0.005) == [0, share(model(x + 0.005) > 0)]
    with pytest.raises(BadInput, match="NaN"):
        errors(
            lambda x: model(x) + torch.where(x < 2, 0, (-x).sqrt()).sum(),
            (x, x[:, 0, 0, 0] > 1),
            0.005,
        )


@pytest.mark.parametrize("noise", [torch.randn, lambda count: torch.tensor(np.random.randn(count))])
def test_a_random_model_is_scored_on_fresh_draws_and_repeats_itself(noise):
    def model(x):
        return x.flatten(1).mean(1) + 0.7816 + noise(len(x))

    data, state = (torch.full((1000, 1, 2, 2), 0.5), torch.ones(1000).long()), torch.get_rng_state()
    found = errors(
        model, data, 1e-6, attacks=["pgd", "worst-case"], restarts=2, steps=3, budget=0.1
    )
    assert found == pytest.approx([10] * 3, abs=4)
    assert found == errors(
        model, data, 1e-6, attacks=["pgd", "worst-case"], restarts=2, steps=3, budget=0.1
    )
    assert torch.equal(state, torch.get_rng_state())


def test_a_random_models_gradients_are_averaged(binary):
    (x, _), ones = binary[0], torch.ones(400).long()
    signs = (
        fgsm(lambda x: logit(x * (1 + torch.randn_like(x))), x, ones, 0.01, bounds=None) - x
    ).sign()
    assert signs.eq(-1).float().mean() > 0.99


def test_outputs_that_depend_on_the_batch_need_its_size():
    net = nn.Sequential(nn.BatchNorm1d(6, track_running_stats=False), nn.Linear(6, 3))
    x = torch.rand(60, 6)
    y = torch.cat([net(part).argmax(1) for part in x.split(20)])
    with pytest.raises(BadInput, match="--batch-size"):
        errors(net, (x, y), 0.05)
    made = examples(net, x, y, 0.05, attack="pgd", batch_size=20)
    direct = share(torch.cat([net(part).argmax(1) for part in made.split(20)]) != y)
    assert errors(net, (x, y), 0.05, attacks="pgd", batch_size=20) == [0, direct]


def test_a_model_of_one_fixed_batch_size_takes_any_number_of_inputs(binary):
    data, right = binary
    assert (
        errors(lambda x: logit(x.view(64, 16)), data, 0.02, attacks="pgd", batch_size=64) == right
    )


@pytest.mark.filterwarnings("ignore")
def test_a_quantised_model_has_no_gradient_and_still_has_a_worst_case():
    model = torch.ao.quantization.quantize_dynamic(nn.Sequential(nn.Linear(16, 3)), {nn.Linear})
    x = torch.rand(20, 16)
    with pytest.raises(BadInput, match=r"No gradient.*worst-case"):
        errors(model, (x, model(x).argmax(1)), 0.3)
    assert errors(model, (x, model(x).argmax(1)), 0.9, attacks="worst-case") == [0, 100]


def test_a_model_that_was_made_in_inference_mode(binary):
    data, right = binary
    with torch.inference_mode():
        net = Around(nn.Linear(1, 1), lambda net, x: net(logit(x * 0.25 + 0.5)))
        nn.init.ones_(net.net.weight), nn.init.zeros_(net.net.bias)
        assert errors(net, data, 0.02, mean=[0.5], std=[0.25]) == right


def test_loaders_datasets_lists_and_streams(binary):
    (x, y), right = binary
    dataset = TensorDataset(x, y)

    class Stream(IterableDataset):
        def __iter__(self):
            return iter(dataset)

    for form in (
        dataset,
        DataLoader(dataset, 64, shuffle=True),
        DataLoader(dataset, 64, collate_fn=lambda items: torch.utils.data.default_collate(items)),
        DataLoader(Stream(), 7),
        Stream(),
        [x, y],
        list(dataset),
        list(DataLoader(dataset, 50)),
        [{"image": image.numpy(), "label": int(label)} for image, label in dataset],
        (list(x), y.tolist()),
    ):
        assert errors(logit, form, 0.02) == right, form


NET = "from torch import nn\nnet = nn.Linear(8, 3, bias=False)\nflat = nn.Flatten()\n"


@pytest.fixture
def clean_error(cli):
    Path("net.py").write_text(NET)

    def run(words):
        ran = cli(f"attack --eps 0 --json {words}")
        return ran if ran.status else ran.json["rows"][0]["error"]

    return run


class Settings:
    """Checkpoints often hold objects of their authors' own."""


def test_checkpoints_as_people_save_them(clean_error):
    net, raw, x = nn.Linear(8, 3, bias=False), nn.Linear(8, 3, bias=False), torch.rand(100, 8)
    np.savez("d.npz", x=x.numpy(), y=net(x - 0.5).argmax(1).numpy())
    words, state = "--model net.py:net --weights w.pt --data d.npz --mean 0.5", net.state_dict()
    extras = {"args": argparse.Namespace(rate=0.1), "best": np.float64(0.9), "own": Settings()}
    for checkpoint, protocol in [
        ({f"_orig_mod.module.{name}": value for name, value in state.items()}, 2),
        (torch.optim.swa_utils.AveragedModel(net).state_dict(), 2),
        ({"state_dict": {"backbone.weight": net.weight, "loss.scale": torch.ones(3)}} | extras, 2),
        ({"anything": state, "again": state, "steps": torch.tensor(5)} | extras, 4),
        (state, 5),
    ]:
        torch.save(checkpoint, "w.pt", pickle_protocol=protocol)
        assert clean_error(words) == 0, checkpoint
    torch.save({"model": raw.state_dict(), "model_ema": state}, "w.pt")
    clean_error(words).refused("model_ema", "--weights-key")
    assert (
        clean_error(f"{words} --weights-key model_ema")
        == 0
        < clean_error(f"{words} --weights-key model")
    )
    torch.save(nn.Linear(8, 3).state_dict(), "w.pt")
    clean_error(words).refused("has no bias")


def one_hot_folders(names):
    for index, name in enumerate(names):
        Path("data", name).mkdir(parents=True)
        Image.fromarray(255 * np.eye(len(names), dtype="u1")[index][None]).save(
            f"data/{name}/a.png"
        )


@pytest.mark.parametrize("numbers", [range(12), range(1, 11)])
@pytest.mark.parametrize("order", [str, int])
def test_numbered_folders_whose_orders_differ_need_the_classes(clean_error, numbers, order):
    one_hot_folders(names := sorted(map(str, numbers), key=order))
    Path("names.txt").write_text("\n".join(names))
    clean_error("--model net.py:flat --data data").refused("--classes")
    assert clean_error("--model net.py:flat --data data --classes names.txt") == 0


def test_folders_from_one_and_with_accents_from_a_mac(clean_error):
    one_hot_folders(["1", "2", "3"])
    assert clean_error("--model net.py:flat --data data") == 0
    for number, name in enumerate(names := ["été", "hiver", "Été"], start=1):
        Path("data", str(number)).rename(Path("data", unicodedata.normalize("NFD", name)))
    Path("names.txt").write_text("\n".join(names), "utf-8")
    assert clean_error("--model net.py:flat --data data --classes names.txt") == 0
    Path("data/loose.png").write_bytes(next(Path("data").rglob("a.png")).read_bytes())
    clean_error("--model net.py:flat --data data").refused("loose.png", "no label")


@pytest.mark.parametrize(("dtype", "top"), [("f4", 255), ("i4", 70000), ("u2", 4095)])
def test_deep_photos_need_their_scale_and_keep_their_precision(clean_error, dtype, top):
    for label in (0, 1):
        Path("data", str(label)).mkdir(parents=True)
        pixels = np.array([[top // 2 + 1 - label, top // 2 + label]], dtype)
        Image.fromarray(pixels).save(f"data/{label}/a.tif")
    clean_error("--model net.py:flat --data data").refused("range", "--scale")
    assert clean_error(f"--model net.py:flat --data data --scale {top}") == 0
