"""Hand jobs to workers or to Slurm, wave by wave, and collect why any failed."""

from collections.abc import Sequence

from fgsm_repro.data import sources
from fgsm_repro.errors import RunFailed
from fgsm_repro.scheduling import plan
from fgsm_repro.scheduling.launch import Launcher, Task
from fgsm_repro.scheduling.progress import Progress
from fgsm_repro.scheduling.store import Store
from fgsm_repro.training.job import Job

Failures = dict[str, str]  # This holds the cause of each failure, by the job's key.


def train(
    pending: Sequence[Job],
    launcher: Launcher,
    store: Store,
    deadline: float | None,
    progress: Progress,
) -> Failures:
    """Train jobs elsewhere. A job that fails stops only those that need it."""
    failed = _without_data(pending)
    for wave in plan.waves(pending):
        for job in wave:
            if job.search and job.search.key in failed:
                failed[job.key] = failed[job.search.key]
        if ready := [job for job in wave if job.key not in failed]:
            failed |= _train_wave(ready, launcher, store, deadline, progress)
    return failed


def _without_data(jobs: Sequence[Job]) -> Failures:
    """Fetch the jobs' data here, since workers may have no network, and say which lack theirs."""
    failed: Failures = {}
    for name, recipe in {job.recipe.data.name: job.recipe for job in jobs}.items():
        try:
            sources.fetch(recipe)
        except RunFailed as error:
            failed |= {job.key: str(error) for job in jobs if job.recipe.data.name == name}
    return failed


def _train_wave(
    wave: Sequence[Job],
    launcher: Launcher,
    store: Store,
    deadline: float | None,
    progress: Progress,
) -> Failures:
    def watch() -> None:
        for job in wave:
            progress.reach(job, store.steps_done(job))

    together = min(plan.TOGETHER[wave[0].backend.device_type], -(-len(wave) // launcher.width))
    groups = plan.groups(sorted(wave, key=plan.work, reverse=True), together)
    progress.begin(wave)
    failures = launcher.run([Task(g, store.folder.resolve(), deadline) for g in groups], watch)
    progress.finish(wave)
    return {
        job.key: f"{job}: {failure}"
        for group, failure in zip(groups, failures, strict=True)
        for job in group
        if failure and not store.has(job)
    }
