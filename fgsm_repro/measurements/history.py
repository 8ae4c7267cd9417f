"""A training's history as rows, one set an epoch, with its time and whether it collapsed."""

from fgsm_repro.config.measurements import History
from fgsm_repro.config.models import Model
from fgsm_repro.config.recipe import Adversarial
from fgsm_repro.errors import BadInput
from fgsm_repro.measurements.context import Context
from fgsm_repro.measurements.subject import Subject
from fgsm_repro.results.statistics import Row
from fgsm_repro.training.history import Record, collapse

_RECORDED = ("n", "loss", "rate", "error")


def _expected(model: Model) -> list[Record]:
    """Return records with the keys that this model's training will give them, for a rehearsal."""
    keys, objective = list(_RECORDED), model.objective
    keys += ["validation_error"] if model.training.early_stopping else []
    if isinstance(objective, Adversarial) and objective.is_a_defence:
        keys += ["fgsm_error", "pgd_error"]
    epochs = range(1, min(model.training.epochs, 2000) + 1)
    return [dict.fromkeys(keys, 1.0) | {"epoch": epoch} for epoch in epochs]


def records_of(subject: Subject) -> list[Record]:
    """Join the stages' records. A second stage takes over from the epoch that it began at."""
    records: list[Record] = []
    for log in (log for log in subject.logs if log.history):
        records = [r for r in records if r["epoch"] < log.history[0]["epoch"]] + log.history
    return records


def measure(settings: History, subject: Subject, context: Context) -> list[Row]:
    if not isinstance(model := subject.variant.settings, Model):
        raise BadInput(f"{subject.variant} was loaded, so it has no history.")
    if not (records := _expected(model) if context.rehearsal else records_of(subject)):
        raise BadInput(
            f"{subject.variant} was stored before trainings kept a history. Delete it from the "
            "model store, or give it another seed_offset, to train it again."
        )
    rows: list[Row] = []
    for record in records:
        sample = {"epoch": int(record["epoch"]), "split": "train", "n": int(record["n"])}
        rows.append(sample | {"attack": "none"} | {key: record[key] for key in _RECORDED[1:]})
        if "validation_error" in record and (stopping := model.training.early_stopping):
            held_out = {"split": "validation", "n": stopping.validation, "eps": stopping.eps}
            attack = {"attack": "fgsm" if stopping.eps else "none"}
            rows.append(sample | held_out | attack | {"error": record["validation_error"]})
        if "pgd_error" in record and isinstance(objective := model.objective, Adversarial):
            attacked = sample | {
                "gradient": "exact",
                "eps": objective.eps,
                "clipped": objective.clip,
            }
            rows += [
                attacked | {"attack": a, "error": record[f"{a}_error"]} for a in ("fgsm", "pgd")
            ]
    seconds = round(sum(log.seconds for log in subject.logs), 1)
    return [*rows, {"n": 1, "seconds": seconds, "collapse": 100.0 if collapse(records) else 0.0}]
