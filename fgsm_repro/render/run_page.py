"""One result as part of a document: what was run, and its findings, figures and tables."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from fgsm_repro.config import yaml_text
from fgsm_repro.config.vary import describe
from fgsm_repro.render import tables, wording
from fgsm_repro.render.blocks import (
    Block,
    Code,
    Contents,
    Figure,
    Folded,
    Formula,
    Group,
    Heading,
    Items,
    Link,
    Listing,
    Slider,
    Strong,
    Verdict,
    WebOnly,
    paragraph,
)
from fgsm_repro.render.captions import Config, part_of
from fgsm_repro.render.text import Table
from fgsm_repro.results.document import FindingResult, Result
from fgsm_repro.results.rows import eps_text

_MOST_UNFOLDED_ROWS = 30


def finding_blocks(
    finding: FindingResult,
    result: Result,
    level: int,
    *,
    anchor: str = "",
    notes: Sequence[str] = (),
    is_open: bool = True,
) -> Group:
    """Set out a finding under a heading that begins with its verdict."""
    table = tables.finding_table(finding, result)
    verdict = Verdict(tables.finding_verdict(finding, result), tables.finding_status(finding))
    return Group(
        "finding",
        [
            Heading(finding.statement, level, anchor, verdict),
            *(paragraph(text) for text in (table.lead, *notes) if text),
            Folded("Evidence", [replace(table, title="", lead="")], is_open),
        ],
    )


def _model_cells(model: Config) -> list[str]:
    data = part_of(model, "data")
    tested_on = str(data.get("test") or data.get("name") or "its own test set")
    if load := part_of(model, "load"):
        what = f"Loaded from {load.get('model')}"
        what += f", with the weights {load['weights']}" if load.get("weights") else ""
    else:
        network, objective = part_of(model, "network"), part_of(model, "objective")
        what = (
            f"A {network.get('source') or network.get('kind')} network, trained on "
            f"{data.get('train') or data.get('name')} with the {objective.get('kind')} objective"
        )
        if objective.get("eps") is not None and "objective.eps" not in part_of(model, "vary"):
            what += f" at eps {tables.label(objective['eps'])}"
    if varied := part_of(model, "vary"):
        what += f", for each of {describe(dict(varied))}"
    return [f"{what}.", tested_on]


def _what_was_run(result: Result, config: Config, folder: Path) -> list[Block]:
    made = result.provenance
    version = part_of(made, "versions").get("fgsm-repro", "of unknown version")
    commit = f" (commit {str(made['commit'])[:7]})" if made.get("commit") else ""
    blocks: list[Block] = [
        paragraph(
            f"It was measured on {made.get('date', 'an unknown date')} with fgsm-repro {version}"
            f"{commit}, on {made.get('hardware', 'unknown hardware')}. {result.note}".strip()
        )
    ]
    if models := part_of(config, "models"):
        cells = [[str(name), *_model_cells(part_of(models, name))] for name in models]
        blocks.append(Table("", ["model", "what it is", "tested on"], cells))
    blocks += [paragraph(line, style="small") for line in tables.reading_lines(result)]
    if config:
        command = f"fgsm-repro run {shlex.quote(str(folder / 'config.yaml'))}"
        blocks.append(paragraph("To run it again: ", Code(command)))
        blocks.append(WebOnly([Folded("Every setting", [Listing(yaml_text.dump(config))])]))
    return blocks


def _worst_error(result: Result) -> list[Block]:
    """Open the result of `attack` with the number that it was run for."""
    if result.experiment != "attack" or result.profile:
        return []
    rows = [row for row in result.rows if row.get("error") is not None]
    clean = [row for row in rows if row.get("attack") == "none"]
    attacked = [row for row in rows if row.get("attack") != "none"]
    if not (clean and attacked):
        return []
    worst = max(attacked, key=lambda row: row["error"])
    sentence = (
        f"The model gets {clean[0]['error']:.2f}% of {worst['n']:,} clean inputs wrong. "
        "Its highest "
        f"error under attack is {worst['error']:.2f}%, under {worst['attack']} at eps "
        f"{eps_text(worst['eps'])}, {'clipped' if worst['clipped'] else 'not clipped'}."
    )
    return [paragraph(sentence, style="headline")]


def _tables(result: Result, config: Config) -> list[Block]:
    blocks: list[Block] = [table] if (table := tables.claims_table(result)) else []
    for table in tables.measurement_tables(result):
        kind = part_of(config, "measurements", table.title.partition(":")[0]).get("kind")
        table = replace(table, lead=wording.MEASUREMENTS.get(str(kind), ""))
        if len(table.cells) > _MOST_UNFOLDED_ROWS:
            blocks.append(Folded(f"{table.title}, in {len(table.cells):,} rows", [table]))
        else:
            blocks.append(table)
    return blocks


def slider(result: Result, names: dict[str, str] | None = None) -> list[Block]:
    """Return the slider of a result's samples, for the models in `names` or else for all."""
    models = dict.fromkeys(str(sample.get("model")) for sample in result.samples)
    shown = {model: name for model, name in (names or {}).items() if model in models}
    shown = shown or {model: model for model in models}
    samples = [sample for sample in result.samples if sample.get("model") in shown]
    return [WebOnly([Slider(samples, shown, result.label)])] if samples else []


def sections(
    result: Result, config: Config, figures: Sequence[Figure], folder: Path, level: int
) -> list[Block]:
    """Return a result's sections. At level 2 they make a page, and are listed in its contents."""
    pictures = [Group("figures", figures)] if figures else []
    parts: dict[str, Sequence[Block]] = {
        "What was run": _what_was_run(result, config, folder),
        "Findings": [finding_blocks(finding, result, level + 1) for finding in result.findings],
        "Figures": [*pictures, *slider(result)],
        "Tables": _tables(result, config),
    }
    blocks = _worst_error(result)
    if result.unfinished:
        blocks.append(paragraph("This run was interrupted, so it is incomplete.", style="warning"))
    blocks += [paragraph(note, style="warning") for note in result.notes]
    if level == 2:
        blocks.append(Contents())
    for title, content in parts.items():
        if content and level == 2:
            blocks += [
                Heading(title, level, title.lower().replace(" ", "-"), short=title),
                *content,
            ]
        elif content:
            blocks += [Heading(title, level), *content]
    return blocks


def terms(results: Sequence[Result]) -> list[Block]:
    """Explain those of the tables' words that these results use."""
    used = {row.get("attack") for result in results for row in (*result.rows, *result.diagnostics)}
    attacks = {name: text for name, text in wording.ATTACKS.items() if name in used}
    general = {
        "Error and confidence": wording.CONFIDENCE,
        "Counts and intervals": f"The column n counts the inputs behind a row. {wording.INTERVAL}",
        "Clipped": wording.CLIPPING,
        "Gradient": wording.GRADIENTS,
    }
    explained = general | {f'The attack "{name}"': text for name, text in attacks.items()}
    return [
        Heading("How to read the tables", 2, "terms", short="How to read the tables"),
        Items([[Strong(f"{term}. "), text] for term, text in explained.items()]),
    ]


def introduction() -> list[Block]:
    return [paragraph(wording.FGSM), Formula(), paragraph(wording.SYMBOLS, style="small")]


def name_of(result: Result) -> str:
    """Name a result among others. The label of `attack` or `examine` leaves the command out."""
    return result.label if result.profile else f"{result.experiment}: {result.label}"


def page(result: Result, config: Config, figures: Sequence[Figure]) -> list[Block]:
    """Return the page that stands in a result's folder."""
    label = (
        f"This is {result.label}, made with fgsm-repro"
        if result.profile
        else "Made with fgsm-repro"
    )
    return [
        Heading(result.title if result.title and result.profile else name_of(result), 1),
        paragraph(
            f"{label}, which runs the tests of ",
            Link(wording.PAPER, wording.PAPER_ADDRESS),
            ".",
            style="small",
        ),
        *sections(result, config, figures, Path(), level=2),
        Heading("What FGSM is", 2, "fgsm", short="What FGSM is"),
        *introduction(),
        *terms([result]),
    ]
