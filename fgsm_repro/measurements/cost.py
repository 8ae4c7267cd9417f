"""What one pass through a model costs, for sizing samples in a way that repeats itself."""

from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode

from fgsm_repro.measurements.subject import Subject


class _FlopCounter(TorchDispatchMode):
    """Counts by torch's own formulas. Its `FlopCounterMode` would first import the compiler."""

    def __init__(self, formulas: dict[Any, Any]) -> None:
        super().__init__()
        self.formulas, self.flops = formulas, 0

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        return False

    def __torch_dispatch__(
        self, function: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        result = function(*args, **(kwargs or {}))
        if formula := self.formulas.get(getattr(function, "overloadpacket", None)):
            self.flops += formula(*args, **(kwargs or {}), out_val=result)
        return result


def flops_a_pass(subject: Subject) -> float:
    """Count the arithmetic on one input. Moving its values costs too, however small the model."""
    from torch.utils.flop_counter import flop_registry  # This imports Triton, which is slow.

    x, _ = next(subject.test[:2].batches(2, subject.device))
    with _FlopCounter(flop_registry) as counter, torch._C.DisableTorchFunction():
        subject.model(x)
    return counter.flops / 2 + 3000 * subject.test.values_an_input
