"""A result as tables: for the terminal, Markdown and CSV."""

import csv
import io
from collections.abc import Sequence
from typing import Any

from fgsm_repro.report.results import ClaimResult, FindingResult, Measured, Result
from fgsm_repro.report.rows import LABELS, QUANTITIES, heading, over_all_seeds
from fgsm_repro.report.statistics import Row
from fgsm_repro.report.text import Table, for_csv, for_markdown


def number(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"


def interval(ends: Sequence[float] | None) -> str:
    return "-" if ends is None else f"{ends[0]:.2f} to {ends[1]:.2f}"


def stated(paper: float | str | None, tolerance: float = 0) -> str:
    if isinstance(paper, float):
        return f"{paper:g}" + (f" ± {tolerance:g}" if tolerance else "")
    return paper or "-"


def ours(measured: Measured) -> list[str]:
    return [measured.problem or number(measured.mean), interval(measured.interval)]


def verdict(claim: ClaimResult, result: Result) -> str:
    reason = "quick" if result.profile == "quick" else "own settings"
    return (claim.verdict or f"none ({reason})") + ", fitted" * claim.fitted


def label(value: Any) -> str:
    if isinstance(value, float):
        levels = value * 255  # people give eps in grey levels
        whole = abs(levels - round(levels)) < 1e-6 and round(value, 4) != value
        return f"{levels:.0f}/255" if whole else f"{value:g}"
    return "" if value is None else str(value)


def measurement_table(rows: Sequence[Row], title: str) -> Table:
    """Means over the seeds. The first quantity has its interval beside it.

    Labels that all rows share go under the table, to keep it narrow.
    """
    means = over_all_seeds(rows)
    labels = [n for n in LABELS[1:] if len({row[n] for row in means}) > 1]
    shared = [n for n in LABELS[1:] if n not in labels and means[0][n] is not None]
    caption = ", ".join(f"{name}: {label(means[0][name])}" for name in shared)
    quantities = [n for n in QUANTITIES if any(row.get(n) is not None for row in means)]
    headings = [*labels, "n", *map(heading, quantities)]
    cells = []
    for row in means:
        values = [number(row.get(name)) for name in quantities]
        if quantities:
            values.insert(1, interval(row.get(f"{quantities[0]}_interval")))
        cells.append([*(label(row[name]) for name in labels), str(row["n"]), *values])
    if quantities:
        headings.insert(len(labels) + 2, "95% interval")
    return Table(title, headings, cells, caption, spare=["95% interval"])


def measurement_tables(result: Result) -> list[Table]:
    tables = [
        measurement_table(
            [row for row in result.rows if row.get("measurement") == name],
            f"{name}: {result.label}",
        )
        for name in dict.fromkeys(row.get("measurement") for row in result.rows)
    ]
    if result.diagnostics:
        tables.append(measurement_table(result.diagnostics, "checks on a sample"))
    return tables


def finding_table(finding: FindingResult, result: Result) -> Table:
    cells = [
        [item.name, heading(item.quantity), stated(item.paper), *ours(item)]
        for item in finding.evidence
    ]
    caption = (
        f"From {result.label}" + f", on section {finding.section}" * bool(finding.section) + "."
    )
    if finding.verdict:
        caption = (
            f"{finding.verdict.capitalize()} (the test: {'; '.join(finding.criteria)}). {caption}"
        )
    headings = ["evidence", "quantity", "paper", "ours", "95% interval"]
    return Table(finding.statement, headings, cells, caption)


def claim_tables(result: Result) -> list[Table]:
    tables = [finding_table(finding, result) for finding in result.findings]
    if not result.claims:
        return tables
    cells = [
        [claim.id, stated(claim.paper, claim.tolerance), *ours(claim), verdict(claim, result)]
        for claim in result.claims
    ]
    headings = ["claim", "paper", "ours", "95% interval", "verdict"]
    return [*tables, Table(f"claims: {result.label}", headings, cells)]


def markdown_table(table: Table) -> str:
    lines = [table.headings, ["---"] * len(table.headings), *table.cells]
    return "\n".join("| " + " | ".join(map(for_markdown, line)) + " |" for line in lines)


def markdown_sections(tables: Sequence[Table], level: int = 2) -> list[str]:
    parts = []
    for table in tables:
        parts += [f"{'#' * level} {for_markdown(table.title)}", for_markdown(table.lead)]
        parts += [markdown_table(table), for_markdown(table.caption)]
    return list(filter(None, parts))


def as_markdown(result: Result) -> str:
    opening = [f"# {for_markdown(result.label)}", for_markdown(result.title) * bool(result.profile)]
    opening += [*map(for_markdown, (result.note, *result.notes))]
    opening += ["Rates and confidences are percentages."]
    tables = [*claim_tables(result), *measurement_tables(result)]
    return "\n\n".join([*filter(None, opening), *markdown_sections(tables)]) + "\n"


def as_csv(result: Result) -> str:
    """A line for each row and seed. An interval takes two columns."""
    lines = []
    for row in result.rows:
        line: Row = {"experiment": result.experiment, "profile": result.profile}
        for name, value in row.items():
            if name.endswith("_interval"):
                stem = name.removesuffix("_interval")
                line[f"{stem}_low"], line[f"{stem}_high"] = value
            else:
                line[name] = value
        lines.append({k: for_csv(v) if isinstance(v, str) else v for k, v in line.items()})
    text = io.StringIO()
    columns = list(dict.fromkeys(name for line in lines for name in line))
    writer = csv.DictWriter(text, columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows(lines)
    return text.getvalue()


def table_files(result: Result) -> dict[str, bytes | str]:
    return {"table.csv": as_csv(result), "table.md": as_markdown(result)}
