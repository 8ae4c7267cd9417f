"""The faster kernels, torch's flags, and the choices made for GPUs that this machine lacks."""

import importlib.util
from pathlib import Path

import pytest
import torch
import torch.nn.functional as F
from hypothesis import example, given
from hypothesis import strategies as st
from torch import nn

from fgsm_repro import hardware
from fgsm_repro.api import attack
from fgsm_repro.errors import BadInput, RunFailed
from fgsm_repro.kernels import faster_kernels
from fgsm_repro.scheduling.launch import Task
from fgsm_repro.scheduling.slurm import minutes
from fgsm_repro.training.job import Backend, Job

from .conftest import Around
from .test_loop import job

GPU = torch.device("cuda", 0)


@pytest.mark.parametrize("frozen", [False, True])
@pytest.mark.parametrize("stride", [1, 2])
def test_onednn_products_are_true_float32(frozen, stride, monkeypatch):
    if not torch.backends.mkldnn.is_available():
        pytest.skip("no oneDNN")
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_f": True, "sse4a": True})
    x = torch.randn(2, 50, 400, requires_grad=True)
    weight = torch.randn(300, 400 * stride, requires_grad=not frozen)[:, ::stride].div(20)
    bias = torch.randn(300 * stride)[::stride]
    with faster_kernels(x.device):
        fast = F.linear(x, weight, bias).tanh_()
    exact = F.linear(x.double(), weight.double(), bias.double()).tanh()
    torch.testing.assert_close(fast, exact.float())
    slopes = (torch.autograd.grad(y.sum(), [x] if frozen else [x, weight]) for y in (fast, exact))
    torch.testing.assert_close(*slopes, atol=1e-4, rtol=0)


@given(st.lists(st.sampled_from([1, 2, 5, 17]), min_size=1, max_size=4), st.data(), st.booleans())
@example([3, 5, 17], None, False)
def test_the_faster_maximum_is_torchs_even_on_ties(shape, data, keepdim):
    dim = data.draw(st.integers(-len(shape), len(shape) - 1)) if data else 1
    x = torch.randint(3, shape).float().requires_grad_()
    wanted = x.max(dim, keepdim)
    with faster_kernels(x.device):
        ways = [x.max(dim, keepdim), torch.max(x, dim=dim, keepdim=keepdim)]
        assert x.max() == x.amax()
        assert torch.equal(torch.max(x, 1 - x), torch.maximum(x, 1 - x))
    for found in ways:
        assert data or "Max" not in found.values.grad_fn.name()
        torch.testing.assert_close(found, wanted, atol=0, rtol=0)
        slopes = (torch.autograd.grad(y[0].sum(), x, retain_graph=True) for y in (found, wanted))
        torch.testing.assert_close(*slopes, atol=0, rtol=0)


@given(
    *[st.integers(3, 7)] * 2, *[st.integers(0, 3)] * 2, *[st.integers(7, 12)] * 2, st.integers(1, 4)
)
def test_the_strided_input_gradient_is_autograds(rows, columns, top, left, height, width, channels):
    convolution = nn.Conv2d(channels, 5, (rows, columns), 2, (top, left))
    net = nn.Sequential(convolution, nn.ReLU(inplace=True), nn.Flatten()).double()
    x = torch.rand(2, channels, height, width).double().to(memory_format=torch.channels_last)
    wanted = torch.autograd.grad(net(x.requires_grad_()).square().sum(), [x, *net.parameters()])
    with faster_kernels(x.device), torch.enable_grad():
        assert "Strided" in convolution(x).grad_fn.name()
        loss = net(x).square().sum()
    torch.testing.assert_close(torch.autograd.grad(loss, [x, *net.parameters()]), wanted)


def test_a_callers_flags_change_nothing_and_are_left_as_they_were():
    net, x = nn.Sequential(nn.Linear(300, 400), nn.Tanh(), nn.Linear(400, 5)), torch.rand(200, 300)
    data = x, net(x).argmax(1)
    wanted = attack(net, data, 0.002, diagnose=False).rows

    def with_flags(net, x):
        with torch.backends.cudnn.flags(enabled=False):
            return net(x)

    torch.set_float32_matmul_precision("medium")
    try:
        with torch.autocast("cpu"), torch.inference_mode():
            assert attack(Around(net, with_flags), data, 0.002, diagnose=False).rows == wanted
        assert torch.get_float32_matmul_precision() == "medium"
    finally:
        torch.set_float32_matmul_precision("highest")


def test_a_gpus_flags_are_turned_off_together_and_put_back():
    with hardware._true_float32(GPU):
        assert torch.backends.cudnn.conv.fp32_precision != "tf32"
        with torch.backends.cudnn.flags(enabled=False):
            pass
    assert torch.backends.cudnn.allow_tf32
    assert torch.backends.cudnn.conv.fp32_precision == "tf32"


@pytest.fixture
def card(monkeypatch):
    def fake(capability, built=("sm_75", "sm_80", "sm_90")):
        monkeypatch.setattr(torch.cuda, "get_device_capability", lambda *_: capability)
        monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: list(built))
        monkeypatch.setattr(torch.cuda, "get_device_name", lambda *_: "A card")
        monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
        monkeypatch.setattr(torch.cuda, "set_device", lambda index: None)
        monkeypatch.setattr(importlib.util, "find_spec", lambda name: object())
        monkeypatch.setattr("shutil.which", lambda name: name)

    return fake


def test_a_step_is_compiled_only_where_it_can_be(card, monkeypatch):
    card((8, 6))
    assert hardware.can_compile(hardware.choose_device("cuda"))
    monkeypatch.setattr("shutil.which", lambda name: None)
    assert not hardware.can_compile(GPU)
    card((8, 6))
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    assert not hardware.can_compile(GPU)
    card((7, 5))
    assert not hardware.can_compile(GPU)
    assert not hardware.has_bfloat16(hardware.choose_device("cuda"))


def test_a_card_that_torch_has_no_kernels_for_is_refused(card):
    for capability in [(6, 0), (7, 0), (12, 0)]:
        card(capability)
        with pytest.raises(BadInput, match="--device cpu"):
            hardware.choose_device("cuda")
    card((12, 0), built=["sm_90", "compute_90"])
    assert hardware.choose_device("cuda") == GPU


def test_a_slurm_task_says_when_its_card_has_no_bfloat16(card):
    card((7, 5))
    task = Task([Job(job().recipe, 0, Backend("cuda", True))], Path("store"), None)
    with pytest.raises(RunFailed, match="precision=float32"):
        task("cuda")


def test_slurms_times_become_minutes():
    written = ["90", "2:00:00", "10:30", "1-0", "1-2:30", "0-0:01:01"]
    assert list(map(minutes, written)) == [90, 120, 11, 1440, 1590, 2]
    with pytest.raises(BadInput, match="H:MM:SS"):
        minutes("2h")
