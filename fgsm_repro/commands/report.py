"""`fgsm-repro report`"""

from pathlib import Path

from fgsm_repro.errors import BadInput
from fgsm_repro.files import check_writable, folder_lock, write_whole
from fgsm_repro.render import documents, terminal
from fgsm_repro.render.scorecard import Scorecard
from fgsm_repro.results import document
from fgsm_repro.results.destination import RUNS

SHIPPED = "These are the reference results that ship with fgsm-repro."


def scorecard(folder: Path | None, *, shipped: bool) -> Scorecard:
    if folder and shipped:
        raise BadInput("Give a folder or --shipped, not both.")
    found = [] if shipped else [pair for pair in document.find(folder or RUNS) if pair[1].profile]
    if found:
        return Scorecard(found, f"These are the results in {folder or f'your own {RUNS}/'}.")
    if folder:
        raise BadInput(f"{folder}: no results of experiments there.")
    return Scorecard(document.shipped(), SHIPPED)


def write_report(folder: Path | None, out: Path | None, *, shipped: bool, force: bool) -> None:
    out = out or RUNS / "report"
    check_writable(out)
    card = scorecard(folder, shipped=shipped)
    files = {
        out / "report.md": documents.as_markdown(card),
        out / "report.tex": documents.as_latex(card),
        out / "report.html": documents.as_html(card),
    }
    with folder_lock(out):
        write_whole(files)
    terminal.show_table(card.table(full=False))
    for name, note in card.explanations.items():
        terminal.say(f"{name} differs. {note}\n")
    for _, finding in card.findings:
        if finding.verdict:
            terminal.say(f"{finding.verdict.capitalize()}: {finding.statement}")
    terminal.say(f"\n{card.headline}", style="bold")
    terminal.say(card.origin)
    if not folder and card.origin != SHIPPED:
        terminal.say("For the reference results: fgsm-repro report --shipped")
        if card.profile == "paper" and (RUNS / "quick").is_dir():
            terminal.say(f"For your quick runs: fgsm-repro report {RUNS / 'quick'}")
    terminal.say(f"Wrote {', '.join(map(str, files))}")
