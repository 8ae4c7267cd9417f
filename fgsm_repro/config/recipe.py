"""A recipe: the data, network, objective and schedule that make one trained model."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from fgsm_repro.config.base import Count, Index, NonNegative, Positive, Settings, Share
from fgsm_repro.names import Gradient

Keep = Annotated[float, Field(gt=0, le=1, strict=True)]
Momentum = Annotated[float, Field(ge=0, lt=1, strict=True)]
Label = Annotated[int, Field(ge=0, le=9, strict=True)]

TRAINING_IMAGES = {"mnist": 60_000, "cifar10": 50_000}
IMAGE_SHAPES = {"mnist": (1, 28, 28), "cifar10": (3, 32, 32)}
CLASS_NAMES = {
    "mnist": tuple("0123456789"),
    "cifar10": (
        *("airplane", "automobile", "bird", "cat", "deer"),
        *("dog", "frog", "horse", "ship", "truck"),
    ),
}


class Data(Settings):
    name: Literal["mnist", "cifar10"] = "mnist"
    classes: Annotated[list[Label], Field(min_length=2)] | None = None
    images: tuple[Index, Count] | None = None  # [from, to) of the training set
    augment: Count | bool = False  # crops and flips: the largest shift in pixels, or true for 4

    @model_validator(mode="after")
    def _is_a_subset(self) -> Self:
        if self.classes and len(set(self.classes)) < len(self.classes):
            raise ValueError("classes names a class twice")
        total = TRAINING_IMAGES[self.name]
        if self.images and not self.images[0] < self.images[1] <= total:
            raise ValueError(f"images must be [from, to] with from < to <= {total}")
        return self

    @property
    def class_names(self) -> list[str]:
        return [CLASS_NAMES[self.name][label] for label in self.classes or range(10)]

    @property
    def largest_shift(self) -> int:
        return 4 if self.augment is True else int(self.augment)

    @property
    def class_count(self) -> int:
        return len(self.class_names)


class Linear(Settings):
    """Softmax regression; logistic regression where the data has two classes."""

    kind: Literal["linear"]


class Convolution(Settings):
    channels: Count
    pieces: Count = 2
    kernel: Count
    pad: Index
    pool: Count
    stride: Count = 2
    max_norm: Positive | None = None
    rate_scale: Positive = 1.0


class Layered(Settings):
    kind: Literal["layered"]
    convolutions: list[Convolution] = Field(default_factory=list)
    layers: Count = 2
    units: Count
    activation: Literal["maxout", "relu"] = "maxout"
    pieces: Count = 5
    output: Literal["softmax", "sigmoid"] = "softmax"
    max_norm: Positive | None = None
    output_max_norm: Positive | None = None
    keep_input: Keep = 1.0
    keep_hidden: Keep = 1.0
    initial_range: Positive = 0.005


class Rbf(Settings):
    kind: Literal["rbf"]
    initial_precision: Positive = 0.01


class Mpdbm(Settings):
    kind: Literal["mpdbm"]
    units: tuple[Count, Count]
    passes: Annotated[int, Field(ge=2, strict=True)]
    max_norms: tuple[Positive, Positive, Positive]
    initial_biases: tuple[float, float]
    initial_nonzero: tuple[Count, Count]  # weights drawn for a unit of layer 1, and for a class
    initial_range: Positive  # of layer 2


class Plain(Settings):
    kind: Literal["plain"]


class Adversarial(Settings):
    kind: Literal["adversarial"]
    eps: NonNegative  # for a rotation, the angle in degrees
    alpha: Share = 0.5
    direction: Literal["sign", "scaled", "rotation"] = "sign"
    layer: Index = 0  # 0 perturbs the input, 1 the first hidden layer
    gradient: Gradient = "exact"
    # While the examples are made, dropout is off, has masks of its own, or shares the clean pass's.
    dropout: bool | Literal["shared"] = False
    # The weights' gradient goes through the perturbation, which a sign does not allow.
    differentiable: bool = False

    @model_validator(mode="after")
    def _has_a_derivative(self) -> Self:
        if self.differentiable and self.direction == "sign":
            raise ValueError("a sign has no derivative: differentiable needs scaled or rotation")
        return self


class ClosedForm(Settings):
    kind: Literal["closed-form"]
    eps: NonNegative


class Noisy(Settings):
    kind: Literal["noise"]
    eps: NonNegative
    distribution: Literal["sign", "uniform"]


class Rubbish(Settings):
    kind: Literal["rubbish"]
    alpha: Share = 0.5


class MultiPrediction(Settings):
    kind: Literal["multi-prediction"]
    masked: Keep = 0.5


Network = Linear | Layered | Rbf | Mpdbm
Objective = Plain | Adversarial | ClosedForm | Noisy | Rubbish | MultiPrediction


class EarlyStopping(Settings):
    validation: Count  # the last so many training images are held out
    patience: Count
    eps: NonNegative = 0.0  # above 0, the validation error is that under FGSM
    then: Literal["stop", "continue", "restart"] = "stop"
    continue_epochs: Count = 250  # the cap on `continue`
    hold_rate: bool = False  # `continue` keeps the best epoch's rate, and leaves the schedule


class Training(Settings):
    epochs: Count  # with early stopping, the cap
    batch: Count = 100
    rate: Positive
    rate_divisor: Annotated[float, Field(ge=1, strict=True)] = 1.0  # applied at each step
    final_rate_share: Share = 1.0
    final_rate_epoch: Count | None = None  # by default, the last
    momentum: Momentum = 0.5
    final_momentum: Momentum | None = None
    final_momentum_epoch: Annotated[int, Field(ge=2, strict=True)] = 250
    l1: NonNegative = 0.0  # on the first layer's weights
    l2: NonNegative = 0.0  # on all weights
    early_stopping: EarlyStopping | None = None
    precision: Literal["auto", "bfloat16", "float32"] = "auto"


class Recipe(Settings):
    data: Data = Field(default_factory=Data)
    network: Annotated[Network, Field(discriminator="kind")]
    objective: Annotated[Objective, Field(discriminator="kind")] = Field(
        default_factory=lambda: Plain(kind="plain")
    )
    training: Training

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        network, objective = self.network, self.objective
        if isinstance(objective, ClosedForm) and not (
            isinstance(network, Linear) and self.data.class_count == 2
        ):
            raise ValueError("the closed-form objective needs a linear network and two classes")
        if isinstance(objective, MultiPrediction) and not (
            isinstance(network, Mpdbm) and self.data.name == "mnist"
        ):
            raise ValueError("the multi-prediction objective needs an mpdbm network and MNIST")
        hidden = len(network.convolutions) + network.layers if isinstance(network, Layered) else 0
        if isinstance(objective, Adversarial) and objective.layer > hidden:
            raise ValueError(f"objective.layer is {objective.layer}; this network allows {hidden}")
        if isinstance(objective, Adversarial) and objective.differentiable and not hidden:
            raise ValueError("objective.differentiable needs a layered network")
        side = IMAGE_SHAPES[self.data.name][-1]
        for layer in network.convolutions if isinstance(network, Layered) else []:
            side += 2 * layer.pad - layer.kernel + 1
            if side < layer.pool or layer.stride > layer.pool:
                raise ValueError("a convolution's pool must fit its output and cover its stride")
            side = -(-(side - layer.pool) // layer.stride) + 1
        return self

    @property
    def step_key(self) -> str:
        """The same for recipes that differ only in which images they see, and when they stop."""
        return self.model_dump_json(exclude={"data": {"images"}, "training": {"early_stopping"}})


class Model(Recipe):
    """A recipe as an experiment uses it: alone, or as an ensemble of several seeds."""

    members: Count = 1
    average: Literal["probabilities", "logits"] = "probabilities"
    seed_offset: Index = 0
    seed_stride: Count | None = None  # by default, `members`

    @model_validator(mode="after")
    def _members_have_a_softmax(self) -> Self:
        network = self.network
        softmax = (
            network.output == "softmax" if isinstance(network, Layered) else network.kind != "rbf"
        )
        if self.members > 1 and not softmax:
            raise ValueError("the members of an ensemble need softmax outputs")
        return self

    def member_seeds(self, seed: int) -> range:
        first = self.seed_offset + seed * (self.seed_stride or self.members)
        return range(first, first + self.members)

    @property
    def recipe(self) -> Recipe:
        return Recipe(**{name: getattr(self, name) for name in Recipe.model_fields})
