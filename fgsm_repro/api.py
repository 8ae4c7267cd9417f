"""The Python API: the paper's tests on your own model. Bad input raises `BadInput`."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from fgsm_repro import hardware
from fgsm_repro.attacks.catalogue import trials
from fgsm_repro.config import loading, one_model
from fgsm_repro.config.base import as_list
from fgsm_repro.config.data import BUILT_IN, DataSettings
from fgsm_repro.config.experiment import Experiment
from fgsm_repro.config.measurements import Errors
from fgsm_repro.config.models import Model
from fgsm_repro.data import sources
from fgsm_repro.data.dataset import DataSet
from fgsm_repro.errors import BadInput, RunFailed
from fgsm_repro.measurements.attacking import pools
from fgsm_repro.measurements.error import check_eps
from fgsm_repro.models.external.model import ExternalModel, Function
from fgsm_repro.models.external.surroundings import seeded
from fgsm_repro.names import Bounds, GradientKind, Profile
from fgsm_repro.pipeline import own_nets
from fgsm_repro.pipeline.runner import Runner
from fgsm_repro.pipeline.subjects import Given
from fgsm_repro.pipeline.trainings import Trainings
from fgsm_repro.render import bundle
from fgsm_repro.results.destination import Destination
from fgsm_repro.results.document import Result
from fgsm_repro.results.statistics import Row

__all__ = [
    "BadInput",
    "Outcome",
    "Run",
    "RunFailed",
    "attack",
    "examples",
    "fgsm",
    "images",
    "load",
    "run",
]

_READINGS = ("mean", "std", "layout", "output", "returns", "classes", "size", "batch_size")
_ATTACK_OPTIONS = ("steps", "step_size", "restarts", "budget")


@dataclass(frozen=True)
class Outcome:
    """`rows` are as in `result.json`: the clean row, then one for each attack and eps.

    `diagnostics` are rows of the same kind on a small sample, and `notes` say what they point to.
    `readings` says how the model and the data were read.
    """

    rows: list[Row]
    diagnostics: list[Row]
    notes: list[str]
    readings: dict[str, Any]


def _plain(value: Any) -> Any:
    """Turn NumPy's and torch's numbers, and paths, into what a config holds."""
    if isinstance(value, Tensor | np.ndarray | np.generic):
        return value.reshape(-1).tolist() if value.ndim else value.item()
    if isinstance(value, list | tuple | range):
        return [_plain(part) for part in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _prepared(
    model: Any,
    data: Any,
    eps: Any,
    attacks: Any,
    gradient: GradientKind,
    bounds: Bounds | None,
    options: dict[str, Any],
    **measuring: Any,
) -> tuple[Runner, Experiment]:
    """Write the config that `fgsm-repro attack` would, for a model and data in memory."""
    if not callable(model):
        raise BadInput(
            f"The model must be an nn.Module or a function, not a {type(model).__name__}."
        )
    if data is None:
        raise BadInput("There is no data.")
    given = {key: _plain(value) for key, value in options.items() if value is not None}
    if unknown := given.keys() - {*_READINGS, *_ATTACK_OPTIONS, "scale", "seed"}:
        raise BadInput(f"There is no option {min(unknown)}.")
    sizes = as_list(_plain(eps))
    if not all(isinstance(size, int | float) for size in sizes):
        raise BadInput(f"eps must be a number or a list of numbers, not {eps!r}.")
    tuning = {key: given.get(key) for key in _ATTACK_OPTIONS}
    errors = one_model.errors(
        attacks, sizes, gradient, clip=bounds is not None, **tuning, **measuring
    )
    settings = {
        "load": {"model": "model"} | {key: given[key] for key in _READINGS if key in given},
        "data": one_model.stated(
            test="data", bounds=_plain(bounds) or "none", scale=given.get("scale")
        ),
    }
    experiment = one_model.attack_experiment("model", settings, errors, given.get("seed", 0))
    module = model if isinstance(model, nn.Module) else Function(model)
    first = data[0] if isinstance(data, tuple | list) and data else None
    device = ExternalModel(module).device or getattr(first, "device", None)
    device = device if isinstance(device, torch.device) else torch.device("cpu")
    return Runner(Trainings(device), Given(module, data)), experiment


def attack(
    model: nn.Module | Callable[[Tensor], Any],
    data: Any,
    eps: float | Sequence[float],
    *,
    attacks: Sequence[str] = ("fgsm",),
    gradient: GradientKind = "exact",
    bounds: Bounds | None = (0.0, 1.0),
    limit: int | None = None,
    diagnose: bool = True,
    **options: Any,
) -> Outcome:
    """Measure the error and the confidence at each eps.

    `data` is `(x, y)`, a list of pairs, a Dataset, a DataLoader, or anything that `--data` takes.
    `options` are those of `fgsm-repro attack`: `mean`, `std`, `scale`, `layout`, `output`,
    `returns`, `classes`, `size`, `batch_size`, `steps`, `step_size`, `restarts`, `budget`, `seed`.

    It runs on the model's device, and leaves the model's mode, buffers and `.grad` as they were.
    """
    measuring = {"limit": _plain(limit), "diagnose": diagnose}
    runner, experiment = _prepared(
        model, data, eps, attacks, gradient, bounds, options, **measuring
    )
    with runner:
        out = runner.measure(experiment).out
    return Outcome(out.rows, out.diagnostics, out.notes, out.readings["model"])


def examples(
    model: nn.Module | Callable[[Tensor], Any],
    x: Any,
    y: Any,
    eps: float,
    *,
    attack: str = "fgsm",
    gradient: GradientKind = "exact",
    bounds: Bounds | None = (0.0, 1.0),
    **options: Any,
) -> Tensor:
    """Return an attack's examples as float32, in the units of eps and the shape of `x`."""
    runner, experiment = _prepared(model, (x, y), eps, [attack], gradient, bounds, options)
    settings, sizes = experiment.measurements["errors"], as_list(_plain(eps))
    assert isinstance(settings, Errors)
    if len(sizes) != 1:
        raise BadInput("Examples are made at one eps.")
    with runner, hardware.measuring(runner.trainings.device):
        subject, seed = runner.subjects.get(experiment.variants[0], 0), experiment.first_seed
        if attack != "rotation":
            check_eps(sizes, subject)
        within = subject.bounds(settings.clip)
        (trial,) = trials(
            [attack], sizes, [gradient], bounds=within, clip=settings.clip, options=settings
        )
        with seeded(seed, subject.device):
            made = [
                pool.examples
                for pool in pools(subject, subject.test, [trial], seed, trial, scored=False)
            ]
        subject.model.check_gradients()
    joined = torch.cat([part for part in made if part is not None])
    return joined.to(x.device if isinstance(x, Tensor) else "cpu")


def fgsm(
    model: nn.Module | Callable[[Tensor], Any], x: Any, y: Any, eps: float, **options: Any
) -> Tensor:
    """Return x + eps * sign(dJ/dx), clipped to `bounds`. The options are those of `examples`."""
    return examples(model, x, y, eps, attack="fgsm", **options)


def load(source: str | os.PathLike[str], *, profile: Profile | None = None) -> nn.Module:
    """Return a recipe's net, or a stored model's file, as a module on the CPU, in eval mode.

    It takes images in [0, 1] as (N, channels, height, width), and returns scores.
    """
    if not isinstance(source, str | os.PathLike) or profile not in (None, "paper", "quick"):
        raise BadInput(
            "load takes a recipe's name or a model's file, and a profile of paper or quick."
        )
    found, _ = own_nets.find(os.fspath(source), profile, Trainings())
    return own_nets.as_module(found.network, found.recipe)


def images(name: str, *, train: bool = False) -> tuple[Tensor, Tensor]:
    """Return the test or training images of a built-in data set, and their labels.

    The images are as the nets of `load` take them.
    """
    if name not in BUILT_IN:
        raise BadInput(f"images takes one of {', '.join(BUILT_IN)}, not {name!r}.")
    opened = sources.open_data(name, DataSettings(), train=train)
    assert isinstance(opened, DataSet)
    whole = opened.in_memory()
    return whole.x, whole.y.clone()


class Run:
    """A finished experiment. Its other attributes, such as `rows`, are those of `result.json`."""

    def __init__(self, result: Result, experiment: Experiment, trainings: Trainings) -> None:
        self.result, self._experiment, self._trainings = result, experiment, trainings

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "result"), name)

    def model(self, name: str, seed: int | None = None) -> nn.Module:
        """Return one seed of a trained model, as `load` would.

        A grid's points are named in `models`.
        """
        experiment = self._experiment
        variants = {str(v): v for v in experiment.variants if isinstance(v.settings, Model)}
        seed = experiment.first_seed if seed is None else seed
        if name not in variants or seed not in experiment.seed_range:
            raise BadInput(
                f"This run trained no '{name}' of seed {seed}. It has: {', '.join(variants)}."
            )
        return own_nets.of_variant(variants[name], seed, self._trainings)

    @cached_property
    def models(self) -> dict[str, nn.Module]:
        """Return the first seed of each trained model, by its name."""
        trained = (v for v in self._experiment.variants if isinstance(v.settings, Model))
        return {str(variant): self.model(str(variant)) for variant in trained}


def run(
    experiment: str | os.PathLike[str] | dict[str, Any],
    *,
    profile: Profile | None = None,
    seeds: int | None = None,
    changes: Sequence[str] = (),
    device: str = "auto",
    out: str | os.PathLike[str] | None = None,
) -> Run:
    """Run an experiment's name, a YAML file, or a dict that holds what such a file would.

    `changes` are as for `--set`. Files are written only if `out` is given, to `out/<name>/`.
    """
    if not isinstance(experiment, str | os.PathLike | dict) or profile not in (
        None,
        "paper",
        "quick",
    ):
        raise BadInput("run takes a name, a path or a dict, and a profile of paper or quick.")
    changes = as_list(changes)
    loaded = loading.load(_plain(experiment), profile, changes, seeds)
    place = None if out is None else Destination(Path(out) / loaded.name)
    if place:
        place.check(bundle.names(loaded))
    trainings = Trainings(device)
    with Runner(trainings) as runner:
        runner.rehearse(loaded)
        finished = runner.run(loaded, changes=changes)
    if place:
        place.write(finished.result, finished.files)
    finished.result.notes += finished.failures
    return Run(finished.result, loaded, trainings)
