"""The device that does the work, and how to get true float32 from it."""

import importlib.util
import os
import platform
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch

from fgsm_repro.errors import BadInput


def _check_supported(index: int) -> None:
    """Refuse a card that the installed torch has no kernels for, before it fails in the middle."""
    major, minor = torch.cuda.get_device_capability(index)
    built = re.findall(r"(sm|compute)_(\d+)(\d)", " ".join(torch.cuda.get_arch_list()))
    # A compiled kernel runs on later cards of its generation, and portable code on all later ones.
    if built and not any(
        (int(first), int(second)) <= (major, minor) and (kind == "compute" or int(first) == major)
        for kind, first, second in built
    ):
        raise BadInput(
            f"torch {torch.__version__} has no kernels for this GPU, whose compute capability is "
            f"{major}.{minor}. Install a build of torch that supports it, or give --device cpu."
        )


def can_compile(device: torch.device) -> bool:
    """Tell whether there are Triton, a C compiler and a card recent enough to compile for."""
    compilers = (os.environ.get("CC") or "gcc", "clang")
    return (
        device.type == "cuda"
        and torch.cuda.get_device_capability(device) >= (8, 0)
        and importlib.util.find_spec("triton") is not None
        and any(map(shutil.which, compilers))
    )


def choose_device(name: str) -> torch.device:
    # Each training has a stream, and by default all streams share eight queues to the GPU.
    os.environ.setdefault("CUDA_DEVICE_MAX_CONNECTIONS", "32")
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    if name == "cpu":
        return torch.device("cpu")
    if not (match := re.fullmatch(r"cuda(?::(\d+))?", name)):
        raise BadInput(f"--device {name}: expected auto, cpu, cuda or cuda:N.")
    index, count = int(match[1] or 0), torch.cuda.device_count()
    if index >= count:
        raise BadInput(f"--device {name}: PyTorch finds {count or 'no'} CUDA device(s) here.")
    _check_supported(index)
    torch.cuda.set_device(index)
    return torch.device("cuda", index)


def describe(device: torch.device) -> str:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    name = torch.cpu.get_capabilities().get("cpu_name") or platform.machine()
    return f"{name}, {torch.get_num_threads()} thread(s)"


def has_bfloat16(device: torch.device) -> bool:
    """Tell whether bfloat16 products are native. Emulated ones are slower than float32."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device) >= (8, 0)
    features = torch.cpu.get_capabilities()
    return bool(features.get("avx512_bf16") or features.get("amx_bf16"))


@contextmanager
def _true_float32(device: torch.device) -> Iterator[None]:
    """Undo any lowered precision. By default a GPU rounds what it convolves to 10 bits."""
    backends: Any = torch.backends
    if device.type == "cuda":
        flags = [backends.cuda.matmul, backends.cudnn.conv, backends.cudnn.rnn]
    else:
        flags = [backends.mkldnn.matmul, backends.mkldnn.conv, backends.mkldnn.rnn]
    lowered = [
        (flag, flag.fp32_precision) for flag in flags if flag.fp32_precision in ("tf32", "bf16")
    ]
    # cuDNN's older switch must agree with the newer ones, or a model's `cudnn.flags` would fail.
    older_switch = device.type == "cuda" and backends.cudnn.conv.fp32_precision == "tf32"
    try:
        if older_switch:
            backends.cudnn.allow_tf32 = False
        for flag, _ in lowered:
            flag.fp32_precision = "ieee"
        yield
    finally:
        if older_switch:
            backends.cudnn.allow_tf32 = True
        for flag, precision in lowered:
            flag.fp32_precision = precision


@contextmanager
def ordinary_modes() -> Iterator[None]:
    """Build or train a model in torch's ordinary modes, whatever a caller has turned on."""
    # Leaving inference mode also turns gradients on.
    with torch.inference_mode(False), torch.autocast("cpu", enabled=False):
        yield


@contextmanager
def measuring(device: torch.device) -> Iterator[None]:
    """Compute in true float32, whatever modes the caller has turned on."""
    with (
        torch.inference_mode(False),
        torch.no_grad(),
        torch.autocast(device.type, enabled=False),
        _true_float32(device),
    ):
        yield
