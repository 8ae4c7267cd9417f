"""What one pass through a model costs, for sizing samples in a way that repeats itself."""

import torch
from torch.utils.flop_counter import FlopCounterMode

from fgsm_repro.measurements.subject import Subject


def flops_a_pass(subject: Subject) -> float:
    """Count the arithmetic on one input. Moving its values costs too, however small the model."""
    x, _ = next(subject.test[:2].batches(2, subject.device))
    with FlopCounterMode(display=False) as counter, torch._C.DisableTorchFunction():
        subject.model(x)
    return counter.get_total_flops() / 2 + 3000 * subject.test.values_an_input
