"""One training step for any network and any optimiser, by autograd.

`fast/` has quicker steps, which give the same weights.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext

import torch
from torch import Tensor

from fgsm_repro.config.external import Module
from fgsm_repro.config.recipe import Adversarial, Recipe
from fgsm_repro.data.dataset import Images
from fgsm_repro.kernels import faster_kernels
from fgsm_repro.models.classifier import Trainable
from fgsm_repro.models.external.surroundings import seeded
from fgsm_repro.models.noise import Noise
from fgsm_repro.names import Bounds, GradientKind
from fgsm_repro.training import optimizers
from fgsm_repro.training.augment import crop_and_flip
from fgsm_repro.training.fast.cuda_graphs import choosing_convolutions
from fgsm_repro.training.objectives import autograd_gradient, batch_loss

# There is one for each weight that is trained. It is None if the loss does not use that weight.
Gradients = Sequence[Tensor | None]


class Stepper:
    """What the training loop needs of a step, and what all steps share."""

    stride = 1  # One call of `step` takes so many steps.
    at_once = 1  # So many batches are evaluated as one.
    working: Trainable  # This is the net that computes, which may be a bfloat16 copy of `master`.

    def __init__(
        self, recipe: Recipe, master: Trainable, images: Images, bounds: Bounds | None
    ) -> None:
        device, batch = images.x.device, recipe.training.batch
        self.recipe, self.images, self.bounds = recipe, images, bounds
        self.master = self.working = master.to(device)
        self.steps = len(images) // batch
        self.generator = torch.Generator(device)
        self.order = torch.zeros(self.steps, batch, dtype=torch.long, device=device)

    def _count_random_bits(self) -> None:
        """Make room for the random bits of one step, by counting them on a first batch."""
        counter = Noise(None)
        self._loss(self.images[: self.recipe.training.batch], counter)
        self.bits = self.order.new_zeros(counter.used // 4 + 1)

    def _draw(self, bits: Tensor) -> Tensor:
        return bits.random_(-(2**63), None, generator=self.generator)

    def _augmented(self, x: Tensor, noise: Noise) -> Tensor:
        shift = self.recipe.data.largest_shift
        return crop_and_flip(x, shift, noise) if shift else x

    def _loss(self, batch: Images, noise: Noise) -> Tensor:
        x = self._augmented(batch.x, noise)
        return batch_loss(self.recipe.objective, self.working, x, batch.y, noise, self.bounds)

    def start_epoch(self, seed: int, rates: Tensor, momentum: float) -> None:
        """Shuffle. All of an epoch's randomness follows from `seed`, so a checkpoint holds none."""
        shuffled = torch.randperm(len(self.images), generator=torch.Generator().manual_seed(seed))
        self.order.copy_(shuffled[: self.order.numel()].view_as(self.order))
        self.generator.manual_seed(seed + 1)

    def step(self, index: int) -> None:
        """Take a stride of steps, from this one on. A GPU may only queue them."""
        raise NotImplementedError

    def queued(self) -> int:
        """Count the strides that the device has yet to finish."""
        return 0

    def wait(self) -> None:
        """Return once the device has finished every step."""

    def optimizer_state(self) -> dict[str, Tensor]:
        raise NotImplementedError

    def load_optimizer_state(self, state: dict[str, Tensor]) -> None:
        raise NotImplementedError

    def load(self, weights: dict[str, Tensor]) -> None:
        self.master.load_state_dict(weights)
        self.working.load_state_dict(weights)

    @torch.no_grad()
    def mean_loss(self, images: Images, seed: int) -> float:
        """Return the training objective over the whole batches in `images`."""
        self.generator.manual_seed(seed)
        batch, losses = self.recipe.training.batch, []
        batches = len(images) // batch
        for first in range(0, batches, self.at_once):
            count = min(self.at_once, batches - first)
            noise = Noise(self._draw(self.bits.new_empty(count * len(self.bits))).view(torch.int16))
            losses += [self._loss(images[first * batch : (first + count) * batch], noise)] * count
        return float(torch.stack(losses).mean())


class GeneralStepper(Stepper):
    """Trains the float32 net itself, under autocast, so that its buffers are never copied.

    The net is in eval mode between steps, so that nothing but a step moves its batch statistics.
    """

    def __init__(
        self,
        recipe: Recipe,
        master: Trainable,
        images: Images,
        bounds: Bounds | None,
        *,
        bfloat16: bool,
    ) -> None:
        super().__init__(recipe, master.eval(), images, bounds)
        self.bfloat16, self.device = bfloat16, images.x.device
        self.optimizer = optimizers.make(recipe.training, self.master)
        self.weights = [weight for weight in self.master.parameters() if weight.requires_grad]
        self._training = False
        # A module's adapter brings the faster kernels itself.
        is_module = isinstance(recipe.network, Module)
        self._kernels = nullcontext() if is_module else faster_kernels(self.device)
        self._seed, self._rates = 0, list[float]()
        with seeded(0, self.device):
            self._count_random_bits()

    @contextmanager
    def _mode(self, *, training: bool) -> Iterator[None]:
        before, self._training = self._training, training
        try:
            if training != before:
                self.master.train(training)
            yield
        finally:
            self._training = before
            if training != before:
                self.master.train(before)

    def _gradient_at(
        self, x: Tensor, y: Tensor, layer: int, kind: GradientKind, noise: Noise | None
    ) -> tuple[Tensor, Tensor]:
        objective = self.recipe.objective
        stays = isinstance(objective, Adversarial) and objective.mode == "train"
        with self._mode(training=self._training and stays):
            return autograd_gradient(self.master, x, y, layer, kind, noise)

    def _loss(self, batch: Images, noise: Noise) -> Tensor:
        x, objective = self._augmented(batch.x, noise), self.recipe.objective
        # A caller's own autocast block would otherwise keep the last step's bfloat16 weights.
        torch.clear_autocast_cache()
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16), self._kernels:
            return batch_loss(
                objective, self.master, x, batch.y, noise, self.bounds, self._gradient_at
            )

    def start_epoch(self, seed: int, rates: Tensor, momentum: float) -> None:
        super().start_epoch(seed, rates, momentum)
        self._seed, self._rates, self._momentum = seed, rates.tolist(), momentum

    def backpropagate(self, x: Tensor, y: Tensor, bits: Tensor) -> Gradients:
        with (
            self._mode(training=True),
            torch.enable_grad(),
            choosing_convolutions(),
            # Each thread chooses its own cuDNN kernels, and a replay must round as this step does.
            torch.autograd.set_multithreading_enabled(False),
        ):
            loss = self._loss(Images(x, y), Noise(bits.view(torch.int16)))
            return torch.autograd.grad(loss, self.weights, allow_unused=True)

    def gradients(self, seed: int, x: Tensor, y: Tensor) -> Gradients:
        """Return a batch's gradients. A module draws its dropout masks from global generators."""
        with seeded(seed, self.device):
            return self.backpropagate(x, y, self.bits)

    def _draw_batch(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        """Draw a step's random bits, and return its images and labels."""
        self._draw(self.bits)
        return self.images.x.index_select(0, rows), self.images.y.index_select(0, rows)

    def _seed_of_step(self, index: int) -> int:
        return self._seed + 2 + index

    def step(self, index: int) -> None:
        x, y = self._draw_batch(self.order[index])
        gradients = self.gradients(self._seed_of_step(index), x, y)
        self.optimizer.step(gradients, self._rates[index], self._momentum)

    def mean_loss(self, images: Images, seed: int) -> float:
        with seeded(seed, self.device):
            return super().mean_loss(images, seed)

    def optimizer_state(self) -> dict[str, Tensor]:
        return self.optimizer.state()

    def load_optimizer_state(self, state: dict[str, Tensor]) -> None:
        self.optimizer.load(state)
