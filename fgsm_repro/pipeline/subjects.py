"""Bringing each model of an experiment together with its data."""

from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import torch
from torch import nn

from fgsm_repro import hardware
from fgsm_repro.config.data import BUILT_IN, DataSettings
from fgsm_repro.config.external import ModuleSettings
from fgsm_repro.config.models import Loaded, Model
from fgsm_repro.config.recipe import Recipe
from fgsm_repro.config.vary import Variant
from fgsm_repro.data import sources
from fgsm_repro.data.classes import Classes
from fgsm_repro.data.dataset import DataSet
from fgsm_repro.data.photo_sets import PhotoSet
from fgsm_repro.errors import BadInput
from fgsm_repro.measurements.subject import Subject, batch_size_for
from fgsm_repro.models.classifier import Classifier
from fgsm_repro.models.external import sources as model_sources
from fgsm_repro.models.external import weights
from fgsm_repro.models.external.adapter import Adapter, Known
from fgsm_repro.models.external.caller import DoesNotTake
from fgsm_repro.models.external.model import ExternalModel, stated_classes
from fgsm_repro.models.external.surroundings import in_eval_mode, seeded
from fgsm_repro.models.networks import build
from fgsm_repro.pipeline import own_nets
from fgsm_repro.pipeline.trainings import Trainings
from fgsm_repro.scheduling import plan, trained
from fgsm_repro.training.loop import Log


@dataclass(frozen=True)
class Given:
    """What a caller holds in memory, in place of the model or the data that the config names."""

    module: nn.Module | None = None
    data: Any = None


class Subjects:
    """Makes subjects. A loaded model and a data set are each opened once, however often used."""

    def __init__(
        self, trainings: Trainings, cleanup: ExitStack, given: Given | None = None
    ) -> None:
        self.trainings, self.device, self.cleanup = trainings, trainings.device, cleanup
        self.given = given or Given()
        self.limit: int | None = None  # No measurement reads further into the data than this.
        self._data: dict[str, DataSet | PhotoSet] = {}
        self._loaded: dict[str, Subject] = {}

    def get(self, variant: Variant, seed: int, *, untrained: bool = False) -> Subject:
        """Return a subject. An `untrained` net has its starting form, and needs no store."""
        settings = variant.settings
        with hardware.ordinary_modes():
            if isinstance(settings, Model):
                subject = self._trained(variant, settings, seed, untrained)
            else:
                key = settings.model_dump_json(exclude={"data": {"sample"}})
                if key not in self._loaded:
                    self._loaded[key] = self._load(variant, settings)
                subject = replace(self._loaded[key], variant=variant)
        if settings.data and (count := settings.data.sample):
            key = f"{subject.data_key} {count}"
            return replace(subject, test=subject.test.sample(count), data_key=key)
        return subject

    def _open(self, data: DataSettings) -> tuple[str, DataSet | PhotoSet]:
        """Open a model's test data, and return it with a key that identifies it."""
        source = data.test or data.name
        key = f"{source} {data.bounds or (0.0, 1.0)} {data.scale} {data.size}"
        if key not in self._data:
            limit = None if data.classes or data.sample else self.limit
            given = source if self.given.data is None else self.given.data
            opened = given if isinstance(given, PhotoSet) else sources.open_data(given, data, limit)
            self._data[key] = opened
        return f"{key} {data.classes}", self._data[key]

    def _trained(self, variant: Variant, model: Model, seed: int, untrained: bool) -> Subject:
        recipe, store, logs = model.recipe, self.trainings.store, list[Log]()
        if untrained:
            members = [build(recipe).eval().requires_grad_(False)] * min(model.members, 2)
        else:
            jobs = plan.members(variant, seed, self.trainings.backend)
            members = [trained.from_store(job, store).network for job in jobs]
            logs = [log for job in (jobs[0].search, jobs[0]) if job and (log := store.log(job))]
        net = own_nets.joined(members, model).to(self.device)
        subject = self._own_net(variant, net, recipe, model.data, ModuleSettings())
        return replace(
            subject, training_set=partial(self._training_set, recipe, subject), logs=logs
        )

    def _training_set(self, recipe: Recipe, subject: Subject) -> DataSet:
        """Return the training inputs, if the model as it is tested can take them."""
        whole = sources.training_set(recipe)
        if (whole.shape, sources.is_whitened(recipe)) != (subject.test.shape, subject.whitened):
            raise BadInput(f"The training and test inputs of {subject.variant} differ in form.")
        return whole

    def _own_net(
        self,
        variant: Variant,
        net: Classifier,
        recipe: Recipe,
        data: DataSettings,
        stated: ModuleSettings,
    ) -> Subject:
        described = sources.describe(recipe)
        if data.test or data.bounds or data.scale or data.size:
            external = own_nets.as_external(net, recipe, described)
            return self._adapted(
                variant, replace(external, module=external.module.to(self.device)), data, stated
            )
        if whitened := sources.is_whitened(recipe):
            key, test = f"whitened {data.classes}", sources.whitened(train=False)
        else:
            key, opened = self._open(data)
            assert isinstance(opened, DataSet)
            test = opened
        test = test.of_classes(data.classes) if data.classes else test
        classes = Classes.named(described.class_names)
        return Subject(variant, net, test, classes, self.device, key, whitened=whitened)

    def _load(self, variant: Variant, settings: Loaded) -> Subject:
        load, data = settings.load, settings.data
        if data and (data.train or data.images or data.augment):
            raise BadInput(f"{variant} is loaded, so its data takes no train, images or augment.")
        data = data and data.model_copy(update={"size": load.size or data.size})
        if data:
            self._open(data)  # Bad data is found before a model is downloaded or trained.
        if self.given.module is not None:
            external = ExternalModel(self.given.module)
        elif own_nets.is_ours(load.model):
            external, recipe = own_nets.load(load, self.trainings)
            data = own_nets.data_for(recipe, data)
        else:
            # A model with no weights of its own must still be the same one at every run.
            with seeded(0, self.device):
                external = model_sources.load(load.model, load)
        if data is None:
            raise BadInput(f"{variant} needs `data`, such as data: {{test: test.npz}}.")
        if self.given.module is None:
            external.module.to(self.device)
        if load.classes:
            external = replace(external, classes=stated_classes(load.classes))
        self.cleanup.enter_context(in_eval_mode(external.module))
        return self._adapted(variant, external, data, load, load.batch_size)

    def _adapted(
        self,
        variant: Variant,
        external: ExternalModel,
        data: DataSettings,
        stated: ModuleSettings,
        batch_size: int | None = None,
    ) -> Subject:
        """Settle how a model reads its data, and how the data's labels meet the model's classes."""
        key, opened = self._open(data)
        mean, std = stated.mean or external.mean, stated.std or external.std
        stated = stated.model_copy(update={"mean": mean, "std": std})
        built_in = (data.test or data.name) in BUILT_IN and self.given.data is None
        model, test = self._first_fit(external, opened, data, stated, batch_size, built_in)
        notes = []
        if isinstance(opened, PhotoSet):
            classes = external.classes_for(model.classes, named_labels=True)
            if opened.labelled:
                numbers = classes.find_all(opened.classes, from_folders=opened.from_folders)
                test = replace(test, labels=torch.tensor(numbers)[test.labels], class_names=None)
            test = test.of_classes(data.classes) if data.classes else test
            if opened.skipped:
                notes.append(
                    f"Skipped {len(opened.skipped)} other file(s), such as {opened.skipped[0]}."
                )
        else:
            classes = external.classes_for(model.classes, named_labels=False)
            if not classes.aliases and test.class_names and len(test.class_names) == model.classes:
                classes = Classes.named(test.class_names)
        for label in (int(test.labels.min()), int(test.labels.max())):
            if not 0 <= label < model.classes:
                raise BadInput(
                    f"The label {label} is out of range: the model has {model.classes} classes, "
                    f"0 to {model.classes - 1}."
                )
        readings = test.readings | {"bounds": test.bounds and list(test.bounds)}
        readings |= {name: value for name, value in (("mean", mean), ("std", std)) if value}
        readings |= model.readings | external.readings | {"classes": _class_order(classes, opened)}

        def checksums() -> dict[str, Any]:
            found = {
                "weights": weights.checksum(external.module.state_dict()),
                "data": test.checksum(),
            }
            return found | {"source": external.source_checksums}

        return Subject(
            variant,
            model,
            test,
            classes,
            self.device,
            key,
            batch_size,
            readings=readings,
            notes=notes,
            checksums=checksums,
        )

    def _first_fit(
        self,
        external: ExternalModel,
        opened: DataSet | PhotoSet,
        data: DataSettings,
        stated: ModuleSettings,
        batch_size: int | None,
        built_in: bool,
    ) -> tuple[Adapter, DataSet]:
        """Adapt a model to the first form of the data that it takes. Photos come in two."""
        if is_photos := isinstance(opened, PhotoSet):
            forms = [opened.framed(framing) for framing in opened.framings(external.framing)]
        else:
            forms = [opened.of_classes(data.classes) if data.classes else opened]
        named, refusals = external.own_classes(), []
        for form in (form for form in forms if len(form)):
            first = form[: self.limit]
            x, y = next(first.batches(batch_size_for(first, self.device, batch_size), self.device))
            known = Known(
                bounds=form.bounds,
                labels=None if is_photos else y,
                classes=named.count if named else None,
                shape=external.shape,
                channels_first=is_photos or built_in,
                batch_size=batch_size,
                exported_batch_size=external.batch_size,
            )
            try:
                with hardware.measuring(self.device), seeded(0, self.device):
                    return Adapter(external.module, x, stated, known), form
            except DoesNotTake as refusal:
                refusals.append(str(refusal))
        if not refusals:
            raise BadInput(f"The test data has no input of the classes {data.classes}.")
        hint = "If it needs another size, give --size." if is_photos else ""
        raise BadInput(f"{refusals[0]}\n{hint}".strip())


def _class_order(classes: Classes, opened: DataSet | PhotoSet) -> str:
    if classes.assumed:
        return "1,000, taken to be ImageNet's"
    if isinstance(opened, PhotoSet) and opened.labelled:
        return f"{classes.count}, by the labels' {'names' if classes.aliases else 'numbers'}"
    return str(classes.count)
