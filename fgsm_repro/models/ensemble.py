"""An ensemble of softmax classifiers (section 9)."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from fgsm_repro.models.classifier import Classifier
from fgsm_repro.models.outputs import SOFTMAX, LogProbabilities


class Ensemble(Classifier):
    def __init__(self, members: Sequence[Classifier], *, average_logits: bool) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)
        self.classes, self.average_logits = members[0].classes, average_logits
        self.output = SOFTMAX if average_logits else LogProbabilities()

    def filters(self) -> Tensor | None:
        first = self.members[0]
        assert isinstance(first, Classifier)
        return first.filters()

    def forward(self, x: Tensor) -> Tensor:
        logits = torch.stack([member(x) for member in self.members])
        if self.average_logits:
            return logits.mean(0)
        return logits.log_softmax(2).logsumexp(0) - math.log(len(logits))
