"""From `--model` to a network, with what is known of its input and its classes."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor, nn

from fgsm_repro.data.photos import Framing
from fgsm_repro.errors import BadInput, RunFailed, suggestion
from fgsm_repro.own import user_code, weights
from fgsm_repro.own.classes import IMAGENET_CLASSES, Classes
from fgsm_repro.own.settings import ModelSource

State = dict[str, Tensor]


@dataclass(frozen=True)
class Network:
    module: nn.Module
    name: str = "model"
    mean: tuple[float, ...] | None = None
    std: tuple[float, ...] | None = None
    framing: Framing = Framing()  # noqa: RUF009
    classes: Classes | None = None
    data_classes: list[int] | None = None  # of MNIST or CIFAR-10, where it knows only some


def load(source: ModelSource, device: torch.device) -> Network:
    where, _, name = source.spec.rpartition(":")
    state = weights.read(source.weights) if source.weights else None
    if not where:
        from fgsm_repro.own.recipes import trained_recipe

        if state:
            raise BadInput(f"--weights: the recipe {name} has weights of its own.")
        network = trained_recipe(name, source.profile, device)
    elif where == "torchvision":
        network = _torchvision(name, state)
    elif where == "timm":
        network = _timm(name, state)
    else:
        network = Network(user_code.build(where, name), source.spec)
    if state and source.weights:
        weights.load_into(network.module, state, source.weights)
    network.module.to(device)
    framing = network.framing
    if source.size and framing.size != (source.size, source.size):
        framing = replace(framing, size=(source.size, source.size), shorter_side=None)
    return replace(
        network,
        mean=source.mean or network.mean,
        std=source.std or network.std,
        framing=framing,
        classes=Classes.named(source.class_names) if source.class_names else network.classes,
    )


def _pretrained(spec: str, download: Callable[[], nn.Module]) -> nn.Module:
    try:
        return download()
    except Exception as error:  # each hub has errors of its own
        cause = str(error).partition("\n")[0]
        raise RunFailed(
            f"Cannot download the weights of {spec} ({cause}). Try again with a network; "
            "`attack` and `image` also take a file, with --weights."
        ) from error


def _fitting(make: Callable[..., nn.Module], state: State) -> tuple[nn.Module, bool]:
    """With as many classes as the weights have, and whether that is the usual number."""
    model = make()
    for name, tensor in reversed(model.state_dict().items()):
        given = next((v for k, v in state.items() if k == name or k.endswith(f".{name}")), tensor)
        if given.ndim and given.shape[1:] == tensor.shape[1:] and len(given) != len(tensor):
            return make(num_classes=len(given)), False
    return model, True


def _torchvision(name: str, state: State | None) -> Network:
    from torchvision import models

    known, spec = models.list_models(module=models), f"torchvision:{name}"
    if name not in known:
        raise BadInput(
            f"--model: torchvision has no classifier '{name}'. {suggestion(name, known)}"
        )
    usual, official = True, models.get_model_weights(name).DEFAULT
    if state is None:
        module = _pretrained(spec, lambda: models.get_model(name, weights=official))
    else:
        options: dict[str, Any] = {}
        if name in ("googlenet", "inception_v3"):  # as torchvision builds them for its own weights
            auxiliary = any("aux" in key.lower() for key in state)
            options = {"transform_input": True, "init_weights": False, "aux_logits": auxiliary}
        module, usual = _fitting(lambda **more: models.get_model(name, **options, **more), state)
    preset = official.transforms()
    side = preset.crop_size[0]
    framing = Framing((side, side), preset.resize_size[0], preset.interpolation.value)
    classes = Classes.imagenet() if usual else None
    return Network(module, spec, tuple(preset.mean), tuple(preset.std), framing, classes)


def _timm(name: str, state: State | None) -> Network:
    import timm

    spec, usual = f"timm:{name}", True
    if not timm.is_model(name):
        near = suggestion(name, timm.list_models())
        raise BadInput(f"--model: timm has no model '{name}'. {near if len(near) < 200 else ''}")
    try:
        has_weights = timm.get_pretrained_cfg(name, allow_unregistered=False).has_weights
    except RuntimeError as error:
        raise BadInput(f"--model {spec}: {error}") from None
    if state is not None:
        module, usual = _fitting(lambda **more: timm.create_model(name, **more), state)
    elif has_weights:
        module = _pretrained(spec, lambda: timm.create_model(name, pretrained=True))
    else:
        raise BadInput(f"--model {spec} has no pretrained weights. Give --weights.")
    if not module.num_classes:
        raise BadInput(f"--model {spec} gives features, not classes.")
    config = timm.data.resolve_model_data_config(module)
    channels, height, width = config["input_size"]
    shorter = math.floor(min(height, width) / config["crop_pct"])
    framing = Framing((height, width), shorter, config["interpolation"], channels)
    subset = timm.data.infer_imagenet_subset(module) if usual else None
    classes = Classes.imagenet(subset) if subset else None
    return Network(module, spec, tuple(config["mean"]), tuple(config["std"]), framing, classes)


def classes_of(network: Network, count: int, notes: list[str]) -> Classes:
    """As given; or as the model names them; or ImageNet's, for 1,000; or else only numbered."""
    if network.classes:
        if network.classes.count != count:
            raise BadInput(
                f"{network.classes.count} class names, but the model has {count} classes."
            )
        return network.classes
    module = network.module
    by_index = getattr(getattr(module, "config", None), "id2label", None)
    listed = [by_index[i] for i in sorted(by_index)] if isinstance(by_index, dict) else None
    for names in (getattr(module, "class_names", None), getattr(module, "classes", None), listed):
        if isinstance(names, list | tuple) and len(names) == count:
            return Classes.named([str(name) for name in names])
    if count == IMAGENET_CLASSES:
        notes.append(
            "The model's 1,000 classes are taken to be ImageNet's; --classes names others."
        )
        return Classes.imagenet()
    return Classes(count)
