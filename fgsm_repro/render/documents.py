"""A report's files: Markdown, LaTeX, one HTML page, and the figures that the first two link to."""

import hashlib
import os
from pathlib import Path

from fgsm_repro.files import ROOT
from fgsm_repro.render import article, html, latex, markdown
from fgsm_repro.render.blocks import Figure
from fgsm_repro.render.scorecard import Scorecard

FIGURES_FOLDER = "report-figures"


def as_markdown(card: Scorecard) -> str:
    """Write the scorecard for the project's docs/, with links to the figures where they lie."""

    def address(figure: Figure) -> str:
        assert figure.path
        return Path(os.path.relpath(figure.path, ROOT / "docs")).as_posix()

    return markdown.render(article.blocks(card), address)


def report_files(card: Scorecard) -> tuple[dict[str, str], dict[str, bytes]]:
    """Return the three documents and their figures, by their paths in the report's folder.

    A figure's name holds a checksum of it, so one that has changed never replaces another.
    """
    document, figures = article.blocks(card), dict[str, bytes]()

    def copied(figure: Figure, content: bytes, suffix: str) -> str:
        checksum = hashlib.sha256(content).hexdigest()[:8]
        name = f"{FIGURES_FOLDER}/{figure.name.replace('.', '-')}-{checksum}{suffix}"
        figures[name] = content
        return name

    def png(figure: Figure) -> str:
        return copied(figure, figure.png, ".png")

    def pdf_or_png(figure: Figure) -> str:
        if figure.path and (pdf := figure.path.with_suffix(".pdf")).is_file():
            return copied(figure, pdf.read_bytes(), ".pdf")
        return png(figure)

    texts = {
        "report.md": markdown.render(document, png),
        "report.tex": latex.render(document, pdf_or_png),
        "report.html": html.render(document),
    }
    return texts, figures
