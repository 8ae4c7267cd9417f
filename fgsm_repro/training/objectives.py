"""The losses that training lowers. Each is a mean over the batch, in float32."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from fgsm_repro.attacks.gradients import loss_gradient, rotate, scaled
from fgsm_repro.config import recipe as spec
from fgsm_repro.models.classifier import Trainable
from fgsm_repro.models.linear import Linear
from fgsm_repro.models.mpdbm import Mpdbm, Query
from fgsm_repro.models.noise import Noise
from fgsm_repro.models.outputs import one_hot
from fgsm_repro.names import Gradient

Slope = Callable[[Tensor, Tensor, int, Gradient, Noise | None], tuple[Tensor, Tensor]]


class Lesson(NamedTuple):
    """Most objectives are a weighted cross-entropy on inputs that they make from the batch."""

    inputs: Tensor
    targets: Tensor  # (N, classes)
    weights: Tensor | float  # (N, 1), or the same for all
    layer: int = 0
    shift: Tensor | None = None  # added to the activations of that hidden layer


def batch_loss(
    objective: spec.Objective, model: Trainable, x: Tensor, y: Tensor, noise: Noise
) -> Tensor:
    if isinstance(objective, spec.ClosedForm):
        assert isinstance(model, Linear)
        return adversarial_logistic(objective.eps, model, x, y)
    if isinstance(objective, spec.MultiPrediction):
        assert isinstance(model, Mpdbm)
        return multi_prediction(objective.masked, model, x, y, noise)
    if isinstance(objective, spec.Adversarial) and objective.differentiable:
        return differentiable_adversarial(objective, model, x, y, noise)
    lesson = make_lesson(objective, model, partial(autograd_slope, model), x, y, noise)
    hidden = model.below(lesson.layer, lesson.inputs, noise)
    if lesson.shift is not None:
        hidden = hidden + lesson.shift
    scores = model.above(lesson.layer, hidden, noise).float()
    return (model.output.cross_entropy(scores, lesson.targets)[:, None] * lesson.weights).sum()


def autograd_slope(
    model: Trainable, x: Tensor, y: Tensor, layer: int, gradient: Gradient, noise: Noise | None
) -> tuple[Tensor, Tensor]:
    """The activations of a layer, and the gradient of the loss there."""
    with torch.no_grad():
        point = model.below(layer, x, noise)
    above = partial(model.above, layer, noise=noise)
    return point, loss_gradient(above, model.output, point, y, gradient)[1]


def make_lesson(
    objective: spec.Objective, model: Trainable, slope: Slope, x: Tensor, y: Tensor, noise: Noise
) -> Lesson:
    clean = Lesson(x, one_hot(y, model.classes).float(), 1 / x.shape[0])
    match objective:
        case spec.Noisy():
            return clean._replace(inputs=noisy(objective, x, noise))
        case spec.Adversarial():
            return adversarial(objective, clean, y, slope, noise)
        case spec.Rubbish():
            # Appendix A: beside each image, a draw from N(0, I) that belongs to no class.
            targets = torch.full_like(clean.targets, model.output.rubbish_target(model.classes))
            return _mix(objective.alpha, clean, noise.normal(x), targets)
    return clean


def _mix(alpha: float, clean: Lesson, inputs: Tensor, targets: Tensor) -> Lesson:
    """alpha * J(clean) + (1 - alpha) * J(inputs), as one batch."""
    count = inputs.shape[0]
    weights = [targets.new_full((count, 1), share / count) for share in (alpha, 1 - alpha)]
    return Lesson(
        torch.cat([clean.inputs, inputs]), torch.cat([clean.targets, targets]), torch.cat(weights)
    )


def noisy(objective: spec.Noisy, x: Tensor, noise: Noise) -> Tensor:
    """The controls of section 6: each pixel moves by +-eps, or by U(-eps, eps)."""
    draw = noise.uniform(x)
    draw = draw.sign_() if objective.distribution == "sign" else draw
    return draw.mul_(objective.eps).add_(x).to(x.dtype)


def _perturbation(objective: spec.Adversarial, point: Tensor, slope: Tensor) -> Tensor:
    """Return what is added to the input, or to a hidden layer's activations."""
    match objective.direction:
        case "sign":
            return slope.sign_().mul_(objective.eps)
        case "scaled":
            return (scaled(slope.float()) * objective.eps).to(point.dtype)
        case "rotation":
            return (rotate(point.float(), slope.float(), objective.eps) - point).to(point.dtype)


def adversarial(
    objective: spec.Adversarial, clean: Lesson, y: Tensor, slope_at: Slope, noise: Noise
) -> Lesson:
    """alpha * J(x) + (1 - alpha) * J(x + eps * sign(dJ/dx)), section 6, and its variants.

    No gradient flows through the perturbation.
    """
    x, layer = clean.inputs, objective.layer
    masks = {False: None, True: noise, "shared": noise.first_half()}[objective.dropout]
    point, slope = slope_at(x, y, layer, objective.gradient, masks)
    change = _perturbation(objective, point, slope)
    if layer == 0:
        return _mix(objective.alpha, clean, x + change, clean.targets)
    shift = torch.cat([torch.zeros_like(change), change])
    return _mix(objective.alpha, clean, x, clean.targets)._replace(layer=layer, shift=shift)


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
        at_scores = output.slope(scores, y, objective.gradient)
        (slope,) = torch.autograd.grad(scores, point, at_scores, create_graph=True)
    if objective.dropout != "shared":
        scores = model(x, noise).float()
    attacked = model.above(layer, point + _perturbation(objective, point, slope), noise).float()
    clean_loss, attacked_loss = output.loss(scores, y).mean(), output.loss(attacked, y).mean()
    return objective.alpha * clean_loss + (1 - objective.alpha) * attacked_loss


def adversarial_logistic(eps: float, model: Linear, x: Tensor, y: Tensor) -> Tensor:
    """softplus(eps * |w|_1 - y * (w.x + b)) for y = +-1, section 5.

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
