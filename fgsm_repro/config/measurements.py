"""The vocabulary of measurements and figures. Where `eps` is left out, the experiment's applies."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from fgsm_repro.config.base import Count, Index, NonNegative, Positive, Settings
from fgsm_repro.names import Gradient

Attack = Literal[
    "none",
    "fgsm",
    "fgsm-predicted",
    "fgsm-clipped",
    "fgsm-shuffled",
    "pgd",
    "random-signs",
    "rotation",
]


def _as_list(given: Any) -> Any:
    """One value stands for a list of one; a repeat adds nothing."""
    values = given if isinstance(given, list) else [given]
    return [value for index, value in enumerate(values) if value not in values[:index]]


_SEVERAL = (BeforeValidator(_as_list), Field(min_length=1))
Names = Annotated[list[str], *_SEVERAL]
Text = Annotated[str, Field(coerce_numbers_to_str=True)]
ClassNames = Annotated[list[Text], *_SEVERAL]
Sizes = Annotated[list[NonNegative], *_SEVERAL]


class OnModels(Settings):
    kind: str
    models: Names | None = None  # by default, all of the experiment's


class OnImages(OnModels):
    limit: Count | None = None  # use the first so many images


class Errors(OnImages):
    kind: Literal["error"]
    attacks: Annotated[list[Attack], *_SEVERAL] = Field(default=["none", "fgsm"])
    eps: Sizes | None = None  # for a rotation, degrees
    split: Literal["test", "train"] = "test"
    steps: Count = 40  # of PGD


class Transfer(OnImages):
    """Errors of `models` on the FGSM examples of each source."""

    kind: Literal["transfer"]
    sources: Names | None = None
    eps: NonNegative | None = None


class Agreement(OnImages):
    """How often each of `models` names the class that those before it name."""

    kind: Literal["agreement"]
    source: str
    eps: NonNegative | None = None


class Contiguity(OnImages):
    kind: Literal["contiguity"]
    eps: Sizes


class Rounding(OnImages):
    kind: Literal["rounding"]
    eps: NonNegative | None = None


class Whitening(OnImages):
    kind: Literal["whitening"]
    eps: NonNegative | None = None


class RubbishErrors(OnModels):
    kind: Literal["rubbish"]
    count: Count = 10_000
    shares: bool = False  # also give each class's share of the errors
    groups: dict[str, ClassNames] = Field(default_factory=dict)  # of classes, to give a share for


class Fooling(OnModels):
    kind: Literal["fooling"]
    count: Count = 1000
    eps: Sizes | None = None


class Dimension(OnModels):
    kind: Literal["dimension"]
    dimensions: Annotated[list[Count], *_SEVERAL]
    eps: NonNegative | None = None


class Locality(OnModels):
    kind: Literal["locality"]
    window: Count = 7


class Activations(OnImages):
    """The root mean square of each hidden layer's activations on clean test images."""

    kind: Literal["activations"]


class Photo(Settings):
    """Figure 1, on a pretrained model and a photo that ships with the package."""

    kind: Literal["photo"]
    model: Annotated[str, Field(pattern=r"^(timm|torchvision):[\w.-]+$")]
    photo: Literal["cat", "coffee"]
    eps: Positive | None = None


Measurement = (
    Errors
    | Transfer
    | Agreement
    | Contiguity
    | Rounding
    | Whitening
    | RubbishErrors
    | Fooling
    | Dimension
    | Locality
    | Activations
    | Photo
)


class Labels(Settings):
    """What tells one row of a result from another."""

    measurement: str | None = None
    model: str | None = None
    source: str | None = None
    reference: str | None = None
    given: str | None = None
    split: str | None = None
    attack: str | None = None
    gradient: Gradient | Literal["textbook-float64"] | None = None
    eps: float | None = None
    dimension: int | None = None
    layer: int | None = None
    label: Text | None = None

    def matches(self, row: dict[str, Any]) -> bool:
        wanted = ((name, getattr(self, name)) for name in Labels.model_fields)
        return all(value is None or row.get(name) == value for name, value in wanted)


Quantity = Literal[
    "error",
    "confidence",
    "confidence_on_mistakes",
    "agreement",
    "stay_wrong",
    "saturated",
    "wrong_signs",
    "share",
    "success",
    "locality",
    "shift",
    "activation",
    "std",
    "pixel_rms",
    "pixel_max",
]


class Plot(Settings):
    """Drawn from the rows that match any of `rows`."""

    kind: Literal["curves", "heatmap", "bars"]
    rows: Annotated[list[Labels], *_SEVERAL]
    x: Literal["eps", "dimension", "label", "source", "model"]
    y: Annotated[list[Quantity], *_SEVERAL]
    x_label: str | None = None
    logarithmic: bool = False


class Picture(OnModels):
    """Drawn from the models of the first seed."""

    kind: Literal["weights", "filters", "trace", "fooling", "examples"]
    label: Index = 0  # the class, for `trace` and `fooling`
    eps: Sizes | None = None


class Samples(OnModels):
    """A few test digits with their signs and predictions, for the report's slider."""

    kind: Literal["samples"] = "samples"
    eps: Sizes | None = None


Figure = Plot | Picture
