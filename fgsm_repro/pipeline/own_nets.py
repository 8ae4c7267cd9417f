"""The project's own nets as `--model` and `api.load` name them. They take pixels in [0, 1]."""

from collections.abc import Sequence
from pathlib import Path

from torch import nn

from fgsm_repro.config.data import BUILT_IN, DataSettings
from fgsm_repro.config.external import Load
from fgsm_repro.config.models import Model
from fgsm_repro.config.paths import MODEL_FILES
from fgsm_repro.config.recipe import Recipe
from fgsm_repro.config.vary import Variant
from fgsm_repro.data import sources
from fgsm_repro.data.builtin import cifar10
from fgsm_repro.data.classes import Classes
from fgsm_repro.data.dataset import Description
from fgsm_repro.data.photos import Framing
from fgsm_repro.errors import BadInput
from fgsm_repro.models.classifier import Classifier, Trainable
from fgsm_repro.models.ensemble import Ensemble
from fgsm_repro.models.external.adapter import Adapter
from fgsm_repro.models.external.model import ExternalModel
from fgsm_repro.models.module import ModuleNetwork
from fgsm_repro.models.whitened import OnPixels
from fgsm_repro.names import Profile
from fgsm_repro.pipeline.trainings import Trainings
from fgsm_repro.scheduling import plan, trained
from fgsm_repro.scheduling.trained import Trained
from fgsm_repro.training.job import Job


def is_ours(spec: str) -> bool:
    """Tell whether `--model` names a recipe or a stored model's file."""
    if spec.lower().endswith(MODEL_FILES):
        return spec.lower().endswith(".safetensors")
    return ":" not in spec


def find(spec: str, profile: Profile | None, trainings: Trainings) -> tuple[Trained, str]:
    """Return a trained net, and where it came from.

    A recipe is its shipped net, or else its stored paper-scale one, or else the quick one.
    """
    if spec.lower().endswith(".safetensors"):
        if not Path(spec).is_file():
            raise BadInput(f"--model: no file {spec}.")
        return trained.from_file(Path(spec)), Path(spec).name
    paper = trained.named_recipe(spec, "paper").recipe
    for name in trained.shipped_names() if profile != "quick" else ():
        if paper == trained.named_recipe(name, "paper").recipe:
            return trained.from_file(
                trained.SHIPPED / f"{name}.safetensors"
            ), "paper profile, as shipped"
    if profile is None:
        profile = "paper" if trainings.store.has(Job(paper, 0, trainings.backend)) else "quick"
    job = Job(trained.named_recipe(spec, profile).recipe, 0, trainings.backend, spec)
    trainings.train(plan.missing([job], trainings.store.has))
    return trained.from_store(job, trainings.store), f"{profile} profile"


def joined(members: Sequence[Trainable], model: Model) -> Classifier:
    """Return the one net of a model, or its ensemble. A user's module comes with its adapter."""
    nets = [member.adapter if isinstance(member, ModuleNetwork) else member for member in members]
    return nets[0] if len(nets) == 1 else Ensemble(nets, average_logits=model.average == "logits")


def as_module(net: Classifier, recipe: Recipe) -> nn.Module:
    """Return a net as a user would hold it: their own module, or ours with any whitening inside."""
    if isinstance(net, ModuleNetwork):
        net = net.adapter
    module: nn.Module = net
    if isinstance(net, Adapter) and net.caller.passes_input_unchanged:
        module = net.module
    elif sources.is_whitened(recipe):
        module = OnPixels(net, cifar10.fitted_whitening())
    return module.eval().requires_grad_()


def of_variant(variant: Variant, seed: int, trainings: Trainings) -> nn.Module:
    model = variant.settings
    assert isinstance(model, Model)
    jobs = plan.members(variant, seed, trainings.backend)
    members = [trained.from_store(job, trainings.store).network for job in jobs]
    return as_module(joined(members, model), model.recipe)


def as_external(net: Classifier, recipe: Recipe, data: Description) -> ExternalModel:
    """Describe one of our nets as a user's would be, so that it can meet a user's data."""
    if sources.is_whitened(recipe):
        net = OnPixels(net, cifar10.fitted_whitening())
    is_image = len(data.shape) == 3 and data.shape[0] in (1, 3)
    return ExternalModel(
        net,
        framing=Framing((data.shape[1], data.shape[2]), channels=data.shape[0])
        if is_image
        else None,
        classes=Classes.named(data.class_names),
        shape=data.shape,
    )


def load(settings: Load, trainings: Trainings) -> tuple[ExternalModel, Recipe]:
    if settings.weights or settings.options:
        raise BadInput(f"--weights: {settings.model} is a recipe, with weights of its own.")
    found, origin = find(settings.model, settings.profile, trainings)
    net = found.network.adapter if isinstance(found.network, ModuleNetwork) else found.network
    external = as_external(net, found.recipe, found.data or sources.describe(found.recipe))
    external.readings["weights"] = origin
    return external, found.recipe


def data_for(recipe: Recipe, stated: DataSettings | None) -> DataSettings | None:
    """Give a net its own test set by default.

    Of a built-in set, it gets the classes that it knows.
    """
    if stated is None:
        return (
            None
            if recipe.data.train
            else DataSettings(name=recipe.data.name, classes=recipe.data.classes)
        )
    if (stated.test or stated.name) in BUILT_IN and not stated.classes:
        return stated.model_copy(update={"classes": recipe.data.classes})
    return stated
