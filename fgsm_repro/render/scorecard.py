"""Which of the paper's numbers hold, according to some results."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from fgsm_repro.config import yaml_text
from fgsm_repro.files import RESULTS, experiment_names
from fgsm_repro.render import tables
from fgsm_repro.render.costs import cost, costs_hardware
from fgsm_repro.render.text import Table
from fgsm_repro.results.claims import PaperClaim, ledger
from fgsm_repro.results.document import ClaimResult, FindingResult, Result

Located = tuple[Path, Result]

INTERVALS = (
    "Values are percentages. With one seed, the 95% interval covers the sampling of test images "
    "only, not the luck of training. With several, it is Student's t interval over the seeds, and "
    "never narrower than that sampling interval. A claim is reproduced when our mean lies within "
    "its tolerance of the paper's value. It is fitted if a setting was chosen to meet it."
)
NOTES_FILE = RESULTS / "notes.yaml"


@dataclass(frozen=True)
class Line:
    claim: PaperClaim
    profile: str
    result: Result | None = None
    measured: ClaimResult | None = None

    @property
    def verdict(self) -> str:
        if not (self.result and self.measured):
            return "not run"
        return tables.verdict(self.measured, self.result)

    @property
    def status(self) -> str:
        return (self.measured.verdict or "no verdict") if self.measured else "not run"

    @property
    def command(self) -> str:
        command = f"fgsm-repro run {self.claim.experiment}"
        command += " --profile quick" * (self.profile == "quick")
        seeds = len(self.result.seeds) if self.result else 1
        return command + f" --seeds {seeds}" * (seeds > 1)

    @property
    def distance(self) -> float | None:
        """From the paper's value, in tolerances. A lower bound that is met counts as 0."""
        if self.measured is None or (mean := self.measured.mean) is None:
            return None
        if isinstance(self.claim.paper, str):
            return 0.0 if self.claim.verdict(mean) == "reproduced" else -2.0
        return (mean - self.claim.paper) / self.claim.tolerance

    @property
    def cells(self) -> list[str]:
        ours = tables.ours(self.measured) if self.measured else ["-", "-"]
        seeds = str(len(self.measured.values)) if self.measured else "-"
        return [tables.stated(self.claim.paper, self.claim.tolerance), *ours, seeds, self.verdict]


@dataclass(frozen=True)
class Scorecard:
    """Scores one profile, the paper's if any result has it. No quick number fills a gap in it."""

    found: Sequence[Located]
    origin: str

    @cached_property
    def profile(self) -> str:
        return "paper" if any(r.profile == "paper" for _, r in self.found) else "quick"

    @cached_property
    def scored(self) -> list[Located]:
        """Unchanged settings come first, and then more seeds."""
        chosen = [pair for pair in self.found if pair[1].profile == self.profile]
        order = {name: index for index, name in enumerate(experiment_names())}
        return sorted(
            chosen,
            key=lambda p: (
                order.get(p[1].experiment, len(order)),
                not p[1].stock,
                -len(p[1].seeds),
            ),
        )

    @cached_property
    def illustrations(self) -> list[Located]:
        """Quick results lend their figures, so labelled, to experiments not run at paper scale."""
        have = {result.experiment for _, result in self.scored}
        lent = {r.experiment: (f, r) for f, r in self.found if r.stock and r.experiment not in have}
        return [*self.scored, *lent.values()]

    @cached_property
    def lines(self) -> list[Line]:
        lines = {name: Line(claim, self.profile) for name, claim in ledger().items()}
        for _, result in reversed(self.scored):
            for claim in (claim for claim in result.claims if claim.id in lines):
                lines[claim.id] = Line(ledger()[claim.id], self.profile, result, claim)
        return list(lines.values())

    @property
    def headline(self) -> str:
        total, count = len(self.lines), Counter(line.status for line in self.lines)
        measured = total - count["not run"]
        if self.profile == "quick":
            return (
                f"Quick profile: {measured} of the paper's {total} numbers were measured on short "
                "schedules, so none gets a verdict."
            )
        fitted = sum(line.verdict.startswith("reproduced, fitted") for line in self.lines)
        parts = [
            f"{count['reproduced']} are reproduced ({fitted} of them fitted)",
            f"{count['differs']} differ",
        ]
        for status, words in (("no verdict", "had other settings"), ("not run", "were not run")):
            parts += [f"{count[status]} {words}"] * bool(count[status])
        return f"Of the paper's {total} numbers, {', '.join(parts[:-1])} and {parts[-1]}."

    def table(self, *, full: bool) -> Table:
        """`full` adds what each claim is about, and its command."""
        headings = ["claim", "section", "paper", "ours", "95% interval", "seeds", "verdict"]
        cells = [[line.claim.id, line.claim.section, *line.cells] for line in self.lines]
        if full:
            headings = [headings[0], "quantity", *headings[1:], "command"]
            for row, line in zip(cells, self.lines, strict=True):
                row[1:] = [line.claim.quantity, *row[1:], line.command]
        title = f"The paper's numbers ({self.profile} profile)"
        return Table(title, headings, cells, INTERVALS, spare=["section", "95% interval"])

    @cached_property
    def _notes(self) -> dict[str, dict[str, str]]:
        return yaml_text.read(NOTES_FILE)

    @property
    def explanations(self) -> dict[str, str]:
        """What we know of each claim that differs."""
        notes = self._notes["claims"]
        differing = (line.claim.id for line in self.lines if line.status == "differs")
        return {name: notes[name] for name in differing if name in notes}

    @property
    def findings(self) -> list[tuple[Result, FindingResult]]:
        return [(result, finding) for _, result in self.scored for finding in result.findings]

    def finding_tables(self, *, in_paper: bool) -> list[Table]:
        """Those on the paper's text have a section. The others go beyond it."""
        leads = self._notes["findings"]
        return [
            replace(
                tables.finding_table(finding, result),
                lead=leads.get(finding.id, "") if result.stock else "",
            )
            for result, finding in self.findings
            if (finding.section is not None) == in_paper
        ]

    @property
    def runs(self) -> Table:
        cells = []
        for _, result in self.scored:
            made, trainings = result.provenance, result.provenance.get("trainings", [])
            devices = {str(training.get("device", made.get("device"))) for training in trainings}
            where = [", ".join(sorted(devices)) or "-", str(made.get("hardware", "-"))]
            capped = sum(bool(training.get("capped")) for training in trainings)
            cells.append([result.experiment, str(len(result.seeds)), *where, str(capped)])
        headings = ["experiment", "seeds", "trained on", "measured on", "capped"]
        caption = (
            "A seed gives another net on a GPU than on a CPU. Capped counts the trainings that "
            "their recipe's limit on epochs ended, before their stopping rule did."
        )
        return Table("The runs", headings, cells, caption)

    @property
    def not_run(self) -> Table:
        have = {result.experiment for _, result in self.scored}
        option = " --profile quick" * (self.profile == "quick")
        cells = [
            [name, cost(name, self.profile), f"fgsm-repro run {name}{option}"]
            for name in experiment_names()
            if name not in have
        ]
        caption = f"Times are estimates from an empty model store ({costs_hardware()})."
        return Table("Not run", ["experiment", "time", "command"], cells, caption)
