"""Which trainings some experiments need, each once, and in what order."""

from collections.abc import Callable, Iterable

from fgsm_repro.config.experiment import Experiment
from fgsm_repro.config.recipe import Layered, Mpdbm
from fgsm_repro.training.job import Backend, Job

# On a GPU one small net leaves most of the device idle. On a CPU, two would evict each other.
TOGETHER = {"cuda": 12, "cpu": 1}


def members(experiment: Experiment, model: str, seed: int, backend: Backend) -> list[Job]:
    spec = experiment.models[model]
    return [Job(spec.recipe, member, backend, model) for member in spec.member_seeds(seed)]


def missing(wanted: Iterable[Job], stored: Callable[[Job], bool]) -> list[Job]:
    """Each once, and after its search. A model that is stored needs no search."""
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
        for model in experiment.models
        for seed in range(experiment.seeds)
        for job in members(experiment, model, seed, backend)
    )
    return missing(wanted, stored)


def waves(pending: Iterable[Job]) -> list[list[Job]]:
    """No job of a wave needs another of that wave."""
    pending = list(pending)
    keys = {job.key for job in pending}
    later = [job for job in pending if job.search and job.search.key in keys]
    return [wave for wave in ([job for job in pending if job not in later], later) if wave]


def groups(wave: Iterable[Job], size: int) -> list[list[Job]]:
    """Seeds of one recipe, to train together, at most `size` at once."""
    by_recipe: dict[str, list[Job]] = {}
    for job in wave:
        by_recipe.setdefault(job.recipe.model_dump_json(), []).append(job)
    return [
        alike[start : start + size]
        for alike in by_recipe.values()
        for start in range(0, len(alike), size)
    ]


def work(job: Job) -> float:
    """Roughly, to start long jobs first: with them last, the other workers would stand idle."""
    network, cost = job.recipe.network, 1.0
    if isinstance(network, Layered):
        cost = network.units * network.pieces * (1 + 100 * len(network.convolutions))
    elif isinstance(network, Mpdbm):
        cost = 4 * network.passes * network.units[0]
    return job.expected_steps * cost * (1 if job.recipe.objective.kind == "plain" else 2)
