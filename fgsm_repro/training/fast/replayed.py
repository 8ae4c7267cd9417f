"""The general step, replayed from a trace where that is safe.

A replay runs the same kernels as the general step, so on a CPU it gives the very same weights.
"""

from collections.abc import Callable
from contextlib import suppress

import torch
from torch import Tensor

from fgsm_repro.models.external.surroundings import seeded, torch_seeded
from fgsm_repro.training.fast import cuda_graphs, python_state, tracing
from fgsm_repro.training.step import GeneralStepper, Gradients

# A shorter training ends before it has won back the time of its trace.
FEWEST_STEPS = 300
# A GPU's kernels need not add in the same order twice. This is a share of each tensor's norm.
_TOLERANCE = {"cpu": 0.0, "cuda": 0.01}

Replay = Callable[[Tensor, Tensor, Tensor], Gradients]


class ReplayingStepper(GeneralStepper):
    """Watches its first step, traces its second, and replays the rest if the trace proves true."""

    replay: Replay | None = None
    _steps_seen = 0
    _is_stateless = False

    def gradients(self, seed: int, x: Tensor, y: Tensor) -> Gradients:
        if self.replay:
            with torch_seeded(seed, self.device):
                return self._run(self.replay, x, y)
        self._steps_seen += 1
        if self._steps_seen == 1:
            return self._watched(seed, x, y)
        if self._steps_seen == 2 and self._is_stateless:
            # Whatever stops the trace, the general step still trains the module.
            with suppress(Exception):
                self.replay = self._proven_replay(seed, x, y)
        return super().gradients(seed, x, y)

    def _run(self, replay: Replay, x: Tensor, y: Tensor) -> Gradients:
        with (
            torch.no_grad(),
            torch.autocast(self.device.type, enabled=False),
            cuda_graphs.choosing_convolutions(),
        ):
            return replay(x, y, self.bits)

    def _python_state(self) -> bytes | None:
        try:
            return python_state.fingerprint(self.master)
        except Exception:
            return None

    def _watched(self, seed: int, x: Tensor, y: Tensor) -> Gradients:
        """Take a general step, and note whether it changed anything that a replay would not."""
        self._example = (x, y, self.bits.clone())
        with seeded(seed, self.device):
            before = self._python_state()
            gradients = self.backpropagate(*self._example)
            self._is_stateless = before is not None and before == self._python_state()
        return gradients

    def _proven_replay(self, seed: int, x: Tensor, y: Tensor) -> Replay | None:
        """Trace the last batch, and return the replay if it equals the general step on this one."""
        state = [*self.master.parameters(), *self.master.buffers()]
        with cuda_graphs.undone(state):
            pass  # A tensor that cannot be written back must fail before anything has changed.
        with seeded(seed, self.device), cuda_graphs.undone(state):
            replay = tracing.trace(self.backpropagate, self._example)

        def outcome(step: Callable[[], Gradients]) -> list[Tensor]:
            with seeded(seed, self.device), cuda_graphs.undone(state):
                return [t.detach().double() for t in (*step(), *state) if t is not None]

        general = outcome(lambda: self.backpropagate(x, y, self.bits))
        replayed = outcome(lambda: self._run(replay, x, y))
        tolerance = _TOLERANCE[self.device.type]
        pairs = zip(general, replayed, strict=True)
        return replay if all((a - b).norm() <= tolerance * a.norm() for a, b in pairs) else None
