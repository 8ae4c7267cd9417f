"""The text of `attack`'s and `image`'s options, as values."""

import math
from pathlib import Path

from fgsm_repro.config.yaml_text import number
from fgsm_repro.errors import BadInput
from fgsm_repro.names import Gradient, Profile
from fgsm_repro.own.settings import AttackSettings, ModelSource


def numbers(text: str, option: str) -> tuple[float, ...]:
    try:
        values = tuple(number(part) for part in text.split(","))
    except (ValueError, ZeroDivisionError):
        values = (math.nan,)
    if not all(map(math.isfinite, values)):
        raise BadInput(f"{option} {text}: expected numbers such as 0.1 or 8/255, between commas.")
    return values


def _class_names(path: Path) -> tuple[str, ...]:
    try:
        return tuple(line.strip() for line in path.read_text("utf-8-sig").strip().splitlines())
    except (OSError, UnicodeError) as error:
        raise BadInput(f"--classes {path}: not a readable UTF-8 file ({error}).") from None


def model_source(
    spec: str,
    weights: Path | None,
    mean: str | None,
    std: str | None,
    classes: Path | None,
    size: int | None,
    profile: Profile | None,
) -> ModelSource:
    if weights and not weights.is_file():
        raise BadInput(f"--weights {weights}: no such file.")
    return ModelSource(
        spec,
        weights,
        numbers(mean, "--mean") if mean else None,
        numbers(std, "--std") if std else None,
        _class_names(classes) if classes else None,
        size,
        profile,
    )


def attack_settings(
    eps: str,
    attacks: str,
    gradient: Gradient,
    bounds: str | None,
    *,
    no_clip: bool,
) -> AttackSettings:
    if bounds and no_clip:
        raise BadInput("Give --bounds or --no-clip, not both.")
    if len(ends := numbers(bounds or "0,1", "--bounds")) != 2:
        raise BadInput(f"--bounds {bounds}: expected LO,HI.")
    names = tuple(name.strip().lower() for name in attacks.split(","))
    return AttackSettings(
        numbers(eps, "--eps"), names, gradient, None if no_clip else (ends[0], ends[1])
    )


def one_eps(text: str) -> float:
    settings = AttackSettings(numbers(text, "--eps"))
    if len(settings.eps) != 1:
        raise BadInput(f"--eps {text}: `image` takes one size.")
    settings.check_units(0, 1)
    return settings.eps[0]
