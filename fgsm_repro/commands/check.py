"""`fgsm-repro check`"""

from pathlib import Path

from fgsm_repro.errors import BadInput, RunFailed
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
    failed = 0
    for result in fresh:
        reference = references.get((result.experiment, result.profile))
        if reference is None:
            say(f"FAILED: {result.label} has no reference")
            failed += 1
            continue
        found = list(drifts(result, reference))
        failed += bool(found)
        say(f"{'DRIFT' if found else 'ok'}: {result.label}", style="red" if found else "")
        for line in found[:_MOST_LINES]:
            say(f"  {line}")
        if len(found) > _MOST_LINES:
            say(f"  and {len(found) - _MOST_LINES} more")
    if failed:
        raise RunFailed(f"{failed} of {len(fresh)} results failed the check.")
    say(f"{len(fresh)} result(s) agree with {against or 'the reference results'}.")
