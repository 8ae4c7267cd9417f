"""Which of the paper's numbers hold, according to some results, and which results are a user's."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from fgsm_repro.config import yaml_text
from fgsm_repro.files import RESULTS, experiment_names
from fgsm_repro.render import tables, wording
from fgsm_repro.render.claim_lines import HEADINGS, Line, run_command
from fgsm_repro.render.costs import cost, costs_hardware
from fgsm_repro.render.text import Table, counted, joined
from fgsm_repro.results.claims import ledger
from fgsm_repro.results.document import FILE, FindingResult, Result

Located = tuple[Path, Result]

NOTES_FILE = RESULTS / "notes.yaml"
SHIPPED = "These are the reference results that ship with fgsm-repro."


def current(found: Sequence[Located]) -> list[Located]:
    """Keep the newest result of each experiment, profile and set of changes.

    Older releases left the result of an edited config beside the one that it replaced.
    """

    def age(located: Located) -> tuple[str, float]:
        folder, result = located
        return str(result.provenance.get("date")), (folder / FILE).stat().st_mtime

    newest: dict[object, Located] = {}
    for folder, result in sorted(found, key=age):
        if result.profile:
            key: object = (result.experiment, result.profile, result.stock, *sorted(result.changes))
        else:  # Every `attack` has the same name, so its title and its --out tell it from others.
            key = (result.experiment, result.title, folder.parent)
        newest[key] = folder, result
    order = {name: index for index, name in enumerate(experiment_names())}
    return sorted(
        newest.values(), key=lambda pair: (order.get(pair[1].experiment, len(order)), pair[0])
    )


@dataclass(frozen=True)
class Scorecard:
    """Scores the project's experiments of one profile, which is the paper's if any has claims.

    No quick number fills a gap in it, and neither does a run with changed settings.
    """

    found: Sequence[Located]
    origin: str

    @cached_property
    def _current(self) -> list[Located]:
        return current(self.found)

    @cached_property
    def _stock(self) -> list[Located]:
        return [pair for pair in self._current if pair[1].stock and pair[1].profile]

    @cached_property
    def profile(self) -> str:
        at_scale = any(result.profile == "paper" and result.claims for _, result in self._stock)
        return "paper" if at_scale else "quick"

    @cached_property
    def scored(self) -> list[Located]:
        """Return the results behind the scorecard. There are none unless some claim was run."""
        chosen = [pair for pair in self._stock if pair[1].profile == self.profile]
        return chosen if any(result.claims for _, result in chosen) else []

    @cached_property
    def others(self) -> list[Located]:
        """Return the results that are shown one by one, with users' own designs first.

        A quick run of one of the project's experiments yields to its run at paper scale.
        """
        at_scale = {result.experiment for _, result in self._stock if result.profile == "paper"}
        scored = {folder for folder, _ in self.scored}
        shown = [
            (folder, result)
            for folder, result in self._current
            if folder not in scored
            if not (result.stock and result.profile == "quick" and result.experiment in at_scale)
        ]
        return sorted(shown, key=lambda pair: pair[1].stock)

    @cached_property
    def lines(self) -> list[Line]:
        """Return a line for each of the paper's numbers, whether or not it was run."""
        lines = {name: Line(claim, self.profile) for name, claim in ledger().items()}
        for _, result in self.scored:
            for claim in (claim for claim in result.claims if claim.id in lines):
                line = Line(ledger()[claim.id], self.profile, result, claim)
                note = self._note("claims", claim.id) if line.status == "differs" else ""
                lines[claim.id] = replace(line, note=note)
        return list(lines.values())

    @property
    def headline(self) -> str:
        if not self.scored:
            return f"This report has {counted(len(self.others), 'result')}."
        total, count = len(self.lines), Counter(line.status for line in self.lines)
        if self.profile == "quick":
            return (
                f"Quick profile: {total - count[tables.NOT_RUN]} of the paper's {total} numbers "
                "were measured on short schedules, so none gets a verdict."
            )
        fitted = sum(line.verdict.startswith("reproduced, fitted") for line in self.lines)
        parts = [
            f"{count['reproduced']} are reproduced ({fitted} of them fitted)",
            f"{count['differs']} differ",
        ]
        for status, words in (
            (tables.NO_VERDICT, "have no verdict"),
            (tables.NOT_RUN, "were not run"),
        ):
            if count[status]:
                parts.append(f"{count[status]} {words}")
        headline = f"Of the paper's {total} numbers, {joined(parts)}."
        if outdated := sum(bool(line.measured and line.measured.outdated) for line in self.lines):
            headline += (
                f" We measured {outdated} of them with a recipe that has since been corrected."
            )
        return headline

    def table(self) -> Table:
        """Tabulate every claim by its id, as the terminal shows them."""
        cells = [[line.claim.id, line.claim.section, *line.cells.values()] for line in self.lines]
        return Table(
            f"The paper's numbers ({self.profile} profile)",
            ["claim", "section", *HEADINGS],
            cells,
            wording.KEY_TO_CLAIMS,
            spare=["section", "95% interval", "exact gradient", "seeds"],
        )

    @cached_property
    def _notes(self) -> dict[str, dict[str, str]]:
        return yaml_text.read(NOTES_FILE)

    def _note(self, kind: str, name: str) -> str:
        """Return a note. It was written of the reference results, and says so beside any others."""
        note = self._notes[kind].get(name, "")
        return f"On the reference results: {note}" if note and self.origin != SHIPPED else note

    def note_on(self, finding: FindingResult) -> str:
        return self._note("findings", finding.id)

    @property
    def explanations(self) -> dict[str, str]:
        """Return what we know of each claim that differs."""
        return {line.claim.id: line.note for line in self.lines if line.note}

    @property
    def findings(self) -> list[tuple[Result, FindingResult]]:
        return [(result, finding) for _, result in self.scored for finding in result.findings]

    @property
    def runs(self) -> Table:
        cells = []
        for _, result in self.scored:
            made, trainings = result.provenance, result.provenance.get("trainings", [])
            devices = {str(training.get("device", made.get("device"))) for training in trainings}
            hardware = {str(run.get("hardware", "-")) for run in made.get("runs") or [made]}
            where = [", ".join(sorted(devices)) or "-", "; ".join(sorted(hardware))]
            capped = sum(bool(training.get("capped")) for training in trainings)
            cells.append([result.experiment, str(len(result.seeds)), *where, str(capped)])
        headings = ["experiment", "seeds", "trained on", "measured on", "capped"]
        caption = (
            "A seed gives another net on a GPU than on a CPU, so a seed that ran on both counts "
            "twice in a claim. Capped counts the trainings that reached their recipe's limit on "
            "epochs before their stopping rule ended them."
        )
        return Table("", headings, cells, caption)

    @property
    def not_run(self) -> Table:
        have = {result.experiment for _, result in self.scored}
        cells = [
            [name, cost(name, self.profile), run_command(name, self.profile)]
            for name in experiment_names()
            if name not in have
        ]
        caption = f"Times are estimates from an empty model store ({costs_hardware()})."
        return Table("Not run", ["experiment", "time", "command"], cells, caption)
