"""The size of a net's hidden activations, which grow under additive perturbations (section 6)."""

from fgsm_repro.config.measurements import Activations
from fgsm_repro.errors import BadInput
from fgsm_repro.measurements.context import Context
from fgsm_repro.measurements.subject import Subject
from fgsm_repro.models.layered import Layered
from fgsm_repro.results.statistics import Estimate, Row, fields


def measure(settings: Activations, subject: Subject, context: Context) -> list[Row]:
    """Give a row for each hidden layer, with the root mean square of its activations."""
    if not isinstance(model := subject.model, Layered):
        raise BadInput(
            f"it needs one layered network on its own data, which {subject.variant} is not."
        )
    squares, count = dict.fromkeys(range(1, len(model.stack)), 0.0), 0
    for x, _ in subject.batches(settings.limit):
        count += len(x)
        for layer in squares:
            squares[layer] += len(x) * float(model.below(layer, x).square().mean())
    return [
        {"layer": layer, "n": count} | fields(activation=Estimate((total / count) ** 0.5))
        for layer, total in squares.items()
    ]
