"""A job: one run of the training loop, and everything that determines its weights."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from fgsm_repro.config.hashing import digest, hashed_form
from fgsm_repro.config.recipe import TRAINING_IMAGES, EarlyStopping, Recipe
from fgsm_repro.data.checksums import CHECKSUMS
from fgsm_repro.training.version import TRAINER_VERSION, corrections


@dataclass(frozen=True)
class Backend:
    """The arithmetic that trains a model."""

    device_type: str
    bfloat16: bool


@dataclass(frozen=True)
class Job:
    recipe: Recipe
    seed: int
    backend: Backend
    name: str = field(default="model", compare=False)  # for people; no part of the key

    @property
    def bfloat16(self) -> bool:
        precision = self.recipe.training.precision
        return self.backend.bfloat16 if precision == "auto" else precision == "bfloat16"

    @cached_property
    def key(self) -> str:
        recipe = hashed_form(self.recipe)
        recipe["training"]["precision"] = "bfloat16" if self.bfloat16 else "float32"
        data = CHECKSUMS[self.recipe.data.name]
        parts = [TRAINER_VERSION, recipe, self.seed, self.backend.device_type, data]
        return digest(parts + corrections(self.recipe, bfloat16=self.bfloat16))

    @property
    def stopping(self) -> EarlyStopping | None:
        return self.recipe.training.early_stopping

    @property
    def stage(self) -> str:
        """`fixed` has no early stopping. `continue` and `restart` come after a `search`."""
        if self.stopping is None:
            return "fixed"
        return "search" if self.stopping.then == "stop" else self.stopping.then

    @cached_property
    def search(self) -> Self | None:
        """The job that must come first. All seeds that restart share the search of seed 0."""
        if self.stopping is None or self.stage == "search":
            return None
        second_stage = {"then", "continue_epochs", "hold_rate"}
        stopping = EarlyStopping(**self.stopping.model_dump(exclude=second_stage))
        training = self.recipe.training.model_copy(update={"early_stopping": stopping})
        recipe = self.recipe.model_copy(update={"training": training})
        return replace(self, recipe=recipe, seed=self.seed if self.stage == "continue" else 0)

    @property
    def expected_epochs(self) -> int:
        """For estimates. The authors' best epoch came after 2.5 times their patience."""
        cap = self.recipe.training.epochs
        if self.stopping is None:
            return cap
        if self.stage == "continue":
            return min(self.stopping.continue_epochs, self.stopping.patience)
        waits = 3.5 if self.stage == "search" else 2.5
        return min(cap, math.ceil(waits * self.stopping.patience))

    @property
    def steps_an_epoch(self) -> int:
        """For estimates: it takes the classes to be of one size."""
        data = self.recipe.data
        first, last = data.images or (0, TRAINING_IMAGES[data.name])
        images = (last - first) * data.class_count // 10
        held_out = self.stopping.validation if self.stopping and self.stage == "search" else 0
        return max((images - held_out) // self.recipe.training.batch, 1)

    @property
    def expected_steps(self) -> int:
        return self.expected_epochs * self.steps_an_epoch

    def __str__(self) -> str:
        stage = "" if self.stage == "fixed" else f", {self.stage}"
        return f"{self.name} (seed {self.seed}{stage})"
