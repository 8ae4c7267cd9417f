"""Whether an input that has gone wrong stays wrong as eps grows (section 8)."""

import torch

from fgsm_repro.attacks.batch import AttackedBatch
from fgsm_repro.attacks.catalogue import attacked, trials
from fgsm_repro.config.measurements import Contiguity
from fgsm_repro.measurements.context import Context
from fgsm_repro.measurements.subject import Subject
from fgsm_repro.measurements.tally import check_numbers
from fgsm_repro.names import GRADIENTS
from fgsm_repro.results.statistics import Row, fields, rate


def measure(settings: Contiguity, subject: Subject, context: Context) -> list[Row]:
    """Among the inputs that err before the largest eps, give the share that stay wrong."""
    sizes, bounds = sorted(context.eps), subject.bounds(settings.clip)
    stay, erred = dict.fromkeys(GRADIENTS, 0), dict.fromkeys(GRADIENTS, 0)
    for x, y in subject.batches(settings.limit):
        batch = AttackedBatch(subject.model, x, y)
        for kind in GRADIENTS:
            line = trials(["fgsm"], sizes, [kind], bounds=bounds, clip=settings.clip)
            scores = torch.stack([attacked(batch, trial)[1] for trial in line])
            check_numbers(scores)
            wrong = scores.argmax(2) != y
            once, recovers = wrong[:-1].any(0), (wrong[:-1] & ~wrong[1:]).any(0)
            stay[kind] += int((once & ~recovers).sum())
            erred[kind] += int(once.sum())
    return [
        {"attack": "fgsm-line", "gradient": kind, "eps": sizes[-1], "clipped": settings.clip}
        | {"n": erred[kind], **fields(stay_wrong=rate(stay[kind], erred[kind]))}
        for kind in GRADIENTS
    ]
