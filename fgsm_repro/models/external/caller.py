"""Calling a user's module on a batch: its normalisation, layout, precision and batch size."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import torch
from torch import Tensor, nn

from fgsm_repro.errors import BadInput
from fgsm_repro.kernels import faster_kernels
from fgsm_repro.models.external import layouts, returned
from fgsm_repro.names import Layout
from fgsm_repro.user_code import explain


class DoesNotTake(BadInput):
    """The model takes these inputs in no layout."""


@dataclass(frozen=True)
class Caller:
    """One way to call a module."""

    module: nn.Module
    dtype: torch.dtype
    mean: Tensor | None
    std: Tensor | None
    layout: Layout
    arrange: layouts.Arrange
    shape: tuple[int, ...] | None = None  # The module is known to take exactly this shape.
    memory_format: torch.memory_format = torch.contiguous_format
    rows: int | None = None  # The module takes batches of this size and no other.

    def __call__(self, x: Tensor) -> Any:
        x = x if self.mean is None else x - self.mean
        x = self.arrange(x if self.std is None else x / self.std)
        if self.shape and x.shape[1:] != self.shape:
            raise ValueError(f"it takes the shape {self.shape}")
        # The input is copied, since a model may write to it.
        x = x.to(self.dtype, copy=True, memory_format=self.memory_format)
        with faster_kernels(x.device):
            return self.module(x)

    @property
    def passes_input_unchanged(self) -> bool:
        return self.mean is None and self.std is None and self.layout == "as-is"

    def pieces(self, x: Tensor) -> Iterator[tuple[Tensor, int]]:
        """Yield batches that the module takes, each with the number of its rows that count.

        A lone input is doubled, since `squeeze` and batch statistics both fail on one.
        """
        count = len(x)
        size = self.rows or max(count, 2)
        if size == count:
            yield x, count
            return
        for piece in x.split(size):
            missing = size - len(piece)
            filler = [piece[:1].detach().expand(missing, *piece.shape[1:])] if missing else []
            yield torch.cat([piece, *filler]) if filler else piece, len(piece)

    def outputs(self, x: Tensor) -> dict[str, Tensor]:
        """Return each output that could be scores, for a batch of any size."""
        count = len(x)
        if count == (self.rows or max(count, 2)):
            return returned.candidates(self(x), count)
        parts = [
            {key: scores[:count] for key, scores in returned.candidates(self(p), len(p)).items()}
            for p, count in self.pieces(x)
        ]
        return {key: torch.cat([part[key] for part in parts]) for key in parts[0]}


def precisions(module: nn.Module) -> list[tuple[nn.Module, torch.dtype]]:
    """Return the forms in which to try a module. One in half precision is copied to float32."""
    module = getattr(module, "_orig_mod", module)  # Compiling for each batch size is slower.
    tensors = list(chain(module.parameters(), module.buffers()))
    if any(not nn.parameter.is_lazy(tensor) and tensor.is_inference() for tensor in tensors):
        module = copy.deepcopy(module)  # Autograd refuses weights that were made in that mode.
    dtype = next((t.dtype for t in tensors if t.is_floating_point()), torch.float32)
    if dtype.itemsize < 4:
        return [(copy.deepcopy(module).float(), torch.float32), (module, dtype)]
    return [(module, dtype)]


def _tried(caller: Caller, x: Tensor, failures: list[Exception]) -> tuple[Caller, Any] | None:
    """Try one way of calling. Convolutions are faster with their channels last in memory."""
    ways = [caller]
    is_image = caller.arrange(x).ndim == 4
    if is_image and any(isinstance(part, nn.Conv2d) for part in caller.module.modules()):
        ways.insert(0, replace(caller, memory_format=torch.channels_last))
    for way in ways:
        try:
            piece, _ = next(way.pieces(x[: way.rows or 2]))
            result = way(piece)
            returned.candidates(result, len(piece))
            return way, result
        except Exception as error:
            if way is caller:
                failures.append(error)
    return None


def _alike(first: Any, second: Any, count: int) -> bool:
    ours, theirs = (returned.candidates(result, count) for result in (first, second))
    return ours.keys() == theirs.keys() and all(
        ours[key].shape == theirs[key].shape and torch.allclose(ours[key], theirs[key], 1e-4, 1e-5)
        for key in ours
    )


def find_caller(
    start: Caller,
    x: Tensor,
    known: dict[Layout, layouts.Arrange],
    stated: Layout | None,
    batch_sizes: list[int],
) -> tuple[Caller, Any]:
    """Find the one way to call a module, and return it with what it gave on the first inputs.

    The data's own shape comes first. Another layout is taken only if no third one fits as well.
    """
    if stated and stated not in known:
        raise BadInput(f"--layout {stated} has no meaning for the shape {tuple(x.shape[1:])}.")
    groups: list[list[Layout]] = [[stated]] if stated else [["as-is"], layouts.others(known)]
    failures: list[Exception] = []
    for module, dtype in precisions(start.module):
        for rows in (None, *batch_sizes):
            base = replace(start, module=module, dtype=dtype, rows=rows)
            for group in groups:
                ways = (replace(base, layout=name, arrange=known[name]) for name in group)
                fits = [fit for way in ways if (fit := _tried(way, x, failures))]
                if not all(_alike(fits[0][1], result, rows or 2) for _, result in fits[1:]):
                    names = " or ".join(way.layout for way, _ in fits)
                    raise BadInput(
                        f"The layout is ambiguous: the model does not take the shape "
                        f"{tuple(x.shape[1:])}, but takes it as {names}. Choose with --layout."
                    )
                if fits:
                    return fits[0]
    shape = tuple(x.shape[1:])
    raise DoesNotTake(f"The model fails on images of shape {shape} with {explain(failures[0])}")
