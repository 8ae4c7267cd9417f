"""Build the network that a recipe describes."""

import math

import torch

from fgsm_repro.config import recipe as spec
from fgsm_repro.config.external import Module
from fgsm_repro.data import sources
from fgsm_repro.data.dataset import Description, Images
from fgsm_repro.errors import BadInput
from fgsm_repro.models.classifier import Limits, Trainable
from fgsm_repro.models.layered import ConvolutionLayer, Layer, Layered
from fgsm_repro.models.linear import Linear
from fgsm_repro.models.module import ModuleNetwork
from fgsm_repro.models.mpdbm import Mpdbm
from fgsm_repro.models.outputs import SOFTMAX, Sigmoid
from fgsm_repro.models.rbf import Rbf


def build(recipe: spec.Recipe, data: Description | None = None, seed: int = 0) -> Trainable:
    """Build a network that is ready to be initialised or loaded. Only a module needs the seed."""
    data = data or sources.describe(recipe)
    shape, classes, network = data.shape, len(data.class_names), recipe.network
    if isinstance(recipe.objective, spec.ClosedForm) and classes != 2:
        raise BadInput("The closed-form objective needs two classes.")
    if len(shape) != 3 and (recipe.data.augment or getattr(network, "convolutions", None)):
        raise BadInput(f"Convolutions and augment need images, but the data's shape is {shape}.")
    match network:
        case spec.Linear():
            return Linear(math.prod(shape), classes)
        case spec.Rbf():
            return Rbf(math.prod(shape), classes, network.initial_precision)
        case spec.Mpdbm():
            return Mpdbm(math.prod(shape), classes, **network.model_dump(exclude={"kind"}))
        case spec.Layered():
            return _layered(network, shape, classes)
        case Module():
            return ModuleNetwork(network, data, seed)


def initialised(recipe: spec.Recipe, seed: int, images: Images) -> Trainable:
    """Build a network with its starting weights. Some take them from the training images."""
    model = build(recipe, seed=seed)
    with torch.no_grad():
        model.initialise(torch.Generator().manual_seed(seed), images.x, images.y)
    return model


def _layered(network: spec.Layered, shape: tuple[int, ...], classes: int) -> Layered:
    relu = network.activation == "relu"
    layers: list[Layer] = []
    probe = torch.zeros(1, *shape)
    for conv in network.convolutions:
        if min(probe.shape[2:]) + 2 * conv.pad - conv.kernel + 1 < conv.pool:
            raise BadInput("A convolution's pool must fit its output.")
        if conv.stride > conv.pool:
            raise BadInput("A convolution's pool must cover its stride.")
        layers.append(
            ConvolutionLayer(
                (probe.shape[1], conv.kernel, conv.kernel),
                conv.channels,
                1 if relu else conv.pieces,
                Limits(conv.max_norm, conv.rate_scale),
                relu=relu,
                pad=conv.pad,
                pool=conv.pool,
                stride=conv.stride,
            )
        )
        probe = layers[-1](probe).detach()
    inputs, pieces = probe.numel(), 1 if relu else network.pieces
    for _ in range(network.layers):
        layers.append(Layer((inputs,), network.units, pieces, Limits(network.max_norm), relu=relu))
        inputs = network.units
    layers.append(Layer((inputs,), classes, 1, Limits(network.output_max_norm)))
    return Layered(
        layers,
        Sigmoid() if network.output == "sigmoid" else SOFTMAX,
        keep_input=network.keep_input,
        keep_hidden=network.keep_hidden,
        initial_range=network.initial_range,
    )
