"""A result as tables: for the terminal, Markdown and CSV."""

import csv
import io
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from fgsm_repro.config.vary import as_text
from fgsm_repro.files import experiment_names
from fgsm_repro.render.text import Table, for_csv, for_markdown
from fgsm_repro.results import document
from fgsm_repro.results.document import ClaimResult, FindingResult, Measured, Result
from fgsm_repro.results.rows import (
    LABELS,
    QUANTITIES,
    eps_text,
    heading,
    over_all_seeds,
    with_varied_columns,
)
from fgsm_repro.results.statistics import Row

NOT_RUN = "not run"
NO_VERDICT = "no verdict"


def number(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"


def interval(ends: Sequence[float] | None) -> str:
    return "-" if ends is None else f"{ends[0]:.2f} to {ends[1]:.2f}"


def stated(paper: float | str | None, tolerance: float = 0) -> str:
    if isinstance(paper, float):
        return f"{paper:g}" + (f" ± {tolerance:g}" if tolerance else "")
    return paper or "-"


def tolerance(points: float) -> str:
    """Write a claim's tolerance. A claim that is a lower bound has none."""
    return f"{points:g}" if points else "-"


def ours(measured: Measured) -> list[str]:
    return [measured.problem or number(measured.mean), interval(measured.interval)]


def claim_status(claim: ClaimResult) -> str:
    return NOT_RUN if claim.problem == NOT_RUN else claim.verdict or NO_VERDICT


def is_borderline(claim: ClaimResult) -> bool:
    """Tell whether a judged claim's interval crosses a limit that decides its verdict."""
    if not (claim.verdict and claim.interval):
        return False
    if isinstance(claim.paper, str):
        limits = [float(claim.paper.removeprefix(">"))]
    else:
        limits = [claim.paper - claim.tolerance, claim.paper + claim.tolerance]
    low, high = claim.interval
    return any(low < round(limit, 9) < high for limit in limits)


def verdict(claim: ClaimResult, result: Result) -> str:
    """Return a claim's verdict or the reason that it has none, and whatever qualifies it."""
    if claim_status(claim) == NOT_RUN:
        return NOT_RUN
    reason = "unfinished" if result.unfinished else "own settings"
    words = [claim.verdict or f"none ({'quick' if result.profile == 'quick' else reason})"]
    marks = {
        "fitted": claim.fitted,
        "borderline": is_borderline(claim),
        f"earlier recipe ({claim.outdated})": claim.outdated,
    }
    return ", ".join([*words, *(mark for mark, applies in marks.items() if applies)])


def finding_status(finding: FindingResult) -> str:
    if any(item.problem == NOT_RUN for item in finding.evidence):
        return NOT_RUN
    return finding.verdict or NO_VERDICT


def _outdating_commits(finding: FindingResult) -> str:
    return ", ".join(dict.fromkeys(item.outdated for item in finding.evidence if item.outdated))


def finding_verdict(finding: FindingResult, result: Result) -> str:
    """Return a finding's status, marked if it is close, or its run changed, short or outdated."""
    marks = ["close call"] if finding.close_call else []
    if result.changes:
        marks.append(f"own settings: {', '.join(result.changes)}")
    elif not result.stock and result.experiment in experiment_names():
        marks.append("own settings")
    if result.unfinished:
        marks.append("unfinished")
    if commits := _outdating_commits(finding):
        marks.append(f"earlier recipe, {commits}")
    status = finding_status(finding).capitalize()
    return f"{status} ({'; '.join(marks)})" if marks else status


def finding_heading(finding: FindingResult, result: Result) -> str:
    return f"{finding_verdict(finding, result)}: {finding.statement}"


def label(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return eps_text(value)
    return "" if value is None else as_text(value)


def _label_columns(rows: Sequence[Row], labelled: Sequence[Row]) -> tuple[list[str], str]:
    """Return the labels that differ among rows, and a caption with those that all of them share."""
    named = ({name: row.get(name) for name in LABELS[1:]} for row in rows)
    names = list(dict.fromkeys(name for row in named for name in with_varied_columns(row)))
    order = [*LABELS[:2], *(name for name in names if name not in LABELS), *LABELS[2:]]
    values = {n: {label(row.get(n)) for row in labelled} for n in order if n in names}
    shared = (
        f"{name}: {min(seen)}" for name, seen in values.items() if len(seen) == 1 and min(seen)
    )
    return [name for name, seen in values.items() if len(seen) > 1], ", ".join(shared)


def _value(name: str, value: float | None) -> str:
    return f"{value:.3g}" if value and name in ("loss", "rate") else number(value)


def measurement_table(rows: Sequence[Row], title: str) -> Table:
    """Tabulate the means over the seeds. The first quantity has its interval beside it.

    Labels that all rows share go under the table, to keep it narrow.
    """
    means = [with_varied_columns(row) for row in over_all_seeds(rows)]
    labels, caption = _label_columns(rows, means)
    labels += ["seeds"] if len({row["seeds"] for row in means}) > 1 else []
    labels += ["outdated"] if any(row["outdated"] for row in means) else []
    quantities = [n for n in QUANTITIES if any(row.get(n) is not None for row in means)]
    headings = ["earlier recipe" if name == "outdated" else name for name in labels]
    headings += ["n", *map(heading, quantities)]
    cells = []
    for row in means:
        values = [_value(name, row.get(name)) for name in quantities]
        if quantities:
            values.insert(1, interval(row.get(f"{quantities[0]}_interval")))
        cells.append([*(label(row.get(name)) for name in labels), str(row["n"]), *values])
    if quantities:
        headings.insert(len(labels) + 2, "95% interval")
    if any(row.get("attack") == "worst-case" for row in rows):
        caption += (
            ". A worst-case error is a lower bound on the true one, and no proof of robustness."
        )
    return Table(title, headings, cells, caption.removeprefix(". "), spare=["95% interval"])


def comparison_table(rows: Sequence[Row]) -> Table:
    spread = [with_varied_columns(row) for row in rows]
    labels, caption = _label_columns(rows, spread)
    labels += [name for name in ("measurement", "seed") if len({row[name] for row in rows}) > 1]
    cells = [
        [
            *(label(row.get(name)) for name in labels),
            str(row["n"]),
            number(row["difference"]),
            interval(row["difference_interval"]),
        ]
        for row in spread
    ]
    title = "the model's error less the reference's, on the same inputs"
    return Table(title, [*labels, "n", "difference", "95% interval"], cells, caption)


def measurement_tables(result: Result) -> list[Table]:
    tables = [
        measurement_table(
            [row for row in result.rows if row.get("measurement") == name],
            f"{name}: {result.label}",
        )
        for name in dict.fromkeys(row.get("measurement") for row in result.rows)
    ]
    if result.comparisons:
        tables.append(comparison_table(result.comparisons))
    if result.by_class:
        tables.append(measurement_table(result.by_class, "error by class"))
    if result.diagnostics:
        tables.append(measurement_table(result.diagnostics, "checks on a sample"))
    return tables


def reading_line(model: str, readings: Row) -> str:
    """Say in one line how a model from elsewhere, and its data, were read."""

    def text(value: Any) -> str:
        return ",".join(map(as_text, value)) if isinstance(value, list) else label(value) or "none"

    parts = (f"{name} {text(value)}" for name, value in readings.items() if name != "range")
    return f"Read {model} as: {'; '.join(parts)}."


def reading_lines(result: Result) -> list[str]:
    return [reading_line(model, readings) for model, readings in result.readings.items()]


def finding_table(finding: FindingResult, result: Result) -> Table:
    """Tabulate a finding's evidence. The caption gives its verdict, its test and its source."""
    rows = [
        {"evidence": item.name, "quantity": heading(item.quantity, unit=True)}
        | {"paper": stated(item.paper)}
        | dict(zip(("ours", "95% interval"), ours(item), strict=True))
        | {"seeds": str(sum(value is not None for value in item.values) or "-")}
        for item in finding.evidence
    ]
    headings = ["evidence", "quantity", "paper", "ours", "95% interval", "seeds"]
    if all(item.paper is None for item in finding.evidence):
        headings.remove("paper")
    status, sentences = finding_status(finding), []
    if finding.criteria:
        sentences.append(f"{status.capitalize()} (the test: {'; '.join(finding.criteria)}).")
    if finding.close_call:
        sentences.append("Leaving out one seed would reverse this verdict, so do not rely on it.")
    section = f", on section {finding.section}" if finding.section else ""
    sentences.append(f"From {result.label}{section}.")
    if commits := _outdating_commits(finding):
        sentences.append(f"It rests on a recipe that has been corrected since commit {commits}.")
    return Table(
        finding.statement,
        headings,
        [[row[name] for name in headings] for row in rows],
        " ".join(sentences),
        lead="" if status == NOT_RUN else finding.summary or "",
        spare=["seeds"],
    )


def claims_table(result: Result) -> Table | None:
    if not result.claims:
        return None
    cells = [
        [c.id, stated(c.paper), tolerance(c.tolerance), *ours(c), verdict(c, result)]
        for c in result.claims
    ]
    headings = ["claim", "paper", "tolerance", "ours", "95% interval", "verdict"]
    if any(ranges := _reference_ranges(result)):
        headings.insert(-1, "reference seeds")
        cells = [[*row[:-1], seen or "-", row[-1]] for row, seen in zip(cells, ranges, strict=True)]
    return Table(f"claims: {result.label}", headings, cells, spare=["95% interval"])


def claim_tables(result: Result) -> list[Table]:
    """Return a table for each finding, and then one of the claims if there are any."""
    tables = [finding_table(finding, result) for finding in result.findings]
    return [*tables, claims] if (claims := claims_table(result)) else tables


def _reference_ranges(result: Result) -> list[str]:
    """Give each claim the range of the reference's seeds, to set beside a user's own."""
    is_comparable = result.stock and result.profile == "paper" and "runs" not in result.provenance
    reference = document.reference(result.experiment, "paper") if is_comparable else None
    known = {claim.id: claim for claim in reference.claims} if reference else {}
    ranges = []
    for claim in result.claims:
        theirs = known.get(claim.id)
        values = [value for value in theirs.values if value is not None] if theirs else []
        is_shown = theirs and not theirs.outdated and len(values) > len(claim.values)
        ranges.append(f"{interval((min(values), max(values)))} ({len(values)})" if is_shown else "")
    return ranges


def pipe_table(lines: Sequence[Sequence[str]]) -> str:
    """Lay out a line of headings and lines of cells, all of which are Markdown already."""
    headings, *cells = lines
    ruled = [headings, ["---" for _ in headings], *cells]
    return "\n".join(f"| {' | '.join(line)} |" for line in ruled)


def markdown_table(table: Table) -> str:
    return pipe_table([list(map(for_markdown, line)) for line in (table.headings, *table.cells)])


def markdown_sections(tables: Sequence[Table], level: int = 2) -> list[str]:
    parts = []
    for table in tables:
        if table.title:
            parts.append(f"{'#' * level} {for_markdown(table.title)}")
        parts += [for_markdown(table.lead), markdown_table(table), for_markdown(table.caption)]
    return list(filter(None, parts))


def as_markdown(result: Result) -> str:
    opening = [
        f"# {for_markdown(result.label)}",
        for_markdown(result.title if result.profile else ""),
    ]
    opening += [*map(for_markdown, (result.note, *result.notes, *reading_lines(result)))]
    opening += ["Rates and confidences are percentages."]
    tables = [
        replace(finding_table(finding, result), title=finding_heading(finding, result))
        for finding in result.findings
    ]
    tables += filter(None, [claims_table(result), *measurement_tables(result)])
    return "\n\n".join([*filter(None, opening), *markdown_sections(tables)]) + "\n"


def _csv(lines: Sequence[Row]) -> str:
    text = io.StringIO()
    columns = list(dict.fromkeys(name for line in lines for name in line))
    writer = csv.writer(text, lineterminator="\n")
    table: list[list[Any]] = [columns, *([line.get(name) for name in columns] for line in lines)]
    for cells in table:
        texts = (as_text(cell) if isinstance(cell, dict | list) else cell for cell in cells)
        writer.writerow([for_csv(cell) if isinstance(cell, str) else cell for cell in texts])
    return text.getvalue()


def as_csv(result: Result) -> str:
    """Write a line for each row and seed. An interval takes two columns."""
    lines = []
    for row in result.rows:
        line: Row = {"experiment": result.experiment, "profile": result.profile}
        for name, value in with_varied_columns(row).items():
            if name.endswith("_interval"):
                stem = name.removesuffix("_interval")
                line[f"{stem}_low"], line[f"{stem}_high"] = value
            else:
                line[name] = value
        lines.append(line)
    return _csv(lines)


def images_csv(images: Sequence[Row]) -> str:
    """Write a line for each input.

    The model and the seed are named only where there are several.
    """
    keys = ("measurement", "model", "varied", "seed")
    alike = {key for key in keys if len({str(row.get(key)) for row in images}) == 1}
    return _csv(
        [with_varied_columns({k: v for k, v in row.items() if k not in alike}) for row in images]
    )
