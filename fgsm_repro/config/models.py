"""The models of an experiment: trained from a recipe, or loaded."""

from typing import Annotated, Any, Literal, Self

from pydantic import Discriminator, JsonValue, Tag, model_validator

from fgsm_repro.config.base import SEVERAL, Count, Index, Seeds, Settings
from fgsm_repro.config.data import DataSettings
from fgsm_repro.config.external import Load
from fgsm_repro.config.recipe import Layered, Recipe

# A grid gives the values that each of some settings takes, by the setting's dotted name.
Grid = dict[str, Annotated[list[JsonValue], *SEVERAL]]


class Model(Recipe):
    """A recipe as an experiment uses it: alone, or as an ensemble of several seeds."""

    members: Seeds = 1
    average: Literal["probabilities", "logits"] = "probabilities"
    seed_offset: Index = 0
    seed_stride: Count | None = None  # The default is `members`.
    vary: Grid | None = None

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
        parts = {name: getattr(self, name) for name in Recipe.model_fields}
        return Recipe(**parts | {"data": self.data.for_training})


class Loaded(Settings):
    """A model that is already trained. One of the project's own has its own data by default."""

    load: Load
    data: DataSettings | None = None
    vary: Grid | None = None


def _which(given: Any) -> str:
    loaded = isinstance(given, Loaded) or (isinstance(given, dict) and "load" in given)
    return "<loaded>" if loaded else "<trained>"


AnyModel = Annotated[
    Annotated[Model, Tag("<trained>")] | Annotated[Loaded, Tag("<loaded>")], Discriminator(_which)
]
