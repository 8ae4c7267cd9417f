"""All that the product prints. Text is never read as markup, and pipes get no control codes."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Self

import rich.box
import rich.progress
import rich.table
from rich.console import Console
from rich.text import Text

from fgsm_repro.render.text import Table, printable

if TYPE_CHECKING:
    from fgsm_repro.results.document import Result
    from fgsm_repro.training.job import Job

_MOST_ROWS = 30
_SECONDS_BETWEEN_LINES = 20
_STYLES = {"reproduced": "green", "differs": "red", "not run": "dim"}


def console(*, aside: bool = False) -> Console:
    """Standard output; or standard error, for what is said `aside` from the results."""
    stream = sys.stderr if aside else sys.stdout
    live = stream.isatty()
    return Console(
        file=stream, force_terminal=live, width=None if live else 200, markup=False, emoji=False
    )


def say(message: str, *, aside: bool = False, style: str = "") -> None:
    console(aside=aside).print(Text(printable(message), style), soft_wrap=True)


def _columns(table: Table, width: int) -> list[int]:
    """All, less the spare ones that keep the table from fitting."""
    needs = {
        index: 2 + max(map(len, [*heading.split(), *(line[index] for line in table.cells)]))
        for index, heading in enumerate(table.headings)
    }
    for index, heading in enumerate(table.headings):
        if heading in table.spare and sum(needs.values()) > width:
            del needs[index]
    return list(needs)


def show_table(table: Table, *, aside: bool = False) -> None:
    output = console(aside=aside)
    drawn = rich.table.Table(
        box=rich.box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
    )
    columns = _columns(table, output.width)
    for index in columns:
        numeric = all(line[index][:1] in "0123456789->" for line in table.cells)
        heading = Text(table.headings[index])
        drawn.add_column(heading, justify="right" if numeric else "left", overflow="fold")
    for line in table.cells:
        cells = (line[index] for index in columns)
        drawn.add_row(*(Text(printable(c), _STYLES.get(c.split(",")[0], "")) for c in cells))
    say(table.title, aside=aside, style="bold")
    output.print(drawn)
    say(table.caption and f"{table.caption}\n", aside=aside)


def show_result(result: "Result", *, aside: bool = False) -> None:
    from fgsm_repro.render import tables

    # A model at chance makes all that follows meaningless, so that is said first.
    first = [note for note in result.notes if " is at chance " in note]
    for note in first:
        say(note, aside=aside, style="red")
    for line in tables.reading_lines(result):
        say(f"{line}\n", aside=aside)
    for table in tables.measurement_tables(result):
        is_main = result.profile is None and table.title.startswith(("errors:", "sweep:"))
        if len(table.cells) <= _MOST_ROWS or is_main:
            show_table(table, aside=aside)
        else:
            say(f"{table.title} has {len(table.cells)} rows: see table.md.\n", aside=aside)
    summarised = {finding.statement for finding in result.findings if finding.summary}
    for table in tables.claim_tables(result):
        if table.title not in summarised:
            show_table(table, aside=aside)
    if result.note:
        say(result.note, aside=aside)
    for note in result.notes:
        if note not in first:
            say(note, aside=aside, style="yellow")
    for finding in (finding for finding in result.findings if finding.summary):
        say(tables.finding_heading(finding, result), aside=aside, style="bold")
        say(f"  {finding.summary}", aside=aside)


@contextmanager
def measuring_progress() -> Iterator[Callable[[float, str], None]]:
    """Show how far a measurement is, and what it has found. A pipe gets a line now and then."""
    bar, due = progress_bar(), time.monotonic() + _SECONDS_BETWEEN_LINES
    task = bar.add_task("Measuring", total=1)

    def show(share: float, found: str) -> None:
        nonlocal due
        bar.update(task, completed=share, description=printable(found))
        if bar.disable and time.monotonic() > due:
            due = time.monotonic() + _SECONDS_BETWEEN_LINES
            say(f"{share:.0%} done; {found}", aside=True)

    with nullcontext() if bar.disable else bar:
        yield show


def progress_bar() -> rich.progress.Progress:
    """With the time left. It shows in a terminal only, and goes when it ends."""
    output = console(aside=True)
    return rich.progress.Progress(
        rich.progress.TextColumn("{task.description}", markup=False),
        rich.progress.BarColumn(),
        rich.progress.TaskProgressColumn(),
        rich.progress.TimeRemainingColumn(),
        rich.progress.TextColumn("left"),
        console=output,
        disable=not output.is_terminal,
        transient=True,
        refresh_per_second=2,
        redirect_stdout=False,
    )


class Progress:
    """A bar over the steps of some jobs. A pipe gets a line as each job begins."""

    def __init__(self, jobs: Sequence["Job"], steps_done: Callable[["Job"], int]) -> None:
        self._bar = progress_bar()
        self._expected = {job.key: job.expected_steps for job in jobs}
        self._done = {job.key: steps_done(job) for job in jobs}
        self._task = self._bar.add_task(
            "Training", total=sum(self._expected.values()), completed=sum(self._done.values())
        )

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *failure: object) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def begin(self, jobs: Sequence["Job"]) -> None:
        verb = "Resuming" if any(self._done[job.key] for job in jobs) else "Training"
        text = f"{verb} {jobs[0]}" + (f" and {len(jobs) - 1} more" if len(jobs) > 1 else "")
        self._bar.update(self._task, description=printable(text))
        if self._bar.disable:
            say(text, aside=True)

    def advance(self, job: "Job", steps: int) -> None:
        self._done[job.key] += steps
        if self._done[job.key] % 10 < steps:
            self.reach(job, self._done[job.key])

    def reach(self, job: "Job", steps: int) -> None:
        """Early stopping may take longer than expected: then the total grows."""
        self._done[job.key] = steps
        self._expected[job.key] = max(self._expected[job.key], steps)
        total, done = sum(self._expected.values()), sum(self._done.values())
        self._bar.update(self._task, total=total, completed=done)

    def finish(self, jobs: Sequence["Job"]) -> None:
        for job in jobs:
            self._expected[job.key] = 0
            self.reach(job, self._done[job.key])
