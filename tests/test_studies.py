"""Loaded models and users' data in YAML, from each kind of source, and through the API."""

import gzip
import hashlib
from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
import torch
from PIL import Image
from torch import nn

from fgsm_repro import api
from fgsm_repro.data import photos
from fgsm_repro.data.builtin import fashion_mnist, idx, mnist
from fgsm_repro.errors import RunFailed
from fgsm_repro.scheduling.store import Store

from .conftest import row

NETS = """
import numpy as np, torch
from torch import nn
def linear(): return nn.Sequential(nn.Flatten(), nn.Linear(784, 10))
def series(): return nn.Sequential(nn.Flatten(), nn.Linear(24, 3))
def digits():
    stored = np.load("study/digits.npz")
    return torch.utils.data.TensorDataset(torch.tensor(stored["x"]), torch.tensor(stored["y"]))
"""
STUDY = """
eps: 0.1
models:
  mine:
    load: {model: "nets.py:linear", weights: linear.safetensors}
    data: {test: digits.npz}
  theirs:
    base: softmax
    training: {epochs: 1}
    data: {test: digits.npz, images: [0, 3000]}
measurements:
  errors: {kind: error, attacks: [none, fgsm, pgd], clip: true}
  transfer: {kind: transfer}
  agreement: {kind: agreement, source: mine}
  rubbish: {kind: rubbish, count: 100, shares: true}
  fooling: {kind: fooling, count: 20}
  contiguity: {kind: contiguity, eps: [0.1, 0.25, 1]}
  rounding: {kind: rounding}
  dimension: {kind: dimension, dimensions: [10, 784]}
  locality: {kind: locality}
figures:
  trace: {kind: trace, models: mine}
  filters: {kind: filters}
"""


@pytest.fixture(autouse=True)
def net(own_folders):
    """A user's folder, whose model is a copy of the net that `theirs` trains."""
    Path("study").mkdir()
    Path("study/nets.py").write_text(NETS)
    Path("study/study.yaml").write_text(STUDY)
    digits = mnist.pixels(train=False)[:100]
    np.savez("study/digits.npz", x=digits.x[:, 0].numpy(), y=digits.y.numpy())
    recipe = {"base": "softmax", "training": {"epochs": 1}, "data": {"images": [0, 3000]}}
    config = {"models": {"net": recipe}, "measurements": {"e": {"kind": "error", "limit": 10}}}
    module = nn.Sequential(nn.Flatten(), nn.Linear(784, 10))
    module[1].load_state_dict(api.run(config).models["net"].state_dict())
    safetensors.torch.save_file(module.state_dict(), "study/linear.safetensors")
    return module


def attacked(
    cli, model="study/nets.py:linear --weights study/linear.safetensors", data="study/digits.npz"
):
    rows = cli(f"attack --model {model} --data {data} --eps 0.1 --attack fgsm,pgd --json").json[
        "rows"
    ]
    return [(each["n"], each["mistakes"]) for each in rows[:2]]


def test_a_loaded_model_gets_every_number_that_a_trained_one_does(cli):
    found = cli("run study/study.yaml --json").json
    assert len(list(Store().folder.glob("*.safetensors"))) == 1
    mine, theirs = (
        [r | {"model": None} for r in found["rows"] if r["model"] == name and "reference" not in r]
        for name in ("mine", "theirs")
    )
    assert len(mine) > 30
    assert mine == theirs
    assert {each["difference"] for each in found["comparisons"]} == {0}
    clipped = row(found, measurement="errors", model="mine", attack="fgsm", gradient="exact")
    assert (clipped["n"], clipped["mistakes"]) == attacked(cli)[1]
    assert clipped["clipped"]
    assert not row(found, measurement="transfer", model="mine", source="mine", gradient="exact")[
        "clipped"
    ]


def test_a_result_is_made_again_when_its_files_change(cli, net):
    Path("study/study.yaml").write_text(STUDY.partition("  transfer:")[0])

    def clean():
        return row(cli("run study/study.yaml --json").json, model="mine", attack="none")

    first = clean()
    safetensors.torch.save_file(
        {k: -v for k, v in net.state_dict().items()}, "study/linear.safetensors"
    )
    assert clean()["error"] > 95 > 30 > first["error"]
    stored = dict(np.load("study/digits.npz"))
    np.savez("study/digits.npz", x=stored["x"][:50], y=stored["y"][:50])
    assert clean()["n"] == 50
    assert len(list(Path("runs/paper/earlier").iterdir())) == 2


@pytest.mark.parametrize(
    ("part", "words"),
    [
        ("measurements: {m: {kind: locality}}", ["measurements.m", "images"]),
        ("measurements: {m: {kind: whitening}}", ["cifar10"]),
        ("measurements: {m: {kind: history}}", ["no history"]),
        ("measurements: {m: {kind: error, split: train}}", ["no training set"]),
        ("measurements: {m: {kind: transfer}}", ["differ"]),
        (
            "measurements: {m: {kind: error}}\nfigures: {f: {kind: fooling}}",
            ["figures.f", "not images"],
        ),
    ],
)
def test_what_has_no_meaning_is_refused_before_any_training(cli, part, words):
    np.savez("study/series.npz", x=np.random.rand(30, 24), y=np.arange(30) % 3)
    models = "models: {mine: {load: 'nets.py:series', data: series.npz}, deep: maxout}"
    Path("study/bad.yaml").write_text(f"{models}\n{part}")
    cli("run study/bad.yaml").refused(*words)


@pytest.mark.filterwarnings("ignore")
def test_whole_models_in_files_and_datasets_in_code(cli, net):
    wanted, example = attacked(cli), (torch.rand(8, 28, 28),)
    torch.jit._script.script(net).save("scripted.pt")
    torch.export.save(torch.export.export(net, example), "fixed.pt2")
    anything = ({0: torch.export.Dim("batch")},)
    torch.export.save(torch.export.export(net, example, dynamic_shapes=anything), "any.pt2")
    (stored,) = Store().folder.glob("*.safetensors")
    for model in ("scripted.pt", "fixed.pt2", "any.pt2", stored):
        assert attacked(cli, model) == wanted, model
    assert attacked(cli, data="study/nets.py:digits") == wanted
    for weights in ("weights.pt", "study/linear.safetensors"):
        torch.save(net.state_dict(), "weights.pt")
        cli(f"attack --model {weights} --data mnist --eps 0").refused("--weights")


@pytest.mark.parametrize(
    ("heading", "line"),
    [
        ("", "{path},{label}\n"),
        ("\ufeffLabel;Note;File\r\n", '{label},0;"a; b";{windows}\r\n;;\r\n'),
        ("My digits,,\n\nid,path,class\n", "{index}, {path} ,{label}\n"),
        ("path\tdigit\n", "{path}\t{label}\n"),
    ],
)
def test_a_table_of_photos_as_spreadsheets_save_it(cli, heading, line):
    stored, lines = np.load("study/digits.npz"), []
    Path("study/photos").mkdir()
    for index, (image, label) in enumerate(zip(stored["x"], stored["y"], strict=True)):
        Image.fromarray(image).save(f"study/photos/{index}.png")
        paths = {"path": f"photos/{index}.png", "windows": f"photos\\{index}.png"}
        lines.append(line.format(index=index, label=label, **paths))
    Path("study/photos.csv").write_bytes((heading + "".join(lines)).encode())
    assert attacked(cli, data="study/photos.csv") == attacked(cli)
    Path("study/photos/7.png").unlink()
    cli("attack --model maxout --data study/photos.csv --eps 0").refused("line", "7.png")


def test_a_hugging_face_model_brings_its_preprocessing_and_labels(cli):
    transformers = pytest.importorskip("transformers")
    sizes = {"depths": [1], "hidden_sizes": [8], "embedding_size": 8}
    config = transformers.ResNetConfig(**sizes, id2label=dict(enumerate(["cat", "coffee", "dog"])))
    model = transformers.ResNetForImageClassification(config).eval()
    model.classifier[1].weight.data *= 30
    processor = transformers.ConvNextImageProcessor(
        size={"shortest_edge": 32}, image_std=[0.2, 0.3, 0.4]
    )
    model.save_pretrained("saved"), processor.save_pretrained("saved")
    cat = photos.SHIPPED / "cat.png"
    wanted = model(**processor(Image.open(cat).convert("RGB"), return_tensors="pt")).logits.softmax(
        1
    )
    (done,) = cli("image --model hf:saved --json", cat).json["photos"]
    assert done["before"]["name"] == config.id2label[int(wanted.argmax())]
    assert done["before"]["confidence"] == pytest.approx(100 * wanted.max().item(), abs=0.05)


def test_fashion_mnist_is_found_checked_and_kept(monkeypatch, tmp_path):
    contents = [bytes(16 + 2 * 784), bytes(8) + b"\1\2"] * 2
    Path("mirror").mkdir()
    for name, content in zip(idx.FILES, contents, strict=True):
        Path("mirror", name).write_bytes(gzip.compress(content))
    monkeypatch.setattr(fashion_mnist, "URL", (tmp_path / "mirror").as_uri())
    monkeypatch.setattr(fashion_mnist, "DEBIAN", Path("absent"))
    monkeypatch.setenv("FGSM_REPRO_DATA", "")
    read = fashion_mnist.pixels.__wrapped__
    with pytest.raises(RunFailed, match=r"wrong checksum.*by hand"):
        read(train=False)
    assert not Path("cache/data").exists()
    monkeypatch.setattr(fashion_mnist, "_CHECKSUMS", [hashlib.md5(c).hexdigest() for c in contents])
    assert read(train=False).y.tolist() == [1, 2]
    monkeypatch.setattr(fashion_mnist, "URL", (tmp_path / "gone").as_uri())
    assert read(train=False).x.shape == (2, 1, 28, 28)


def test_run_takes_a_name_or_a_path_and_returns_rows_and_models():
    found = api.run("mnist-softmax", profile="quick", out="out")
    digits = mnist.pixels(train=False)
    wrong = found.models["softmax"](digits.x / 255).argmax(1) != digits.y
    assert found.rows[0]["mistakes"] == wrong.sum()
    assert api.run(Path("out/mnist-softmax/config.yaml")).rows == found.rows
    assert torch.equal(api.load("softmax").weight, found.model("softmax").weight)
    for bad in (
        lambda: api.run(3),
        lambda: api.run({}),
        lambda: api.load("maxot"),
        lambda: found.model("x"),
    ):
        with pytest.raises(api.BadInput):
            bad()
