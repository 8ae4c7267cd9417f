"""The multi-prediction deep Boltzmann machine (section 9; Goodfellow et al., NIPS 2013)."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor

from fgsm_repro.models.classifier import Limits, Trainable, zeros
from fgsm_repro.models.noise import Noise


@dataclass(frozen=True)
class Query:
    """Which variables inference must fill in (1) and which it is told (0)."""

    pixels_masked: Tensor  # (N, pixels)
    label_masked: Tensor  # (N, 1)
    label: Tensor  # (N, classes), one-hot


class Mpdbm(Trainable):
    """Pixels v, binary layers h1 and h2, and a label y, with the energy

    E = -(v.b0 + h1.b1 + h2.b2 + y.b3 + h1'W1 v + h2'W2 h1 + y'W3 h2).
    """

    def __init__(
        self,
        inputs: int,
        classes: int,
        *,
        units: tuple[int, int],
        passes: int,
        max_norms: tuple[float, float, float],
        initial_biases: tuple[float, float],
        initial_nonzero: tuple[int, int],
        initial_range: float,
    ) -> None:
        super().__init__(classes)
        first, second = units
        self.w1, self.w2 = zeros(first, inputs), zeros(second, first)
        self.w3 = zeros(classes, second)
        self.b0, self.b1, self.b2, self.b3 = (zeros(n) for n in (inputs, first, second, classes))
        self.passes, self.max_norms = passes, max_norms
        self.initial_biases, self.initial_nonzero = initial_biases, initial_nonzero
        self.initial_range = initial_range

    def infer(self, pixels: Tensor, query: Query | None = None) -> tuple[Tensor | None, Tensor]:
        """Mean-field logits of the pixels and the label. With no query, only the label is open."""
        v = pixels if query is None else pixels.lerp(self.b0.sigmoid(), query.pixels_masked)
        from_pixels = F.linear(v, self.w1)
        # The first pass has nothing from above, and doubles what comes from below to make up.
        h1 = torch.add(self.b1, from_pixels, alpha=2).sigmoid()
        h2 = torch.add(self.b2, F.linear(h1, self.w2), alpha=2).sigmoid()
        pixel_logits = None
        for remaining in reversed(range(self.passes - 1)):
            h1 = (torch.addmm(self.b1, h2, self.w2) + from_pixels).sigmoid()
            label_logits = F.linear(h2, self.w3, self.b3)
            if query:
                pixel_logits = torch.addmm(self.b0, h1, self.w1)
            if not remaining:
                break
            y = label_logits.softmax(1)
            if query and pixel_logits is not None:
                y = query.label.lerp(y, query.label_masked)
                v = pixels.lerp(pixel_logits.sigmoid(), query.pixels_masked)
                from_pixels = F.linear(v, self.w1)
            h2 = (F.linear(h1, self.w2, self.b2) + y @ self.w3).sigmoid()
        return pixel_logits, label_logits

    def forward(self, x: Tensor, noise: Noise | None = None) -> Tensor:
        return self.infer(x.flatten(1))[1]

    def initialise(self, generator: torch.Generator, x: Tensor, y: Tensor) -> None:
        self.b0.copy_(x.mean(0).flatten().logit(eps=1e-7))
        self.b1.fill_(self.initial_biases[0])
        self.b2.fill_(self.initial_biases[1])
        self.w2.uniform_(-self.initial_range, self.initial_range, generator=generator)
        for weight, count in zip((self.w1, self.w3), self.initial_nonzero, strict=True):
            chosen = torch.rand(weight.shape, generator=generator).argsort(1)[:, :count]
            weight.scatter_(1, chosen, torch.randn(chosen.shape, generator=generator))

    def limits(self) -> dict[str, Limits]:
        return {f"w{index}": Limits(norm) for index, norm in enumerate(self.max_norms, start=1)}
