"""How often one model names the class that another wrongly names (section 8)."""

from collections import defaultdict
from itertools import combinations

import torch
from torch import Tensor

from fgsm_repro.attacks.batch import Trial
from fgsm_repro.config.measurements import Agreement
from fgsm_repro.measurements.context import Context
from fgsm_repro.measurements.subject import Subject
from fgsm_repro.measurements.tally import check_numbers
from fgsm_repro.measurements.transfer import scores_on_examples
from fgsm_repro.results.statistics import Row, fields, rate


def measure(settings: Agreement, source: Subject, context: Context) -> list[Row]:
    named: dict[Trial, dict[int, list[Tensor]]] = defaultdict(lambda: defaultdict(list))
    for trial, position, scores, _ in scores_on_examples(settings, source, context):
        check_numbers(scores)
        named[trial][position].append(scores.argmax(1).cpu())
    y, rows = source.data(settings.limit).labels, []
    for trial, classes in named.items():
        for first, second in combinations(classes, 2):
            theirs, ours = torch.cat(classes[first]), torch.cat(classes[second])
            pair = context.targets[second].variant.labels()
            pair |= context.targets[first].variant.labels("reference")
            conditions = {"reference errs": theirs != y, "both err": (theirs != y) & (ours != y)}
            for given, cases in conditions.items():
                n, same = int(cases.sum()), int((ours == theirs)[cases].sum())
                rows.append(
                    pair
                    | {"given": given, **trial.labels, "attack": "fgsm-transfer", "n": n}
                    | fields(agreement=rate(same, n))
                )
    return rows
