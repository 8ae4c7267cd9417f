"""Cheap checks on a small sample, for the ways in which an attack's numbers mislead."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor

from fgsm_repro.attacks.batch import AttackedBatch, Trial
from fgsm_repro.attacks.gradients import Bounds
from fgsm_repro.measurements.errors import errors, trials
from fgsm_repro.models.classifier import Classifier
from fgsm_repro.report.statistics import Row
from fgsm_repro.report.tables import label

_PGD_STEPS = 10
_CLEAR_GAP = 3.0  # percentage points, and at least two images
_WIDE_GAP = 30.0


def sample_size(values_an_image: int) -> int:
    return 200 if values_an_image < 10_000 else 24


def diagnose(
    model: Classifier,
    sample: Sequence[tuple[Tensor, Tensor]],
    eps: float,
    bounds: Bounds | None,
    rows: Sequence[Row],
) -> tuple[list[Row], list[str]]:
    """The sample's rows, and what they and the full `rows` point to."""
    wanted = trials(["none", "fgsm"], [eps])
    wanted += trials(["fgsm-predicted", "random-signs"], [eps], ["exact"])
    found = errors(model, sample, [*wanted, Trial("pgd", "exact", eps, _PGD_STEPS)], bounds=bounds)
    clean, textbook, exact, predicted, random, pgd = (row["error"] for row in found)
    gap = max(_CLEAR_GAP, 150 / found[0]["n"])
    where = f"On {found[0]['n']} images at eps {label(eps)}"
    notes = []
    if exact - textbook >= gap:
        notes.append(
            f"The textbook gradient misleads here. {where} it gives {textbook:.0f}% error, and the "
            f"exact one {exact:.0f}%: float32 rounds this model's confident probabilities to 1."
        )
    signs = {
        f"random signs give {random:.0f}%": random - exact >= gap,
        f"no attack gives {clean:.0f}%": clean - exact >= gap,
        f"FGSM on the predicted label gives {predicted:.0f}%": predicted - exact >= gap,
        f"{_PGD_STEPS} steps of PGD give {pgd:.0f}%": pgd - exact >= _WIDE_GAP,
    }
    if evidence := [text for text, seen in signs.items() if seen]:
        notes.append(
            f"The results point to gradient masking, so FGSM overstates robustness. {where} FGSM "
            f"gives {exact:.0f}% error, but {', and '.join(evidence)}. Use --attack fgsm,pgd."
        )
    sweep = sorted((row for row in rows if row["attack"] == "fgsm"), key=lambda row: row["eps"])
    if any(b["error_interval"][1] < a["error_interval"][0] for a, b in pairwise(sweep)):
        notes.append("The FGSM error falls as eps grows, which points to gradient masking.")
    return found, notes + _oddities(model, *sample[0])


def _oddities(model: Classifier, x: Tensor, y: Tensor) -> list[str]:
    batch, notes = AttackedBatch(model, x, y), []
    if dead := int((~batch.signs("exact").nan_to_num().flatten(1).any(1)).sum()):
        notes.append(
            f"No gradient reaches the input on {dead} of {len(x)} images tried. FGSM leaves those "
            "as they are, which does not make the model robust."
        )
    with torch.no_grad():
        if not torch.allclose(model(x), batch.clean_scores, rtol=1e-2, atol=1e-2):
            notes.append("The model is random even in eval mode, so its numbers will vary.")
    return notes
