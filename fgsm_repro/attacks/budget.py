"""What keeps examples within eps of their inputs, and within the data's bounds."""

from dataclasses import dataclass

import torch
from torch import Tensor

from fgsm_repro.names import Bounds


def clip_(examples: Tensor, bounds: Bounds | None) -> Tensor:
    """Clip examples in place. With no bounds, they are left as they are."""
    return examples.clamp_(*bounds) if bounds else examples


@dataclass(frozen=True)
class Box:
    """The lowest and the highest value that each entry of an example may take."""

    lowest: Tensor
    highest: Tensor

    @classmethod
    def around(cls, x: Tensor, eps: float, bounds: Bounds | None) -> "Box":
        return cls(clip_(x - eps, bounds), clip_(x + eps, bounds))

    @classmethod
    def strictly_around(cls, x: Tensor, eps: float, bounds: Bounds | None) -> "Box":
        """Pull in any side that rounding has put further than eps from `x`."""
        box = cls.around(x, eps, bounds)
        sides = (box.lowest, box.highest)
        return cls(*(torch.where((s - x).abs() > eps, s.nextafter(x), s) for s in sides))

    def __getitem__(self, rows: Tensor | slice) -> "Box":
        return Box(self.lowest[rows], self.highest[rows])

    def random_point(self, generator: torch.Generator) -> Tensor:
        """Draw a uniform point in the box. It is drawn on the CPU, to be the same on any device."""
        draw = torch.rand(self.lowest.shape, generator=generator).to(self.lowest)
        return self.lowest.lerp(self.highest, draw)

    def project_(self, examples: Tensor) -> Tensor:
        return examples.clamp_(self.lowest, self.highest)

    def holds(self, examples: Tensor) -> Tensor:
        """Tell, for each example, whether all of it lies in the box."""
        return ((self.lowest <= examples) & (examples <= self.highest)).flatten(1).all(1)
