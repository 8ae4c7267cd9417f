"""What makes a step fast on a GPU: compiling it whole, and replaying it as a CUDA graph."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import torch
from torch import Tensor, nn

from fgsm_repro.models.layered import Layer


@contextmanager
def _undone(tensors: list[Tensor]) -> Iterator[None]:
    """Tracing and warming up take real steps, which must not count."""
    before = [tensor.detach().clone() for tensor in tensors]
    yield
    for tensor, value in zip(tensors, before, strict=True):
        tensor.detach().copy_(value)


def compile_step(
    step: Callable[[], None], model: nn.Module, changed: list[Tensor], read: list[Tensor]
) -> Callable[[], None]:
    """Forward pass, backward pass and update as one compiled function of the tensors named."""
    # Imported here, since it adds a second to the start of a run on a CPU.
    from torch.fx.experimental.proxy_tensor import make_fx

    for layer in model.modules():
        if isinstance(layer, Layer):
            layer.by_index = True
    with _undone(changed):
        traced = make_fx(lambda tensors: step())([*changed, *read])
    inputs = [tensor.detach() for tensor in (*changed, *read)]
    compiled = torch.compile(traced.forward, fullgraph=True, dynamic=False)
    return lambda: compiled(inputs)


class Replay:
    """A step as a CUDA graph with a stream of its own, so that several trainings overlap."""

    def __init__(
        self, step: Callable[[], None], generator: torch.Generator, changed: list[Tensor]
    ) -> None:
        self.stream = torch.cuda.Stream(generator.device)
        self.graph = torch.cuda.CUDAGraph()
        self.graph.register_generator_state(generator)
        self.follow_current_stream()
        with torch.cuda.stream(self.stream):
            for _ in range(3):  # compiles, and lets cuDNN choose its kernels
                with _undone(changed):
                    step()
        with torch.cuda.graph(self.graph, stream=self.stream):
            step()
        self.stream.synchronize()

    def follow_current_stream(self) -> None:
        self.stream.wait_stream(torch.cuda.current_stream(self.stream.device))

    def __call__(self) -> None:
        with torch.cuda.stream(self.stream):
            self.graph.replay()
