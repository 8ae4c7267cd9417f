"""`make paper-results`, on a copy of the results that lacks something cheap."""

import shutil
import tarfile
from pathlib import Path

import pytest

from fgsm_repro.files import RESULTS

from .conftest import script


@pytest.fixture
def target(monkeypatch):
    module = script("paper_results")
    shutil.copytree(RESULTS / "paper/imagenet-figure1", "results/paper/imagenet-figure1")
    shutil.copytree(RESULTS / "paper/mnist-logistic", "results/paper/mnist-logistic")
    monkeypatch.setattr(module, "RESULTS", Path("results"))
    return module


def test_the_gpu_experiments_come_first_and_more_seeds_last(target):
    assert target.lacking(1)[:2] == ["mnist-adv-training-wide", "cifar10-maxout"]
    assert "mnist-logistic" not in target.lacking(5)
    assert target.lacking(6) == [*target.lacking(1), "mnist-logistic"]


def test_it_resumes_and_its_archive_unpacks_into_the_results(target, cli, monkeypatch):
    monkeypatch.setattr(target, "FIRST", ())
    monkeypatch.setattr(target, "experiment_names", lambda: ["mnist-logistic", "mnist-softmax"])
    assert target.main(["--time-limit", "0"]) == 1
    assert target.main([]) == 0
    with tarfile.open(target.ARCHIVE) as archive:
        archive.extractall("results", filter="data")
    assert target.lacking(1) == []
    assert "ok: mnist-softmax (paper profile" in cli("check results").out
