"""The configs that `attack`, `image` and the API write for one model and its data."""

from collections.abc import Sequence
from typing import Any, get_args

from fgsm_repro.config.attacks import Attack
from fgsm_repro.config.base import Settings, as_list
from fgsm_repro.config.experiment import Experiment
from fgsm_repro.config.overrides import Document
from fgsm_repro.config.validation import Invalid, validate
from fgsm_repro.errors import BadInput, suggestion

ATTACKS = [name for name in get_args(Attack) if name not in ("none", "fgsm-clipped")]
_OPTIONS = {"attacks": "attack", "gradients": "gradient", "first_seed": "seed", "sample": "limit"}


def stated(**values: Any) -> Document:
    """Keep the values that were given."""
    return {key: value for key, value in values.items() if value is not None}


def checked[S: Settings](schema: type[S], document: Document) -> S:
    """Validate a config that came from options, and name the option in any error."""
    try:
        return validate(schema, document, "")
    except Invalid as error:
        key = [step for step in error.path if step.isidentifier()][-1:]
        if key in ([], ["errors"], ["data"]):  # The problem names its own settings.
            word = error.problem.partition(" ")[0]
            raise BadInput(f"--{word.replace('_', '-')}{error.problem[len(word) :]}") from None
        option = _OPTIONS.get(key[0], key[0]).replace("_", "-")
        raise BadInput(f"--{option}: {error.problem}") from None


def errors(attacks: Sequence[str], eps: Any, gradient: str, *, clip: bool, **more: Any) -> Document:
    """Return the settings of the measurement that attacks a model."""
    names = as_list(attacks)
    for name in names or [""]:
        if name not in ATTACKS:
            raise BadInput(f"--attack: no attack '{name}'. {suggestion(str(name), ATTACKS)}")
    if more.get("steps") is not None and "pgd" not in names:
        raise BadInput("--steps belongs to pgd, which is not among the attacks.")
    return stated(
        kind="error",
        attacks=["none", *names],
        eps=sorted(eps),
        gradients=[gradient],
        clip=clip,
        **more,
    )


def attack_experiment(
    name: str, model: Document, measurement: Document, seed: int = 0, **more: Any
) -> Experiment:
    document = {"name": "attack", "first_seed": seed, "models": {name: model}, **more}
    return checked(Experiment, document | {"measurements": {"errors": measurement}})
