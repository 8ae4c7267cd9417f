"""Carrying out the measurements and gathering the pictures that a config names."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib import import_module
from typing import Any

from fgsm_repro import hardware
from fgsm_repro.config.data import DataSettings
from fgsm_repro.config.experiment import Experiment
from fgsm_repro.config.external import Load
from fgsm_repro.config.figures import Picture
from fgsm_repro.config.measurements import History, OnImages, OnModels, Photo
from fgsm_repro.config.models import Loaded
from fgsm_repro.config.vary import Variant
from fgsm_repro.data import photos
from fgsm_repro.data.photo_sets import unlabelled
from fgsm_repro.errors import BadInput
from fgsm_repro.kernels import faster_kernels
from fgsm_repro.measurements import pictures
from fgsm_repro.measurements.context import Context, Measured, OnProgress
from fgsm_repro.measurements.history import records_of
from fgsm_repro.measurements.subject import Subject
from fgsm_repro.models.external.adapter import Adapter
from fgsm_repro.models.external.surroundings import seeded
from fgsm_repro.pipeline.subjects import Given, Subjects
from fgsm_repro.results.rows import complete
from fgsm_repro.results.statistics import Row
from fgsm_repro.training.history import collapse

# A rehearsal replaces these settings, wherever a measurement has them.
_REHEARSED = {"limit": 2, "count": 2, "steps": 1, "restarts": 1, "budget": 1e-6}
_REHEARSED |= dict.fromkeys(["diagnose", "per_image", "save_examples"], False)


def reach(experiment: Experiment) -> int | None:
    """Return how many test inputs are read at most, or None if it may be all of them."""
    if experiment.samples or any(isinstance(f, Picture) for f in experiment.figures.values()):
        return None
    limits = [m.limit for m in experiment.measurements.values() if isinstance(m, OnImages)]
    return None if None in limits or not limits else max(filter(None, limits))


@contextmanager
def _naming(part: str, *, wanted: bool) -> Iterator[None]:
    """Say which measurement or figure an error belongs to."""
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{part}: {error}") if wanted else error from error.__cause__


class Measuring:
    """One pass over an experiment's seeds. A rehearsal has untrained nets and two inputs."""

    def __init__(
        self,
        experiment: Experiment,
        subjects: Subjects,
        *,
        rehearsal: bool = False,
        on_progress: OnProgress = lambda share, found: None,
    ) -> None:
        self.experiment, self.subjects = experiment, subjects
        self.rehearsal, self.on_progress = rehearsal, on_progress
        self.out, self.checksums = Measured(), dict[str, Callable[[], dict[str, Any]]]()
        self._made: dict[str, Subject] = {}

    def run(self) -> Measured:
        experiment = self.experiment
        for seed in experiment.seed_range[: 1 if self.rehearsal else None]:
            self._made.clear()
            # Models are made first, since a recipe that is loaded by name may need training.
            for variant in experiment.variants:
                self._subject(variant, seed)
            with hardware.measuring(self.subjects.device), self._kernels():
                for name, settings in experiment.measurements.items():
                    with _naming(f"measurements.{name}", wanted=self.rehearsal):
                        self._measure(name, settings, seed)
                    if self.out.unfinished:
                        return self.out
                if seed == experiment.first_seed:
                    self._gather_pictures(seed)
        self.out.notes[:] = dict.fromkeys(self.out.notes)
        return self.out

    def _kernels(self) -> AbstractContextManager[Any]:
        """Give our own nets the faster kernels. An adapter brings them for its module alone."""
        if all(isinstance(subject.model, Adapter) for subject in self._made.values()):
            return nullcontext()
        return faster_kernels(self.subjects.device)

    def _subject(self, variant: Variant, seed: int) -> Subject:
        if (name := str(variant)) not in self._made:
            subject = self._made[name] = self.subjects.get(variant, seed, untrained=self.rehearsal)
            self.out.notes += subject.notes
            if subject.readings and name not in self.out.readings:
                self.out.readings[name], self.checksums[name] = subject.readings, subject.checksums
            if how := collapse(records_of(subject)):
                self.out.notes.append(f"The training of {name}, seed {seed}, collapsed: {how}.")
        return self._made[name]

    def _chosen(self, names: list[str], seed: int) -> list[Subject]:
        return [self._subject(variant, seed) for variant in self.experiment.variants_of(names)]

    def _photo_subject(self, settings: Photo) -> Subject:
        data = DataSettings(test=settings.photo)
        given = Given(data=unlabelled([photos.SHIPPED / f"{settings.photo}.png"], data))
        subjects = Subjects(self.subjects.trainings, self.subjects.cleanup, given)
        return subjects.get(
            Variant(settings.model, Loaded(load=Load(model=settings.model), data=data)), 0
        )

    def _measure(self, name: str, settings: Any, seed: int) -> None:
        experiment = self.experiment
        measure = import_module(f"fgsm_repro.measurements.{settings.kind}").measure
        if isinstance(settings, OnModels):
            targets = self._chosen(experiment.models_of(settings), seed)
            sources = self._chosen(experiment.sources_of(settings), seed)
        else:
            targets, sources = [self._photo_subject(settings)], []
        if self.rehearsal:
            smaller = {k: v for k, v in _REHEARSED.items() if k in type(settings).model_fields}
            settings = settings.model_copy(update=smaller)
        context = Context(
            name,
            seed,
            experiment.eps_of(settings),
            self.out,
            targets,
            self.rehearsal,
            self.on_progress,
        )
        for subject in sources or targets:
            is_random = any(each.model.draws > 1 for each in (subject, *targets))
            with seeded(seed, subject.device) if is_random else nullcontext():
                rows = measure(settings, subject, context)
            if not self.rehearsal:
                subject.model.check_gradients()
            labels = subject.variant.labels("source" if sources else "model")
            labels |= {} if sources else self._outcome_of_training(subject)
            self.out.rows += [self._finished(labels | row, name, seed) for row in rows]
            if self.out.unfinished:
                return

    def _outcome_of_training(self, subject: Subject) -> Row:
        """Where an experiment looks at histories, each row says whether its net collapsed."""
        if subject.logs and any(
            isinstance(m, History) for m in self.experiment.measurements.values()
        ):
            return {"collapsed": collapse(records_of(subject)) is not None}
        return {}

    def _finished(self, row: Row, name: str, seed: int) -> Row:
        if "collapse" in row:
            row = row | {"collapsed": None}  # This row's mean over all seeds is the share.
        if self.rehearsal:
            # A rehearsal needs to know which quantities a row has, so it adds no null ones.
            return {"measurement": name, "seed": seed, "clipped": False} | row
        return complete(row, measurement=name, seed=seed)

    def _gather_pictures(self, seed: int) -> None:
        experiment = self.experiment
        for name, figure in experiment.figures.items():
            if isinstance(figure, Picture):
                with self._figure(f"figures.{name}"):
                    chosen = self._chosen(experiment.models_of(figure), seed)
                    sizes = experiment.eps_of(figure)
                    self.out.pictures[name] = pictures.gather(
                        figure, chosen, sizes, rehearsal=self.rehearsal
                    )
        if experiment.samples:
            with self._figure("samples"):
                chosen = self._chosen(experiment.models_of(experiment.samples), seed)
                self.out.samples = pictures.samples(chosen, experiment.eps_of(experiment.samples))

    @contextmanager
    def _figure(self, name: str) -> Iterator[None]:
        """Refuse a figure in a rehearsal. Later, one that fails must not lose the numbers."""
        try:
            with _naming(name, wanted=self.rehearsal), seeded(0, self.subjects.device):
                yield
        except Exception as error:
            if self.rehearsal:
                raise
            self.out.failures.append(f"{name} could not be made: {error}")
