"""All attacks on one batch, which share its gradients: a sweep takes one for all its eps."""

from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor

from fgsm_repro.attacks.gradients import Bounds, loss_gradient, rotate, step
from fgsm_repro.attacks.pgd import STEPS, pgd
from fgsm_repro.models.classifier import Classifier
from fgsm_repro.names import Gradient


@dataclass(frozen=True)
class Trial:
    """One attack at one size."""

    attack: str = "none"
    gradient: Gradient | None = None
    eps: float = 0.0
    steps: int = STEPS


class AttackedBatch:
    def __init__(
        self,
        model: Classifier,
        x: Tensor,
        y: Tensor,
        generator: torch.Generator | None = None,
        bounds: Bounds | None = None,
    ) -> None:
        self.model, self.x, self.y, self.generator, self.bounds = model, x, y, generator, bounds
        self._clean_scores: Tensor | None = None
        self._signs: dict[tuple[Gradient, bool], Tensor] = {}

    @property
    def clean_scores(self) -> Tensor:
        """Free once a gradient has been taken."""
        if self._clean_scores is None:
            with torch.no_grad():
                self._clean_scores = self.model(self.x)
        return self._clean_scores

    @cached_property
    def _uniform(self) -> Tensor:
        """U(-1, 1). Drawn in order on the CPU, so an image gets the same in any batch."""
        return torch.rand(self.x.shape, generator=self.generator).to(self.x).mul_(2).sub_(1)

    def _slope(self, gradient: Gradient, y: Tensor) -> Tensor:
        self._clean_scores, slope = loss_gradient(
            self.model, self.model.output, self.x, y, gradient
        )
        return slope

    @cached_property
    def _exact_slope(self) -> Tensor:
        return self._slope("exact", self.y)

    def signs(self, gradient: Gradient, *, predicted_label: bool = False) -> Tensor:
        if (gradient, predicted_label) not in self._signs:
            y = self.clean_scores.argmax(1) if predicted_label else self.y
            self._signs[gradient, predicted_label] = self._slope(gradient, y).sign()
        return self._signs[gradient, predicted_label]

    def examples(self, trial: Trial) -> Tensor:
        gradient, bounds = trial.gradient or "exact", self.bounds
        match trial.attack:
            case "none":
                return self.x
            case "pgd":
                return self._pgd(trial)[0]
            case "rotation":
                return rotate(self.x, self._exact_slope, trial.eps)
            case "random-signs":
                direction = torch.ones_like(self.x).copysign_(self._uniform)
            case "fgsm":
                direction = self.signs(gradient)
            case "fgsm-clipped":
                direction, bounds = self.signs(gradient), (0.0, 1.0)
            case "fgsm-predicted":
                direction = self.signs(gradient, predicted_label=True)
            case "fgsm-shuffled":  # each image gets its neighbour's perturbation (section 10)
                direction = self.signs(gradient).roll(1, 0)
            case unknown:
                raise ValueError(f"no attack '{unknown}'")
        return step(self.x, direction, trial.eps, bounds)

    def _pgd(self, trial: Trial) -> tuple[Tensor, Tensor]:
        return pgd(self.model, self.x, self.y, trial.eps, self._uniform, self.bounds, trial.steps)

    @torch.no_grad()
    def scores(self, trial: Trial) -> Tensor:
        if trial.eps == 0:
            return self.clean_scores
        return self._pgd(trial)[1] if trial.attack == "pgd" else self.model(self.examples(trial))
