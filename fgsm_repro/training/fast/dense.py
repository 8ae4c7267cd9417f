"""What makes a step fast on a CPU: backpropagation through dense layers, written out.

An eager step is bound by memory and by the number of calls, not by arithmetic. This needs no
autograd, and never stores a weight's gradient: the product that makes it adds it to the velocity.
"""

from collections.abc import Mapping

import torch
from torch import Tensor

from fgsm_repro import kernels
from fgsm_repro.models.layered import Layered, route
from fgsm_repro.models.noise import Noise
from fgsm_repro.names import GradientKind
from fgsm_repro.training.objectives import TrainingBatch

# For each layer passed, a tape holds its index, dropout mask, inputs, pieces and outputs.
_Tape = list[tuple[int, Tensor | None, Tensor, Tensor, Tensor]]


class DenseBackprop:
    """Backpropagation for a `Layered` net with no convolutions."""

    def __init__(self, model: Layered, velocity: Mapping[str, Tensor]) -> None:
        self.model, self.depth = model, len(model.stack)
        self.weights = [(layer.weight.detach(), layer.bias.detach()) for layer in model.stack]
        self.velocities = [
            (velocity[f"layers.{index}.weight"], velocity[f"layers.{index}.bias"])
            for index in range(self.depth)
        ]
        first = self.weights[0][0]
        self.onednn = first.dtype == torch.float32 and kernels.onednn_is_faster(first.device)
        self.linear = kernels.onednn_linear if self.onednn else kernels.linear

    def _forward(self, x: Tensor, noise: Noise | None, layers: range, tape: _Tape) -> Tensor:
        for index in layers:
            layer, mask = self.model.stack[index], self.model.dropout_mask(index, x, noise)
            inputs = x if mask is None else x * mask
            x = pieces = self.linear(inputs, *self.weights[index])
            if layer.pieces > 1:
                pieces = pieces.view(x.shape[0], layer.pieces, -1)
                x = pieces.amax(1)
            elif layer.relu:
                x.relu_()
            tape.append((index, mask, inputs, pieces, x))
        return x

    def _backward(self, gradient: Tensor, tape: _Tape, momentum: float | None = None) -> Tensor:
        """Given a momentum, advance the velocities. Given none, reach the tape's input."""
        for index, mask, inputs, pieces, outputs in reversed(tape):
            if pieces.ndim == 3:
                gradient = route(gradient, pieces, outputs).flatten(1)
            elif self.model.stack[index].relu:
                gradient = gradient * outputs.sign()
            if momentum is not None:
                weight, bias = self.velocities[index]
                if self.onednn or weight.dtype != gradient.dtype:
                    product = self.linear(gradient.t(), inputs.t())
                    torch.add(product, weight, alpha=momentum, out=weight)
                elif kernels.is_emulated(weight):
                    wide = weight.float().addmm_(
                        gradient.t().float(), inputs.float(), beta=momentum
                    )
                    weight.copy_(wide)
                else:
                    weight.addmm_(gradient.t(), inputs, beta=momentum)
                torch.add(gradient.sum(0), bias, alpha=momentum, out=bias)
                if index == 0:
                    break
            gradient = self.linear(gradient, self.weights[index][0].t())
            if mask is not None:
                gradient.mul_(mask)
        return gradient

    def gradient_at(
        self, x: Tensor, y: Tensor, layer: int, kind: GradientKind, noise: Noise | None
    ) -> tuple[Tensor, Tensor]:
        """Return the activations of a layer, and the gradient of the loss there."""
        tape: _Tape = []
        point = self._forward(x.flatten(1), noise, range(layer), [])
        scores = self._forward(point, noise, range(layer, self.depth), tape)
        at_scores = self.model.output.gradient(scores.float(), y, kind).to(scores.dtype)
        gradient = self._backward(at_scores, tape)
        return (point, gradient) if layer else (x, gradient.view_as(x))

    def push(
        self, batch: TrainingBatch, noise: Noise, negative_rate: float, momentum: float
    ) -> None:
        """Set v = momentum * v + negative_rate * gradient, for every parameter."""
        tape: _Tape = []
        hidden = self._forward(batch.inputs.flatten(1), noise, range(batch.layer), tape)
        if batch.shift is not None:
            hidden = hidden + batch.shift
        scores = self._forward(hidden, noise, range(batch.layer, self.depth), tape)
        gradient = self.model.output.cross_entropy_gradient(scores.float(), batch.targets)
        gradient.mul_(batch.weights * negative_rate)
        self._backward(gradient.to(scores.dtype), tape, momentum)
