"""`fgsm-repro check`"""

from pathlib import Path

from fgsm_repro.errors import BadInput, RunFailed
from fgsm_repro.files import experiment_names
from fgsm_repro.report import results
from fgsm_repro.report.check import drifts
from fgsm_repro.runs.destination import RUNS
from fgsm_repro.terminal import say

_MOST_LINES = 12


def check_folder(folder: Path | None, against: Path | None) -> None:
    if against and not against.is_dir():
        raise BadInput(f"--against {against}: no such folder.")
    folders = [folder] if folder else [RUNS / "paper", RUNS / "quick"]
    fresh = [result for place in folders for _, result in results.find(place)]
    if not fresh:
        raise RunFailed(f"No results in {' or '.join(map(str, folders))}: nothing was checked.")
    known = results.find(against) if against else results.shipped()
    references = {(result.experiment, result.profile): result for _, result in known}
    compared = failed = 0
    for result in fresh:
        reference = references.get((result.experiment, result.profile))
        if reference is None:
            # The project has not run all of its own experiments at paper scale.
            excused = against is None and result.experiment in experiment_names()
            say(f"{'not compared' if excused else 'FAILED'}: {result.label} has no reference")
            failed += not excused
            continue
        found = list(drifts(result, reference))
        compared, failed = compared + 1, failed + bool(found)
        say(f"{'DRIFT' if found else 'ok'}: {result.label}", style="red" if found else "")
        for line in found[:_MOST_LINES]:
            say(f"  {line}")
        if len(found) > _MOST_LINES:
            say(f"  and {len(found) - _MOST_LINES} more")
    if failed:
        raise RunFailed(f"{failed} of {len(fresh)} results failed the check.")
    if not compared:
        raise RunFailed("No result has a reference: nothing was checked.")
    say(f"{compared} result(s) agree with {against or 'the reference results'}.")
