"""What a training records at the end of an epoch, and what that says of a collapse."""

from collections.abc import Sequence

import torch

from fgsm_repro.attacks.budget import Box
from fgsm_repro.attacks.gradients import loss_gradient
from fgsm_repro.attacks.pgd import default_step_size, pgd_step
from fgsm_repro.config.recipe import Adversarial
from fgsm_repro.data.dataset import Images
from fgsm_repro.models.classifier import Trainable
from fgsm_repro.names import Bounds

Record = dict[str, float]

_PGD_STEPS = 10
_JUMP = 30.0  # A rise of so many points in the PGD error is a collapse.
_GAP = 50.0  # So is a PGD error that ends so far above the FGSM error.
_NO_DEFENCE = 99.0  # A net that ends at this PGD error has gained nothing.
_DEAD = 50.0  # A net with so many errors, to which PGD adds none, ignores its input.


def sample_size(images: int) -> int:
    """Return the size of a sample that costs a small share of an epoch."""
    return min(max(images // 200, 50), 200)


@torch.no_grad()
def errors_under_steps(
    model: Trainable,
    images: Images,
    batch: int,
    eps: float = 0.0,
    bounds: Bounds | None = None,
    steps: int = 1,
) -> float:
    """Return the percentage of errors: on the images themselves, under FGSM, or under PGD."""
    generator, wrong = torch.Generator().manual_seed(0), []
    for x, y in zip(images.x.split(batch), images.y.split(batch), strict=True):
        if eps:
            box, size = Box.around(x, eps, bounds), eps
            if steps > 1:
                x, size = box.random_point(generator), default_step_size(eps, steps)
            for _ in range(steps):
                x = pgd_step(x, loss_gradient(model, model.output, x, y)[1], size, box)
        wrong.append(model(x).argmax(1) != y)
    return 100 * int(torch.cat(wrong).sum()) / len(images)


def robust_errors(
    model: Trainable, objective: Adversarial, sample: Images, bounds: Bounds | None
) -> Record:
    """Return a sample's FGSM and PGD errors, at the eps and the clipping of the training."""
    attack = (len(sample), objective.eps, bounds if objective.clip else None)
    return {
        "fgsm_error": errors_under_steps(model, sample, *attack),
        "pgd_error": errors_under_steps(model, sample, *attack, _PGD_STEPS),
    }


def collapse(history: Sequence[Record]) -> str | None:
    """Describe how an adversarial training failed against PGD, or return None if it did not."""
    records = [record for record in history if "pgd_error" in record]
    if not records:
        return None
    lowest, last = min(records, key=lambda record: record["pgd_error"]), records[-1]
    now = f"{last['pgd_error']:.0f}% after epoch {last['epoch']}"
    if last["pgd_error"] - lowest["pgd_error"] >= _JUMP:
        before = f"{lowest['pgd_error']:.0f}% after epoch {lowest['epoch']}"
        return f"its PGD error on a sample jumped from {before} to {now}"
    if last["pgd_error"] - last["fgsm_error"] >= _GAP:
        return f"its PGD error on a sample is {now}, where FGSM gives {last['fgsm_error']:.0f}%"
    if last["pgd_error"] >= _NO_DEFENCE:
        return f"its PGD error on a sample is still {now}"
    if last["pgd_error"] == last["error"] > _DEAD:
        return f"its error on a sample is {now}, with or without an attack"
    return None
