"""The settings of each kind of figure."""

from typing import Annotated, Literal

from fgsm_repro.config.base import SEVERAL, EpsList, Index, Settings
from fgsm_repro.config.labels import Labels, Quantity
from fgsm_repro.config.measurements import OnModels


class Plot(Settings):
    """A plot of the rows that match any of `rows`."""

    kind: Literal["curves", "heatmap", "bars"]
    rows: Annotated[list[Labels], *SEVERAL]
    x: str  # This is a label, such as eps, or a setting that a model varies.
    y: Annotated[list[Quantity], *SEVERAL]
    x_label: str | None = None
    logarithmic: bool = False
    caption: str | None = None


class Picture(OnModels):
    """A picture made from the models of the first seed."""

    kind: Literal["weights", "filters", "trace", "fooling", "examples"]
    label: Index = 0  # `trace` and `fooling` show this class.
    eps: EpsList | None = None
    clip: bool = False
    caption: str | None = None


class Samples(OnModels):
    """A few test digits with their signs and predictions, for the report's slider."""

    kind: Literal["samples"] = "samples"
    eps: EpsList | None = None


Figure = Plot | Picture
