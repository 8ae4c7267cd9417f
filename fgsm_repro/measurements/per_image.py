"""What an attack did to each input: `images.csv`, the error by class, and the examples."""

import math
import tempfile
import zipfile
from collections.abc import Mapping
from typing import IO

import numpy as np
import torch
from torch import Tensor

from fgsm_repro.attacks.batch import Trial
from fgsm_repro.data.dataset import DataSet, channels_first
from fgsm_repro.measurements.context import Context, PictureData
from fgsm_repro.measurements.pictures import as_pictures
from fgsm_repro.measurements.subject import Subject
from fgsm_repro.results.statistics import fields, rate

_SHOWN = 8


def _users_order(data: DataSet) -> list[int]:
    places = data.rows if data.places is None else np.asarray(data.places)[data.rows]
    return np.argsort(places).tolist()


def record(
    subject: Subject,
    data: DataSet,
    predicted: Mapping[Trial, Tensor],
    clean: Trial,
    last: Trial,
    context: Context,
) -> None:
    """Add a line for each input, and a row for each class."""
    y, names = data.labels, subject.classes.names
    smallest = torch.full((len(y),), math.inf, dtype=torch.float64)
    for trial, classes in predicted.items():
        smallest[classes != y] = smallest[classes != y].clamp(max=trial.eps)
    columns = [part.tolist() for part in (y, predicted[clean], predicted[last], smallest)]
    for index in _users_order(data):
        label, before, after, eps = (column[index] for column in columns)
        row = int(data.rows[index])
        line = {"image": data.files[row] if data.files else row, "label": label}
        line |= {
            "clean": before,
            "attacked": after,
            "smallest_eps": None if eps == math.inf else eps,
        }
        if names != list(map(str, range(len(names)))):
            line |= {
                "label_name": names[label],
                "clean_name": names[before],
                "attacked_name": names[after],
            }
        context.out.images.append(context.labels(subject) | line)
    counts = y.bincount().tolist()
    for trial in dict.fromkeys([clean, last]):
        mistakes = y[predicted[trial] != y].bincount(minlength=len(counts)).tolist()
        context.out.by_class += [
            context.labels(subject)
            | trial.labels
            | {"label": names[label], "n": count}
            | fields(error=rate(mistakes[label], count))
            for label, count in enumerate(counts)
            if count
        ]


class Examples:
    """Keeps the first few examples for a picture. If asked, it keeps them all, on the disk."""

    def __init__(self, data: DataSet, *, save: bool) -> None:
        self.values = data.values_an_input
        self.spool = tempfile.TemporaryFile() if save else None  # noqa: SIM115
        self.shown: list[tuple[Tensor, Tensor]] = []

    def add(self, x: Tensor, examples: Tensor) -> None:
        room = _SHOWN - len(self.shown)
        self.shown += zip(x[:room].cpu().clone(), examples[:room].cpu().clone(), strict=True)
        if self.spool:
            self.spool.write(examples.cpu().contiguous().numpy().data)

    def finish(
        self,
        subject: Subject,
        data: DataSet,
        before: Tensor | None,
        after: Tensor,
        trial: Trial,
        context: Context,
    ) -> None:
        out = context.out
        x, examples = map(torch.stack, zip(*self.shown, strict=True))
        images = channels_first(x)
        drawable = images is not None and min(images.shape[2:]) > 1
        if before is not None and drawable and "before-after" not in out.pictures:
            names = subject.classes.names
            parts = {
                "clean": as_pictures(x, subject),
                "attacked": as_pictures(examples, subject),
                "attack": trial.attack,
                "eps": trial.eps,
            }
            for key, classes in (("labels", data.labels), ("before", before), ("after", after)):
                parts[key] = [names[index] for index in classes[: len(x)].tolist()]
            out.pictures["before-after"] = PictureData("before_after", parts)
        if self.spool:
            # With several models, measurements or seeds, each has its own file, in their order.
            name = f"examples-{len(out.files) + 1}.npz" if out.files else "examples.npz"
            out.files[name] = self._archive(data)

    def _archive(self, data: DataSet) -> IO[bytes]:
        """Write the examples into an .npz in the user's own order, one at a time."""
        assert self.spool
        order, file = _users_order(data), tempfile.TemporaryFile()  # noqa: SIM115
        header = {"descr": np.dtype(np.float32).str, "fortran_order": False}
        with self.spool, zipfile.ZipFile(file, "w") as archive:
            with archive.open("x.npy", "w", force_zip64=True) as x:
                np.lib.format.write_array_header_1_0(
                    x, header | {"shape": (len(data), *data.shape)}
                )
                for index in order:
                    self.spool.seek(4 * self.values * index)
                    x.write(self.spool.read(4 * self.values))
            with archive.open("y.npy", "w") as y:
                np.lib.format.write_array(y, data.labels.numpy()[order])
        return file
