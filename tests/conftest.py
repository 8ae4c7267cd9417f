import importlib.util
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import settings
from torch import nn

from fgsm_repro.cli import main
from fgsm_repro.config.vary import Variant
from fgsm_repro.data.classes import Classes
from fgsm_repro.data.dataset import DataSet, in_memory_reader
from fgsm_repro.measurements.subject import Subject

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")

REPOSITORY = Path(__file__).parents[1]

# Trains in a fraction of a second.
TINY = """
models:
  net:
    base: maxout
    data: {images: [0, 2000]}
    network: {units: 16, initial_range: 0.2, keep_hidden: 0.9}
    training: {epochs: 3, batch: 50, early_stopping: null}
measurements:
  errors: {kind: error, limit: 500}
"""


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("FGSM_REPRO_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("FGSM_REPRO_DATA", os.environ.get("FGSM_REPRO_DATA", ""))
    monkeypatch.chdir(tmp_path)
    torch.manual_seed(0)


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    if request.param == "cuda" and not torch.cuda.is_available():
        pytest.skip("no CUDA device")
    return torch.device(request.param)


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    def refused(self, *words):
        assert self.status == 2, self.out + self.err
        for word in words:
            assert word in self.err


@pytest.fixture
def cli(capsys, monkeypatch):
    """The command line, in this process. Words are split at spaces; further arguments are not."""

    def call(words, *more):
        monkeypatch.setattr(sys, "argv", ["fgsm-repro", *words.split(), *map(str, more)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main()
        return Ran(ended.value.code or 0, *capsys.readouterr())

    return call


@pytest.fixture
def tiny():
    Path("tiny.yaml").write_text(TINY)
    return Path("tiny.yaml")


def start(words, prelude="", **options):
    """The command line as a process of its own, after some Python of the test's."""
    code = f"{prelude}\nfrom fgsm_repro.__main__ import main\nif __name__ == '__main__': main()"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-c", code, *words.split()], **pipes, **options)


def script(name):
    spec = importlib.util.spec_from_file_location(name, REPOSITORY / f"scripts/{name}.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def row(document, **labels):
    (found,) = [r for r in document["rows"] if labels.items() <= r.items()]
    return found


class Around(nn.Module):
    """A model whose forward pass is a function of another model and the input."""

    def __init__(self, net, function):
        super().__init__()
        self.net, self.function = net, function

    def forward(self, x):
        return self.function(self.net, x)


def subject_of(model, x, y=None, name="net", bounds=(0.0, 1.0)):
    """A classifier and some tensors, as a measurement takes them."""
    y = torch.zeros(len(x)).long() if y is None else y
    data = DataSet(in_memory_reader(x), np.arange(len(x)), y, tuple(x.shape[1:]), bounds, str)
    classes = Classes(model(x).shape[1])
    return Subject(Variant(name, None), model, data, classes, torch.device("cpu"))
