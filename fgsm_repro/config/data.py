"""Which data a model is trained and tested on, and how its values are read."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, model_validator

from fgsm_repro.config.base import Count, Index, Number, Positive, Settings, Side

# Each is a module of `fgsm_repro.data.builtin`.
BuiltIn = Literal["mnist", "fashion-mnist", "cifar10"]
BUILT_IN: tuple[str, ...] = get_args(BuiltIn)


class DataSettings(Settings):
    """A built-in data set, of which `train` and `test` can each replace one half."""

    name: BuiltIn = "mnist"
    train: str | None = None
    test: str | None = None
    classes: Annotated[list[Index], Field(min_length=2)] | None = None
    images: tuple[Index, Count] | None = None  # These training images are used: [from, to).
    sample: Count | None = None  # So many test images are used, drawn at random once.
    augment: Side | bool = False  # This is the largest shift of a random crop; true means 4.
    bounds: tuple[Number, Number] | Literal["none"] | None = None  # The default is [0, 1].
    scale: Positive | None = None  # The stored values are divided by this.
    size: Side | None = None  # Photos are resized and cropped to this side.

    @model_validator(mode="before")
    @classmethod
    def _one_word_is_enough(cls, given: Any) -> Any:
        if isinstance(given, str):
            return {"name" if given in BUILT_IN else "test": given}
        return given

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if self.classes and len(set(self.classes)) < len(self.classes):
            raise ValueError("classes names a class twice")
        if self.images and self.images[0] >= self.images[1]:
            raise ValueError("images must be [from, to] with from < to")
        if isinstance(self.bounds, tuple) and self.bounds[0] >= self.bounds[1]:
            raise ValueError("bounds must be LO,HI with LO below HI")
        if self.train and not self.test:
            raise ValueError("train needs a test beside it")
        return self

    @property
    def largest_shift(self) -> int:
        return 4 if self.augment is True else int(self.augment)

    @property
    def for_training(self) -> "DataSettings":
        """Return the part that decides a model's weights, so that other tests train nothing."""
        unused: dict[str, Any] = {"test": self.train, "sample": None}
        if not self.train:
            unused |= {"bounds": None, "scale": None, "size": None}
        return self.model_copy(update=unused)
