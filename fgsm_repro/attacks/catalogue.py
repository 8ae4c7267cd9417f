"""Each attack that a config can name, as a function of a batch and a trial."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain

import torch
from torch import Tensor

from fgsm_repro.attacks.batch import AttackedBatch, Trial
from fgsm_repro.attacks.budget import Box, clip_
from fgsm_repro.attacks.directions import rotate
from fgsm_repro.attacks.fgsm import sign_step
from fgsm_repro.attacks.pgd import default_step_size, pgd
from fgsm_repro.config.attacks import AttackOptions
from fgsm_repro.errors import BadInput
from fgsm_repro.names import GRADIENTS, Bounds, GradientKind

# An attack returns its examples, and their scores too if it already has them.
Made = Tensor | tuple[Tensor, Tensor]


def _fgsm(batch: AttackedBatch, trial: Trial) -> Made:
    return sign_step(batch.x, batch.signs(trial.gradient), trial.eps, trial.bounds)


def _fgsm_on_predicted_label(batch: AttackedBatch, trial: Trial) -> Made:
    signs = batch.signs(trial.gradient, predicted_label=True)
    return sign_step(batch.x, signs, trial.eps, trial.bounds)


def _fgsm_of_a_neighbour(batch: AttackedBatch, trial: Trial) -> Made:
    """Give each input the perturbation of the one before it in its batch (section 10)."""
    if len(batch.x) < 2:
        raise BadInput("fgsm-shuffled needs at least two inputs in every batch.")
    return sign_step(batch.x, batch.signs(trial.gradient).roll(1, 0), trial.eps, trial.bounds)


def _random_signs(batch: AttackedBatch, trial: Trial) -> Made:
    signs = torch.ones_like(batch.x).copysign_(batch.uniform)
    return sign_step(batch.x, signs, trial.eps, trial.bounds)


def _rotation(batch: AttackedBatch, trial: Trial) -> Made:
    return clip_(rotate(batch.x, batch.exact_gradient, trial.eps), trial.bounds)


def _pgd(batch: AttackedBatch, trial: Trial) -> Made:
    x, eps, options = batch.x, trial.eps, trial.options
    # Every start is drawn, used or not, so that the next batch's do not depend on this one's luck.
    draws = (batch.starts.draw(x, stream) for stream in range(1, options.restarts))
    starts = (torch.add(x, draw, alpha=eps) for draw in chain([batch.uniform], draws))
    size = default_step_size(eps, options.steps) if options.step_size is None else options.step_size
    made = pgd(batch.model, batch.y, Box.around(x, eps, trial.bounds), starts, options.steps, size)
    deque(draws, maxlen=0)
    return made


@dataclass(frozen=True)
class Attack:
    make: Callable[[AttackedBatch, Trial], Made]
    # These are the gradients that it can use. None stands for the ones that the config asks for.
    gradients: Sequence[GradientKind | None] | None = None
    always_clipped: bool = False


# `worst-case` searches across batches and sizes, so `measurements/error.py` calls it directly.
ATTACKS = {
    "fgsm": Attack(_fgsm),
    "fgsm-clipped": Attack(_fgsm, always_clipped=True),
    "fgsm-predicted": Attack(_fgsm_on_predicted_label),
    "fgsm-shuffled": Attack(_fgsm_of_a_neighbour),
    "pgd": Attack(_pgd, ["exact"]),
    "random-signs": Attack(_random_signs, [None]),
    "rotation": Attack(_rotation, ["exact"]),
}


def trials(
    attacks: Sequence[str],
    sizes: Sequence[float],
    gradients: Sequence[GradientKind] = GRADIENTS,
    *,
    bounds: Bounds | None = None,
    clip: bool = False,
    options: AttackOptions | None = None,
) -> list[Trial]:
    """List each attack at each size, with each gradient that it can use."""
    found = []
    for name in attacks:
        attack = ATTACKS.get(name)
        clipped = clip or bool(attack and attack.always_clipped)
        if clipped and bounds is None:
            raise BadInput(f"{name} cannot be clipped here, since this data has no bounds.")
        kinds = (attack.gradients or gradients) if attack else [None]
        for kind in kinds:
            for eps in [0.0] if name == "none" else sizes:
                within = bounds if clipped else None
                found.append(Trial(name, kind, eps, within, options or AttackOptions()))
    return found


@torch.no_grad()
def attacked(batch: AttackedBatch, trial: Trial) -> tuple[Tensor, Tensor]:
    """Return a trial's examples, and the model's scores on them."""
    if trial.eps == 0:
        return batch.x, batch.clean_scores
    made = ATTACKS[trial.attack].make(batch, trial)
    return made if isinstance(made, tuple) else (made, batch.model(made))


@torch.no_grad()
def examples(batch: AttackedBatch, trial: Trial) -> Tensor:
    made = ATTACKS[trial.attack].make(batch, trial) if trial.eps else batch.x
    return made[0] if isinstance(made, tuple) else made
