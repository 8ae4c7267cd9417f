"""The attacks that a config can name, and their options."""

from typing import Annotated, Literal

from pydantic import Field

from fgsm_repro.config.base import Eps, Settings, Steps

# `fgsm_repro.attacks.catalogue` has the function behind each name.
Attack = Literal[
    "none",
    "fgsm",
    "fgsm-predicted",
    "fgsm-clipped",
    "fgsm-shuffled",
    "pgd",
    "worst-case",
    "random-signs",
    "rotation",
]


class AttackOptions(Settings):
    steps: Steps = 40  # PGD takes so many steps.
    step_size: Eps | None = None  # The default is 2.5 * eps / steps.
    restarts: Annotated[int, Field(ge=1, le=10_000, strict=True)] = 1
    budget: Annotated[float, Field(gt=0, le=1000, strict=True)] = 1.0  # This scales `worst-case`.
