"""Softmax regression (section 4) and logistic regression (section 5)."""

import torch.nn.functional as F
from torch import Tensor

from fgsm_repro.models.classifier import Trainable, zeros
from fgsm_repro.models.noise import Noise


class Linear(Trainable):
    """With two classes there is one logit, w.x + b, and the first class scores 0."""

    def __init__(self, inputs: int, classes: int) -> None:
        super().__init__(classes)
        logits = 1 if classes == 2 else classes
        self.weight = zeros(logits, inputs)
        self.bias = zeros(logits)

    def forward(self, x: Tensor, noise: Noise | None = None) -> Tensor:
        logits = F.linear(x.flatten(1), self.weight, self.bias)
        return F.pad(logits, (1, 0)) if len(self.bias) == 1 else logits
