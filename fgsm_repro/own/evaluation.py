"""Attack a network on labelled images: what `fgsm-repro attack` and the Python API both call."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path

import torch
from torch import Tensor

from fgsm_repro import hardware
from fgsm_repro.data import arrays, cifar10, mnist
from fgsm_repro.data.arrays import Array, Labelled
from fgsm_repro.data.folders import Folder
from fgsm_repro.data.photos import Framing
from fgsm_repro.errors import BadInput
from fgsm_repro.measurements.errors import errors, trials
from fgsm_repro.own import diagnostics
from fgsm_repro.own.adapter import Adapter, Refusal, in_eval_mode
from fgsm_repro.own.catalogue import Network, classes_of
from fgsm_repro.own.settings import AttackSettings
from fgsm_repro.report.statistics import Row

Data = str | Path | tuple[Tensor | Array, Tensor | Array]

_PROBE = 2
# The most values and the most images. Small batches leave a GPU waiting for the host.
_CPU_BATCH, _GPU_BATCH = (2**21, 1000), (2**23, 10_000)


@dataclass(frozen=True)
class Outcome:
    """`rows` are as in `result.json`: the clean row, then one for each attack and eps.

    `diagnostics` are rows of the same kind on a small sample. `notes` say what they point to.
    """

    rows: list[Row]
    diagnostics: list[Row]
    notes: list[str]


def open_data(
    data: Data, settings: AttackSettings, limit: int | None, classes: list[int] | None = None
) -> Labelled | Folder:
    """Everything about the data that can be checked before there is a model."""
    keep_levels = bool(settings.bounds and settings.bounds[1] >= 255)
    opened: Labelled | Folder
    if isinstance(data, tuple):
        opened = arrays.from_memory(*data, limit=limit, keep_levels=keep_levels)
    elif data in ("mnist", "cifar10"):
        test = mnist.split(train=False) if data == "mnist" else cifar10.pixels(train=False)
        test = test.of_classes(classes) if classes else test
        levels = test.x.mul(255).round().byte() if data == "mnist" else test.x
        opened = arrays.from_memory(levels, test.y, limit=limit, keep_levels=keep_levels)
    elif Path(data).is_dir():
        if keep_levels:
            raise BadInput(
                "Photos are read into [0, 1]. For levels, give --std 1/255, not --bounds."
            )
        settings.check_units(0, 1)
        return Folder.scan(Path(data), limit)
    elif Path(data).exists():
        opened = arrays.from_npz(Path(data), limit=limit, keep_levels=keep_levels)
    else:
        raise BadInput(f"--data {data}: not mnist or cifar10, and no such file or folder.")
    settings.check_units(opened.lowest, opened.highest)
    return opened


def adapt_to_photos(
    network: Network, framing: Framing, read: Callable[[Framing], Tensor], device: torch.device
) -> tuple[Adapter, Framing]:
    """A model that refuses photos in colour gets them in grey."""
    refusals = []
    for channels in dict.fromkeys((framing.channels, 1)):
        tried = replace(framing, channels=channels)
        try:
            return Adapter(network.module, read(tried).to(device), network.mean, network.std), tried
        except Refusal as refusal:
            refusals.append(refusal)
    raise BadInput(f"{refusals[0]}\nIf it needs another size, give --size.")


def _from_folder(
    network: Network, folder: Folder, device: torch.device, probe: int, notes: list[str]
) -> tuple[Adapter, Labelled]:
    framing, sizes = network.framing, folder.sizes()
    if framing.size is None:
        height, width = sizes.most_common(1)[0][0]
        framing = replace(framing, size=(height, width))
        if len(sizes) > 1:
            notes.append(
                f"Photos were resized to the commonest size, {width} x {height}; see --size."
            )
    if folder.skipped:
        notes.append(f"Skipped {len(folder.skipped)} other file(s), such as {folder.skipped[0]}.")
    model, framing = adapt_to_photos(
        network, framing, lambda f: next(folder.pixels(f, probe)), device
    )
    classes = classes_of(network, model.classes, notes)
    names = [name for _, name in folder.files]
    indices = {name: classes.find(name, "The folder") for name in sorted(set(names))}
    return model, Labelled(
        torch.tensor([indices[n] for n in names]), partial(folder.pixels, framing)
    )


def adapt(
    network: Network, data: Labelled | Folder, device: torch.device, batch_size: int | None = None
) -> tuple[Adapter, Labelled]:
    notes: list[str] = []
    probe = min(batch_size or _PROBE, _PROBE)  # some models take one image at a time
    if isinstance(data, Folder):
        model, data = _from_folder(network, data, device, probe, notes)
    else:
        model = Adapter(
            network.module, next(data.pixels(probe)).to(device), network.mean, network.std
        )
    model.notes += notes
    for label in (int(data.labels.min()), int(data.labels.max())):
        if not 0 <= label < model.classes:
            raise BadInput(
                f"The label {label} is out of range: the model has {model.classes} classes, "
                f"0 to {model.classes - 1}."
            )
    return model, data


def device_of(network: Network) -> torch.device:
    tensors = chain(network.module.parameters(), network.module.buffers())
    return next((tensor.device for tensor in tensors), torch.device("cpu"))


def default_batch_size(data: Labelled, device: torch.device) -> int:
    values, images = _GPU_BATCH if device.type == "cuda" else _CPU_BATCH
    return min(max(values // data.values_an_image, 1), images)


def evaluate(
    network: Network,
    data: Labelled | Folder,
    settings: AttackSettings,
    batch_size: int | None = None,
    *,
    diagnose: bool = True,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Outcome:
    device = device_of(network)
    with in_eval_mode(network.module), hardware.measuring(device):
        model, images = adapt(network, data, device, batch_size)
        size, total = batch_size or default_batch_size(images, device), len(images.labels)
        wanted = diagnostics.sample_size(images.values_an_image) if diagnose else 0
        sample: list[tuple[Tensor, Tensor]] = []

        def batches() -> Iterator[tuple[Tensor, Tensor]]:
            for index, (x, y) in enumerate(images.batches(size, device)):
                if (room := wanted - index * size) > 0:
                    sample.append((x[:room], y[:room]))
                yield x, y
                on_progress(index * size + len(y), total)

        attacks = trials(["none", *settings.attacks], sorted(settings.eps), [settings.gradient])
        with model.attacked():
            rows = errors(model, batches(), attacks, bounds=settings.bounds)
        checks: list[Row] = []
        notes: list[str] = []
        if diagnose and (eps := max(settings.eps)) > 0:
            checks, notes = diagnostics.diagnose(model, sample, eps, settings.bounds, rows)
    return Outcome(rows, checks, model.notes + notes)
