"""The settings of each kind of measurement. Where `eps` is left out, the experiment's applies.

The code of a kind is the module of that name in `fgsm_repro.measurements`.
"""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from fgsm_repro.config.attacks import Attack, AttackOptions
from fgsm_repro.config.base import (
    SEVERAL,
    Count,
    Eps,
    EpsList,
    Names,
    Positive,
    Settings,
    Steps,
    Text,
)
from fgsm_repro.names import GRADIENTS, GradientKind


class OnModels(Settings):
    kind: str
    models: Names | None = None  # The default is all of the experiment's models.


class OnImages(OnModels):
    limit: Count | None = None  # Only the first so many images are used.


class Attacking(OnImages):
    clip: bool = False  # Examples are clipped to the data's bounds.


class Errors(AttackOptions, Attacking):
    kind: Literal["error"]
    attacks: Annotated[list[Attack], *SEVERAL] = Field(default=["none", "fgsm"])
    eps: EpsList | None = None  # A rotation takes its eps as degrees.
    split: Literal["test", "train"] = "test"
    gradients: Annotated[list[GradientKind], *SEVERAL] = Field(default=list(GRADIENTS))
    diagnose: bool = False  # Stronger attacks are tried on a sample.
    per_image: bool = False  # The result gains `images.csv` and the error by class.
    save_examples: bool = False

    @model_validator(mode="after")
    def _options_are_used(self) -> Self:
        owners = {"step_size": "pgd", "restarts": "pgd", "budget": "worst-case"}
        for option, attack in owners.items():
            changed = getattr(self, option) != AttackOptions.model_fields[option].default
            if changed and attack not in self.attacks:
                raise ValueError(f"{option} belongs to {attack}, which is not among the attacks")
        return self


class Transfer(Attacking):
    """The errors of `models` on the FGSM examples of each source."""

    kind: Literal["transfer"]
    sources: Names | None = None
    eps: Eps | None = None


class Agreement(Attacking):
    """How often each of `models` names the class that those before it name."""

    kind: Literal["agreement"]
    source: str
    eps: Eps | None = None


class Contiguity(Attacking):
    kind: Literal["contiguity"]
    eps: Annotated[EpsList, Field(min_length=2)]


class Rounding(Attacking):
    kind: Literal["rounding"]
    eps: Eps | None = None


class Whitening(OnImages):
    kind: Literal["whitening"]
    eps: Eps | None = None


class RubbishErrors(OnModels):
    kind: Literal["rubbish"]
    count: Count = 10_000
    shares: bool = False  # Each class gets a row with its share of the errors.
    groups: dict[str, Annotated[list[Text], *SEVERAL]] = Field(default_factory=dict)
    clip: bool = False


class Fooling(OnModels):
    kind: Literal["fooling"]
    count: Count = 1000
    eps: EpsList | None = None
    targets: Count | None = None  # Only so many classes are aimed at, evenly spaced.
    clip: bool = False


class Dimension(OnModels):
    kind: Literal["dimension"]
    dimensions: Annotated[list[Count], *SEVERAL]
    eps: Eps | None = None


class Locality(OnModels):
    kind: Literal["locality"]
    window: Count = 7


class Activations(OnImages):
    kind: Literal["activations"]


class History(OnModels):
    """What was recorded at the end of each epoch of training, and what the training cost."""

    kind: Literal["history"]


class Photo(Settings):
    """Figure 1, on a pretrained model and a photo that ships with the package."""

    kind: Literal["photo"]
    model: Annotated[str, Field(pattern=r"^(timm|torchvision|hf):[\w./-]+$")]
    photo: Literal["cat", "coffee"]
    eps: Annotated[Positive, Field(le=1)] | None = None
    steps: Steps = 1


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
    | History
    | Photo
)
