"""From a name, a file or a dict, with a profile and `--set` options, to one checked experiment."""

import copy
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from fgsm_repro.config import paths, yaml_text
from fgsm_repro.config.data import BUILT_IN
from fgsm_repro.config.experiment import Experiment
from fgsm_repro.config.models import Model
from fgsm_repro.config.overrides import Document, assign, merge, without_stated
from fgsm_repro.config.validation import validate
from fgsm_repro.errors import BadInput, suggestion
from fgsm_repro.files import CONFIGS, experiment_names
from fgsm_repro.names import Profile


def recipe_names() -> list[str]:
    return sorted(path.stem for path in (CONFIGS / "recipes").glob("*.yaml"))


def _split_quick(document: Document, origin: str) -> tuple[Document, Document]:
    """Return a document without its `quick` block, and that block."""
    quick = document.get("quick") or {}
    if not isinstance(quick, dict):
        raise BadInput(f"{origin}: `quick` must hold keys and values.")
    return {key: value for key, value in document.items() if key != "quick"}, quick


@cache
def _recipe(name: str) -> Document:
    """Read a recipe, on top of the recipe that it names as its base."""
    document = yaml_text.read(CONFIGS / "recipes" / f"{name}.yaml")
    return merge(_recipe(document.pop("base")), document) if "base" in document else document


def _expanded(model: Any, profile: Profile, origin: str) -> Document:
    """Expand a recipe's name, or settings with a `base`. Its own keys win over the base's."""
    own, own_quick = _split_quick(model if isinstance(model, dict) else {"base": model}, origin)
    base: Document = {}
    if "base" in own:
        if (name := str(own.pop("base"))) not in recipe_names():
            raise BadInput(f"{origin}: no recipe '{name}'. {suggestion(name, recipe_names())}")
        base = _recipe(name)
    if isinstance(data := own.get("data"), str):
        own["data"] = {"name" if data in BUILT_IN else "test": data}
    base, base_quick = _split_quick(base, origin)
    expanded = merge(base, own)
    if profile == "quick":
        expanded = merge(merge(expanded, without_stated(base_quick, own, base)), own_quick)
    return copy.deepcopy(expanded)


def _expand_models(document: Document, profile: Profile, origin: str, folder: Path) -> None:
    if isinstance(models := document.get("models"), dict):
        document["models"] = {
            name: paths.resolved(_expanded(model, profile, f"{origin}: models.{name}"), folder)
            for name, model in models.items()
        }


def _parsed(assignment: str) -> tuple[str, Any]:
    path, equals, text = assignment.partition("=")
    if not (equals and path):
        raise BadInput(f"--set {assignment}: expected KEY=VALUE, such as eps=0.1.")
    if path == "profile":
        raise BadInput(f"--set {path}: use --profile.")
    return path.strip(), yaml_text.parse(text, f"--set {path}")


def _swap_bases(document: Document, changes: dict[str, Any]) -> None:
    """Carry out each `--set models.NAME.base=RECIPE`, while the models still have their bases."""
    models = document.get("models")
    for name, model in models.items() if isinstance(models, dict) else ():
        if (path := f"models.{name}.base") in changes:
            own = model if isinstance(model, dict) else {}
            document["models"][name] = own | {"base": changes.pop(path)}


def locate(name: str) -> Path:
    if name in experiment_names():
        return CONFIGS / f"{name}.yaml"
    path = Path(name)
    if path.suffix.lower() in (".yaml", ".yml") or (path.exists() and not path.is_dir()):
        return path
    raise BadInput(f"No experiment '{name}'. {suggestion(name, experiment_names())}")


def load(
    source: str | Document,
    profile: Profile | None = None,
    assignments: Sequence[str] = (),
    seeds: int | None = None,
) -> Experiment:
    """Load an experiment. With no profile asked for, the file's own applies, or else `paper`."""
    path = Path("experiment") if isinstance(source, dict) else locate(source)
    document = copy.deepcopy(source) if isinstance(source, dict) else yaml_text.read(path)
    origin, fixed = str(path), document.get("profile")
    if fixed in ("paper", "quick") and profile not in (None, fixed):
        raise BadInput(
            f"{path}: this file is fixed to the {fixed} profile, but --profile is {profile}. "
            f"Make one with `fgsm-repro show NAME --profile {profile}`."
        )
    chosen: Profile = fixed or profile or "paper"
    changes = dict(map(_parsed, assignments))
    _swap_bases(document, changes)
    document, quick = _split_quick(document, origin)
    _expand_models(document, chosen, origin, path.parent)
    if chosen == "quick":
        document = merge(document, quick)
        _expand_models(document, chosen, origin, path.parent)
    name = "".join(c if c.isalnum() or c in "._-" else "-" for c in path.stem).strip(".-")
    experiment = validate(Experiment, {"name": name, **document, "profile": chosen}, origin)
    if not changes and seeds is None:
        return experiment
    document = experiment.model_dump(mode="json")
    for key, value in changes.items():
        assign(document, key, value, f"--set {key}")
        _expand_models(document, chosen, f"--set {key}", Path())
    if seeds is not None:
        document["seeds"] = seeds
    options = " ".join(f"--set {assignment}" for assignment in assignments)
    return validate(Experiment, document, options or "--seeds")


def load_recipe(name: str, profile: Profile) -> Model:
    origin = f"recipe {name}"
    return validate(Model, _expanded(name, profile, origin), origin)


@cache
def stock(name: str, profile: Profile) -> Experiment:
    return load(name, profile)


def is_stock(experiment: Experiment) -> bool:
    """Tell whether this is one of the project's experiments, with nothing but its seeds changed."""
    if experiment.name not in experiment_names():
        return False
    return stock(experiment.name, experiment.profile).design_hash == experiment.design_hash
