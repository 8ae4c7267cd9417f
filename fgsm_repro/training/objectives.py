"""The losses that training lowers. Each is a mean over the batch, in float32."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from fgsm_repro.attacks.budget import Box
from fgsm_repro.attacks.directions import rotate, scaled
from fgsm_repro.attacks.gradients import loss_gradient
from fgsm_repro.attacks.pgd import default_step_size, pgd_step
from fgsm_repro.config import recipe as spec
from fgsm_repro.models.classifier import Trainable
from fgsm_repro.models.linear import Linear
from fgsm_repro.models.mpdbm import Mpdbm, Query
from fgsm_repro.models.noise import Noise
from fgsm_repro.models.outputs import one_hot
from fgsm_repro.names import Bounds, GradientKind

# Given inputs, labels and a layer, this returns the layer's activations and the gradient there.
GradientAt = Callable[[Tensor, Tensor, int, GradientKind, Noise | None], tuple[Tensor, Tensor]]


class TrainingBatch(NamedTuple):
    """Most objectives are a weighted cross-entropy on inputs that they make from the batch."""

    inputs: Tensor
    targets: Tensor  # (N, classes)
    weights: Tensor | float  # (N, 1), or the same for all
    layer: int = 0
    shift: Tensor | None = None  # added to the activations of that hidden layer


def batch_loss(
    objective: spec.Objective,
    model: Trainable,
    x: Tensor,
    y: Tensor,
    noise: Noise,
    bounds: Bounds | None = None,
    gradient_at: GradientAt | None = None,
) -> Tensor:
    if isinstance(objective, spec.ClosedForm):
        assert isinstance(model, Linear)
        return adversarial_logistic(objective.eps, model, x, y)
    if isinstance(objective, spec.MultiPrediction):
        assert isinstance(model, Mpdbm)
        return multi_prediction(objective.masked, model, x, y, noise)
    if isinstance(objective, spec.Adversarial) and objective.differentiable:
        return differentiable_adversarial(objective, model, x, y, noise)
    gradient_at = gradient_at or partial(autograd_gradient, model)
    batch = make_batch(objective, model, gradient_at, x, y, noise, bounds)
    hidden = model.below(batch.layer, batch.inputs, noise)
    if batch.shift is not None:
        hidden = hidden + batch.shift
    scores = model.above(batch.layer, hidden, noise).float()
    return (model.output.cross_entropy(scores, batch.targets)[:, None] * batch.weights).sum()


def autograd_gradient(
    model: Trainable, x: Tensor, y: Tensor, layer: int, kind: GradientKind, noise: Noise | None
) -> tuple[Tensor, Tensor]:
    """Return the activations of a layer, and the gradient of the loss there."""
    with torch.no_grad():
        point = model.below(layer, x, noise)
    above = partial(model.above, layer, noise=noise)
    return point, loss_gradient(above, model.output, point, y, kind)[1]


def make_batch(
    objective: spec.Objective,
    model: Trainable,
    gradient_at: GradientAt,
    x: Tensor,
    y: Tensor,
    noise: Noise,
    bounds: Bounds | None,
) -> TrainingBatch:
    clean = TrainingBatch(x, one_hot(y, model.classes).float(), 1 / x.shape[0])
    match objective:
        case spec.Noisy():
            return clean._replace(inputs=noisy(objective, x, noise))
        case spec.Adversarial(iterated=True):
            within = bounds if objective.clip else None
            examples = iterated_examples(objective, x, y, gradient_at, noise, within)
            if objective.alpha == 0:
                return clean._replace(inputs=examples)
            return _mix(objective.alpha, clean, examples, clean.targets)
        case spec.Adversarial():
            return adversarial(objective, clean, y, gradient_at, noise)
        case spec.Rubbish():
            # Appendix A puts beside each image a draw from N(0, I) that belongs to no class.
            targets = torch.full_like(clean.targets, model.output.rubbish_target(model.classes))
            return _mix(objective.alpha, clean, noise.normal(x), targets)
    return clean


def _mix(alpha: float, clean: TrainingBatch, inputs: Tensor, targets: Tensor) -> TrainingBatch:
    """Make one batch whose loss is alpha * J(clean) + (1 - alpha) * J(inputs)."""
    count = inputs.shape[0]
    weights = [targets.new_full((count, 1), share / count) for share in (alpha, 1 - alpha)]
    return TrainingBatch(
        torch.cat([clean.inputs, inputs]), torch.cat([clean.targets, targets]), torch.cat(weights)
    )


def noisy(objective: spec.Noisy, x: Tensor, noise: Noise) -> Tensor:
    """Move each pixel by +-eps, or by U(-eps, eps), as the controls of section 6 do."""
    draw = noise.uniform(x)
    draw = draw.sign_() if objective.distribution == "sign" else draw
    return draw.mul_(objective.eps).add_(x).to(x.dtype)


def _perturbation(objective: spec.Adversarial, point: Tensor, gradient: Tensor) -> Tensor:
    """Return what is added to the input, or to a hidden layer's activations."""
    match objective.direction:
        case "sign":
            return gradient.sign_().mul_(objective.eps)
        case "scaled":
            return (scaled(gradient.float()) * objective.eps).to(point.dtype)
        case "rotation":
            return (rotate(point.float(), gradient.float(), objective.eps) - point).to(point.dtype)


def adversarial(
    objective: spec.Adversarial,
    clean: TrainingBatch,
    y: Tensor,
    gradient_at: GradientAt,
    noise: Noise,
) -> TrainingBatch:
    """Make the batch for alpha * J(x) + (1 - alpha) * J(x + eps * sign(dJ/dx)), of section 6.

    No gradient flows through the perturbation, which may also be scaled, rotated or hidden.
    """
    x, layer = clean.inputs, objective.layer
    masks = {False: None, True: noise, "shared": noise.first_half()}[objective.dropout]
    point, gradient = gradient_at(x, y, layer, objective.gradient, masks)
    change = _perturbation(objective, point, gradient)
    if layer == 0:
        return _mix(objective.alpha, clean, x + change, clean.targets)
    shift = torch.cat([torch.zeros_like(change), change])
    return _mix(objective.alpha, clean, x, clean.targets)._replace(layer=layer, shift=shift)


def iterated_examples(
    objective: spec.Adversarial,
    x: Tensor,
    y: Tensor,
    gradient_at: GradientAt,
    noise: Noise,
    bounds: Bounds | None,
) -> Tensor:
    """Make training examples by PGD's steps, of which Wong's and de Jorge's methods take one."""
    eps, steps, random_start = objective.eps, objective.steps, objective.start == "random"
    if eps == 0:
        return x
    step_size = objective.step_size
    if step_size is None:
        step_size = default_step_size(eps, max(steps, 2)) if steps > 1 or random_start else eps
    radius = eps if objective.projection == "eps" else math.inf
    box, examples = Box.around(x.float(), radius, bounds), x.float()
    if random_start:
        examples = noise.uniform(x).mul_(eps * objective.start_range).add_(x)
        if objective.clip_start and bounds:
            examples.clamp_(*bounds)
    for _ in range(steps):
        masks = noise if objective.dropout else None
        _, gradient = gradient_at(examples.to(x.dtype), y, 0, objective.gradient, masks)
        examples = pgd_step(examples, gradient, step_size, box)
    return examples.to(x.dtype)


def differentiable_adversarial(
    objective: spec.Adversarial, model: Trainable, x: Tensor, y: Tensor, noise: Noise
) -> Tensor:
    """Return the adversarial loss of section 6 with the adversary's reaction in its gradient.

    The perturbation is a function of the weights here, so its own gradient is differentiated.
    """
    layer, output = objective.layer, model.output
    masks = noise if objective.dropout else None
    with torch.enable_grad():
        point = model.below(layer, x.detach().requires_grad_(), masks)
        scores = model.above(layer, point, masks).float()
        at_scores = output.gradient(scores, y, objective.gradient)
        (gradient,) = torch.autograd.grad(scores, point, at_scores, create_graph=True)
    if objective.dropout != "shared":
        scores = model(x, noise).float()
    attacked = model.above(layer, point + _perturbation(objective, point, gradient), noise).float()
    clean_loss, attacked_loss = output.loss(scores, y).mean(), output.loss(attacked, y).mean()
    return objective.alpha * clean_loss + (1 - objective.alpha) * attacked_loss


def adversarial_logistic(eps: float, model: Linear, x: Tensor, y: Tensor) -> Tensor:
    """Return softplus(eps * |w|_1 - y * (w.x + b)) for y = +-1, section 5.

    The paper prints y * (eps * |w|_1 - w.x - b), which rewards large weights where y = -1.
    """
    margin = (2 * y - 1) * model(x)[:, 1].float()
    return F.softplus(eps * model.weight.float().abs().sum() - margin).mean()


def multi_prediction(masked: float, model: Mpdbm, x: Tensor, y: Tensor, noise: Noise) -> Tensor:
    """Hide some pixels and perhaps the label, infer them, and score the inference, per pixel."""
    grey = x.flatten(1)
    pixels = (noise.uniform(grey) < 2 * grey.float() - 1).to(x.dtype)
    query = Query(
        pixels_masked=noise.mask(grey, masked),
        label_masked=noise.mask(grey[:, :1], masked),
        label=one_hot(y, model.classes).to(x.dtype),
    )
    pixel_logits, label_logits = model.infer(pixels, query)
    on_pixels = F.binary_cross_entropy_with_logits(
        pixel_logits.float(), pixels.float(), query.pixels_masked.float(), reduction="sum"
    )
    on_label = (model.output.loss(label_logits.float(), y) * query.label_masked[:, 0]).sum()
    return (on_pixels + on_label) / pixels.numel()
