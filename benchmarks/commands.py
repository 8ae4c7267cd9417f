"""Each command as a process of its own, small and at ten times the size, with its peak memory."""

import statistics
import tempfile
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.timing import Entry, command
from fgsm_repro.config import loading
from fgsm_repro.data import photos
from fgsm_repro.data.builtin import mnist
from fgsm_repro.files import RESULTS, experiment_names
from fgsm_repro.pipeline.trainings import Trainings

RESNET = "--model timm:resnet18.a1_in1k"

STUDY = """
eps: 0.1
models:
  plain: {load: maxout, data: FILE}
  adversarial: {load: maxout-adversarial, data: FILE}
measurements:
  errors: {kind: error, attacks: [none, fgsm], clip: true}
  transfer: {kind: transfer}
  rubbish: {kind: rubbish}
"""


def _inputs() -> None:
    train, cat = mnist.pixels(train=True), Image.open(photos.SHIPPED / "cat.png")
    for count in (6000, 60_000):
        np.savez(f"{count}.npz", x=train.x[:count].numpy(), y=train.y[:count].numpy())
        Path(f"{count}.yaml").write_text(STUDY.replace("FILE", f"{count}.npz"))
    for count in (10, 100):
        Path(f"{count}/285").mkdir(parents=True)
        for index in range(count):
            cat.rotate(index / 10).save(f"{count}/285/{index}.jpg")


def commands() -> Iterator[Entry]:
    ten = " ".join(f"10/285/{index}.jpg" for index in range(10))
    sweep = "attack --model maxout --profile quick --eps 0,0.1,0.25 --data"
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        _inputs()
        for work, words, limit in (
            (
                "run, quick mnist-maxout, model stored",
                "run mnist-maxout --profile quick --force",
                None,
            ),
            ("run, result already there", "run mnist-maxout --profile quick", 1),
            ("--help", "--help", 1),
            ("list", "list", 1),
            ("show", "show mnist-rubbish", 1),
            ("check, all quick results", f"check {RESULTS / 'quick'}", 1),
            ("report, all quick results", f"report {RESULTS / 'quick'}", 3),
            ("attack, maxout, .npz of 6,000", f"{sweep} 6000.npz", None),
            ("attack, maxout, .npz of 60,000", f"{sweep} 60000.npz", None),
            ("attack, ResNet-18, 10 photos", f"attack {RESNET} --eps 2/255 --data 10", None),
            ("attack, ResNet-18, 100 photos", f"attack {RESNET} --eps 2/255 --data 100", None),
            ("examine, maxout, MNIST", "examine --model maxout --data mnist --eps 0.25", 120),
            ("examine, ResNet-18, 100 photos", f"examine {RESNET} --eps 2/255 --data 100", 120),
            ("a study of two nets, .npz of 6,000", "run 6000.yaml", None),
            ("a study of two nets, .npz of 60,000", "run 60000.yaml", None),
            ("verify", "verify", 120),
            ("image, ResNet-18, 1 photo", f"image {RESNET} 10/285/0.jpg", None),
            ("image, ResNet-18, 10 photos", f"image {RESNET} {ten}", None),
        ):
            runs = [command(*words.split()) for _ in range(5 if limit and limit < 10 else 1)]
            seconds, megabytes = (statistics.median(part) for part in zip(*runs, strict=True))
            yield {
                "work": work,
                "seconds": round(seconds, 2),
                "megabytes": megabytes,
                "limit": limit,
            }


def experiments() -> Iterator[Entry]:
    """Measuring and drawing, in the quick profile, once the models are in the store."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name in experiment_names():
            trainings = Trainings()
            trainings.train(trainings.pending([loading.stock(name, "quick")]))
            seconds, megabytes = command("run", name, "--profile", "quick")
            yield {"work": name, "seconds": round(seconds, 2), "megabytes": megabytes}
