"""The project's own trained nets: from the store, from a file, or as they ship in the package."""

import json
from dataclasses import dataclass
from pathlib import Path

from fgsm_repro.config import loading
from fgsm_repro.config.models import Model
from fgsm_repro.config.recipe import Recipe
from fgsm_repro.data.dataset import Description
from fgsm_repro.errors import BadInput, RunFailed, suggestion
from fgsm_repro.files import experiment_names
from fgsm_repro.models.classifier import Trainable
from fgsm_repro.models.networks import build
from fgsm_repro.names import Profile
from fgsm_repro.scheduling import store
from fgsm_repro.training.job import Job
from fgsm_repro.training.loop import Log

# Each file here is seed 0 of a recipe at paper scale, trained on a CPU.
SHIPPED = Path(__file__).parents[1] / "models" / "shipped"


@dataclass(frozen=True)
class Trained:
    network: Trainable
    recipe: Recipe
    log: Log
    data: Description | None  # A file from before 0.4.0 does not describe its data.


def from_file(path: Path) -> Trained:
    if not (found := store.read(path)) or "recipe" not in found[1]:
        raise BadInput(
            f"{path} is damaged, or is not a model that fgsm-repro stored. If it holds your own "
            "weights, give it as --weights, and the code that builds them as --model file.py:NAME."
        )
    snapshot, metadata = found
    recipe, data = Recipe.model_validate_json(metadata["recipe"]), None
    if "data" in metadata:
        fields = json.loads(metadata["data"])
        data = Description(**fields | {key: tuple(fields[key]) for key in ("shape", "class_names")})
    network = build(recipe, data)
    try:
        network.load_state_dict(snapshot.tensors)
    except RuntimeError:
        raise BadInput(f"{path}: its weights do not fit the network that it names.") from None
    return Trained(network.eval().requires_grad_(False), recipe, snapshot.log, data)


def from_store(job: Job, models: store.Store) -> Trained:
    if (snapshot := models.load(job)) is None:
        raise RunFailed(f"Training {job} did not finish.")
    network = build(job.recipe)
    network.load_state_dict(snapshot.tensors)
    return Trained(network.eval().requires_grad_(False), job.recipe, snapshot.log, None)


def shipped_names() -> list[str]:
    return sorted(path.stem for path in SHIPPED.glob("*.safetensors"))


def named_recipe(name: str, profile: Profile) -> Model:
    """Return a recipe, or the one model of an experiment."""
    if name in loading.recipe_names():
        return loading.load_recipe(name, profile)
    models = (
        list(loading.stock(name, profile).models.values()) if name in experiment_names() else []
    )
    if len(models) == 1 and isinstance(models[0], Model):
        return models[0]
    raise BadInput(
        f"--model {name}: expected file.py:NAME, package.module:NAME, torchvision:NAME, timm:NAME, "
        f"hf:NAME, a model's file or a recipe. {suggestion(name, loading.recipe_names())}"
    )
