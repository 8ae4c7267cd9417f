"""The data set that a recipe names."""

from fgsm_repro.config.recipe import Data
from fgsm_repro.data import cifar10, mnist
from fgsm_repro.data.dataset import Dataset


def load(data: Data) -> Dataset:
    whole = mnist.load() if data.name == "mnist" else cifar10.load()
    return whole.subset(data.images, data.classes)


def fetch(name: str) -> None:
    """Do now, once, what is slow or may fail: a download, and fitting the whitening."""
    if name == "cifar10":
        cifar10.fitted_whitening()
