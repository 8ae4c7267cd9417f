"""Whether scores are logits or probabilities, and how to get logits from the latter."""

from collections.abc import Callable
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.overrides import TorchFunctionMode

from fgsm_repro.errors import BadInput
from fgsm_repro.names import Bounds, Returns

_RESHAPES = ("View", "Squeeze", "Unsqueeze", "Reshape", "Select", "Clone", "ToCopy", "Alias")
_AFFINE = ("Addmm", "Mm", "Mv", "Convolution", "_FrozenLinear", "ToDense", "UnsafeView")


def _last_operation(scores: Tensor) -> str:
    node = scores.grad_fn
    while node and node.name().startswith(_RESHAPES):
        node = node.next_functions[0][0]
    return node.name() if node else ""


def _both_signs(scores: Tensor) -> bool:
    return bool((scores < 0).any() and (scores > 0).any())


def _within_0_and_1(scores: Tensor) -> bool:
    return not ((scores < 0) | (scores > 1 + 1e-3)).any()


def _one_total(scores: Tensor) -> bool:
    totals = scores.float().sum(1)
    slack = 1e-3 if scores.dtype.itemsize >= 4 else 2e-2
    return bool(totals.min() > 0 and totals.max() - totals.min() <= slack * totals.max())


def _trial_inputs(x: Tensor, bounds: Bounds) -> tuple[Tensor, Tensor]:
    """Make inputs at the corners of the bounds, and the same inputs far outside them."""
    generator = torch.Generator().manual_seed(0)
    signs = torch.rand(3, *x.shape[1:], generator=generator).round().mul(2).sub(1).to(x)
    signs[0] = 1
    signs = torch.cat([signs, -signs])
    middle, half = (bounds[0] + bounds[1]) / 2, (bounds[1] - bounds[0]) / 2
    return middle + half * signs, middle + 1e6 * half * signs


def infer(
    scores: Tensor, scores_of: Callable[[Tensor], Tensor], x: Tensor, bounds: Bounds
) -> Returns:
    """Say what a model's scores are, from those of a batch `x` and, if need be, of other inputs.

    Logits leave the range of probabilities for some input, and probabilities never do.
    """
    last, one_column = _last_operation(scores), scores.shape[1] == 1
    scores = scores.detach()
    if last.startswith("Sigmoid"):
        return "probabilities" if one_column else "sigmoids"
    if _both_signs(scores) if one_column else scores.min() < 0:
        return "logits"
    if last.startswith("Softmax") and not one_column and _one_total(scores):
        return "probabilities"
    with torch.no_grad():
        corners, far = map(scores_of, _trial_inputs(x, bounds))
    near = torch.cat([scores, corners[corners.isfinite().all(1)]])
    everywhere = torch.cat([near, far[far.isfinite().all(1)]])
    if not one_column:
        if near.min() >= 0 and _one_total(near):
            return "probabilities"
        return "sigmoids" if _within_0_and_1(everywhere) else "logits"
    if _within_0_and_1(everywhere):
        return "probabilities"
    if _both_signs(near) or (
        _both_signs(everywhere) and (last.startswith(_AFFINE) or not _within_0_and_1(near))
    ):
        return "logits"
    raise BadInput(
        f"The model's one output runs from {float(near.min()):g} to {float(near.max()):g}, so it "
        "is not plainly a logit or a probability. Say which with --returns logits or --returns "
        "probabilities; a probability must lie between 0 and 1."
    )


class Squashing(TorchFunctionMode):
    """Remembers what went into the last softmax or sigmoid, whose output may have saturated."""

    before: Tensor | None = None

    def __torch_function__(
        self, function: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if args and getattr(function, "__name__", "") in ("softmax", "log_softmax", "sigmoid"):
            self.before = args[0]
        return function(*args, **(kwargs or {}))


def two_columns(logits: Tensor) -> Tensor:
    """Turn one logit into two, of which the first class's is 0."""
    return F.pad(logits, (1, 0)) if logits.shape[1] == 1 else logits


def as_logits(scores: Tensor, returns: Returns, before: Tensor | None) -> tuple[Tensor, bool]:
    """Return logits for these probabilities, and whether they are the model's own `before`."""
    if scores.min() < 0 or (scores.shape[1] == 1 and not _within_0_and_1(scores)):
        raise BadInput(
            f"The model returns {float(scores.min()):g} to {float(scores.max()):g}, which are not "
            "probabilities. If they are logits, give --returns logits."
        )
    if scores.shape[1] == 1:
        scores, returns = torch.cat([1 - scores, scores], 1), "probabilities"
    if returns == "probabilities":
        scores = scores / scores.sum(1, keepdim=True)
    if before is not None and before.numel() % len(scores) == 0:
        logits = two_columns(before.reshape(len(scores), -1)).to(scores.dtype)
        squashed = logits.softmax(1) if returns == "probabilities" else logits.sigmoid()
        if squashed.shape == scores.shape and torch.allclose(squashed, scores, 0, 2e-6):
            return logits, True
    tiny = torch.finfo(scores.dtype).tiny
    logs = scores.clamp(min=tiny).log()
    if returns == "sigmoids":
        logs = logs - (1 - scores).clamp(min=tiny).log()
    return logs, False
