"""`attack` and `image`, on files as people keep them."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
import timm
import torch
import torchvision
from PIL import Image

from fgsm_repro.data import photos
from fgsm_repro.data.photos import Framing
from fgsm_repro.errors import BadInput
from fgsm_repro.data.classes import Classes

from .conftest import row

CAT, COFFEE = photos.SHIPPED / "cat.png", photos.SHIPPED / "coffee.png"
# Names the colour that an image has most of.
MODEL = """
import torch
from torch import nn
def make():
    print("models print")
    net = nn.Sequential(nn.AvgPool2d(8), nn.Flatten(), nn.Linear(3, 3, bias=False))
    net[2].weight.data = 50 * torch.eye(3)
    net.classes = ["=red", "[b]green$^$", "blue"]
    return net

def broken():
    return 1 / 0
"""
ATTACK = "attack --model net.py:make --eps 0,2/255,8/255 --json --data"
IMAGE = "image --model net.py:make --size 8 --out out --json"


@pytest.fixture(autouse=True)
def own_files(own_folders):
    Path("net.py").write_text(MODEL)
    x = np.full((6, 8, 8, 3), 100, np.uint8)
    x[np.arange(6), :, :, np.arange(6) % 3] += np.array([2, 2, 2, 10, 10, 10], np.uint8)[
        :, None, None
    ]
    np.savez("data.npz", x=x, y=np.arange(6) % 3)
    for index, image in enumerate(x):
        folder = Path("folder", ["=red", "1", "Blue"][index % 3])
        folder.mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).resize((8 + 9 * (index == 0), 8)).save(folder / f"{index}.PNG")


def errors(document):
    return [r["error"] for r in document["rows"] if r["attack"] == "fgsm"]


def test_attack_writes_a_table_and_a_plot_and_replaces_no_other(cli):
    assert errors(cli(ATTACK, "data.npz").json) == [0, 50, 100]
    assert {"result.json", "table.csv", "table.md", "sweep.png"} < {
        p.name for p in Path("runs/attack").iterdir()
    }
    with_pgd = cli(ATTACK, "data.npz", "--attack", "fgsm,pgd").json
    assert row(with_pgd, attack="pgd", eps=2 / 255)["error"] == 50
    assert len(list(Path("runs").iterdir())) == 2


def test_a_folder_with_strays_and_mixed_sizes(cli):
    for stray in (".DS_Store", "1/Thumbs.db", "1/._0.png", "1/notes.txt", ".cache/0.png"):
        Path("folder", stray).parent.mkdir(exist_ok=True)
        Path("folder", stray).write_text("stray")
    assert errors(cli(ATTACK, "folder").json) == [0, 50, 100]
    Path("folder/Blue").rename("folder/teal")
    cli(ATTACK, "folder").refused("teal")
    Path("classes.txt").write_text("=red\r\ngreen\r\nteal\r\n", "utf-8-sig")
    assert errors(cli(ATTACK, "folder", "--classes", "classes.txt").json) == [0, 50, 100]
    Path("folder/1/cut.png").write_bytes(b"\x89PNG")
    cli(ATTACK, "folder").refused("cut.png")


def test_imagenet_classes_by_index_wordnet_id_or_name():
    classes = Classes.imagenet()
    assert {
        classes.find(text, "") for text in ("388", "n02510455", "Giant_Panda", "panda bear")
    } == {388}
    for text, cause in [("crane", "ambiguous.*134.*517"), ("1000", "range"), ("gibon", "gibbon")]:
        with pytest.raises(BadInput, match=cause):
            classes.find(text, "")
    with pytest.raises(BadInput, match="ambiguous"):
        Classes(2).find("cat", "")


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("--eps 8", ["8/255"]),
        ("--eps 1/0", ["--eps"]),
        ("--eps -0.1", ["--eps"]),
        ("--attack fgms", ["'fgsm'"]),
        ("--bounds 1,0", ["--bounds"]),
        ("--mean 1,2", ["--mean", "3 channel"]),
        ("--model net.py:broken", ["ZeroDivisionError", "net.py, line 12", "1 / 0"]),
        ("--model net.py:mkae", ["'make'"]),
        ("--model none.py:make", ["none.py"]),
        ("--model maxot", ["'maxout'"]),
        ("--model torchvision:resnet81", ["'resnet18'"]),
        ("--model timm:resnet18.nope", ["nope"]),
        ("--data net.py", ["npz"]),
        ("--data nothing", ["nothing"]),
        ("--out net.py", ["is a file"]),
    ],
)
def test_bad_input_is_refused_with_its_cause(cli, more, words):
    cli(f"{ATTACK} data.npz {more}").refused(*words)


class Trap:
    def __reduce__(self):
        return (Path.touch, (Path("unpickled"),))


def test_weights_load_safely(cli):
    swapped = {"2.weight": 50 * torch.eye(3).flip(0)}
    safetensors.torch.save_file(swapped, "w.safetensors")
    torch.save({"epoch": 3, "state_dict": {"module.2.weight": swapped["2.weight"]}}, "w.pt")
    for good in ("w.safetensors", "w.pt"):
        assert errors(cli(ATTACK, "data.npz", "--weights", good).json)[0] == pytest.approx(66.6667)
    Path("cut.safetensors").write_bytes(Path("w.safetensors").read_bytes()[:-9])
    Path("page.pt").write_text("<html>")
    torch.save(torch.nn.Linear(3, 3), "module.pt")
    torch.save({"2.weight": Trap()}, "trap.pt")
    torch.save({"2.weight": torch.eye(4)}, "other.pt")
    for bad in ("cut.safetensors", "page.pt", "module.pt", "trap.pt", "other.pt"):
        cli(ATTACK, "data.npz", "--weights", bad).refused(bad)
    assert not Path("unpickled").exists()


def test_a_recipe_gets_the_numbers_of_its_experiment(cli):
    wanted = cli("run mnist-logistic --profile quick --json").json
    ours = cli("attack --model logistic --data mnist --eps 0.25 --json").json
    clipped = row(wanted, model="logistic", attack="fgsm-clipped", gradient="exact")
    assert (row(ours, attack="fgsm")["n"], errors(ours)) == (clipped["n"], [clipped["error"]])


def test_photos_as_people_save_them():
    original = Image.open(CAT).convert("RGB").resize((60, 40))
    grey, exif = original.convert("L"), Image.Exif()
    exif[0x0112] = 6
    original.rotate(90, expand=True).save("turned.JPG", exif=exif, quality=100, subsampling=0)
    original.convert("CMYK").save("print.jpg", quality=100)
    original.convert("RGBA").save("alpha.png")
    original.quantize().save("palette.png")
    grey.save("grey.png")
    Image.fromarray(np.asarray(grey).astype(np.uint16) * 257).save("deep.png")
    for name in ("turned.JPG", "print.jpg", "alpha.png", "palette.png", "grey.png", "deep.png"):
        wanted = np.asarray(grey.convert("RGB") if name[:4] in ("grey", "deep") else original)
        pixels = photos.read(Path(name), Framing()).permute(1, 2, 0).numpy()
        assert np.abs(pixels.astype(int) - wanted).mean() < 3, name
        assert photos.upright_size(Path(name)) == (40, 60)
    Image.new("RGBA", (2, 2)).save("clear.png")
    assert photos.read(Path("clear.png"), Framing()).eq(255).all()


def test_framing_is_torchvisions():
    preset = torchvision.models.ResNet18_Weights.DEFAULT.transforms(mean=[0], std=[1])
    ours = photos.read(CAT, Framing((224, 224), 256)) / 255
    torch.testing.assert_close(ours, preset(Image.open(CAT).convert("RGB")))


def test_a_photo_past_the_limit_is_refused(cli):
    Image.new("1", (12_000, 11_000)).save("huge.png")
    cli(IMAGE, "huge.png").refused("huge.png", "120,000,000")


def test_image_judges_the_saved_png(cli):
    photo = "folder/=red/3.PNG"
    (done,) = cli(IMAGE, photo, "--eps", "8/255", "--target", "blue").json["photos"]
    assert (done["before"]["name"], done["after"]["index"], done["success"]) == ("=red", 2, True)
    moved = np.asarray(Image.open("out/3-adversarial.png")).astype(int) - np.asarray(
        Image.open(photo)
    )
    assert np.abs(moved).max() == 8
    assert cli(IMAGE, done["file"]).json["photos"][0]["before"] == done["after"]
    too_small = cli(IMAGE, photo, "--eps", "0.001")
    assert "failed" in too_small.err
    assert too_small.json["photos"][0]["after"] == done["before"]


def test_two_photos_of_one_name_keep_their_files(cli):
    shutil.copy("folder/1/1.PNG", "3.png")
    first = cli(IMAGE, "3.png").json["photos"]
    both = cli(IMAGE, "folder/=red/3.PNG", "3.png").json["photos"]
    assert both[1]["file"] == first[0]["file"] != both[0]["file"]
    assert len(list(Path("out").iterdir())) == 4


def test_the_default_googlenet_with_generated_weights(cli):
    net = torchvision.models.googlenet(transform_input=True, init_weights=False).eval()
    for layer in net.modules():
        if isinstance(layer, torch.nn.Conv2d):
            torch.nn.init.kaiming_normal_(layer.weight)
    torch.save(net.state_dict(), "googlenet.pth")
    (done,) = cli("image --weights googlenet.pth --out out --json", CAT).json["photos"]
    preset = torchvision.models.GoogLeNet_Weights.DEFAULT.transforms()
    wanted = net(preset(Image.open(CAT).convert("RGB"))[None]).softmax(1).max()
    assert done["before"]["confidence"] == pytest.approx(100 * wanted.item(), rel=1e-2)
    assert Image.open(done["file"]).size == (224, 224)


@pytest.mark.parametrize(
    "spec", ["timm:test_vit", "timm:test_convnext", "torchvision:squeezenet1_1"]
)
def test_other_architectures_with_a_head_of_their_own(cli, spec):
    library, name = spec.split(":")
    make = timm.create_model if library == "timm" else torchvision.models.get_model
    torch.save(make(name, num_classes=3).state_dict(), "w.pt")
    Path("classes.txt").write_text("=red\ngreen\nblue")
    more = ["--model", spec, "--weights", "w.pt", "--classes", "classes.txt", "--limit", "2"]
    assert row(cli(ATTACK, "folder", *more).json, attack="none")["n"] == 2


def test_weights_that_cannot_be_downloaded_stop_only_their_experiment(cli, tiny, monkeypatch):
    def offline(*_, **__):
        raise ConnectionError("no network")

    monkeypatch.setattr(timm, "create_model", offline)
    ran = cli("run imagenet-figure1 tiny.yaml")
    assert ran.status == 1
    assert "imagenet-figure1: Cannot download" in ran.err
    assert Path("runs/paper/tiny/result.json").exists()


def test_a_real_pretrained_model_is_fooled(cli):
    ran = cli("image --model timm:resnet18.a1_in1k --out out --json", CAT, COFFEE)
    if "Cannot download" in ran.err:
        pytest.skip("the model hub cannot be reached")
    assert [(p["before"]["index"], p["success"]) for p in ran.json["photos"]] == [
        (285, True),
        (967, True),
    ]
