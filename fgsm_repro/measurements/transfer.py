"""The errors of other models on one model's FGSM examples (sections 6, 8 and 9)."""

from collections import defaultdict
from collections.abc import Iterator

import torch
from torch import Tensor

from fgsm_repro.attacks.batch import AttackedBatch, Trial
from fgsm_repro.attacks.catalogue import examples, trials
from fgsm_repro.config.measurements import Agreement, Transfer
from fgsm_repro.errors import BadInput
from fgsm_repro.measurements.context import Context
from fgsm_repro.measurements.subject import Subject
from fgsm_repro.measurements.tally import Tally
from fgsm_repro.results.statistics import Row


def scores_on_examples(
    settings: Transfer | Agreement, source: Subject, context: Context
) -> Iterator[tuple[Trial, int, Tensor, Tensor]]:
    """Yield a trial, a target's position, its scores on a batch of examples, and the labels."""
    for target in context.targets:
        ours, theirs = source.test, target.test
        same_inputs = (source.data_key, ours.shape) == (target.data_key, theirs.shape)
        if not (same_inputs and torch.equal(ours.labels, theirs.labels)):
            raise BadInput(
                f"it compares {source.variant} and {target.variant}, whose test data or classes "
                "differ. Give them the same `data`, and photos the same `size`."
            )
    wanted = trials(["fgsm"], context.eps, bounds=source.bounds(settings.clip), clip=settings.clip)
    for x, y in source.batches(settings.limit):
        batch = AttackedBatch(source.model, x, y)
        for trial in wanted:
            made = examples(batch, trial)
            for position, target in enumerate(context.targets):
                yield trial, position, target.model(made), y


def measure(settings: Transfer, source: Subject, context: Context) -> list[Row]:
    tallies: dict[tuple[Trial, int], Tally] = defaultdict(Tally)
    for trial, position, scores, y in scores_on_examples(settings, source, context):
        tallies[trial, position].add_scores(context.targets[position].model.output, scores, y)
    return [
        context.targets[position].variant.labels()
        | trial.labels
        | {"attack": "fgsm-transfer", **tally.row()}
        for (trial, position), tally in tallies.items()
    ]
