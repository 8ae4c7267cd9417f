"""`fgsm-repro report`"""

import os
from collections.abc import Iterable
from pathlib import Path

from fgsm_repro.errors import BadInput
from fgsm_repro.files import Content, check_writable, folder_lock, write_whole
from fgsm_repro.render import documents, ownership, run_page, tables, terminal
from fgsm_repro.render.scorecard import SHIPPED, Scorecard
from fgsm_repro.results import document
from fgsm_repro.results.destination import RUNS

__all__ = ["SHIPPED", "scorecard", "write_report"]


def scorecard(folder: Path | None, *, shipped: bool) -> Scorecard:
    if folder and shipped:
        raise BadInput("Give a folder or --shipped, not both.")
    if found := [] if shipped else document.find(folder or RUNS):
        return Scorecard(found, f"These are the results in {folder or f'your own {RUNS}/'}.")
    if folder:
        raise BadInput(f"{folder}: no results there.")
    return Scorecard(document.shipped(), SHIPPED)


def _check_replaceable(paths: Iterable[Path], *, force: bool) -> None:
    present = [path for path in paths if os.path.lexists(path)]
    for path in present:
        if path.is_dir():
            raise BadInput(f"{path} is a folder. Give another --out.")
    if not force and (theirs := [path for path in present if not ownership.is_ours(path)]):
        raise BadInput(
            f"The report would replace {', '.join(map(str, theirs))}, which it did not write or "
            "which you have edited. Give another --out, or --force to replace what is there."
        )


def _show(card: Scorecard) -> None:
    if card.scored:
        terminal.show_table(card.table())
    for name, note in card.explanations.items():
        terminal.say(f"{name} differs. {note}\n")
    for result, finding in card.findings:
        if tables.finding_status(finding) != tables.NO_VERDICT:
            terminal.say(tables.finding_heading(finding, result))
    for _, result in card.others:
        terminal.say(f"\n{run_page.name_of(result)}\n", style="bold")
        terminal.show_result(result)
    terminal.say(f"\n{card.headline}", style="bold")
    terminal.say(card.origin)


def write_report(folder: Path | None, out: Path | None, *, shipped: bool, force: bool) -> None:
    out = out or RUNS / "report"
    check_writable(out)
    card = scorecard(folder, shipped=shipped)
    try:
        texts, figures = documents.report_files(card)
    except OSError as error:
        raise BadInput(f"{error.filename}: {error.strerror}.") from None
    written = {out / name: ownership.stamped(text, out / name) for name, text in texts.items()}
    if figures:
        check_writable(out / documents.FIGURES_FOLDER)
    with folder_lock(out):
        _check_replaceable(written, force=force)
        new: dict[Path, Content] = {
            out / name: figure
            for name, figure in figures.items()
            if not os.path.lexists(out / name)
        }
        write_whole({**new, **written})
    _show(card)
    if not folder and card.origin != SHIPPED:
        terminal.say("For the reference results: fgsm-repro report --shipped")
        if card.profile == "paper" and (RUNS / "quick").is_dir():
            terminal.say(f"For your quick runs alone: fgsm-repro report {RUNS / 'quick'}")
    terminal.say(f"Wrote {', '.join(map(str, written))}")
