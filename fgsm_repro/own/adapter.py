"""Any working PyTorch classifier, as a `Classifier`: pixels in, logits out."""

import copy
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from fgsm_repro.errors import BadInput, RunFailed
from fgsm_repro.models.classifier import Classifier
from fgsm_repro.models.outputs import Sigmoid
from fgsm_repro.own.user_code import explain

Layout = Callable[[Tensor], Tensor]

_LOGIT_KEYS = ("logits", "logit", "out", "output", "outputs", "scores", "pred", "probs")
_RESHAPES = ("View", "Squeeze", "Unsqueeze", "Reshape", "Select", "Clone", "ToCopy", "Alias")
NO_GRADIENT = (
    "No gradient reaches the input, so the model cannot be attacked this way: that does not make "
    "it robust. It may detach, round or threshold its input, or run under torch.no_grad()."
)


@contextmanager
def in_eval_mode(module: nn.Module) -> Iterator[None]:
    """Each submodule gets back the mode that it had."""
    modes = {part: part.training for part in module.modules() if hasattr(part, "training")}
    if not any(modes.values()):
        yield
        return
    try:
        with suppress(NotImplementedError):  # an exported model is fixed in the mode it had
            module.eval()
        yield
    finally:
        with suppress(NotImplementedError):
            module.train(modes.get(module, False))
        for part, training in modes.items():
            part.training = training


class _Squashing(TorchFunctionMode):
    """Remembers what went into the last softmax or sigmoid, whose output may have saturated."""

    last: Sequence[tuple[Tensor, Tensor]] = ()

    def __torch_function__(
        self, function: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        result = function(*args, **(kwargs or {}))
        if args and getattr(function, "__name__", "") in ("softmax", "sigmoid"):
            self.last = [(args[0], result)]
        return result


def _scores_in(returned: Any, count: int) -> Tensor:
    """Models return tensors, tuples, dicts, and objects with a `logits` field."""
    most_dimensions = 2 if count > 1 else 1  # once squeezed
    if isinstance(returned, Mapping):
        named = [returned[key] for key in _LOGIT_KEYS if key in returned]
        returned = named[0] if named else list(returned.values())
    returned = getattr(returned, "logits", returned)
    if isinstance(returned, list | tuple):
        floats = [r for r in returned if torch.is_tensor(r) and r.is_floating_point() and r.ndim]
        flat = [r for r in floats if r.squeeze().ndim <= most_dimensions]
        # Beside its logits a model gives features, which are wider, or auxiliary logits, later.
        widths = [r for r in flat if r.numel() > count] or flat
        returned = min(widths, key=Tensor.numel, default=returned)
    if not (torch.is_tensor(returned) and returned.is_floating_point()):
        kind = returned.dtype if torch.is_tensor(returned) else type(returned).__name__
        raise ValueError(f"it returned {kind}, not a score for each class")
    if returned.squeeze().ndim > most_dimensions or (count > 1 and returned.shape[:1] != (count,)):
        raise ValueError(f"it returned the shape {tuple(returned.shape)}, not ({count}, classes)")
    return returned


def _ends_in_sigmoid(scores: Tensor) -> bool:
    node = scores.grad_fn
    while node and node.name().startswith(_RESHAPES):
        node = node.next_functions[0][0]
    return bool(node and node.name().startswith("Sigmoid"))


def _layouts(x: Tensor, convolutional: bool) -> list[Layout]:
    """The forms in which models take images. Each copies, since a model may write to its input."""
    layouts: list[Layout] = [torch.clone]
    if x.ndim == 4:
        if convolutional:  # faster, where the model can take it
            layouts.insert(0, lambda x: x.clone(memory_format=torch.channels_last))
        layouts.append(lambda x: x.flatten(1).clone())
        if x.shape[1] == 1:
            layouts.append(lambda x: x[:, 0].clone())
        layouts.append(lambda x: x.permute(0, 2, 3, 1).clone(memory_format=torch.contiguous_format))
    return layouts


def _per_channel(values: Sequence[float], x: Tensor, option: str) -> Tensor:
    if len(values) not in (1, x.shape[1]):
        raise Refusal(
            f"{option} has {len(values)} values, but the images have {x.shape[1]} channel(s)."
        )
    return torch.tensor(values, device=x.device).view(1, -1, *[1] * (x.ndim - 2))


class Refusal(BadInput):
    """The model does not take images of this shape."""


class Adapter(Classifier):
    """Finds out, on an image or two, `x`, what `module` takes and what it returns.

    `module` must be in eval mode. It is not changed: one in half precision is copied to float32.
    """

    def __init__(
        self,
        module: nn.Module,
        x: Tensor,
        mean: Sequence[float] | None = None,
        std: Sequence[float] | None = None,
    ) -> None:
        super().__init__()
        module = getattr(module, "_orig_mod", module)  # compiling for each batch size is slower
        if std and min(std) <= 0:
            raise BadInput("--std must be above 0.")
        self.mean = _per_channel(mean, x, "--mean") if mean else None
        self.std = _per_channel(std, x, "--std") if std else None
        self.notes: list[str] = []
        self.squashed: str | None = None
        self.gradient_seen: bool | None = None  # None until one is asked for
        with torch.inference_mode(False), torch.enable_grad():
            sample = x.clone().requires_grad_()
            scores = self._first_that_works(module, sample)
            self._learn_output(module, scores.reshape(len(sample), -1), _ends_in_sigmoid(scores))

    def _first_that_works(self, module: nn.Module, x: Tensor) -> Tensor:
        tensors = chain(module.parameters(), module.buffers())
        dtype = next((t.dtype for t in tensors if t.is_floating_point()), torch.float32)
        forms = [(module, dtype)]
        if dtype.itemsize < 4:
            forms.insert(0, (copy.deepcopy(module).float(), torch.float32))
        convolutional = any(isinstance(part, nn.Conv2d) for part in module.modules())
        layouts, failures = _layouts(x, convolutional), {}
        for self.module, self.dtype in forms:
            for self.layout in layouts:
                try:
                    return self._raw(x)
                except Exception as error:
                    failures[self.layout] = error
        cause = explain(failures[torch.clone])
        raise Refusal(f"The model fails on images of shape {tuple(x.shape[1:])} with {cause}")

    def _learn_output(self, module: nn.Module, scores: Tensor, sigmoid: bool) -> None:
        self.classes = max(scores.shape[1], 2)
        slack = 1e-5 if scores.dtype.itemsize >= 4 else 1e-2
        sums_to_one = scores.min() >= 0 and (scores.double().sum(1) - 1).abs().max() < slack
        if isinstance(module, Classifier):
            self.output = module.output
        elif sigmoid:
            self.squashed = "sigmoid"
            self.output = Sigmoid() if scores.shape[1] > 1 else self.output
        elif scores.shape[1] > 1 and sums_to_one:
            self.squashed = "softmax"
        if self.several:
            self.notes.append(
                f"The model returns several values; that with {scores.shape[1]} score(s) an image "
                "was taken as its prediction."
            )
        if self.squashed:
            self.notes.append("The model returns probabilities, so its logits were attacked.")

    @contextmanager
    def attacked(self) -> Iterator[None]:
        """Refuses the model unless some gradient taken in this block reaches the input.

        Watching the attack's own gradients costs nothing; a trial pass would double a small job.
        """
        try:
            yield
        except (RunFailed, torch.OutOfMemoryError):
            raise
        except RuntimeError as error:  # `forward` explains its own failures, so this is autograd's
            cause = str(error).partition("\n")[0]
            raise BadInput(f"{NO_GRADIENT} ({cause})") from error
        if self.gradient_seen is False:
            raise BadInput(NO_GRADIENT)

    def _watch(self, gradient: Tensor) -> None:
        self.gradient_seen = bool(gradient.nan_to_num().any())

    def _raw(self, x: Tensor) -> Tensor:
        x = x if self.mean is None else x - self.mean
        x = x if self.std is None else x / self.std
        returned = self.module(self.layout(x).to(self.dtype))
        self.several = isinstance(returned, list | tuple | dict) and len(returned) > 1
        return _scores_in(returned, len(x))

    def _logits(self, x: Tensor) -> Tensor:
        if not self.squashed:
            return self._raw(x)
        with _Squashing() as seen:
            scores = self._raw(x)
        for before, after in seen.last:
            if after.numel() == scores.numel() and after.data_ptr() == scores.data_ptr():
                return before
        tiny = torch.finfo(scores.dtype).tiny
        logs = scores.clamp(min=tiny).log()
        return logs if self.squashed == "softmax" else logs - (1 - scores).clamp(min=tiny).log()

    def forward(self, x: Tensor) -> Tensor:
        if x.requires_grad and not self.gradient_seen:
            x.register_hook(self._watch)
        try:
            logits = self._logits(x).reshape(len(x), -1)
        except torch.OutOfMemoryError as error:
            raise RunFailed("Out of memory. Give a smaller --batch-size.") from error
        except Exception as error:
            raise BadInput(
                f"The model fails on a batch of {len(x)} with {explain(error)}"
            ) from error
        logits = logits.to(torch.promote_types(logits.dtype, torch.float32))
        return F.pad(logits, (1, 0)) if logits.shape[1] == 1 else logits
