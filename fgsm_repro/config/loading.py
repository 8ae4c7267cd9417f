"""From a name or a file, a profile and `--set` options to one checked experiment."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from fgsm_repro.config import yaml_text
from fgsm_repro.config.base import Settings
from fgsm_repro.config.experiment import Experiment
from fgsm_repro.config.recipe import Model
from fgsm_repro.errors import BadInput, suggestion
from fgsm_repro.files import CONFIGS, experiment_names
from fgsm_repro.names import Profile

Document = dict[str, Any]
S = TypeVar("S", bound=Settings)


def recipe_names() -> list[str]:
    return sorted(path.stem for path in (CONFIGS / "recipes").glob("*.yaml"))


def _merge(base: Any, changes: Any) -> Any:
    """Mappings merge key by key, unless their `kind` differs. All else is replaced."""
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    if "kind" in base and changes.get("kind", base["kind"]) != base["kind"]:
        return changes
    return base | {key: _merge(base.get(key), value) for key, value in changes.items()}


def _in_profile(document: Document, profile: Profile, origin: str) -> Document:
    quick = document.get("quick") or {}
    if not isinstance(quick, dict):
        raise BadInput(f"{origin}: `quick` must hold keys and values.")
    rest = {key: value for key, value in document.items() if key != "quick"}
    return _merge(rest, quick) if profile == "quick" else rest


@cache
def _recipe(name: str) -> Document:
    return yaml_text.read(CONFIGS / "recipes" / f"{name}.yaml")


def _with_base(model: Any, origin: str) -> Document:
    """A model is a recipe's name, or settings with an optional `base` recipe."""
    if not isinstance(model, dict):
        model = {"base": model}
    if "base" not in model:
        return model
    if (base := str(model["base"])) not in recipe_names():
        raise BadInput(f"{origin}: no recipe '{base}'. {suggestion(base, recipe_names())}")
    own = {key: value for key, value in model.items() if key != "base"}
    return _merge(_with_base(_recipe(base), origin), own)


def _expand_recipes(document: Document, profile: Profile, origin: str) -> None:
    if isinstance(models := document.get("models"), dict):
        document["models"] = {
            key: _in_profile(_with_base(model, f"{origin}: models.{key}"), profile, origin)
            for key, model in models.items()
        }


def _validate(schema: type[S], document: Document, origin: str) -> S:
    try:
        return schema.model_validate(document)
    except ValidationError as failure:
        error = failure.errors()[0]
        path, node = [], document
        for step in error["loc"]:
            is_kind = isinstance(node, dict) and step not in node and node.get("kind") == step
            if is_kind or not isinstance(node, dict | list):
                continue  # pydantic names the member of a union here
            path.append(str(step))
            node = node.get(str(step), {}) if isinstance(node, dict) else node
        problem = error["msg"].removeprefix("Value error, ")
        if error["type"] == "union_tag_not_found":
            problem = "needs a `kind`"
        elif not isinstance(error["input"], dict | list):
            problem += f", not {error['input']!r}"
        place = f"{'.'.join(path)}: " if path else ""
        raise BadInput(f"{origin}: {place}{problem}{'' if problem[-1] in '.?' else '.'}") from None


def _set(document: Document, assignment: str) -> None:
    path, equals, text = assignment.partition("=")
    origin = f"--set {path}"
    if not (equals and path):
        raise BadInput(f"--set {assignment}: expected KEY=VALUE, such as eps=0.1.")
    if path == "profile":
        raise BadInput(f"{origin}: use --profile.")
    value = yaml_text.parse(text, origin)
    node: Any = document
    *parents, last = path.strip().split(".")
    while parents:
        key = parents.pop(0)
        keys = list(map(str, range(len(node)))) if isinstance(node, list) else list(node)
        while key not in keys and parents and any(known.startswith(f"{key}.") for known in keys):
            key += f".{parents.pop(0)}"  # a claim's id or a model's name may hold dots
        if node and key not in keys:
            raise BadInput(f"{origin}: unknown key '{key}'. {suggestion(key, keys)}")
        if isinstance(node, dict) and node.get(key) is None:
            node[key] = {}
        node = node[int(key) if isinstance(node, list) else key]
        if not isinstance(node, dict | list):
            raise BadInput(f"{origin}: '{key}' is a single value, with no keys under it.")
    if isinstance(node, list):
        if not (last.isdecimal() and int(last) < len(node)):
            raise BadInput(f"{origin}: '{last}' is no position in a list of {len(node)}.")
        node[int(last)] = value
        return
    if last == "kind" and node.get("kind") != value:
        node.clear()
    node[last] = value


def _locate(name: str) -> Path:
    if name in experiment_names():
        return CONFIGS / f"{name}.yaml"
    path = Path(name)
    if path.suffix.lower() in (".yaml", ".yml") or (path.exists() and not path.is_dir()):
        return path
    raise BadInput(f"No experiment '{name}'. {suggestion(name, experiment_names())}")


def load(
    name: str,
    profile: Profile | None = None,
    assignments: Sequence[str] = (),
    seeds: int | None = None,
) -> Experiment:
    """With no profile asked for, the file's own applies, or else `paper`."""
    path = _locate(name)
    origin, document = str(path), yaml_text.read(path)
    fixed = document.get("profile")
    if fixed in ("paper", "quick") and profile not in (None, fixed):
        raise BadInput(
            f"{path}: this file is fixed to the {fixed} profile, but --profile is {profile}. "
            f"Make one with `fgsm-repro show NAME --profile {profile}`."
        )
    chosen: Profile = fixed or profile or "paper"
    _expand_recipes(document, chosen, origin)
    default_name = "".join(c if c.isalnum() or c in "._-" else "-" for c in path.stem).strip(".-")
    document = {"name": default_name, **_in_profile(document, chosen, origin), "profile": chosen}
    experiment = _validate(Experiment, document, origin)
    if assignments or seeds is not None:
        document = experiment.model_dump(mode="json")
        for assignment in assignments:
            _set(document, assignment)
            _expand_recipes(document, chosen, f"--set {assignment}")
        document["seeds"] = document["seeds"] if seeds is None else seeds
        options = " ".join(f"--set {assignment}" for assignment in assignments)
        experiment = _validate(Experiment, document, options or "--seeds")
    return experiment


def load_recipe(name: str, profile: Profile) -> Model:
    origin = f"recipe {name}"
    return _validate(Model, _in_profile(_with_base(name, origin), profile, origin), origin)


@cache
def stock(name: str, profile: Profile) -> Experiment:
    return load(name, profile)


def is_stock(experiment: Experiment, *, same_seeds: bool = False) -> bool:
    """Whether this is one of the project's experiments, with no setting changed."""
    if experiment.name not in experiment_names():
        return False
    ours = stock(experiment.name, experiment.profile)
    return ours.design_hash == experiment.design_hash and (
        ours.seeds == experiment.seeds or not same_seeds
    )
