"""`fgsm-repro check`"""

from pathlib import Path

from fgsm_repro.errors import BadInput, RunFailed
from fgsm_repro.render.terminal import say
from fgsm_repro.results import document
from fgsm_repro.results.check import compare
from fgsm_repro.results.destination import RUNS
from fgsm_repro.results.document import Result

_MOST_LINES = 12


def _agrees(result: Result, reference: Result) -> bool:
    found = compare(result, reference)
    if found.drifts:
        say(f"DRIFT: {result.label}", style="red")
    else:
        say(f"{'ok' if found.checked_numbers else 'unchecked'}: {result.label}")
    for line in found.drifts[:_MOST_LINES]:
        say(f"  {line}")
    if len(found.drifts) > _MOST_LINES:
        say(f"  and {len(found.drifts) - _MOST_LINES} more")
    for line in found.unchecked:
        say(f"  unchecked: {line}")
    if found.unchecked_numbers:
        total = found.checked_numbers + found.unchecked_numbers
        say(f"  {found.unchecked_numbers} of its {total} numbers are unchecked.")
    return not found.drifts


def check_folder(folder: Path | None, against: Path | None) -> None:
    if against and not against.is_dir():
        raise BadInput(f"--against {against}: no such folder.")
    known = document.find(against) if against else document.shipped()
    references = {(result.experiment, result.profile): result for _, result in known}
    fresh = [result for _, result in document.find(folder or RUNS)]
    if folder is None:
        # A bare `check` is of whatever can have a reference. A user's own work has none by default.
        own = [
            r
            for r in fresh
            if not (r.stock or (against and (r.experiment, r.profile) in references))
        ]
        for result in own:
            say(f"skipped: {result.label}")
        fresh = [result for result in fresh if result not in own]
    if not fresh:
        raise RunFailed(f"No results in {folder or RUNS}: nothing was checked.")
    failed = 0
    for result in fresh:
        if reference := references.get((result.experiment, result.profile)):
            failed += not _agrees(result, reference)
        else:
            say(f"FAILED: {result.label} has no reference")
            failed += 1
    if failed:
        raise RunFailed(f"{failed} of {len(fresh)} results failed the check.")
    say(f"{len(fresh)} result(s) agree with {against or 'the reference results'}.")
