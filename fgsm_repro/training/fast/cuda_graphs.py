"""What makes a step fast on a GPU: compiling it whole, and replaying it as a CUDA graph."""

import gc
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import torch
from torch import Tensor, nn

from fgsm_repro.models.layered import Layer

_compiled: dict[str, Callable[..., None]] = {}


@contextmanager
def undone(tensors: list[Tensor]) -> Iterator[None]:
    """Undo the steps that tracing and warming up take, since they must not count."""
    before = [tensor.detach().clone() for tensor in tensors]
    try:
        yield
    finally:
        for tensor, value in zip(tensors, before, strict=True):
            tensor.detach().copy_(value)


@contextmanager
def _set(name: str, *owners: object) -> Iterator[None]:
    """Make an attribute true for a while."""
    before = [getattr(owner, name) for owner in owners]
    try:
        for owner in owners:
            setattr(owner, name, True)
        yield
    finally:
        for owner, value in zip(owners, before, strict=True):
            setattr(owner, name, value)


@contextmanager
def choosing_convolutions() -> Iterator[None]:
    """Have cuDNN time its repeatable kernels on the first use of a shape, and keep the fastest."""
    with _set("benchmark", torch.backends.cudnn), _set("deterministic", torch.backends.cudnn):
        yield


def compile_step(
    key: str,
    step: Callable[..., None],
    example: tuple[Tensor, ...],
    model: nn.Module,
    changed: list[Tensor],
    read: list[Tensor],
) -> Callable[..., None]:
    """Compile the forward pass, the backward pass and the update as one function.

    Steps with one `key` differ only in what those tensors hold, and are compiled once.
    """
    if key not in _compiled:
        # Imported here, since it adds a second to the start of a run on a CPU.
        from torch.fx.experimental.proxy_tensor import make_fx

        layers = [layer for layer in model.modules() if isinstance(layer, Layer)]
        with undone(changed), _set("compiled", *layers):
            traced = make_fx(lambda state, given: step(*given))([*changed, *read], example)
        assert not traced.graph.find_nodes(op="get_attr"), "the step uses a tensor not named"
        _compiled[key] = torch.compile(traced.forward, fullgraph=True, dynamic=False)
    compiled = partial(_compiled[key], [tensor.detach() for tensor in (*changed, *read)])
    return lambda *given: compiled(given)


class Replay:
    """Steps as a CUDA graph with a stream of its own, so that several trainings overlap."""

    def __init__(
        self, steps: Callable[[], None], generator: torch.Generator, changed: list[Tensor]
    ) -> None:
        self.stream = torch.cuda.Stream(generator.device)
        self.graph = torch.cuda.CUDAGraph()
        # From torch 2.14 a graph finds its generators itself, and this call only warns.
        if torch.__version__ < "2.14":
            self.graph.register_generator_state(generator)
        self._ends: deque[torch.cuda.Event] = deque()
        self.follow_current_stream()
        with torch.cuda.stream(self.stream):
            for _ in range(2):  # compiles, and lets cuDNN choose its kernels
                with undone(changed):
                    steps()
        gc.disable()  # freeing a finished training's graph would break this capture
        try:
            with torch.cuda.graph(self.graph, stream=self.stream):
                steps()
        finally:
            gc.enable()
        self.stream.synchronize()

    def follow_current_stream(self) -> None:
        self.stream.wait_stream(torch.cuda.current_stream(self.stream.device))

    def __call__(self) -> None:
        with torch.cuda.stream(self.stream):
            self.graph.replay()
        self._ends.append(self.stream.record_event())

    def unfinished(self) -> int:
        """Count the calls that the device has yet to finish."""
        while self._ends and self._ends[0].query():
            self._ends.popleft()
        return len(self._ends)


@contextmanager
def drawing_from(generator: torch.Generator) -> Iterator[None]:
    """Have a generator stand in for its GPU's global one. A graph captured meanwhile keeps it."""
    default = torch.cuda.default_generators[generator.device.index]
    before = default.graphsafe_get_state()
    default.graphsafe_set_state(generator)
    try:
        yield
    finally:
        default.graphsafe_set_state(before)


def check_that_nothing_waits(steps: Callable[[], None], changed: list[Tensor]) -> None:
    """Raise a RuntimeError if the steps wait for the GPU, which would break their capture."""
    before = torch.cuda.get_sync_debug_mode()
    # Torch warns that this mode is a prototype.
    with undone(changed), warnings.catch_warnings(action="ignore"):
        torch.cuda.set_sync_debug_mode("error")
        try:
            steps()
        finally:
            torch.cuda.set_sync_debug_mode(before)
