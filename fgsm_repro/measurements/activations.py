"""The size of a net's hidden activations, which grow under additive perturbations (section 6)."""

import torch

from fgsm_repro.measurements.errors import Batches
from fgsm_repro.models.layered import Layered
from fgsm_repro.report.statistics import Estimate, Row, fields


@torch.no_grad()
def activations(model: Layered, batches: Batches) -> list[Row]:
    """Return a row for each hidden layer, with the root mean square of its activations."""
    squares, count = dict.fromkeys(range(1, len(model.stack)), 0.0), 0
    for x, _ in batches:
        count += len(x)
        for layer in squares:
            squares[layer] += len(x) * float(model.below(layer, x).square().mean())
    return [
        {"layer": layer, "n": count} | fields(activation=Estimate((total / count) ** 0.5))
        for layer, total in squares.items()
    ]
