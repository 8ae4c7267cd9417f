"""One training step, written once for both devices.

All that a step reads or changes is a tensor on the device, so that it never waits for the host
and can be compiled whole.
"""

import copy
from collections.abc import Callable

import torch
from torch import Tensor

from fgsm_repro.config.recipe import Recipe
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
        if isinstance(self.working, Layered) and self.working.is_dense and not compiled:
            self._dense = DenseBackprop(self.working, self.update.velocity)
        self.steps = len(images) // batch
        self.generator = torch.Generator(device)
        self.order = torch.zeros(self.steps, batch, dtype=torch.long, device=device)
        self.descents = torch.zeros(self.steps, device=device)
        self.momentum = torch.zeros((), device=device)
        self.position = torch.zeros(1, dtype=torch.long, device=device)
        counter = Noise(None)
        self._loss(images[:batch], counter)
        self.bits = torch.zeros(counter.used // 4 + 1, dtype=torch.long, device=device)
        self._compiled: Callable[[], None] | None = None
        self._replay: capture.Replay | None = None
        if compiled:
            self._compile()

    def _compile(self) -> None:
        changed = [*self.master.parameters(), *self.update.velocity.values(), self.position]
        changed += [] if self.working is self.master else self.parameters
        read = [self.images.x, self.images.y, self.order, self.descents, self.momentum, self.bits]
        self._compiled = capture.compile_step(self.descend, self.working, changed, read)
        if self.bits.is_cuda:
            self._replay = capture.Replay(self._draw_and_descend, self.generator, changed)

    def _augmented(self, x: Tensor, noise: Noise) -> Tensor:
        return crop_and_flip(x, noise) if self.recipe.data.augment else x

    def _loss(self, batch: Images, noise: Noise) -> Tensor:
        x = self._augmented(batch.x, noise)
        return batch_loss(self.recipe.objective, self.working, x, batch.y, noise)

    def _draw(self) -> None:
        self.bits.random_(-(2**63), None, generator=self.generator)

    def descend(self) -> None:
        """The step itself: the next batch, its gradient and the update, with the bits as drawn."""
        with torch.inference_mode(self._dense is not None):
            rows = self.order.index_select(0, self.position)[0]
            descent = self.descents.index_select(0, self.position)[0]
            x, y = self.images.x.index_select(0, rows), self.images.y.index_select(0, rows)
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
            self.position += 1

    def _draw_and_descend(self) -> None:
        self._draw()
        (self._compiled or self.descend)()

    def start_epoch(self, seed: int, rates: Tensor, momentum: float) -> None:
        """All of the epoch's randomness follows from `seed`, so a checkpoint need hold none."""
        shuffled = torch.randperm(len(self.images), generator=torch.Generator().manual_seed(seed))
        self.order.copy_(shuffled[: self.order.numel()].view_as(self.order))
        self.generator.manual_seed(seed + 1)
        self.descents.copy_(-rates)
        self.momentum.fill_(momentum)
        self.position.zero_()
        if self._replay:
            self._replay.follow_current_stream()

    def step(self, index: int) -> None:
        if self._replay:
            self._replay()
            return
        if index % _STEPS_BETWEEN_FLUSHES == 0:
            self.update.drop_vanishing_velocity()
        self._draw_and_descend()

    def end_epoch(self) -> None:
        """Only here does the host wait for the device."""
        if self._replay:
            self._replay.stream.synchronize()

    @torch.no_grad()
    def mean_loss(self, images: Images, seed: int) -> float:
        """The training objective, dropout and all, over the whole batches in `images`."""
        self.generator.manual_seed(seed)
        batch, losses = self.recipe.training.batch, []
        for start in range(0, len(images) - batch + 1, batch):
            self._draw()
            noise = Noise(self.bits.view(torch.int16))
            losses.append(self._loss(images[start : start + batch], noise))
        return float(torch.stack(losses).mean())

    def load(self, weights: dict[str, Tensor]) -> None:
        self.master.load_state_dict(weights)
        self.working.load_state_dict(weights)
