"""Tracing a step into a list of tensor operations, which then runs without the module's Python.

A trace holds only what the step did on one batch. So this file also finds the steps that may do
something else on another batch, which must not be traced.
"""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor, fx, nn
from torch.overrides import TorchFunctionMode

_ALIASES = (torch.ops.aten.alias.default, torch.ops.aten.detach.default)
# These hand a tensor's values to Python, and the tracer does not see them.
_READERS = (Tensor.tolist, Tensor.numpy, Tensor.__array__, Tensor.__dlpack__)


class NotTraceable(Exception):
    """The step does something that a replay would not do again."""


class _RefusingReaders(TorchFunctionMode):
    def __torch_function__(
        self, function: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if function in _READERS:
            raise NotTraceable(function.__name__)
        return function(*args, **(kwargs or {}))


def _has_tag(node: fx.Node, tag: torch.Tag) -> bool:
    return tag in getattr(node.target, "tags", ())


def _depends_on_values(node: fx.Node) -> bool:
    """Tell whether an operation gives Python a value, or gives a shape that follows from values."""
    if node.target is torch.ops.aten.index.Tensor:
        indices = node.all_input_nodes[1:]
        return any(getattr(i.meta.get("val"), "dtype", None) != torch.long for i in indices)
    tags = (torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape)
    return any(_has_tag(node, tag) for tag in tags)


def _replace(node: fx.Node, other: Any) -> None:
    node.replace_all_uses_with(other)
    node.graph.erase_node(node)


def _share_work_on_weights(traced: fx.GraphModule) -> None:
    """Cast and rearrange each weight once, however many passes the step makes through the net."""
    from_weights: dict[fx.Node, None] = {}
    for node in traced.graph.nodes:
        sources = [source in from_weights for source in node.all_input_nodes]
        if node.op == "get_attr":
            if isinstance(getattr(traced, str(node.target)), nn.Parameter):
                from_weights[node] = None
        elif any(sources) and getattr(getattr(node.target, "_schema", None), "is_mutable", False):
            return  # The step may change a weight between its passes.
        elif sources and all(sources) and not _has_tag(node, torch.Tag.nondeterministic_seeded):
            from_weights[node] = None
    earlier: dict[str, fx.Node] = {}
    for node in from_weights:
        first = earlier.setdefault(f"{node.target} {node.args} {node.kwargs}", node)
        if first is not node:
            _replace(node, first)


def trace(step: Callable[..., Any], example: Sequence[Tensor]) -> Callable[..., Any]:
    """Run a step once, and return its operations as a function. It uses the model's tensors."""
    # Imported here, since it adds a second to the start of a run that trains no module.
    from torch.fx.experimental.proxy_tensor import make_fx

    def watched(given: Sequence[Tensor]) -> Any:
        with _RefusingReaders():
            return step(*given)

    traced, device = make_fx(watched)(list(example)), example[0].device
    for node in list(traced.graph.nodes):
        # A CUDA graph would leave out whatever the step computes on the CPU.
        is_elsewhere = getattr(node.meta.get("val"), "device", device) != device
        if is_elsewhere or _depends_on_values(node):
            raise NotTraceable(str(node.target))
        if node.target in _ALIASES:
            _replace(node, node.args[0])
    _share_work_on_weights(traced)
    traced.recompile()
    return lambda *given: traced.forward(list(given))
