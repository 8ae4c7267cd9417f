"""A model that comes from elsewhere, and how to read what it takes and returns."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, JsonValue, model_validator

from fgsm_repro.config.base import BatchSize, Number, Positive, Settings, Side, Text, as_list
from fgsm_repro.names import Layout, Profile, Returns

HUBS = ("timm", "torchvision", "hf")


class ModuleSettings(Settings):
    """What loading a module and training one share. A reading left out is inferred, or refused."""

    weights: str | None = None
    weights_key: Text | None = None  # This picks one set of weights from a checkpoint.
    options: dict[str, JsonValue] = Field(default_factory=dict)  # These go to the constructor.
    mean: Annotated[list[Number], BeforeValidator(as_list), Field(min_length=1)] | None = None
    std: Annotated[list[Positive], BeforeValidator(as_list), Field(min_length=1)] | None = None
    layout: Layout | None = None
    output: Text | None = None  # This is the position or key of the scores among several outputs.
    returns: Returns | None = None


class Load(ModuleSettings):
    """The keys are the options of `fgsm-repro attack`."""

    model: str
    classes: str | list[Text] | None = None  # This is a file of names, or the names themselves.
    size: Side | None = None
    batch_size: BatchSize | None = None
    profile: Profile | None = None

    @model_validator(mode="before")
    @classmethod
    def _one_word_is_enough(cls, given: Any) -> Any:
        return {"model": given} if isinstance(given, str) else given


class Module(ModuleSettings):
    """Any `nn.Module`, to be trained from its own starting weights or from `weights`."""

    kind: Literal["module"]
    source: str
    pretrained: bool = False  # A timm or torchvision model starts from its published weights.
