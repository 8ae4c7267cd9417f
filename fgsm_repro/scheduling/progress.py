"""What the scheduling tells a progress display, which it knows nothing else of."""

from collections.abc import Sequence
from typing import Protocol

from fgsm_repro.training.job import Job


class Progress(Protocol):
    def begin(self, jobs: Sequence[Job]) -> None: ...

    def advance(self, job: Job, steps: int) -> None: ...

    def reach(self, job: Job, steps: int) -> None: ...

    def finish(self, jobs: Sequence[Job]) -> None: ...
