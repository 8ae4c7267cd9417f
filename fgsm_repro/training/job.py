"""A job: one run of the training loop, and everything that determines its weights."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from fgsm_repro.config.external import Module
from fgsm_repro.config.hashing import digest, hashed_form
from fgsm_repro.config.recipe import EarlyStopping, Recipe
from fgsm_repro.data import sources
from fgsm_repro.models.module import source_checksum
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
    name: str = field(default="model", compare=False)  # This is no part of the key.

    @property
    def bfloat16(self) -> bool:
        precision = self.recipe.training.precision
        return self.backend.bfloat16 if precision == "auto" else precision == "bfloat16"

    @cached_property
    def key(self) -> str:
        recipe = hashed_form(self.recipe)
        recipe["training"]["precision"] = "bfloat16" if self.bfloat16 else "float32"
        data = sources.describe(self.recipe)
        parts = [TRAINER_VERSION, recipe, self.seed, self.backend.device_type, data.checksum]
        # Files count by what they hold, so that moving a project trains nothing again.
        if self.recipe.data.train:
            recipe["data"] |= {"train": None, "test": None}
        if isinstance(network := self.recipe.network, Module):
            recipe["network"] |= {"source": Path(network.source).name, "weights": None}
            parts.append(source_checksum(network, len(data.class_names)))
        return digest(parts + corrections(self.recipe, bfloat16=self.bfloat16))

    @property
    def stopping(self) -> EarlyStopping | None:
        return self.recipe.training.early_stopping

    @property
    def stage(self) -> str:
        """Name the stage: `fixed`, a `search`, or the `continue` or `restart` that follows one."""
        if self.stopping is None:
            return "fixed"
        return "search" if self.stopping.then == "stop" else self.stopping.then

    @cached_property
    def search(self) -> Self | None:
        """Return the job that must come first.

        All seeds that restart share the search of seed 0.
        """
        if self.stopping is None or self.stage == "search":
            return None
        second_stage = {"then", "continue_epochs", "hold_rate"}
        stopping = EarlyStopping(**self.stopping.model_dump(exclude=second_stage))
        training = self.recipe.training.model_copy(update={"early_stopping": stopping})
        recipe = self.recipe.model_copy(update={"training": training})
        return replace(self, recipe=recipe, seed=self.seed if self.stage == "continue" else 0)

    @property
    def expected_epochs(self) -> int:
        """Estimate the epochs. The authors' best epoch came after 2.5 times their patience."""
        cap = self.recipe.training.epochs
        if self.stopping is None:
            return cap
        if self.stage == "continue":
            return min(self.stopping.continue_epochs, self.stopping.patience)
        waits = 3.5 if self.stage == "search" else 2.5
        return min(cap, math.ceil(waits * self.stopping.patience))

    @cached_property
    def steps_an_epoch(self) -> int:
        """Estimate the steps of an epoch, taking the classes to be of one size."""
        images = sources.describe(self.recipe).training_images
        held_out = self.stopping.validation if self.stopping and self.stage == "search" else 0
        return max((images - held_out) // self.recipe.training.batch, 1)

    @property
    def expected_steps(self) -> int:
        return self.expected_epochs * self.steps_an_epoch

    def __str__(self) -> str:
        stage = "" if self.stage == "fixed" else f", {self.stage}"
        return f"{self.name} (seed {self.seed}{stage})"
