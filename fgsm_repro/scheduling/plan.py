"""Which trainings some experiments need, each once, and in what order."""

from collections.abc import Callable, Iterable

from fgsm_repro.config.experiment import Experiment
from fgsm_repro.config.models import Model
from fgsm_repro.config.recipe import Layered, Mpdbm
from fgsm_repro.config.vary import Variant
from fgsm_repro.training.job import Backend, Job

# On a GPU one small net leaves most of the device idle. On a CPU, two would evict each other.
TOGETHER = {"cuda": 12, "cpu": 1}


def members(variant: Variant, seed: int, backend: Backend) -> list[Job]:
    """List the trainings behind one seed of a model. A loaded model has none."""
    model = variant.settings
    if not isinstance(model, Model):
        return []
    return [Job(model.recipe, member, backend, str(variant)) for member in model.member_seeds(seed)]


def missing(wanted: Iterable[Job], stored: Callable[[Job], bool]) -> list[Job]:
    """List each job that is not stored once, after its search. A stored model needs none."""
    distinct: dict[str, Job] = {}
    for job in (job for job in wanted if not stored(job)):
        for needed in [job.search, job] if job.search and not stored(job.search) else [job]:
            distinct.setdefault(needed.key, needed)
    return list(distinct.values())


def jobs(
    experiments: Iterable[Experiment],
    backend: Backend,
    stored: Callable[[Job], bool] = lambda job: False,
) -> list[Job]:
    wanted = (
        job
        for experiment in experiments
        for variant in experiment.variants
        for seed in experiment.seed_range
        for job in members(variant, seed, backend)
    )
    return missing(wanted, stored)


def waves(pending: Iterable[Job]) -> list[list[Job]]:
    """Split jobs into waves, in none of which one job needs another."""
    pending = list(pending)
    keys = {job.key for job in pending}
    later = [job for job in pending if job.search and job.search.key in keys]
    return [wave for wave in ([job for job in pending if job not in later], later) if wave]


def groups(wave: Iterable[Job], size: int) -> list[list[Job]]:
    """Group the seeds of each recipe, to be trained together, at most `size` at once."""
    by_recipe: dict[str, list[Job]] = {}
    for job in wave:
        by_recipe.setdefault(job.recipe.model_dump_json(), []).append(job)
    return [
        alike[start : start + size]
        for alike in by_recipe.values()
        for start in range(0, len(alike), size)
    ]


def work(job: Job) -> float:
    """Estimate a job's cost, so that long jobs start first and no worker stands idle at the end."""
    network, cost = job.recipe.network, 1.0
    if isinstance(network, Layered):
        cost = network.units * network.pieces * (1 + 100 * len(network.convolutions))
    elif isinstance(network, Mpdbm):
        cost = 4 * network.passes * network.units[0]
    objective = job.recipe.objective
    passes = 1 if objective.kind == "plain" else 1 + getattr(objective, "steps", 1)
    return job.expected_steps * cost * passes
