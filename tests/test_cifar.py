import hashlib
import io
import os
import pickle
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import pytest
import torch
from torchvision.datasets import CIFAR10

from fgsm_repro.data.builtin import cifar10
from fgsm_repro.data.whitening import Whitening, normalise_contrast
from fgsm_repro.errors import RunFailed

from .conftest import row

REAL = Path(os.environ.get("FGSM_REPRO_DATA") or "absent").resolve()


@pytest.fixture(autouse=True)
def nothing_remembered():
    yield
    for remembering in (cifar10.pixels, cifar10.fitted_whitening, cifar10.whitened):
        remembering.cache_clear()


@pytest.fixture
def archive(monkeypatch):
    """A small stand-in for the official archive, whose checksums torchvision now expects."""
    random, packed, sums = np.random.default_rng(0), io.BytesIO(), {}
    contents = {"batches.meta": {"label_names": list("abcdefghij")}}
    for name in ("data_batch_1", "test_batch"):
        pixels = random.integers(0, 256, (100, 3072), np.uint8)
        contents[name] = {"data": pixels, "labels": list(range(10)) * 10}
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, content in contents.items():
            data, member = pickle.dumps(content), tarfile.TarInfo(f"{CIFAR10.base_folder}/{name}")
            member.size, sums[name] = len(data), hashlib.md5(data).hexdigest()
            tar.addfile(member, io.BytesIO(data))
    monkeypatch.setattr(CIFAR10, "tgz_md5", hashlib.md5(packed.getvalue()).hexdigest())
    monkeypatch.setattr(CIFAR10, "train_list", [["data_batch_1", sums["data_batch_1"]]])
    monkeypatch.setattr(CIFAR10, "test_list", [["test_batch", sums["test_batch"]]])
    monkeypatch.setattr(CIFAR10, "meta", CIFAR10.meta | {"md5": sums["batches.meta"]})
    monkeypatch.setenv("FGSM_REPRO_DATA", "")
    return packed.getvalue()


@pytest.fixture
def mirror(archive, monkeypatch):
    """Serves `answer` on loopback: a status, a body, and the length that it promises."""

    class Handler(BaseHTTPRequestHandler):
        answer = (200, archive, len(archive))

        def do_HEAD(self):
            self.send_response(self.answer[0])
            self.send_header("Content-Length", str(self.answer[2]))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(self.answer[1])

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(CIFAR10, "url", f"http://127.0.0.1:{server.server_port}/cifar.tar.gz")
        yield Handler
        server.shutdown()


def test_a_bad_download_keeps_nothing_and_a_later_one_works(mirror, archive):
    good = mirror.answer
    for mirror.answer in [
        (403, b"", 0),
        (503, b"", 0),
        (200, b"<html>", 6),
        (200, archive[:999], len(archive)),
    ]:
        with pytest.raises(RunFailed, match=r"by hand and put it at .*cifar-10-python\.tar\.gz"):
            cifar10.pixels(train=True)
        assert not list(Path("cache/data").iterdir())
    mirror.answer = good
    assert cifar10.pixels(train=True).x.shape == (100, 3, 32, 32)


def test_an_archive_put_there_by_hand_is_used_and_its_folder_left_alone(
    mirror, archive, monkeypatch
):
    mirror.answer = (503, b"", 0)
    Path("mine").mkdir()
    Path("mine", CIFAR10.filename).write_bytes(archive)
    monkeypatch.setenv("FGSM_REPRO_DATA", "mine")
    assert len(cifar10.pixels(train=False)) == 100
    assert [path.name for path in Path("mine").iterdir()] == [CIFAR10.filename]


def test_a_damaged_batch_is_never_unpickled(mirror):
    cifar10.pixels(train=True)
    Path("cache/data", CIFAR10.base_folder, "test_batch").write_bytes(b"junk")
    with pytest.raises(RunFailed, match="damaged"):
        cifar10.pixels(train=False)


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_with_no_network_the_other_experiments_finish(cli, mirror, tiny, jobs):
    mirror.answer = (503, b"", 0)
    ran = cli(f"run cifar10-maxout tiny.yaml --profile quick --jobs {jobs}")
    assert ran.status == 1
    assert "cifar10-maxout: Cannot get CIFAR-10" in ran.err
    assert Path("runs/quick/tiny/result.json").exists()


def test_whitening_is_its_definition_and_can_be_undone():
    pixels = (torch.rand(500, 3, 4, 4).cumsum(3) * 60).byte()
    flat = pixels.flatten(1).double().numpy()
    flat = flat - flat.mean(1, keepdims=True)
    flat *= 55 / np.linalg.norm(flat, axis=1, keepdims=True)
    variances, axes = np.linalg.eigh(np.cov(flat.T, bias=True) + 0.1 * np.eye(48))
    wanted = (flat - flat.mean(0)) @ (axes / np.sqrt(variances)) @ axes.T
    whitening = Whitening.fit(pixels)
    white = whitening.apply(pixels)
    np.testing.assert_allclose(white.flatten(1), wanted, atol=2e-3)
    torch.testing.assert_close(whitening.undo(white, pixels), pixels.float(), atol=0.05, rtol=0)
    assert not normalise_contrast(torch.full((1, 3, 4, 4), 7)).any()


def test_both_experiments_and_attack_run_on_generated_images(cli, mirror, monkeypatch):
    identity = Whitening(torch.zeros(3072), torch.eye(3072), torch.eye(3072))
    fitted_on = []
    monkeypatch.setattr(Whitening, "fit", lambda pixels: fitted_on.append(pixels) or identity)
    maxout = cli("run cifar10-maxout --profile quick --json").json
    cifar10.fitted_whitening.cache_clear()
    few = "--set measurements.fooling.count=10 --set measurements.other-steps.count=10"
    rubbish = cli(f"run cifar10-rubbish --profile quick --json {few}").json
    assert len(fitted_on) == 1
    assert torch.equal(fitted_on[0], cifar10.pixels(train=True).x)
    assert not any(claim["problem"] for claim in maxout["claims"] + rubbish["claims"])
    assert "figure-5.png" in rubbish["figures"]
    # With no ZCA, a step of eps is eps times the image's length over 55. Uniform levels have 73.9.
    assert row(maxout, attack="fgsm-in-pixels")["pixel_rms"] == pytest.approx(7.45, abs=0.05)
    clipped = "--set measurements.errors.attacks=fgsm-clipped"
    cli(f"run cifar10-maxout --profile quick {clipped}").refused("no bounds")
    attacked = cli("attack --model cifar10-large --data cifar10 --eps 0 --json").json
    assert row(attacked, attack="none")["error"] == row(maxout, attack="none")["error"]


@pytest.mark.skipif(
    not (REAL / CIFAR10.base_folder).is_dir(), reason="no CIFAR-10 in FGSM_REPRO_DATA"
)
def test_the_real_data_whitens_to_the_papers_standard_deviation(monkeypatch):
    monkeypatch.setenv("FGSM_REPRO_DATA", str(REAL))
    train, test = cifar10.whitened(train=True), cifar10.whitened(train=False)
    assert (len(train), len(test)) == (50_000, 10_000)
    assert float(train.x.std()) == pytest.approx(0.5, abs=0.1)
