"""The fast step of the project's own nets under pylearn2's update, written once for both devices.

All that a step reads or changes is a tensor on the device, so that it never waits for the host
and can be compiled whole.
"""

import copy
import math
from collections.abc import Callable

import torch
from torch import Tensor

from fgsm_repro import hardware
from fgsm_repro.config.recipe import Adversarial, Recipe
from fgsm_repro.data.dataset import Images
from fgsm_repro.models.classifier import Trainable
from fgsm_repro.models.layered import Layered
from fgsm_repro.models.noise import Noise
from fgsm_repro.names import Bounds
from fgsm_repro.training.fast import cuda_graphs
from fgsm_repro.training.fast.dense import DenseBackprop
from fgsm_repro.training.objectives import make_batch
from fgsm_repro.training.step import Stepper
from fgsm_repro.training.update import Update

_STEPS_BETWEEN_FLUSHES = 32
# A GPU takes a small net's step faster than the host can ask for it.
_STRIDE = {"cuda": 10, "cpu": 1}
_PIXELS_AT_ONCE_ON_A_GPU = 2**23


class FastStepper(Stepper):
    """Trains `master`, in float32, with products in the dtype of `images`, on their device."""

    def __init__(
        self,
        recipe: Recipe,
        master: Trainable,
        images: Images,
        bounds: Bounds | None = None,
        *,
        compiled: bool | None = None,
    ) -> None:
        super().__init__(recipe, master, images, bounds)
        device, dtype, batch = images.x.device, images.x.dtype, recipe.training.batch
        compiled = hardware.can_compile(device) if compiled is None else compiled
        self.working = master if dtype == torch.float32 else copy.deepcopy(master).to(dtype)
        self.parameters = list(self.working.parameters())
        l1, l2, on_cpu = recipe.training.l1, recipe.training.l2, device.type == "cpu"
        self.update = Update(master, self.working, l1, l2, in_blocks=on_cpu and not compiled)
        self._dense: DenseBackprop | None = None
        second_order = isinstance(recipe.objective, Adversarial) and recipe.objective.differentiable
        by_hand = on_cpu and not (compiled or second_order)
        if by_hand and isinstance(self.working, Layered) and self.working.is_dense:
            self._dense = DenseBackprop(self.working, self.update.velocity)
        self.stride = math.gcd(self.steps, _STRIDE[device.type])
        if not on_cpu:
            self.at_once = max(_PIXELS_AT_ONCE_ON_A_GPU // images.x[:batch].numel(), 1)
        self.negative_rates = torch.zeros(self.steps, device=device)
        self.momentum = torch.zeros((), device=device)
        self.positions = torch.arange(self.stride, device=device)
        self._compiled: Callable[..., None] | None = None
        self._replay: cuda_graphs.Replay | None = None
        with cuda_graphs.choosing_convolutions():
            self._count_random_bits()
            if compiled:
                self._compile()

    def _compile(self) -> None:
        changed = [*self.master.parameters(), *self.update.velocity.values()]
        changed += [] if self.working is self.master else self.parameters
        example = self._next_batches()[0]
        key = f"{self.recipe.step_key} {example[0].dtype} {example[0].device}"
        self._compiled = cuda_graphs.compile_step(
            key, self.descend, example, self.working, changed, [self.momentum, self.bits]
        )
        if example[0].is_cuda:
            changed.append(self.positions)
            self._replay = cuda_graphs.Replay(self._take_steps, self.generator, changed)

    def _next_batches(self) -> list[tuple[Tensor, Tensor, Tensor]]:
        """Return the images, the labels and minus the rate of each step of a stride."""
        rows = self.order.index_select(0, self.positions)
        x, y = (
            whole.index_select(0, rows.flatten()).unflatten(0, rows.shape)
            for whole in (self.images.x, self.images.y)
        )
        return list(zip(x, y, self.negative_rates.index_select(0, self.positions), strict=True))

    def descend(self, x: Tensor, y: Tensor, negative_rate: Tensor) -> None:
        """Take a batch's gradient and update the weights, with the random bits as drawn."""
        with torch.inference_mode(self._dense is not None):
            noise = Noise(self.bits.view(torch.int16))
            if dense := self._dense:
                x, objective = self._augmented(x, noise), self.recipe.objective
                batch = make_batch(
                    objective, self.working, dense.gradient_at, x, y, noise, self.bounds
                )
                dense.push(batch, noise, float(negative_rate), float(self.momentum))
            else:
                # Starting the backward pass from -rate saves a pass over every gradient.
                loss = self._loss(Images(x, y), noise)
                gradients = torch.autograd.grad(loss, self.parameters, negative_rate)
                self.update.push(gradients, self.momentum)
            self.update.move(negative_rate)

    def _take_steps(self) -> None:
        for batch in self._next_batches():
            self._draw(self.bits)
            (self._compiled or self.descend)(*batch)
        self.positions += self.stride

    def start_epoch(self, seed: int, rates: Tensor, momentum: float) -> None:
        super().start_epoch(seed, rates, momentum)
        self.negative_rates.copy_(-rates)
        self.momentum.fill_(momentum)
        torch.arange(self.stride, out=self.positions)
        if self._replay:
            self._replay.follow_current_stream()

    def step(self, index: int) -> None:
        if self._replay:
            self._replay()
            return
        if index % _STEPS_BETWEEN_FLUSHES == 0:
            self.update.drop_vanishing_velocity()
        self._take_steps()

    def queued(self) -> int:
        return self._replay.unfinished() if self._replay else 0

    def wait(self) -> None:
        if self._replay:
            self._replay.stream.synchronize()

    def optimizer_state(self) -> dict[str, Tensor]:
        return self.update.velocity

    def load_optimizer_state(self, state: dict[str, Tensor]) -> None:
        self.update.load(state)
