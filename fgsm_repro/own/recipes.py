"""The project's own models, as `--model` names them. They take pixels in [0, 1]."""

from dataclasses import fields

import torch
from torch import Tensor

from fgsm_repro.config import loading
from fgsm_repro.config.recipe import IMAGE_SHAPES, Model
from fgsm_repro.data import cifar10
from fgsm_repro.data.photos import Framing
from fgsm_repro.data.whitening import Whitening
from fgsm_repro.errors import BadInput, suggestion
from fgsm_repro.files import experiment_names
from fgsm_repro.models.classifier import Classifier
from fgsm_repro.names import Profile
from fgsm_repro.own.catalogue import Network
from fgsm_repro.own.classes import Classes
from fgsm_repro.runs import plan
from fgsm_repro.runs.runner import Runner
from fgsm_repro.runs.subjects import trained
from fgsm_repro.training.job import Job


class _OnPixels(Classifier):
    """A CIFAR-10 net with its whitening inside."""

    def __init__(self, net: Classifier, whitening: Whitening) -> None:
        super().__init__()
        self.net, self.output = net, net.output
        for name, tensor in vars(whitening).items():
            self.register_buffer(name, tensor)

    def forward(self, x: Tensor) -> Tensor:
        whitening = Whitening(*(self.get_buffer(part.name) for part in fields(Whitening)))
        return self.net(whitening(x))


def _spec(name: str, profile: Profile) -> Model:
    if name in loading.recipe_names():
        return loading.load_recipe(name, profile)
    if name in experiment_names():
        models = loading.stock(name, profile).models
        if len(models) == 1:
            return next(iter(models.values()))
    raise BadInput(
        f"--model {name}: expected file.py:factory, package.module:factory, torchvision:NAME, "
        f"timm:NAME or a recipe. {suggestion(name, loading.recipe_names())}"
    )


def trained_recipe(name: str, profile: Profile | None, device: torch.device) -> Network:
    """With no profile: the paper's model if it is stored, or else the quick one."""
    runner = Runner(str(device))
    if profile is None:
        stored = runner.store.has(Job(_spec(name, "paper").recipe, 0, runner.backend))
        profile = "paper" if stored else "quick"
    spec = _spec(name, profile)
    job = Job(spec.recipe, 0, runner.backend, name)
    runner.train(plan.missing([job], runner.store.has))
    module: Classifier = trained(job, runner.store)
    if spec.data.name == "cifar10":
        module = _OnPixels(module, cifar10.fitted_whitening())
    channels, height, width = IMAGE_SHAPES[spec.data.name]
    return Network(
        module,
        f"{name} ({profile} profile)",
        framing=Framing((height, width), channels=channels),
        classes=Classes.named(spec.data.class_names),
        data_classes=spec.data.classes,
    )
