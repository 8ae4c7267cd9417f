"""A scorecard as Markdown, as a LaTeX table, and as one HTML file that works offline."""

import base64
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from fgsm_repro.render import tables
from fgsm_repro.render.scorecard import INTERVALS, Scorecard
from fgsm_repro.render.text import for_latex, for_markdown, printable


def as_markdown(card: Scorecard) -> str:
    parts = ["# Scorecard", for_markdown(card.headline), for_markdown(card.origin)]
    parts += tables.markdown_sections([card.table(full=True)])
    if notes := card.explanations:
        items = (f"- **{for_markdown(k)}**: {for_markdown(v)}" for k, v in notes.items())
        parts += ["## Where we differ", "\n".join(items)]
    for title, in_paper in (
        ("Beyond the paper", False),
        ("Claims without a number, and variants", True),
    ):
        if found := card.finding_tables(in_paper=in_paper):
            parts += [f"## {title}", *tables.markdown_sections(found, level=3)]
    parts += tables.markdown_sections([table for table in (card.runs, card.not_run) if table.cells])
    return "\n\n".join(parts) + "\n"


def as_latex(card: Scorecard) -> str:
    table = card.table(full=False)

    def line(cells: Any) -> str:
        return " & ".join(for_latex(cell).replace("±", r"$\pm$") for cell in cells) + r" \\"

    return "\n".join(
        [
            r"% Needs \usepackage{booktabs,longtable}",
            r"{\scriptsize\setlength{\tabcolsep}{3pt}",
            r"% On a narrow page the table overhangs both margins alike.",
            r"\setlength{\LTleft}{0pt plus 1fill minus 1fill}\setlength{\LTright}{\LTleft}",
            r"\begin{longtable}{@{}llrrrrl@{}}",
            rf"\caption{{{for_latex(card.headline)} {for_latex(INTERVALS)}}} \\",
            *(r"\toprule", line(table.headings), r"\midrule", r"\endfirsthead"),
            *(r"\toprule", line(table.headings), r"\midrule", r"\endhead"),
            *map(line, table.cells),
            r"\bottomrule",
            r"\end{longtable}}",
            "",
        ]
    )


def _figures(card: Scorecard) -> list[dict[str, str]]:
    """The paper's own come first, in its order."""
    figures = [
        {
            "name": name.removesuffix(".png").replace("-", " ").capitalize(),
            "source": result.label,
            "png": base64.b64encode((folder / name).read_bytes()).decode(),
        }
        for folder, result in card.illustrations
        for name in result.figures
        if (folder / name).is_file()
    ]
    return sorted(figures, key=lambda f: f["name"] if f["name"].startswith("Figure") else "~")


def as_html(card: Scorecard) -> str:
    environment = Environment(
        loader=PackageLoader("fgsm_repro.render"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    sampled = next((result for _, result in card.illustrations if result.samples), None)
    page = environment.get_template("report.html").render(
        card=card, intervals=INTERVALS, figures=_figures(card), sampled=sampled
    )
    return printable(page)
