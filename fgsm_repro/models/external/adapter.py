"""Any working PyTorch classifier as a `Classifier`: the user's inputs in, logits out."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor, nn

from fgsm_repro.config.external import ModuleSettings
from fgsm_repro.errors import BadInput, RunFailed
from fgsm_repro.models.classifier import AtScores, Classifier, backpropagate, pull_back
from fgsm_repro.models.external import layouts, probabilities, returned
from fgsm_repro.models.external.caller import Caller, find_caller
from fgsm_repro.models.external.surroundings import generator_states
from fgsm_repro.models.outputs import Sigmoid
from fgsm_repro.names import Bounds, Returns
from fgsm_repro.user_code import explain

RANDOM_DRAWS = 10
_INSTEAD = "--attack worst-case needs no gradient."
_NO_GRADIENT = (
    "No gradient reaches the input, so the model cannot be attacked this way: that does not make "
    "it robust. It may detach, round, quantise or threshold its input, or run under "
    f"torch.no_grad(). {_INSTEAD}"
)


@dataclass(frozen=True)
class Known:
    """What is known of a model's input and classes before it is called."""

    bounds: Bounds | None = None
    labels: Tensor | None = None  # These belong to the batch on which the model is tried.
    classes: int | None = None
    shape: tuple[int, ...] | None = None
    channels_first: bool = False
    batch_size: int | None = None
    exported_batch_size: int | None = None


def _close(first: Tensor, second: Tensor) -> bool:
    slack = 1e-3 if first.dtype.itemsize >= 4 else 5e-2
    size = float(first.detach().nan_to_num().abs().max())
    allowed = slack * size + 1e-6
    # The first test is the quick one, and the second also matches infinities and NaN.
    is_near = float((first - second).abs().max()) <= allowed
    return is_near or torch.allclose(first, second, 0, allowed, equal_nan=True)


class Adapter(Classifier):
    """Settles, on a first batch `x`, what a module takes and returns. `readings` says how.

    The module must be in eval mode, and is not changed.
    """

    # A training can kill every unit. Such a net ignores its input, and truly has no gradient.
    may_be_dead = False

    def __init__(self, module: nn.Module, x: Tensor, stated: ModuleSettings, known: Known) -> None:
        super().__init__()
        self.bounds = known.bounds or (float(x.min()), float(x.max()))
        self._gradient_seen: bool | None = None  # It is None until a gradient is asked for.
        self._can_saturate = False  # Logits made from rounded probabilities can.
        mean, std = (
            layouts.per_channel(values, x, known.channels_first, option) if values else None
            for values, option in ((stated.mean, "--mean"), (stated.std, "--std"))
        )
        offered = layouts.layouts(x.shape[1:], known.channels_first)
        shape = known.shape if x.ndim > 2 else None
        start = Caller(module, torch.float32, mean, std, "as-is", offered["as-is"], shape)
        if known.shape and x.ndim == 2:
            offered = {"as-is": lambda x: x.view(len(x), *known.shape or ())}
        sizes = list(dict.fromkeys([known.exported_batch_size or known.batch_size or len(x), 1]))
        before = generator_states(x.device)
        with torch.no_grad():
            self.caller, trial = find_caller(start, x, offered, stated.layout, sizes)
        drew = generator_states(x.device) != before
        self.module = self.caller.module
        with torch.enable_grad():
            leaf = x.clone().requires_grad_()
            found = self._first_outputs(leaf)
        if stated.output is None:
            self.key = returned.choose(found, known.labels, known.classes)
        else:
            self.key = returned.stated_key(stated.output, trial, found)
        scores = found[self.key]
        self.classes = max(scores.shape[1], 2)
        self.returns: Returns = "logits"
        if isinstance(self.module, Classifier) and not stated.returns:
            self.output = self.module.output
        else:
            self.returns = stated.returns or probabilities.infer(scores, self._raw, x, self.bounds)
        if self.returns == "sigmoids" and scores.shape[1] > 1:
            self.output = Sigmoid()
        alone = returned.candidates(trial, self.caller.rows or 2)[self.key][: len(x)]
        self._learn_what_changes_scores(x, scores.detach(), alone, drew, known.batch_size)
        # The first attack starts from this very batch, so its forward pass is kept for that.
        reusable = self.returns == "logits" and self.draws == 1 and scores.requires_grad
        self._first = (x, leaf, scores) if reusable else None

    def _first_outputs(self, x: Tensor) -> dict[str, Tensor]:
        """Call the model on the whole first batch. One that autograd cannot follow goes without."""
        try:
            return self.caller.outputs(x)
        except Exception:
            with self._explained(len(x)), torch.no_grad():
                return self.caller.outputs(x.detach())

    @torch.no_grad()
    def _learn_what_changes_scores(
        self, x: Tensor, scores: Tensor, alone: Tensor, drew: bool, batch_size: int | None
    ) -> None:
        """Find out whether the model is random, or lets the inputs of a batch affect each other."""
        same = _close(alone, scores[: len(alone)])
        if len(x) <= len(alone) and not self.caller.rows:  # The two calls had the same batch.
            same = same and _close(scores, self._raw(torch.cat([x, x[:1].flip(-1) / 2]))[: len(x)])
        # Dynamic quantisation rounds by each batch's range, which is only noise in the scores.
        same = same or any(".quantized" in type(part).__module__ for part in self.module.modules())
        if same and not drew:
            return
        repeats = (self._raw(x) for _ in range(RANDOM_DRAWS if drew else 1))
        if not all(_close(scores, again) for again in repeats):
            self.draws = RANDOM_DRAWS
        elif not same and batch_size is None:
            raise BadInput(
                "The model's scores for one input depend on the others in its batch, as under "
                "batch norm with no running statistics, so the numbers depend on the batch size. "
                "Give the size that it is used with, as --batch-size."
            )
        else:
            self.needs_whole_batches = not same

    @property
    def readings(self) -> dict[str, Any]:
        found: dict[str, Any] = {"layout": self.caller.layout, "returns": self.returns}
        if self.key != returned.ONLY:
            found["output"] = self.key
        if self.draws > 1:
            found["random"] = f"yes, so gradients are averaged over {self.draws} draws"
        if self.needs_whole_batches:
            found["batches"] = "an input's scores depend on its batch, so batches stay whole"
        return found

    @contextmanager
    def _explained(self, count: int) -> Iterator[None]:
        try:
            yield
        except BadInput:
            raise
        except torch.OutOfMemoryError as error:
            raise RunFailed("Out of memory. Give a smaller --batch-size.") from error
        except Exception as error:
            raise BadInput(
                f"The model fails on a batch of {count} with {explain(error)}"
            ) from error

    def _raw(self, x: Tensor) -> Tensor:
        with self._explained(len(x)):
            return self.caller.outputs(x)[self.key]

    def forward(self, x: Tensor) -> Tensor:
        if self.returns == "logits":
            scores = self._raw(x)
            return probabilities.two_columns(scores.to(torch.promote_types(scores.dtype, x.dtype)))
        logits = []
        for piece, count in self.caller.pieces(x):
            with probabilities.Squashing() as seen:
                scores = self._raw(piece)
            scores = scores.to(torch.promote_types(scores.dtype, x.dtype))
            recovered, exactly = probabilities.as_logits(scores, self.returns, seen.before)
            self._can_saturate = not exactly
            logits.append(recovered[:count])
        return torch.cat(logits)

    def _one_draw(self, x: Tensor, at_scores: AtScores) -> tuple[Tensor, Tensor]:
        first, self._first = self._first, None
        if first and x.shape == first[0].shape and torch.equal(x, first[0]):
            with torch.enable_grad():
                return pull_back(probabilities.two_columns(first[2]), first[1], at_scores)
        return backpropagate(self, x, at_scores)

    def backpropagate(
        self, x: Tensor, at_scores: AtScores, *, strict: bool = True
    ) -> tuple[Tensor, Tensor]:
        try:
            scores, gradient = self._one_draw(x, at_scores)
        except (RunFailed, torch.OutOfMemoryError):
            raise
        except (RuntimeError, BadInput) as error:
            with torch.no_grad():
                scores = self(x)  # If this fails too, the fault is not the gradient's.
            if strict:
                cause = str(error).partition("\n")[0]
                raise BadInput(f"{_NO_GRADIENT} ({cause})") from error
            return scores, torch.zeros_like(x)
        for _ in range(self.draws - 1):
            gradient = gradient + self._one_draw(x, at_scores)[1]
        lowest, highest = torch.stack(gradient.aminmax()).tolist()
        if not lowest <= highest:
            gradient = self._without_nan(x, gradient, at_scores, strict=strict)
        if strict:
            flat = lowest == highest == 0
            is_dead = flat and self.may_be_dead and bool((scores == scores[:1]).all())
            self._gradient_seen = self._gradient_seen or not flat or is_dead
            self._check_saturation(scores, gradient)
        return scores, gradient

    def _without_nan(
        self, x: Tensor, gradient: Tensor, at_scores: AtScores, *, strict: bool
    ) -> Tensor:
        """Take the gradient just inside the bounds, where a root or a gamma curve has one."""
        inside = x + 1e-5 * ((self.bounds[0] + self.bounds[1]) / 2 - x)
        gradient = torch.where(gradient.isnan(), self._one_draw(inside, at_scores)[1], gradient)
        if strict and gradient.isnan().any():
            raise BadInput(
                "The model's gradient is NaN for some inputs, so gradient attacks would overstate "
                f"its robustness. {_INSTEAD}"
            )
        return gradient.nan_to_num(0.0)

    def _check_saturation(self, scores: Tensor, gradient: Tensor) -> None:
        if not self._can_saturate:
            return
        certain = self.output.probabilities(scores).amax(1) > 0.98
        if (certain & ~gradient.flatten(1).any(1)).any():
            raise BadInput(
                "The model's probabilities are rounded or clamped to 0 and 1 for some inputs, so "
                f"no gradient reaches those. Have it return its logits. {_INSTEAD}"
            )

    def check_gradients(self) -> None:
        if self._gradient_seen is False:
            raise BadInput(_NO_GRADIENT)

    def filters(self) -> Tensor | None:
        if isinstance(self.module, Classifier):
            return self.module.filters()
        return next((weight for weight in self.module.parameters() if weight.ndim > 1), None)

    def _apply(self, fn: Any, recurse: bool = True) -> "Adapter":
        """Take the normalisation and the input's precision along in `to` and `double`."""
        self._first = None
        super()._apply(fn, recurse)
        mean, std = (
            None if part is None else fn(part) for part in (self.caller.mean, self.caller.std)
        )
        dtype = fn(torch.zeros(0, dtype=self.caller.dtype)).dtype
        self.caller = replace(self.caller, module=self.module, mean=mean, std=std, dtype=dtype)
        return self

    def __getstate__(self) -> dict[str, Any]:
        """Leave the kept forward pass out of a copy, since a graph cannot be copied."""
        return super().__getstate__() | {"_first": None}
