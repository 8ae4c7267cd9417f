"""Models from torchvision, timm and Hugging Face, each with its own library's preprocessing."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from PIL import Image
from torch import Tensor, nn

from fgsm_repro.config.external import ModuleSettings
from fgsm_repro.data.classes import Classes
from fgsm_repro.data.photos import Framing
from fgsm_repro.errors import BadInput, RunFailed, suggestion
from fgsm_repro.files import file_checksum
from fgsm_repro.models.external import weights
from fgsm_repro.models.external.model import ExternalModel
from fgsm_repro.models.external.weights import State
from fgsm_repro.user_code import users_fault


@contextmanager
def _downloading(spec: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Each hub has errors of its own.
        cause = str(error).partition("\n")[0]
        raise RunFailed(
            f"Cannot download the weights of {spec} ({cause}). Try again with a network; "
            "`attack` and `image` also take a file, with --weights."
        ) from error


def _built(
    spec: str, make: Any, options: dict[str, Any], content: State | None
) -> tuple[Any, bool]:
    """Build a model with as many classes as its weights have. Say whether that is the usual."""
    with users_fault(f"--model {spec}"):
        module = make(**options)
        if content and (count := weights.head_size(content, module)):
            return make(**options | {"num_classes": count}), False
    return module, "num_classes" not in options


def from_torchvision(
    name: str, settings: ModuleSettings, content: State | None, *, pretrained: bool
) -> ExternalModel:
    from torchvision import models

    known, spec = models.list_models(module=models), f"torchvision:{name}"
    if name not in known:
        raise BadInput(
            f"--model: torchvision has no classifier '{name}'. {suggestion(name, known)}"
        )
    # torchvision names each of its files after the start of the file's checksum.
    checksum = file_checksum(Path(settings.weights))[:8] if settings.weights else None
    published = models.get_model_weights(name)
    matching = [each for each in published if f"-{checksum}" in each.url]
    official = matching[0] if matching else published.DEFAULT
    options: dict[str, Any] = dict(settings.options)
    if pretrained and content is None:
        with _downloading(spec):
            module, usual = models.get_model(name, weights=official, **options), True
    else:
        if name in ("googlenet", "inception_v3"):
            auxiliary = any("aux" in key.lower() for key in content or ())
            # torchvision turns `transform_input` on for its own weights, and for no others.
            own = {"transform_input": bool(matching), "aux_logits": auxiliary}
            options = own | {"init_weights": content is None} | options
        module, usual = _built(spec, models.get_model_builder(name), options, content)
    preset = official.transforms(mean=[0.0], std=[1.0])
    side, normal = preset.crop_size[0], official.transforms()
    framing = Framing(
        (side, side), preset.interpolation.value, 3, lambda image: (255 * preset(image)).round()
    )
    readings = {}
    if hasattr(module, "transform_input"):
        readings["transform_input"] = module.transform_input
    classes = Classes.imagenet() if usual else None
    return ExternalModel(module, normal.mean, normal.std, framing, classes, readings=readings)


def _timm_config(name: str) -> Any:
    import timm

    if not timm.is_model(name):
        near = suggestion(name, timm.list_models())
        raise BadInput(f"--model: timm has no model '{name}'. {near if len(near) < 200 else ''}")
    try:
        return timm.get_pretrained_cfg(name, allow_unregistered=False)
    except RuntimeError as error:
        raise BadInput(f"--model timm:{name}: {error}") from None


def from_timm(
    name: str, settings: ModuleSettings, content: State | None, *, pretrained: bool
) -> ExternalModel:
    import timm

    spec, published, options = f"timm:{name}", _timm_config(name), dict(settings.options)
    # The head of a CLIP image tower gives an embedding, of a size that no set of classes has.
    subset = timm.data.infer_imagenet_subset(published.to_dict())
    described = f"{name} {published.tag}".lower()
    is_tower = not published.num_classes or ("clip" in described and not subset)
    no_classifier = BadInput(f"--model {spec} is no classifier: it gives features, not classes.")
    if pretrained and content is None:
        if is_tower and "num_classes" not in options:
            raise no_classifier
        if not published.has_weights:
            raise BadInput(f"--model {spec} has no pretrained weights. Give --weights.")
        with _downloading(spec):
            module = timm.create_model(name, pretrained=True, **options)
        usual = "num_classes" not in options
    else:
        module, usual = _built(
            spec, lambda **more: timm.create_model(name, **more), options, content
        )
    embeds = is_tower and module.num_classes == published.num_classes and content is not None
    if not module.num_classes or embeds:
        raise no_classifier
    config = timm.data.resolve_model_data_config(module)
    channels, height, width = config["input_size"]
    transform = timm.data.create_transform(**config, normalize=False)
    framing = Framing((height, width), config["interpolation"], channels, transform)
    names = module.pretrained_cfg.get("label_names")
    classes = Classes.imagenet(subset) if subset else names and Classes.named(names)
    mean, std = list(config["mean"]), list(config["std"])
    return ExternalModel(module, mean, std, framing, classes if usual else None)


def from_hugging_face(
    name: str, settings: ModuleSettings, content: State | None, *, pretrained: bool
) -> ExternalModel:
    try:
        import transformers
    except ImportError:
        raise BadInput("--model hf:NAME needs transformers: pip install transformers") from None
    spec, kind = f"hf:{name}", transformers.AutoModelForImageClassification
    with _downloading(spec):
        config = transformers.AutoConfig.from_pretrained(name, **settings.options)
    if not any("ForImageClassification" in made for made in config.architectures or ()):
        raise BadInput(f"--model {spec} is no image classifier, but {config.architectures}.")
    with _downloading(spec):
        processor = transformers.AutoImageProcessor.from_pretrained(name)
        downloaded = pretrained and content is None
        module: nn.Module = (
            kind.from_pretrained(name, config=config) if downloaded else kind.from_config(config)
        )

    def levels(image: Image.Image) -> Tensor:
        raw = {"do_rescale": False, "do_normalize": False}
        return processor(image, return_tensors="pt", **raw)["pixel_values"][0].clamp(0, 255)

    # The processor's rescaling and normalising is affine, so black and white give it whole.
    black, white = (
        processor(Image.new("RGB", (64, 64), colour), return_tensors="pt")["pixel_values"][0]
        for colour in ("black", "white")
    )
    _, height, width = black.shape
    at_0, at_1 = (image[:, height // 2, width // 2].to(torch.float64) for image in (black, white))
    std, mean = 1 / (at_1 - at_0), -at_0 / (at_1 - at_0)
    labels = [config.id2label[index].split(", ") for index in sorted(config.id2label)]
    classes = Classes(len(labels), [[*names, ", ".join(names)] for names in labels])
    if len(labels) == 1000 and labels[0][0] == "tench":
        classes = Classes.imagenet()  # These are the same classes, with their WordNet ids.
    framing = Framing((height, width), transform=levels)
    mean_list, std_list = ([round(value, 6) for value in part.tolist()] for part in (mean, std))
    return ExternalModel(module, mean_list, std_list, framing, classes)


LOADERS = {"torchvision": from_torchvision, "timm": from_timm, "hf": from_hugging_face}
