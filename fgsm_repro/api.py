"""The Python API: the paper's tests on your own model. Bad input raises `BadInput`."""

from collections.abc import Sequence
from typing import Literal

import torch
from torch import Tensor, nn

from fgsm_repro import hardware
from fgsm_repro.attacks.batch import AttackedBatch, Trial
from fgsm_repro.errors import BadInput
from fgsm_repro.names import Gradient
from fgsm_repro.own import evaluation
from fgsm_repro.own.adapter import in_eval_mode
from fgsm_repro.own.catalogue import Network
from fgsm_repro.own.evaluation import Data, Outcome
from fgsm_repro.own.settings import AttackSettings

__all__ = ["BadInput", "Outcome", "attack", "fgsm"]


def _network(
    model: nn.Module, mean: Sequence[float] | None, std: Sequence[float] | None
) -> Network:
    first, second = (None if given is None else tuple(map(float, given)) for given in (mean, std))
    return Network(model, mean=first, std=second)


def attack(
    model: nn.Module,
    data: Data,
    eps: float | Sequence[float],
    *,
    attacks: Sequence[Literal["fgsm", "pgd"]] = ("fgsm",),
    gradient: Gradient = "exact",
    bounds: tuple[float, float] | None = (0.0, 1.0),
    mean: Sequence[float] | None = None,
    std: Sequence[float] | None = None,
    batch_size: int | None = None,
    limit: int | None = None,
    diagnose: bool = True,
) -> Outcome:
    """Error and confidence at each eps. `data` is `(x, y)`, or anything that `--data` takes.

    It runs on the model's device, and leaves the model's mode, buffers and `.grad` as they were.
    """
    if any(count is not None and count < 1 for count in (batch_size, limit)):
        raise BadInput("batch_size and limit must be at least 1.")
    sizes = tuple(torch.as_tensor(eps, dtype=torch.float64).view(-1).tolist())
    settings = AttackSettings(sizes, tuple(attacks), gradient, bounds)
    opened = evaluation.open_data(data, settings, limit)
    network = _network(model, mean, std)
    return evaluation.evaluate(network, opened, settings, batch_size, diagnose=diagnose)


def fgsm(
    model: nn.Module,
    x: Tensor,
    y: Tensor,
    eps: float,
    *,
    gradient: Gradient = "exact",
    bounds: tuple[float, float] | None = (0.0, 1.0),
    mean: Sequence[float] | None = None,
    std: Sequence[float] | None = None,
) -> Tensor:
    """x + eps * sign(dJ/dx), clipped to `bounds`: float32, in the shape and on the device of x."""
    settings, network = (
        AttackSettings((eps,), ("fgsm",), gradient, bounds),
        _network(model, mean, std),
    )
    opened, device = evaluation.open_data((x, y), settings, None), evaluation.device_of(network)
    with in_eval_mode(model), hardware.measuring(device):
        adapted, images = evaluation.adapt(network, opened, device)
        size, trial = evaluation.default_batch_size(images, device), Trial("fgsm", gradient, eps)
        with adapted.attacked():
            examples = [
                AttackedBatch(adapted, *batch, bounds=bounds).examples(trial)
                for batch in images.batches(size, device)
            ]
    return torch.cat(examples).reshape(x.shape).to(x.device)
