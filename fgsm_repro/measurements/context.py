"""What a measurement is told beside its settings, and where it leaves what is not a row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import IO, Any, NamedTuple

from torch import Tensor

from fgsm_repro.measurements.subject import Subject
from fgsm_repro.results.statistics import Row

# This is told the share of a measurement that is done, and what it has found so far.
OnProgress = Callable[[float, str], None]


class PictureData(NamedTuple):
    """The arguments of the function in `render/pictures.py` that has this name."""

    kind: str
    parts: dict[str, Any]


@dataclass
class Measured:
    """All that an experiment's measurements found."""

    rows: list[Row] = field(default_factory=list)
    diagnostics: list[Row] = field(default_factory=list)
    by_class: list[Row] = field(default_factory=list)
    comparisons: list[Row] = field(default_factory=list)
    images: list[Row] = field(default_factory=list)
    samples: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    readings: dict[str, dict[str, Any]] = field(default_factory=dict)
    pictures: dict[str, PictureData] = field(default_factory=dict)
    files: dict[str, IO[bytes]] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)  # These are figures that could not be made.
    unfinished: bool = False


@dataclass(frozen=True)
class Context:
    name: str = "measurement"
    seed: int = 0
    eps: Sequence[float] = ()
    out: Measured = field(default_factory=Measured)
    # Where examples are made on one model and tested on others, these are the others.
    targets: Sequence[Subject] = ()
    # A rehearsal runs on two inputs and untrained nets, to find what the rows will be.
    rehearsal: bool = False
    on_progress: OnProgress = lambda share, found: None
    # The models measured so far leave here which inputs they got wrong, by their data.
    earlier: dict[str, tuple[Subject, dict[Any, Tensor]]] = field(default_factory=dict)

    def labels(self, subject: Subject) -> Row:
        return {"measurement": self.name, **subject.variant.labels(), "seed": self.seed}
