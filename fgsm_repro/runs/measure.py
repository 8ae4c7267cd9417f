"""Carry out the measurements that a config names."""

from collections.abc import Mapping
from functools import partial

from fgsm_repro.config import measurements as spec
from fgsm_repro.config.experiment import Experiment
from fgsm_repro.data import cifar10
from fgsm_repro.measurements import activations, errors, rubbish, weights, whitened
from fgsm_repro.report.statistics import Estimate, Row, fields
from fgsm_repro.runs.subjects import Subject


def measure(
    experiment: Experiment, measurement: spec.OnModels, subjects: Mapping[str, Subject], seed: int
) -> list[Row]:
    chosen = {name: subjects[name] for name in experiment.models_of(measurement)}
    models = {name: subject.model for name, subject in chosen.items()}
    if isinstance(measurement, spec.Transfer | spec.Agreement):
        (eps,) = experiment.sizes_of(measurement)
        compare = errors.transfer if isinstance(measurement, spec.Transfer) else errors.agreement
        return [
            {"source": name, **row}
            for name in experiment.sources_of(measurement)
            for row in compare(
                subjects[name].model, models, subjects[name].batches(measurement.limit), eps
            )
        ]
    return [
        {"model": name, **row}
        for name, subject in chosen.items()
        for row in _on_one(measurement, subject, experiment.sizes_of(measurement), seed)
    ]


def _on_one(it: spec.OnModels, subject: Subject, sizes: list[float], seed: int) -> list[Row]:
    model, names, eps = subject.model, subject.data.class_names, sizes[0]
    match it:
        case spec.Errors():
            trials = errors.trials(it.attacks, sizes, steps=it.steps)
            rows = errors.errors(model, subject.batches(it.limit, it.split), trials, seed=seed)
            return rows if it.split == "test" else [row | {"split": it.split} for row in rows]
        case spec.Contiguity():
            return errors.contiguity(model, subject.batches(it.limit), sizes)
        case spec.Rounding():
            return errors.rounding(model, subject.batches(it.limit), eps)
        case spec.RubbishErrors():
            groups = ({name: [name] for name in names} if it.shares else {}) | it.groups
            indices = {key: [names.index(name) for name in group] for key, group in groups.items()}
            return rubbish.rubbish(model, subject.noise(it.count, seed), indices)
        case spec.Fooling():
            return rubbish.fooling(model, subject.noise(it.count, seed), names, sizes)
        case spec.Dimension():
            return weights.dimension(subject.filters(), it.dimensions, eps, seed)
        case spec.Locality():
            return weights.locality(subject.filters(), it.window)
        case spec.Activations():
            return activations.activations(subject.first_member, subject.batches(it.limit))
        case spec.Whitening():
            train = subject.data.train
            spread = {"split": "train", "n": len(train)} | fields(
                std=Estimate(float(train.x.std()))
            )
            originals = cifar10.pixels(train=False).x[: it.limit]
            to_pixels = partial(cifar10.fitted_whitening().undo, originals=originals)
            return [
                spread,
                *whitened.pixel_change(model, subject.batches(it.limit), eps, to_pixels),
            ]
    raise AssertionError(it.kind)
