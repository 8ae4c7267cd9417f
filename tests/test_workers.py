"""However the work is spread, the results are those of a plain run."""

import contextlib
import glob
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from fgsm_repro.scheduling import launch
from fgsm_repro.scheduling.store import Store

from .conftest import REPOSITORY, TINY, start


def agrees_with_a_plain_run(cli, monkeypatch, words):
    monkeypatch.setenv("FGSM_REPRO_CACHE", "plain-cache")
    assert cli(f"{words} --out plain").status == 0
    plain, spread = (Path(cache, "models") for cache in ("plain-cache", "cache"))
    stored = list(plain.glob("*.safetensors"))
    assert stored
    for path in stored:
        torch.testing.assert_close(load_file(spread / path.name), load_file(path), atol=0, rtol=0)
    return cli("check spread --against plain").status == 0


def test_local_workers_agree_and_one_failure_stops_no_other(cli, tiny, monkeypatch):
    Path("bad.yaml").write_text(TINY.replace("epochs: 3", "epochs: 3, rate: 1e38"))
    ran = cli("run bad.yaml tiny.yaml --seeds 2 --jobs 2 --out spread")
    assert ran.status == 1
    assert "1 of 2" in ran.err
    assert "NaN" in ran.err
    assert agrees_with_a_plain_run(cli, monkeypatch, "run tiny.yaml --seeds 2")


def test_a_users_module_trains_in_workers_too(cli, monkeypatch):
    Path("net.py").write_text(
        "from torch import nn\n"
        "def make(): return nn.Sequential(nn.Flatten(), nn.Dropout(), nn.Linear(784, 10))"
    )
    network = "network: {kind: module, source: 'net.py:make'}"
    Path("own.yaml").write_text(re.sub("network: .*", network, TINY))
    assert cli("run own.yaml --seeds 2 --jobs 2 --out spread").status == 0
    assert agrees_with_a_plain_run(cli, monkeypatch, "run own.yaml --seeds 2")


def test_workers_get_a_gpu_each(monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    gpu = torch.device("cuda", 0)
    assert launch.worker_devices("auto", "auto", gpu) == ["cuda:0", "cuda:1"]
    assert launch.worker_devices("3", "cuda", gpu) == ["cuda:0", "cuda:1", "cuda:0"]
    assert launch.worker_devices("2", "cuda:1", gpu) == ["cuda:1", "cuda:1"]


@pytest.fixture
def slurm(monkeypatch):
    if not (shutil.which("slurmctld") and shutil.which("munged") and os.geteuid() == 0):
        pytest.skip("needs slurm-wlm, munge and root")
    script = REPOSITORY / "scripts/local-slurm"
    with tempfile.TemporaryDirectory(
        ignore_cleanup_errors=True
    ) as folder:  # a socket's path is short
        subprocess.run([script, "start", folder], check=True)
        monkeypatch.setenv("SLURM_CONF", f"{folder}/slurm.conf")
        yield
        subprocess.run([script, "stop", folder], check=True)


def training_workers():
    """The processes that hold a model's lock."""
    holders = set()
    for descriptor in glob.glob("/proc/[0-9]*/fd/*"):  # noqa: PTH207
        with contextlib.suppress(OSError):
            target = Path(descriptor).readlink()
            if target.suffix == ".lock" and target.parent == Store().folder:
                holders.add(int(descriptor.split("/")[2]))
    return sorted(holders)


def test_slurm_requeues_reports_and_resumes(cli, tiny, slurm, monkeypatch):
    words = "run tiny.yaml --seeds 2 --set models.net.training.epochs=150"
    assert "refused" in cli(f"{words} --slurm nowhere").err
    process = start(f"{words} --slurm local --slurm-option time=2:00:00 --out spread")
    deadline = time.monotonic() + 120
    while len(workers := training_workers()) < 2:
        assert process.poll() is None and time.monotonic() < deadline, process.communicate()
        time.sleep(0.1)
    time.sleep(1)
    os.kill(workers[0], signal.SIGKILL)
    os.kill(workers[1], signal.SIGUSR2)  # what Slurm sends before it pre-empts a job
    logs = Path("cache/slurm")
    while "Requeued" not in "".join(log.read_text() for log in logs.glob("*.out")):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    time.sleep(3)  # Slurm fails a job that is started again just as its last run is being ended.
    while process.poll() is None:  # Slurm would hold the requeued job back for two minutes
        pending = subprocess.check_output(["squeue", "-h", "-t", "PD", "-o", "%i"], text=True)
        for job in pending.split():
            subprocess.run(["scontrol", "update", f"JobId={job}", "StartTime=now"], check=False)
        assert time.monotonic() < deadline + 120
        time.sleep(1)
    error = process.communicate()[1]
    assert process.returncode == 1
    assert error.count("failed. Its log is") == 1
    assert len([p for p in Store().folder.glob("*.safetensors") if "checkpoint" not in p.name]) == 1
    submitted = len(list(logs.glob("*_submitted.pkl")))
    assert cli(f"{words} --slurm local --out spread").status == 0
    assert len(list(logs.glob("*_submitted.pkl"))) == submitted + 1
    assert agrees_with_a_plain_run(cli, monkeypatch, words)
