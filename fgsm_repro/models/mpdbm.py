"""The multi-prediction deep Boltzmann machine (section 9; Goodfellow et al., NIPS 2013)."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor

from fgsm_repro.models.classifier import Limits, Trainable, zeros
from fgsm_repro.models.noise import Noise
from fgsm_repro.models.reused import Reused

_ALIGNMENT = 32  # a GPU multiplies several times slower by rows of odd lengths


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

    def _couplings(self) -> Tensor:
        """The machine has two sides, (h2, 1, v) and (h1, y, 1), and a matrix from one to the other.

        The units that are always 1 carry the biases. Zeros after them round the lengths up.
        """
        upper = torch.cat([self.w2, self.w3.T, self.b2[:, None]], 1)
        biases = F.pad(torch.cat([self.b1, self.b3]), (0, 1))[None]
        lower = torch.cat([F.pad(self.w1.T, (0, self.classes)), self.b0[:, None]], 1)
        rows, columns = (-n % _ALIGNMENT for n in (len(upper) + 1 + len(lower), upper.shape[1]))
        return F.pad(torch.cat([upper, F.pad(biases, (0, 0, 0, rows)), lower]), (0, columns))

    def infer(self, pixels: Tensor, query: Query | None = None) -> tuple[Tensor, Tensor]:
        """Mean-field logits of the pixels and the label. With no query, only the label is open.

        A pass updates one side and then the other, each with a single product.
        """
        (second, first), couplings = self.w2.shape, self._couplings()
        top, end = len(couplings) - len(self.b0), first + self.classes

        def filled(value: float, width: int) -> Tensor:
            return pixels.new_full((len(pixels), width), value)

        def one(width: int) -> Tensor:
            return F.pad(filled(1, 1), (0, width - 1))

        pixel_biases, from_pixels = self.b0.expand_as(pixels), pixels.new_zeros(())
        classifying = query is None
        if query is None:
            # The pixels never change, so their part is worked out once and they leave their side.
            couplings, from_pixels = couplings[:top], pixels @ couplings[top:]
            pixels = pixel_biases = filled(0, 0)
            query = Query(pixels, filled(1, 1), filled(0, self.classes))
        matrix, odd_one = Reused(couplings), one(couplings.shape[1] - end)
        no_h2 = torch.cat([filled(0, second), one(top - second)], 1)
        told = torch.cat([no_h2, pixels], 1)
        asked = torch.cat([filled(1, second), filled(0, top - second), query.pixels_masked], 1)

        # The first pass has nothing from above, and doubles what comes from below to make up.
        v = pixels.lerp(pixel_biases.detach().sigmoid(), query.pixels_masked)
        h1 = (matrix.times(torch.cat([no_h2, 2 * v], 1)) + 2 * from_pixels)[:, :first].sigmoid()
        if classifying:
            odd = torch.cat([2 * h1, filled(0, self.classes), odd_one], 1)
        else:
            # In training, layer 2 has the label above it from the start, so nothing is doubled.
            y = query.label.lerp(self.b3.softmax(0), query.label_masked)
            odd = torch.cat([h1, y, odd_one], 1)
        even_logits = torch.cat([matrix.times(odd, transposed=True)[:, :top], pixel_biases], 1)
        for _ in range(self.passes - 1):
            odd_logits = matrix.times(told.lerp(even_logits.sigmoid(), asked)) + from_pixels
            label_logits = odd_logits[:, first:end]
            y = query.label.lerp(label_logits.softmax(1), query.label_masked)
            odd = torch.cat([odd_logits[:, :first].sigmoid(), y, odd_one], 1)
            even_logits = matrix.times(odd, transposed=True)
        return even_logits[:, top:], label_logits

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
