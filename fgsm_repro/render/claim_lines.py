"""One of the paper's numbers beside ours: a line of the scorecard."""

from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from fgsm_repro.config import loading
from fgsm_repro.render import tables
from fgsm_repro.results.claims import PaperClaim, rows_read
from fgsm_repro.results.document import ClaimResult, Result
from fgsm_repro.results.rows import by_identity

HEADINGS = ("paper", "tolerance", "ours", "95% interval", "exact gradient", "seeds", "verdict")


def run_command(experiment: str, profile: str, seeds: int = 1) -> str:
    words = ["fgsm-repro run", experiment]
    if profile == "quick":
        words.append("--profile quick")
    if seeds > 1:
        words.append(f"--seeds {seeds}")
    return " ".join(words)


@dataclass(frozen=True)
class Line:
    claim: PaperClaim
    profile: str
    result: Result | None = None
    measured: ClaimResult | None = None
    note: str = ""  # This says what we know of a claim that differs.

    @property
    def status(self) -> str:
        return tables.claim_status(self.measured) if self.measured else tables.NOT_RUN

    @property
    def verdict(self) -> str:
        """Return the status, with whatever qualifies it."""
        if self.result and self.measured:
            return tables.verdict(self.measured, self.result)
        return tables.NOT_RUN

    @property
    def values(self) -> list[float]:
        """Return the value of each seed."""
        values = self.measured.values if self.measured else []
        return [value for value in values if value is not None]

    @property
    def command(self) -> str:
        # A seed that ran on two devices has two values.
        seeds = self.measured.seeds if self.measured else None
        count = len(set(seeds)) if seeds else len(self.values)
        return run_command(self.claim.experiment, self.profile, count)

    @cached_property
    def exact(self) -> float | None:
        """Return the exact gradient's mean, for a claim that is judged on the textbook one."""
        if self.result is None:
            return None
        reading = loading.stock(self.claim.experiment, "paper").claims[self.claim.id]
        if reading.gradient != "textbook":
            return None
        rows = rows_read(reading.model_copy(update={"gradient": "exact"}), self.result.rows)
        values = [row[reading.read] for row in rows if row.get(reading.read) is not None]
        return fmean(values) if values and len(by_identity(rows)) == 1 else None

    def distance(self, value: float) -> float:
        """Return how far a value is from the paper's, in tolerances.

        A lower bound has no tolerance, so it stands at -1, and a quarter of its size is one unit.
        """
        if isinstance(self.claim.paper, str):
            bound = float(self.claim.paper.removeprefix(">"))
            return 4 * (value - bound) / bound - 1
        return (value - self.claim.paper) / self.claim.tolerance

    @property
    def cells(self) -> dict[str, str]:
        """Return the text under each of `HEADINGS`."""
        ours = tables.ours(self.measured) if self.measured else ["-", "-"]
        texts = [tables.stated(self.claim.paper), tables.tolerance(self.claim.tolerance), *ours]
        texts += [tables.number(self.exact), str(len(self.values) or "-"), self.verdict]
        return dict(zip(HEADINGS, texts, strict=True))
