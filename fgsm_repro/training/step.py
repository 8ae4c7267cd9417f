"""One training step, written once for both devices.

All that a step reads or changes is a tensor on the device, so that it never waits for the host
and can be compiled whole.
"""

import copy
import math
from collections.abc import Callable

import torch
from torch import Tensor

from fgsm_repro.config.recipe import Adversarial, Recipe
from fgsm_repro.data.dataset import Images
from fgsm_repro.models.classifier import Trainable
from fgsm_repro.models.layered import Layered
from fgsm_repro.models.noise import Noise
from fgsm_repro.training import capture
from fgsm_repro.training.augment import crop_and_flip
from fgsm_repro.training.dense import DenseBackprop
from fgsm_repro.training.objectives import batch_loss, make_lesson
from fgsm_repro.training.update import Update

_STEPS_BETWEEN_FLUSHES = 32
# A GPU takes a small net's step faster than the host can ask for it.
_STRIDE = {"cuda": 10, "cpu": 1}
_PIXELS_AT_ONCE_ON_A_GPU = 2**23


class Stepper:
    """Trains `master`, in float32, with products in the dtype of `images`, on their device."""

    def __init__(
        self, recipe: Recipe, master: Trainable, images: Images, *, compiled: bool | None = None
    ) -> None:
        device, dtype, batch = images.x.device, images.x.dtype, recipe.training.batch
        compiled = device.type == "cuda" if compiled is None else compiled
        self.recipe, self.images, self.master = recipe, images, master.to(device)
        self.working = master if dtype == torch.float32 else copy.deepcopy(master).to(dtype)
        self.parameters = list(self.working.parameters())
        self.update = Update(
            master, self.working, recipe.training.l1, recipe.training.l2, in_blocks=not compiled
        )
        self._dense: DenseBackprop | None = None
        second_order = isinstance(recipe.objective, Adversarial) and recipe.objective.differentiable
        dense = isinstance(self.working, Layered) and self.working.is_dense
        if dense and not (compiled or second_order):
            assert isinstance(self.working, Layered)
            self._dense = DenseBackprop(self.working, self.update.velocity)
        self.steps = len(images) // batch
        self.stride = math.gcd(self.steps, _STRIDE[device.type])  # steps that one call takes
        # How many batches to evaluate as one.
        self.at_once = 1
        if device.type == "cuda":
            self.at_once = max(_PIXELS_AT_ONCE_ON_A_GPU // images.x[:batch].numel(), 1)
        self.generator = torch.Generator(device)
        self.order = torch.zeros(self.steps, batch, dtype=torch.long, device=device)
        self.descents = torch.zeros(self.steps, device=device)
        self.momentum = torch.zeros((), device=device)
        self.positions = torch.arange(self.stride, device=device)
        self._compiled: Callable[..., None] | None = None
        self._replay: capture.Replay | None = None
        with capture.choosing_convolutions():
            counter = Noise(None)
            self._loss(images[:batch], counter)
            self.bits = torch.zeros(counter.used // 4 + 1, dtype=torch.long, device=device)
            if compiled:
                self._compile()

    def _compile(self) -> None:
        changed = [*self.master.parameters(), *self.update.velocity.values()]
        changed += [] if self.working is self.master else self.parameters
        x, y, descent = self._next_batches()[0]
        key = f"{self.recipe.step_key} {x.dtype} {x.device}"
        self._compiled = capture.compile_step(
            key, self.descend, (x, y, descent), self.working, changed, [self.momentum, self.bits]
        )
        if x.is_cuda:
            changed.append(self.positions)
            self._replay = capture.Replay(self._take_steps, self.generator, changed)

    def _augmented(self, x: Tensor, noise: Noise) -> Tensor:
        shift = self.recipe.data.largest_shift
        return crop_and_flip(x, shift, noise) if shift else x

    def _loss(self, batch: Images, noise: Noise) -> Tensor:
        x = self._augmented(batch.x, noise)
        return batch_loss(self.recipe.objective, self.working, x, batch.y, noise)

    def _draw(self, bits: Tensor) -> Tensor:
        return bits.random_(-(2**63), None, generator=self.generator)

    def _next_batches(self) -> list[tuple[Tensor, Tensor, Tensor]]:
        """For each step of a stride: images, labels, and minus the rate."""
        rows = self.order.index_select(0, self.positions)
        x, y = (
            whole.index_select(0, rows.flatten()).unflatten(0, rows.shape)
            for whole in (self.images.x, self.images.y)
        )
        return list(zip(x, y, self.descents.index_select(0, self.positions), strict=True))

    def descend(self, x: Tensor, y: Tensor, descent: Tensor) -> None:
        """The step itself: a batch's gradient and the update, with the bits as drawn."""
        with torch.inference_mode(self._dense is not None):
            noise = Noise(self.bits.view(torch.int16))
            if dense := self._dense:
                x = self._augmented(x, noise)
                lesson = make_lesson(self.recipe.objective, self.working, dense.slope, x, y, noise)
                dense.push(lesson, noise, float(descent), float(self.momentum))
            else:
                # Starting the backward pass from -rate saves a pass over every gradient.
                loss = self._loss(Images(x, y), noise)
                gradients = torch.autograd.grad(loss, self.parameters, descent)
                self.update.push(gradients, self.momentum)
            self.update.move(descent)

    def _take_steps(self) -> None:
        for batch in self._next_batches():
            self._draw(self.bits)
            (self._compiled or self.descend)(*batch)
        self.positions += self.stride

    def start_epoch(self, seed: int, rates: Tensor, momentum: float) -> None:
        """All of the epoch's randomness follows from `seed`, so a checkpoint need hold none."""
        shuffled = torch.randperm(len(self.images), generator=torch.Generator().manual_seed(seed))
        self.order.copy_(shuffled[: self.order.numel()].view_as(self.order))
        self.generator.manual_seed(seed + 1)
        self.descents.copy_(-rates)
        self.momentum.fill_(momentum)
        torch.arange(self.stride, out=self.positions)
        if self._replay:
            self._replay.follow_current_stream()

    def step(self, index: int) -> None:
        """Take a stride of steps, from this one. A GPU only queues them."""
        if self._replay:
            self._replay()
            return
        if index % _STEPS_BETWEEN_FLUSHES == 0:
            self.update.drop_vanishing_velocity()
        self._take_steps()

    def queued(self) -> int:
        """The strides that the device has yet to finish."""
        return self._replay.unfinished() if self._replay else 0

    def wait(self) -> None:
        if self._replay:
            self._replay.stream.synchronize()

    @torch.no_grad()
    def mean_loss(self, images: Images, seed: int) -> float:
        """The training objective, dropout and all, over the whole batches in `images`."""
        self.generator.manual_seed(seed)
        batch, losses = self.recipe.training.batch, []
        batches = len(images) // batch
        for first in range(0, batches, self.at_once):
            count = min(self.at_once, batches - first)
            noise = Noise(self._draw(self.bits.new_empty(count * len(self.bits))).view(torch.int16))
            losses += [self._loss(images[first * batch : (first + count) * batch], noise)] * count
        return float(torch.stack(losses).mean())

    def load(self, weights: dict[str, Tensor]) -> None:
        self.master.load_state_dict(weights)
        self.working.load_state_dict(weights)
