"""The paper's conclusions, each with a verdict that follows from its claims and findings."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pydantic import Field

from fgsm_repro.config import yaml_text
from fgsm_repro.config.base import Settings
from fgsm_repro.config.experiment import Comparison
from fgsm_repro.files import RESULTS
from fgsm_repro.render import tables
from fgsm_repro.render.claim_lines import Line
from fgsm_repro.render.scorecard import Scorecard
from fgsm_repro.render.text import joined
from fgsm_repro.results.document import FindingResult, Measured, Result

CONCLUSIONS_FILE = RESULTS / "conclusions.yaml"
PLACEHOLDER = re.compile(r"\{([^}]+)\}")

# These are the words for one and for several claims or findings of each status.
_TALLY = {
    "reproduced": ("reproduced", "reproduced"),
    "differs": ("differs", "differ"),
    "holds": ("holds", "hold"),
    "does not hold": ("does not hold", "do not hold"),
    tables.NO_VERDICT: ("without a verdict", "without a verdict"),
    tables.NOT_RUN: (tables.NOT_RUN, tables.NOT_RUN),
}


class Conclusion(Settings):
    """An entry of the conclusions' file, whose opening comment explains the fields."""

    statement: str
    short: str
    explanation: str
    measured: list[str]
    holds_if: list[Comparison] = Field(default_factory=list)
    claims: list[str] = Field(default_factory=list)
    findings: list[str] = Field(default_factory=list)
    figures: list[str] = Field(default_factory=list)


def conclusions() -> list[Conclusion]:
    return [Conclusion(**entry) for entry in yaml_text.read(CONCLUSIONS_FILE)["conclusions"]]


def names_in(test: Comparison) -> list[str]:
    return [side for side in (test.value, test.above) if isinstance(side, str)]


def tally(statuses: Sequence[str]) -> str:
    """Count statuses in words, such as "3 reproduced and 1 differs"."""
    count = Counter(statuses)
    return joined(
        [
            f"{count[status]} {one if count[status] == 1 else several}"
            for status, (one, several) in _TALLY.items()
            if count[status]
        ]
    )


def _figure(value: float) -> str:
    """Give a percentage one decimal, or two where it is near 0 or 100."""
    return f"{value:.1f}" if 2 <= value <= 99.9 else f"{value:.2f}".removesuffix(".00")


@dataclass(frozen=True)
class Judged:
    """A conclusion, with whichever of its evidence some results hold."""

    number: int
    conclusion: Conclusion
    lines: Sequence[Line]
    findings: Sequence[tuple[Result, FindingResult]]
    numbers: Mapping[str, Measured]  # These are all that were run, by the names that prose uses.
    at_scale: bool

    @property
    def _means(self) -> dict[str, float]:
        return {name: each.mean for name, each in self.numbers.items() if each.mean is not None}

    @property
    def sentence(self) -> str:
        """Say what was measured, as far as it has been."""
        means = self._means
        return " ".join(
            PLACEHOLDER.sub(lambda name: _figure(means[name[1]]), sentence)
            for sentence in self.conclusion.measured
            if set(PLACEHOLDER.findall(sentence)) <= means.keys()
        )

    @property
    def tests(self) -> list[tuple[Comparison, str]]:
        """Return each of the conclusion's own tests, with its status."""
        means, found = self._means, []
        for test in self.conclusion.holds_if:
            if not set(names_in(test)) <= means.keys():
                found.append((test, tables.NOT_RUN))
            elif not self.at_scale:
                found.append((test, tables.NO_VERDICT))
            else:
                found.append((test, "holds" if test.holds(means) else "does not hold"))
        return found

    @property
    def finding_statuses(self) -> list[str]:
        missing = len(self.conclusion.findings) - len(self.findings)
        statuses = [tables.finding_status(finding) for _, finding in self.findings]
        return statuses + [tables.NOT_RUN for _ in range(missing)]

    @property
    def is_outdated(self) -> bool:
        used: list[Measured | None] = [line.measured for line in self.lines]
        used += [item for _, finding in self.findings for item in finding.evidence]
        return any(each and each.outdated for each in used)

    @property
    def status(self) -> str:
        outcomes = {*(status for _, status in self.tests), *self.finding_statuses}
        if "does not hold" in outcomes:
            return "holds in part" if "holds" in outcomes else "does not hold"
        if "holds" in outcomes:
            return "holds"
        outcomes |= {line.status for line in self.lines}
        return tables.NOT_RUN if outcomes == {tables.NOT_RUN} else tables.NO_VERDICT

    @property
    def verdict(self) -> str:
        """Return the status, qualified where evidence is missing or a number is not the paper's."""
        if self.status != "holds":
            return self.status
        claims = [line.status for line in self.lines]
        every = [*claims, *self.finding_statuses, *(status for _, status in self.tests)]
        verdict = "holds as far as it was run" if tables.NOT_RUN in every else "holds"
        return f"{verdict}, but not every number matches" if "differs" in claims else verdict


def judge(card: Scorecard) -> list[Judged]:
    lines = {line.claim.id: line for line in card.lines}
    findings = {finding.id: (result, finding) for result, finding in card.findings}
    numbers: dict[str, Measured] = {
        name: line.measured for name, line in lines.items() if line.measured
    }
    for name, (_, finding) in findings.items():
        numbers |= {f"{name}/{item.name}": item for item in finding.evidence}
    return [
        Judged(
            number,
            conclusion,
            [lines[name] for name in conclusion.claims],
            [findings[name] for name in conclusion.findings if name in findings],
            numbers,
            at_scale=card.profile == "paper",
        )
        for number, conclusion in enumerate(conclusions(), start=1)
    ]
