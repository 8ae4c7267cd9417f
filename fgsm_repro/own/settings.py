"""What the user asks for, checked before torch is loaded."""

import math
from dataclasses import dataclass
from pathlib import Path

from fgsm_repro.errors import BadInput, suggestion
from fgsm_repro.names import GRADIENTS, Gradient, Profile

ATTACKS = ("fgsm", "pgd")


@dataclass(frozen=True)
class ModelSource:
    spec: str
    weights: Path | None = None
    mean: tuple[float, ...] | None = None
    std: tuple[float, ...] | None = None
    class_names: tuple[str, ...] | None = None
    size: int | None = None
    profile: Profile | None = None


@dataclass(frozen=True)
class AttackSettings:
    eps: tuple[float, ...]
    attacks: tuple[str, ...] = ("fgsm",)
    gradient: Gradient = "exact"
    bounds: tuple[float, float] | None = (0.0, 1.0)

    def __post_init__(self) -> None:
        if not self.eps or not all(0 <= eps < math.inf for eps in self.eps):
            raise BadInput("--eps: expected sizes of 0 or more, such as 0,2/255,4/255.")
        for attack in self.attacks or ("",):
            if attack not in ATTACKS:
                raise BadInput(f"--attack: no attack '{attack}'. {suggestion(attack, ATTACKS)}")
        if self.gradient not in GRADIENTS:
            raise BadInput(f"--gradient: expected exact or textbook, not '{self.gradient}'.")
        if self.bounds and not (len(self.bounds) == 2 and self.bounds[0] < self.bounds[1]):
            raise BadInput("--bounds: expected LO,HI with LO below HI.")

    def check_units(self, lowest: float, highest: float) -> None:
        """Against the range of the data's pixels."""
        low, high = self.bounds or (min(lowest, 0), max(highest, 1))
        slack = 1e-6 * (high - low)
        if lowest < low - slack or highest > high + slack:
            hint = (
                "If they are levels from 0 to 255, divide them by 255, or give --bounds 0,255."
                if lowest >= 0 and 2 < highest <= 255
                else "If they are normalised, give raw pixels with --mean and --std, so that eps "
                "is in pixel units, or give their range with --bounds."
            )
            raise BadInput(
                f"Pixels run from {lowest:g} to {highest:g}, outside [{low:g}, {high:g}]. {hint}"
            )
        if (eps := max(self.eps)) >= high - low:
            raise BadInput(
                f"--eps {eps:g} spans the whole pixel range, [{low:g}, {high:g}]. "
                f"Did you mean {eps:g}/255?"
            )
