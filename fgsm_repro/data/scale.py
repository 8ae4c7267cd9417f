"""How stored values become a model's input: the number that divides them, and their bounds."""

import math
from dataclasses import dataclass

from fgsm_repro.config.data import DataSettings
from fgsm_repro.errors import BadInput
from fgsm_repro.names import Bounds

DEFAULT_BOUNDS = (0.0, 1.0)


@dataclass(frozen=True)
class Values:
    """The type and the range of some stored values."""

    dtype: str
    lowest: float
    highest: float

    def fit(self, bounds: Bounds, scale: float = 1) -> bool:
        slack = 1e-6 * (bounds[1] - bounds[0])
        return bounds[0] - slack <= self.lowest / scale <= self.highest / scale <= bounds[1] + slack

    def usual_scale(self, *, images: bool) -> float | None:
        """Return the scale of 8-bit or 16-bit pixels, where the values need all of those bits."""
        if self.lowest < 0 or "int" not in self.dtype:
            return None
        if self.dtype == "uint8" or self.highest == 255 or (images and 128 <= self.highest < 255):
            return 255
        return 65535 if self.dtype == "uint16" and self.highest >= 2**15 else None


def bounds_of(settings: DataSettings) -> Bounds | None:
    return None if settings.bounds == "none" else settings.bounds or DEFAULT_BOUNDS


def choose_scale(values: Values, settings: DataSettings, origin: str, *, images: bool) -> float:
    """Return the stated scale, or 1 if the values fit their bounds, or else that of pixels."""
    if not (math.isfinite(values.lowest) and math.isfinite(values.highest)):
        raise BadInput(f"{origin}: x holds NaN or infinite values.")
    bounds = bounds_of(settings)
    low, high = bounds or DEFAULT_BOUNDS
    usual = values.usual_scale(images=images) if high <= 1 else None
    scale = settings.scale or (1 if values.fit((low, high)) else usual or 1)
    if bounds is None or values.fit(bounds, scale):
        return scale
    lowest, highest = values.lowest / scale, values.highest / scale
    if lowest < 0:
        hint = (
            "If they are normalised, give raw pixels with --mean and --std, so that eps is in "
            "pixel units, or give their range with --bounds."
        )
    elif 2 < highest <= 255:
        hint = (
            "If they are levels from 0 to 255, divide them by 255 with --scale 255. If the model "
            "takes them as they are, give their range with --bounds."
        )
    else:
        hint = "Give the number that divides them with --scale, or their range with --bounds."
    raise BadInput(
        f"{origin}: its {values.dtype} values range from {lowest:g} to {highest:g}, outside the "
        f"bounds [{low:g}, {high:g}]. {hint}"
    )
