"""Any `nn.Module` as a network to train."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import torch
from torch import Tensor

from fgsm_repro.config.external import HUBS, Module
from fgsm_repro.config.hashing import digest
from fgsm_repro.data.dataset import Description
from fgsm_repro.errors import BadInput
from fgsm_repro.files import file_checksum
from fgsm_repro.models.classifier import Trainable
from fgsm_repro.models.external import sources, weights
from fgsm_repro.models.external.adapter import Adapter, Known
from fgsm_repro.models.external.model import ExternalModel
from fgsm_repro.models.external.surroundings import seeded
from fgsm_repro.models.noise import Noise

_CPU = torch.device("cpu")


def _built(settings: Module, classes: int) -> ExternalModel:
    """Build the module. One from a hub gets a head with the data's number of classes."""
    hub = settings.source.partition(":")[0]
    if settings.pretrained and hub not in HUBS:
        raise BadInput("network.pretrained is for a model from a hub. Give network.weights.")
    if hub == "timm" or (hub == "torchvision" and not settings.pretrained):
        options = {"num_classes": classes} | settings.options
        settings = settings.model_copy(update={"options": options})
    model = sources.load(settings.source, settings, pretrained=settings.pretrained)
    trained_elsewhere = settings.pretrained or settings.weights
    return model if trained_elsewhere else replace(model, mean=None, std=None)


class ModuleNetwork(Trainable):
    """A user's module, which has a train mode of its own and draws its own dropout masks."""

    def __init__(self, settings: Module, data: Description, seed: int) -> None:
        with seeded(seed, _CPU):
            model = _built(settings, len(data.class_names))
            stated = {"mean": settings.mean or model.mean, "std": settings.std or model.std}
            trial = torch.rand(3, *data.shape)
            known = Known(classes=len(data.class_names), batch_size=len(trial))
            module = model.module.float().eval()
            adapter = Adapter(module, trial, settings.model_copy(update=stated), known)
        if adapter.classes < len(data.class_names):
            raise BadInput(
                f"{settings.source} gives {adapter.classes} classes, but the data has "
                f"{len(data.class_names)}."
            )
        if not any(weight.requires_grad for weight in module.parameters()):
            raise BadInput(f"{settings.source} has no weights to train.")
        super().__init__(adapter.classes)
        adapter.may_be_dead = True
        self.adapter, self.output = adapter, adapter.output

    def forward(self, x: Tensor, noise: Noise | None = None) -> Tensor:
        return self.adapter(x)

    def filters(self) -> Tensor | None:
        return self.adapter.filters()


@cache
def _source_checksum(settings_json: str, classes: int) -> str:
    settings = Module.model_validate_json(settings_json)
    with seeded(0, _CPU):
        model = _built(settings, classes)
    shapes = {
        name: list(value.shape)
        for name, value in model.module.state_dict().items()
        if torch.is_tensor(value) and not torch.nn.parameter.is_lazy(value)
    }
    start = weights.checksum(model.module.state_dict()) if settings.pretrained else None
    given = file_checksum(Path(settings.weights)) if settings.weights else None
    return digest([model.source_checksums, shapes, start, given])


def source_checksum(settings: Module, classes: int) -> str:
    """Return a checksum of the module's code, its local imports and its starting weights."""
    return _source_checksum(settings.model_dump_json(), classes)


def forget() -> None:
    """Drop the remembered checksums, since the files may have changed."""
    _source_checksum.cache_clear()
