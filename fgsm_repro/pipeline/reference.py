"""The reference results, which pool every seed that was run of each recipe as it stands.

A reference is an ordinary result whose rows may come from several runs. Each row names its `run` in
`provenance.runs`. A row of a recipe that has since been corrected is marked `outdated`, with its
commit, and stays until the corrected recipe has been run.
"""

from collections.abc import Collection
from itertools import product
from pathlib import Path
from typing import Any

from fgsm_repro.config import loading
from fgsm_repro.config.experiment import Experiment
from fgsm_repro.config.hashing import digest, hashed_form
from fgsm_repro.config.measurements import Agreement, OnModels, Transfer
from fgsm_repro.config.vary import Variant, varied_key
from fgsm_repro.files import Content, folder_lock, write_whole
from fgsm_repro.pipeline.runner import corrections_of
from fgsm_repro.render import bundle
from fgsm_repro.results import document
from fgsm_repro.results.check import trained_on
from fgsm_repro.results.claims import judge
from fgsm_repro.results.document import Result
from fgsm_repro.results.rows import identity
from fgsm_repro.results.statistics import Row

ROLES = ("model", "source", "reference")
_OF_ONE_RUN = ("commit", "dirty", "date", "versions", "device", "hardware", "trainings")


def variants_in(row: Row, experiment: Experiment) -> dict[str, Variant]:
    """Return the models that a row rests on, by their role in it."""
    return {
        role: variant
        for role in ROLES
        for variant in experiment.variants
        if (row.get(role), row.get(varied_key(role)) or {}) == (variant.model, variant.varied)
    }


def restricted(experiment: Experiment, models: Collection[str], seed: int) -> Experiment | None:
    """Cut an experiment down to one seed of some models, or return None if nothing is left."""
    measurements = {}
    for name, settings in experiment.measurements.items():
        if not isinstance(settings, OnModels):
            continue
        kept: dict[str, Any] = {
            "models": [m for m in experiment.models_of(settings) if m in models]
        }
        sources = [source for source in experiment.sources_of(settings) if source in models]
        kept |= {"sources": sources} if isinstance(settings, Transfer) else {}
        needed = 2 if isinstance(settings, Agreement) else 1
        has_source = sources or not experiment.sources_of(settings)
        if has_source and len(experiment.variants_of(kept["models"])) >= needed:
            measurements[name] = settings.model_copy(update=kept)

    def is_whole(part: Any) -> bool:
        return (
            seed == 0
            and isinstance(part, OnModels)
            and set(experiment.models_of(part)) <= set(models)
        )

    if not measurements:
        return None
    return Experiment(
        **{key: getattr(experiment, key) for key in ("name", "title", "profile", "eps")},
        first_seed=seed,
        models={name: model for name, model in experiment.models.items() if name in models},
        measurements=measurements,
        figures={name: part for name, part in experiment.figures.items() if is_whole(part)},
        samples=experiment.samples if is_whole(experiment.samples) else None,
    )


def _pooled(result: Result) -> Result:
    """Return a copy of a result in the form that can hold several runs."""
    result = result.model_copy(deep=True)
    if "runs" not in result.provenance:
        result.provenance["runs"] = [{key: result.provenance.get(key) for key in _OF_ONE_RUN}]
        result.rows = [row | {"run": 0} for row in result.rows]
    return result


def _judged(result: Result, rows: list[Row], experiment: Experiment) -> Result:
    """Give a reference these rows, and all that follows from them under this config."""
    used = sorted({row["run"] for row in rows})
    runs = [result.provenance["runs"][index] for index in used]
    order = {name: index for index, name in enumerate(experiment.measurements)}
    rows = sorted(rows, key=lambda row: (row["seed"], order[row["measurement"]]))
    rows = [row | {"run": used.index(row["run"])} for row in rows]
    seeds = sorted({row["seed"] for row in rows})
    experiment = with_seeds(experiment, len(seeds))
    trainings = {t["key"]: {"device": run["device"]} | t for run in runs for t in run["trainings"]}
    provenance = (
        result.provenance | runs[-1] | {"runs": runs, "trainings": list(trainings.values())}
    )
    provenance |= {"config_hash": experiment.config_hash, "corrections": corrections_of(experiment)}
    provenance["dirty"] = any(run["dirty"] for run in runs)
    parts = {"rows": rows, "seeds": seeds, "provenance": provenance, "stock": True}
    parts |= {"title": experiment.title, "note": experiment.note, "comparisons": [], "notes": []}
    return Result(**result.model_dump() | parts | judge(experiment, rows, stock=True))


def with_seeds(experiment: Experiment, seeds: int) -> Experiment:
    settings = {name: getattr(experiment, name) for name in Experiment.model_fields}
    return Experiment(**settings | {"seeds": seeds, "first_seed": 0})


def rebased(result: Result, old: Experiment, new: Experiment) -> Result:
    """Carry a reference over to a changed config, marking the rows that the change outdates."""
    result, rows = _pooled(result), []
    then, now = result.provenance.get("corrections", {}), corrections_of(new)

    def weights(variant: Variant, corrections: dict[str, list[str]]) -> str:
        return digest([hashed_form(variant.settings), corrections.get(str(variant), [])])

    def method(experiment: Experiment, name: str) -> Any:
        settings = experiment.measurements[name]
        return hashed_form(settings) | {"models": None, "sources": None}, experiment.eps_of(
            settings
        )

    for row in result.rows:
        if (name := row["measurement"]) not in new.measurements:
            continue
        outdated, labels = method(old, name) != method(new, name), dict[str, Any]()
        for role, variant in variants_in(row, old).items():
            same = [v for v in new.variants if weights(v, now) == weights(variant, then)]
            namesakes = [v for v in new.variants if str(v) == str(variant)]
            if not (
                successors := [v for v in namesakes if v in same]
                or same[: not namesakes]
                or namesakes
            ):
                break
            outdated, labels = (
                outdated or successors[0] not in same,
                labels | successors[0].labels(role),
            )
        else:
            commit = result.provenance["runs"][row["run"]]["commit"][:7]
            rows.append(row | labels | ({"outdated": commit} if outdated else {}))
    return _judged(result, rows, new)


def merged(reference: Result, fresh: Result, experiment: Experiment) -> Result:
    """Add a run of today's recipes. It replaces outdated rows, and its own seeds on its device."""
    reference, fresh = _pooled(reference), _pooled(fresh)
    names = {identity(row) for row in fresh.rows}
    repeats = {(identity(row), row["seed"], trained_on(fresh, row)) for row in fresh.rows}
    rows = [
        row
        for row in reference.rows
        if not (row.get("outdated") and identity(row) in names)
        if (identity(row), row["seed"], trained_on(reference, row)) not in repeats
    ]
    rows += [row | {"run": row["run"] + len(reference.provenance["runs"])} for row in fresh.rows]
    reference.provenance["runs"] += fresh.provenance["runs"]
    reference.samples = fresh.samples or reference.samples
    return _judged(reference, rows, experiment)


def lacks(reference: Result, part: Experiment, device: str) -> bool:
    """Tell whether a restricted experiment would give the reference a row that it does not have."""
    have = {
        (row["measurement"], str(first), str(second))
        for row in reference.rows
        if not row.get("outdated") and row["seed"] == part.first_seed
        if trained_on(reference, row) == device
        for first, second in product(variants_in(row, part).values(), repeat=2)
    }
    for name, settings in part.measurements.items():
        if not isinstance(settings, OnModels):
            continue
        models = part.variants_of(part.models_of(settings))
        pairs = [(model, model) for model in models]
        # Two nets may each have rows, and yet never have been in one store together.
        if isinstance(settings, Transfer):
            pairs += product(models, part.variants_of(part.sources_of(settings)))
        if any((name, str(first), str(second)) not in have for first, second in pairs):
            return True
    return False


def current(folder: Path, experiment: Experiment) -> Result:
    """Read a reference, and bring it up to date with the config as it stands."""
    result = document.read(folder / document.FILE)
    unchanged = (
        result.provenance["config_hash"] == with_seeds(experiment, len(result.seeds)).config_hash
    )
    if unchanged and result.provenance.get("corrections", {}) == corrections_of(experiment):
        return result
    return rebased(result, loading.load(str(folder / "config.yaml")), experiment)


def write(folder: Path, result: Result, experiment: Experiment, fresh: dict[str, Content]) -> None:
    """Write a reference. Its pictures are a fresh run's, and its plots show all of its rows."""
    experiment = with_seeds(experiment, len(result.seeds))
    pictures = {name: content for name, content in fresh.items() if name.endswith(".png")}
    result.figures = list(dict.fromkeys([*result.figures, *pictures]))
    files = pictures | bundle.reference_files(result, experiment)
    with folder_lock(folder):
        write_whole(
            {
                folder / name: content
                for name, content in (files | {document.FILE: result.as_json()}).items()
            }
        )
