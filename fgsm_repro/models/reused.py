"""A matrix that one forward pass multiplies by many times."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

# For each product, the two factors of its share of the matrix's gradient.
_Factors = list[tuple[Tensor, Tensor]]


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, matrix: Tensor, transposed: bool, factors: _Factors) -> Tensor:
        ctx.save_for_backward(x if ctx.needs_input_grad[1] else None, matrix)
        ctx.transposed, ctx.factors = transposed, factors
        return F.linear(x, matrix) if transposed else x @ matrix

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None, None]:
        x, matrix = ctx.saved_tensors
        if x is not None:
            ctx.factors.append((gradient, x) if ctx.transposed else (x, gradient))
        return gradient @ matrix if ctx.transposed else F.linear(gradient, matrix), None, None, None


class _AllShares(torch.autograd.Function):
    """Autograd comes here last, once every product has left its factors."""

    @staticmethod
    def forward(ctx: Any, matrix: Tensor, factors: _Factors) -> Tensor:
        ctx.factors = factors
        ctx.set_materialize_grads(False)
        return matrix.view_as(matrix)

    @staticmethod
    def backward(ctx: Any, _: None) -> tuple[Tensor, None]:
        left, right = map(torch.cat, zip(*ctx.factors, strict=True))
        ctx.factors.clear()
        return left.T @ right, None


class Reused:
    """Its gradient is one large product. Autograd would write one matrix a use, and add them up."""

    def __init__(self, matrix: Tensor) -> None:
        self._factors: _Factors = []
        self._matrix = _AllShares.apply(matrix, self._factors)

    def times(self, x: Tensor, *, transposed: bool = False) -> Tensor:
        """x @ matrix"""
        return _Product.apply(x, self._matrix, transposed, self._factors)
