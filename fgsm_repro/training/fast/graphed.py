"""A module's whole step on a GPU, from choosing the batch to the update, as one CUDA graph."""

from contextlib import suppress

import torch
from torch import Tensor

from fgsm_repro.config.recipe import Recipe
from fgsm_repro.data.dataset import Images
from fgsm_repro.models.classifier import Trainable
from fgsm_repro.names import Bounds
from fgsm_repro.training.fast import cuda_graphs
from fgsm_repro.training.fast.replayed import ReplayingStepper


class GraphedStepper(ReplayingStepper):
    """Captures the step once its replay is proven. It draws the general step's random numbers."""

    graph: cuda_graphs.Replay | None = None
    # A graph holds the momentum as a constant, so it is captured again when that changes.
    _captured_momentum: float | None = None

    def __init__(
        self,
        recipe: Recipe,
        master: Trainable,
        images: Images,
        bounds: Bounds | None,
        *,
        bfloat16: bool,
    ) -> None:
        super().__init__(recipe, master, images, bounds, bfloat16=bfloat16)
        self._position = self.order.new_zeros(1)
        self._rates_on_device = torch.zeros(self.steps, device=self.device)
        # The module's dropout draws from this, since graphs that run at once cannot share one.
        self._module_generator = torch.Generator(self.device)

    def start_epoch(self, seed: int, rates: Tensor, momentum: float) -> None:
        super().start_epoch(seed, rates, momentum)
        self._rates_on_device.copy_(rates)
        self._position.zero_()
        if momentum != self._captured_momentum:
            self.graph = self._captured_momentum = None
        if self.graph:
            self.graph.follow_current_stream()

    def step(self, index: int) -> None:
        if self.graph:
            self._module_generator.manual_seed(self._seed_of_step(index))
            self.graph()
            return
        # This step also gives the optimizer the state that a graph must find in place.
        super().step(index)
        if self.replay and self._captured_momentum is None:
            self._capture()
            self._position.fill_(index + 1)
            if self.graph:
                self.graph.follow_current_stream()

    def _whole_step(self) -> None:
        assert self.replay
        x, y = self._draw_batch(self.order.index_select(0, self._position)[0])
        rate = self._rates_on_device.index_select(0, self._position)[0]
        self.optimizer.step(self._run(self.replay, x, y), rate, self._momentum)
        self._position += 1

    def _capture(self) -> None:
        self._captured_momentum = self._momentum
        changed = [*self.master.parameters(), *self.master.buffers(), self._position]
        changed += self.optimizer_state().values()
        drawn = self.generator.get_state()
        # Whatever stops the capture, the replay still trains the module, one kernel at a time.
        with suppress(RuntimeError), cuda_graphs.drawing_from(self._module_generator):
            cuda_graphs.check_that_nothing_waits(self._whole_step, changed)
            self.graph = cuda_graphs.Replay(self._whole_step, self.generator, changed)
        self.generator.set_state(drawn)

    def queued(self) -> int:
        return self.graph.unfinished() if self.graph else 0

    def wait(self) -> None:
        if self.graph:
            self.graph.stream.synchronize()
