"""A recipe: the data, network, objective and schedule that make one trained model."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from fgsm_repro.config.base import (
    BatchSize,
    Count,
    Eps,
    Index,
    NonNegative,
    Positive,
    Settings,
    Share,
    Steps,
)
from fgsm_repro.config.data import DataSettings
from fgsm_repro.config.external import Module
from fgsm_repro.names import GradientKind

MOST_WEIGHTS = 2_000_000_000

Keep = Annotated[float, Field(gt=0, le=1, strict=True)]
Momentum = Annotated[float, Field(ge=0, lt=1, strict=True)]
Units = Annotated[int, Field(ge=1, le=100_000, strict=True)]
Few = Annotated[int, Field(ge=1, le=100, strict=True)]


class Linear(Settings):
    """Softmax regression; logistic regression where the data has two classes."""

    kind: Literal["linear"]


class Convolution(Settings):
    channels: Units
    pieces: Few = 2
    kernel: Few
    pad: Annotated[int, Field(ge=0, le=100, strict=True)]
    pool: Count
    stride: Count = 2
    max_norm: Positive | None = None
    rate_scale: Positive = 1.0


class Layered(Settings):
    kind: Literal["layered"]
    convolutions: list[Convolution] = Field(default_factory=list)
    layers: Few = 2
    units: Units
    activation: Literal["maxout", "relu"] = "maxout"
    pieces: Few = 5
    output: Literal["softmax", "sigmoid"] = "softmax"
    max_norm: Positive | None = None
    output_max_norm: Positive | None = None
    keep_input: Keep = 1.0
    keep_hidden: Keep = 1.0
    initial_range: Positive = 0.005

    @model_validator(mode="after")
    def _fits_in_memory(self) -> Self:
        if (self.layers - 1) * self.pieces * self.units**2 > MOST_WEIGHTS:
            raise ValueError(f"its layers and units make more than {MOST_WEIGHTS:,} weights")
        return self


class Rbf(Settings):
    kind: Literal["rbf"]
    initial_precision: Positive = 0.01


class Mpdbm(Settings):
    kind: Literal["mpdbm"]
    units: tuple[Units, Units]
    passes: Annotated[int, Field(ge=2, le=1000, strict=True)]
    max_norms: tuple[Positive, Positive, Positive]
    initial_biases: tuple[float, float]
    initial_nonzero: tuple[Count, Count]  # weights drawn for a unit of layer 1, and for a class
    initial_range: Positive  # of layer 2


class Plain(Settings):
    kind: Literal["plain"]


class Adversarial(Settings):
    kind: Literal["adversarial"]
    eps: Eps  # for a rotation, the angle in degrees
    alpha: Share = 0.5
    direction: Literal["sign", "scaled", "rotation"] = "sign"
    layer: Index = 0  # 0 perturbs the input, 1 the first hidden layer
    gradient: GradientKind = "exact"
    # While the examples are made, dropout is off, has masks of its own, or shares the clean pass's.
    dropout: bool | Literal["shared"] = False
    # The weights' gradient goes through the perturbation, which a sign does not allow.
    differentiable: bool = False
    # The rest turn the paper's one step into the training of Wong, Madry or de Jorge.
    start: Literal["clean", "random"] = "clean"
    start_range: Positive = 1.0  # A random start is uniform within so many times eps.
    clip_start: bool = False  # Madry and de Jorge clip the start to the bounds, and Wong does not.
    steps: Steps = 1
    # The default is eps for one step, 1.25 eps after a random start, and else 2.5 eps / steps.
    step_size: Eps | None = None
    projection: Literal["eps", "none"] = "eps"
    clip: bool = False
    mode: Literal["eval", "train"] = "eval"  # A module is in this mode while examples are made.

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if self.differentiable and self.direction == "sign":
            raise ValueError("a sign has no derivative: differentiable needs scaled or rotation")
        if self.iterated and (self.direction != "sign" or self.layer):
            raise ValueError("start, steps, step_size and clip need sign steps on the input")
        if self.iterated and self.dropout == "shared":
            raise ValueError("dropout: shared is for the paper's one step; give true or false")
        if self.start_range != 1 and self.start != "random":
            raise ValueError("start_range needs start: random")
        if self.clip_start and not (self.clip and self.start == "random"):
            raise ValueError("clip_start needs start: random and clip: true")
        return self

    @property
    def is_a_defence(self) -> bool:
        """Tell whether this trains against sign steps on the input, which PGD can then test."""
        return self.direction == "sign" and self.layer == 0 and self.eps > 0

    @property
    def iterated(self) -> bool:
        """Tell whether the examples are made by anything but the paper's one unclipped step."""
        return self.start == "random" or self.steps > 1 or self.clip or self.step_size is not None


class ClosedForm(Settings):
    kind: Literal["closed-form"]
    eps: Eps


class Noisy(Settings):
    kind: Literal["noise"]
    eps: Eps
    distribution: Literal["sign", "uniform"]


class Rubbish(Settings):
    kind: Literal["rubbish"]
    alpha: Share = 0.5


class MultiPrediction(Settings):
    kind: Literal["multi-prediction"]
    masked: Keep = 0.5


Network = Linear | Layered | Rbf | Mpdbm | Module
Objective = Plain | Adversarial | ClosedForm | Noisy | Rubbish | MultiPrediction


class EarlyStopping(Settings):
    validation: Count  # the last so many training images are held out
    patience: Count
    eps: Eps = 0.0  # above 0, the validation error is that under FGSM
    then: Literal["stop", "continue", "restart"] = "stop"
    continue_epochs: Count = 250  # the cap on `continue`
    hold_rate: bool = False  # `continue` keeps the best epoch's rate, and leaves the schedule


class TrainingSettings(Settings):
    epochs: Count  # with early stopping, the cap
    batch: BatchSize = 100
    rate: Positive
    optimizer: Literal["pylearn2", "sgd", "adam", "adamw"] = "pylearn2"
    schedule: Literal["linear", "one-cycle", "cosine"] = "linear"
    warmup: Share = 0.4  # The rate of `one-cycle` rises for this share of the epochs.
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

    @model_validator(mode="after")
    def _momentum_is_used(self) -> Self:
        if self.optimizer.startswith("adam") and (self.momentum, self.final_momentum) != (
            0.5,
            None,
        ):
            raise ValueError(f"{self.optimizer} has no momentum to set; leave it out")
        return self


class Recipe(Settings):
    data: DataSettings = Field(default_factory=DataSettings)
    network: Annotated[Network, Field(discriminator="kind")]
    objective: Annotated[Objective, Field(discriminator="kind")] = Field(
        default_factory=lambda: Plain(kind="plain")
    )
    training: TrainingSettings

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        network, objective = self.network, self.objective
        if isinstance(objective, ClosedForm) and not isinstance(network, Linear):
            raise ValueError("the closed-form objective needs a linear network")
        if isinstance(objective, MultiPrediction) and not isinstance(network, Mpdbm):
            raise ValueError("the multi-prediction objective needs an mpdbm network")
        if not isinstance(objective, Adversarial):
            return self
        hidden = len(network.convolutions) + network.layers if isinstance(network, Layered) else 0
        if objective.layer > hidden:
            raise ValueError(f"objective.layer is {objective.layer}; this network allows {hidden}")
        if objective.differentiable and not hidden:
            raise ValueError("objective.differentiable needs a layered network")
        if isinstance(network, Module) and objective.dropout:
            raise ValueError("a module's dropout follows objective.mode, not objective.dropout")
        if not isinstance(network, Module) and objective.mode == "train":
            raise ValueError("objective.mode is for a module; this network has objective.dropout")
        return self

    @property
    def step_key(self) -> str:
        """The same for recipes that differ only in which images they see, and when they stop."""
        return self.model_dump_json(exclude={"data": {"images"}, "training": {"early_stopping"}})
