"""The data sets that have a name, a module each.

A module has a `DESCRIPTION`, and `pixels(train=...)`, which returns one half of it as bytes.
"""

from importlib import import_module
from typing import Protocol

from fgsm_repro.data.dataset import Description, Images


class BuiltIn(Protocol):
    DESCRIPTION: Description

    def pixels(self, *, train: bool) -> Images: ...


def named(name: str) -> BuiltIn:
    return import_module(f"{__name__}.{name.replace('-', '_')}")
