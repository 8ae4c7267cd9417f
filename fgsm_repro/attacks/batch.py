"""One batch under attack. Its attacks share its gradients, so a sweep takes one for all its eps."""

from dataclasses import dataclass, field
from functools import cached_property

import torch
from torch import Tensor

from fgsm_repro.attacks.gradients import input_gradient
from fgsm_repro.config.attacks import AttackOptions
from fgsm_repro.models.classifier import Classifier
from fgsm_repro.names import Bounds, GradientKind


@dataclass(frozen=True)
class Trial:
    """One attack at one size. Its examples are clipped to `bounds`, if it has any."""

    attack: str = "none"
    gradient: GradientKind | None = None
    eps: float = 0.0
    bounds: Bounds | None = None
    options: AttackOptions = field(default_factory=AttackOptions, compare=False)

    @property
    def labels(self) -> dict[str, object]:
        """Return what names this trial in a row."""
        labels = {"attack": self.attack, "gradient": self.gradient, "eps": self.eps}
        return labels | {"clipped": self.bounds is not None}


class RandomStarts:
    """Draws from U(-1, 1), in order and on the CPU, so that an input gets the same in any batch."""

    def __init__(self, seed: int = 0) -> None:
        self.seed, self._generators = seed, dict[int, torch.Generator]()

    def draw(self, like: Tensor, stream: int) -> Tensor:
        if stream not in self._generators:
            self._generators[stream] = torch.Generator().manual_seed(self.seed + 1_000_003 * stream)
        drawn = torch.rand(like.shape, generator=self._generators[stream], dtype=torch.float32)
        return drawn.to(like).mul_(2).sub_(1)


class AttackedBatch:
    def __init__(
        self, model: Classifier, x: Tensor, y: Tensor, starts: RandomStarts | None = None
    ) -> None:
        self.model, self.x, self.y, self.starts = model, x, y, starts or RandomStarts()
        self._clean_scores: Tensor | None = None
        self._signs: dict[tuple[GradientKind, bool], Tensor] = {}

    @property
    def clean_scores(self) -> Tensor:
        """Return the scores of the inputs themselves, which are free once a gradient is taken."""
        if self._clean_scores is None:
            with torch.no_grad():
                self._clean_scores = self.model(self.x)
        return self._clean_scores

    @cached_property
    def uniform(self) -> Tensor:
        return self.starts.draw(self.x, 0)

    def gradient(self, kind: GradientKind, y: Tensor | None = None) -> Tensor:
        labels = self.y if y is None else y
        self._clean_scores, gradient = input_gradient(self.model, self.x, labels, kind)
        return gradient

    @cached_property
    def exact_gradient(self) -> Tensor:
        return self.gradient("exact")

    def signs(self, kind: GradientKind | None, *, predicted_label: bool = False) -> Tensor:
        key = (kind or "exact", predicted_label)
        if key not in self._signs:
            y = self.clean_scores.argmax(1) if predicted_label else self.y
            self._signs[key] = self.gradient(key[0], y).sign()
        return self._signs[key]
