"""`attack` and `image`, on files as people keep them."""

import csv
import hashlib
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
import timm
import torch
import torchvision
from PIL import Image

from fgsm_repro.config.external import ModuleSettings
from fgsm_repro.data import photos
from fgsm_repro.data.classes import Classes
from fgsm_repro.data.photos import Framing
from fgsm_repro.errors import BadInput
from fgsm_repro.models.external import sources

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


def test_attack_writes_a_table_and_a_plot_and_moves_the_earlier_ones_aside(cli):
    assert errors(cli(ATTACK, "data.npz").json) == [0, 50, 100]
    assert {"result.json", "table.csv", "table.md", "sweep.png"} < {
        p.name for p in Path("runs/attack").iterdir()
    }
    with_pgd = cli(ATTACK, "data.npz", "--attack", "fgsm,pgd").json
    assert row(with_pgd, attack="pgd", eps=2 / 255)["error"] == 50
    assert json.loads(Path("runs/attack/result.json").read_text())["rows"] == with_pgd["rows"]
    (earlier,) = Path("runs/earlier").iterdir()
    assert {p.name for p in earlier.iterdir()} == {p.name for p in Path("runs/attack").iterdir()}
    again = cli("run runs/attack/config.yaml --json").json
    assert (again["rows"], again["diagnostics"]) == (with_pgd["rows"], with_pgd["diagnostics"])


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
        ("--out /proc/results", ["cannot be written"]),
        ("--eps 1e39", ["--eps", "limit"]),
        ("--batch-size 2000000", ["--batch-size", "limit"]),
        ("--size 8", ["--size", "photos"]),
        ("--classes net.py", ["class names", "3 classes"]),
        ("--restarts 2", ["--restarts", "pgd"]),
        ("--budget 2", ["--budget", "worst-case"]),
        ("--output 1", ["--output", "one tensor"]),
    ],
)
def test_bad_input_is_refused_with_its_cause(cli, more, words):
    model = "" if more.startswith("--model") else "--model net.py:make"
    data = "" if more.startswith("--data") else "--data data.npz"
    cli(f"attack --eps 2/255 {model} {data} {more}").refused(*words)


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
    original.rotate(90, expand=True).save("turned.tif", exif=exif)
    for name in (
        "turned.JPG",
        "turned.tif",
        "print.jpg",
        "alpha.png",
        "palette.png",
        "grey.png",
        "deep.png",
    ):
        wanted = np.asarray(grey.convert("RGB") if name[:4] in ("grey", "deep") else original)
        pixels = 255 * photos.read(Path(name), Framing()).permute(1, 2, 0).numpy()
        assert np.abs(pixels - wanted).mean() < 3, name
        assert photos.header(Path(name)).size == (40, 60)
    Image.new("RGBA", (2, 2)).save("clear.png")
    assert photos.read(Path("clear.png"), Framing()).eq(1).all()


@pytest.mark.parametrize("crop_mode", ["center", "squash", "border"])
def test_a_timm_model_gets_timms_own_transform(crop_mode):
    overlay = {"pretrained_cfg_overlay": {"crop_mode": crop_mode}}
    model = sources.load("timm:test_resnet", ModuleSettings(options=overlay), pretrained=False)
    theirs = timm.data.create_transform(**timm.data.resolve_model_data_config(model.module))
    ours = torchvision.transforms.Normalize(model.mean, model.std)(photos.read(CAT, model.framing))
    torch.testing.assert_close(ours, theirs(Image.open(CAT).convert("RGB")))


def test_a_torchvision_model_gets_torchvisions_own_transform():
    model = sources.load("torchvision:squeezenet1_1", ModuleSettings(), pretrained=False)
    preset = torchvision.models.SqueezeNet1_1_Weights.DEFAULT.transforms(mean=[0], std=[1])
    torch.testing.assert_close(
        photos.read(CAT, model.framing), preset(Image.open(CAT).convert("RGB"))
    )


def test_a_clip_tower_is_no_classifier(cli):
    model = "timm:vit_base_patch32_clip_224.openai"
    cli(f"attack --model {model} --data folder --eps 2/255").refused("no classifier")


def test_each_image_has_a_line_and_its_example_in_the_users_order(cli):
    found = cli(ATTACK, "folder", "--save-examples").json
    lines = list(csv.DictReader(Path("runs/attack/images.csv").read_text().splitlines()))
    assert [Path(line["image"]).name for line in lines] == [f"{i}.PNG" for i in (1, 4, 0, 3, 2, 5)]
    assert [round(255 * float(line["smallest_eps"])) for line in lines] == [2, 8] * 3
    assert all(line["label"] == line["clean"] != line["attacked"] for line in lines)
    assert lines[2]["label_name"] == "'=red"
    saved = np.load("runs/attack/examples.npz")
    assert saved["y"].tolist() == [int(line["label"]) for line in lines]
    assert saved["x"].mean((2, 3)).argmax(1).tolist() == [int(line["attacked"]) for line in lines]
    assert [r["error"] for r in found["by_class"]] == [0] * 3 + [100] * 3
    cli(ATTACK, "data.npz", "--save-examples")
    moved = np.load("runs/attack/examples.npz")["x"] * 255 - np.load("data.npz")["x"]
    assert np.abs(moved).max() == pytest.approx(8, abs=1e-3)


def test_max_error_is_judged_on_the_strongest_attack(cli):
    gate = "attack --model net.py:make --data data.npz --eps 2/255 --max-error"
    assert cli(gate, 50).status == 0
    failed = cli(gate, 49)
    assert failed.status == 1
    assert "50.00%" in failed.err
    assert Path("runs/attack/result.json").exists()


def test_a_repeated_eps_or_attack_adds_to_the_earlier_ones(cli):
    command = "attack --model net.py:make --data data.npz --json"
    listed = cli(f"{command} --eps 2/255,8/255 --attack pgd,fgsm").json["rows"]
    repeated = cli(f"{command} --eps 8/255 --attack pgd --eps 2/255 --attack fgsm").json["rows"]
    assert repeated == listed
    assert len(listed) == 5
    overlapping = cli(f"{command} --eps 2/255,8/255 --attack pgd,fgsm --eps 2/255 --attack fgsm")
    assert overlapping.json["rows"] == listed


@pytest.mark.parametrize(
    ("command", "option"),
    [
        (f"{ATTACK} data.npz --max-error 100 --model=net.py:make", "--model"),
        (f"{ATTACK} other.npz --data data.npz", "--data"),
        (
            "examine --model net.py:make --data data.npz --eps 0.1 --weights a --weights b",
            "--weights",
        ),
        (f"{IMAGE} photo.png --eps 2/255 --eps 4/255", "--eps"),
        (f"{IMAGE} photo.png --target 0 --target 1", "--target"),
    ],
)
def test_a_second_model_or_data_set_is_refused_and_not_dropped(cli, command, option):
    cli(command).refused(f"{option} is given 2 times")
    assert not Path("runs").exists()


def test_the_readings_are_printed_and_kept_with_checksums(cli):
    ran = cli(ATTACK, "data.npz")
    assert "Read net.py:make as: scale 255; bounds 0,1; layout nchw; returns logits" in ran.err
    first = ran.json["provenance"]["checksums"]["net.py:make"]
    torch.save({"2.weight": torch.eye(3)}, "w.pt")
    second = cli(ATTACK, "data.npz", "--weights", "w.pt").json["provenance"]["checksums"][
        "net.py:make"
    ]
    assert (
        first["data"] == second["data"] == hashlib.sha256(Path("data.npz").read_bytes()).hexdigest()
    )
    assert first["weights"] != second["weights"]


def test_a_model_at_chance_is_called_so_first(cli):
    ran = cli("attack --model net.py:make --data data.npz --eps 0.01 --mean 0,0,-127")
    assert "at chance" in ran.out.splitlines()[0]


def test_a_cache_that_cannot_be_written_blocks_nothing(cli, monkeypatch):
    monkeypatch.setenv("FGSM_REPRO_CACHE", "/proc/no-cache")
    assert errors(cli(ATTACK, "data.npz").json) == [0, 50, 100]


def test_examine_states_a_finding_on_each_test_and_writes_a_config_that_runs(cli):
    ran = cli("examine --model net.py:make --data data.npz --eps 2/255 --json")
    summaries = {finding["id"]: finding["summary"] for finding in ran.json["findings"]}
    assert "errs on 50% of inputs under FGSM" in summaries["fgsm"]
    noise = row(ran.json, attack="rubbish")["error"]
    assert f"confident class to {round(noise, 1):g}% of noise" in summaries["rubbish"]
    assert len(summaries) == 6
    assert all(summary in ran.err for summary in summaries.values())
    assert {"sweep.png", "trace.png", "classes.png"} <= set(ran.json["figures"])
    assert cli("run runs/examine/config.yaml --json").json["rows"] == ran.json["rows"]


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


@pytest.mark.parametrize("stated", [False, True])
def test_the_default_googlenet_with_generated_weights(cli, stated):
    net = torchvision.models.googlenet(transform_input=stated, init_weights=False).eval()
    for layer in net.modules():
        if isinstance(layer, torch.nn.Conv2d):
            torch.nn.init.kaiming_normal_(layer.weight)
    torch.save(net.state_dict(), "googlenet.pth")
    more = ["--model-option", "transform_input=true"] if stated else []
    (done,) = cli("image --weights googlenet.pth --out out --json", CAT, *more).json["photos"]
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
    model = f"--model {spec} --weights w.pt --classes classes.txt"
    ran = cli(f"attack {model} --data folder --limit 2 --eps 2/255 --json")
    assert row(ran.json, attack="none")["n"] == 2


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
    towards = "image --model timm:resnet18.a1_in1k --target gibbon --eps 4/255 --json"
    assert "--steps" in cli(towards, CAT).err
    assert cli(towards, CAT, "--steps", 20).json["photos"][0]["after"]["name"] == "gibbon"
