"""The update rules of the general step: pylearn2's, and those of `torch.optim`."""

from collections.abc import Sequence
from typing import Any, Protocol

import torch
from torch import Tensor

from fgsm_repro.config.recipe import TrainingSettings
from fgsm_repro.models.classifier import Limits, Trainable
from fgsm_repro.training.update import Update, limit_norm_

# A CUDA graph reads its rate from the device.
Rate = float | Tensor


class Optimizer(Protocol):
    def step(self, gradients: Sequence[Tensor | None], rate: Rate, momentum: float) -> None:
        """Move the weights, given the gradient of each that is trained, or None if it has none."""

    def state(self) -> dict[str, Tensor]: ...

    def load(self, state: dict[str, Tensor]) -> None: ...


class Pylearn2:
    def __init__(self, training: TrainingSettings, model: Trainable) -> None:
        self.update = Update(model, model, training.l1, training.l2, in_blocks=False)

    def step(self, gradients: Sequence[Tensor | None], rate: Rate, momentum: float) -> None:
        pairs = zip(gradients, self.update.velocity.values(), strict=True)
        scaled = [torch.zeros_like(like) if g is None else g * -rate for g, like in pairs]
        self.update.push(scaled, torch.tensor(momentum))
        self.update.move(torch.as_tensor(-rate))

    def state(self) -> dict[str, Tensor]:
        return self.update.velocity

    def load(self, state: dict[str, Tensor]) -> None:
        self.update.load(state)


class FromTorch:
    """L2 decay is torch's `weight_decay`, which is left off biases and batch norm's scales."""

    def __init__(self, training: TrainingSettings, model: Trainable) -> None:
        named = [(name, w) for name, w in model.named_parameters() if w.requires_grad]
        self.weights, self.l1 = [weight for _, weight in named], training.l1
        self.limits = [model.limits().get(name, Limits()) for name, _ in named]
        groups: dict[tuple[float, float], list[Tensor]] = {}
        for weight, limits in zip(self.weights, self.limits, strict=True):
            decay = training.l2 if weight.ndim > 1 else 0.0
            groups.setdefault((limits.rate_scale, decay), []).append(weight)
        kinds: dict[str, Any] = {"sgd": torch.optim.SGD, "adam": torch.optim.Adam}
        self.optimizer = kinds.get(training.optimizer, torch.optim.AdamW)(
            [
                {"params": p, "scale": scale, "weight_decay": l2}
                for (scale, l2), p in groups.items()
            ],
            lr=training.rate,
            fused=True,
        )

    @torch.no_grad()
    def step(self, gradients: Sequence[Tensor | None], rate: Rate, momentum: float) -> None:
        for index, (weight, gradient) in enumerate(zip(self.weights, gradients, strict=True)):
            if gradient is not None and index == 0 and self.l1:
                gradient = gradient + self.l1 * weight.sign()
            # A fused update walks through memory, so each gradient must lie as its weight does.
            if gradient is not None and gradient.stride() != weight.stride():
                gradient = torch.empty_like(weight).copy_(gradient)
            weight.grad = gradient
        # A fused update can always be captured, but Adam must be told so, and warns if it is not.
        capturing = self.weights[0].is_cuda and torch.cuda.is_current_stream_capturing()
        for group in self.optimizer.param_groups:
            group["lr"] = rate if group["scale"] == 1 else rate * group["scale"]
            group["capturable"] = capturing
            if "momentum" in group:
                group["momentum"] = momentum
        self.optimizer.step()
        for weight, limits in zip(self.weights, self.limits, strict=True):
            weight.grad = None
            if limits.max_norm:
                limit_norm_(weight, limits.max_norm)

    def state(self) -> dict[str, Tensor]:
        return {
            f"{index} {name}": value
            for index, weight in enumerate(self.weights)
            for name, value in self.optimizer.state.get(weight, {}).items()
            if value is not None
        }

    def load(self, state: dict[str, Tensor]) -> None:
        for key, value in state.items():
            index, name = key.split()
            weight = self.weights[int(index)]
            stored = (
                value.to(weight.device) if name == "step" else torch.empty_like(weight).copy_(value)
            )
            self.optimizer.state[weight][name] = stored


def make(training: TrainingSettings, model: Trainable) -> Optimizer:
    return (Pylearn2 if training.optimizer == "pylearn2" else FromTorch)(training, model)
