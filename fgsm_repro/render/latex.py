"""A document as LaTeX, which compiles alone and can also be `\\input` into another document."""

import re
from collections.abc import Callable, Sequence

from fgsm_repro.render import blocks
from fgsm_repro.render.blocks import Block, Figure, Span
from fgsm_repro.render.claim_lines import HEADINGS, Line
from fgsm_repro.render.text import Table, column_needs, for_latex, has_long_word

# LaTeX makes \@nodocument mean \relax once a document has begun.
_OPENING = r"""% Compile this file alone, or \input it after \usepackage{booktabs,longtable}.
% Its figures appear where graphicx is loaded too, and their files are found.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\fgsmreproend{}
\else
  \documentclass[a4paper]{article}
  \usepackage{booktabs,longtable,graphicx}
  \usepackage[margin=25mm]{geometry}
  \def\fgsmreproend{\end{document}}
  \begin{document}
\fi
\begingroup\raggedright\setlength{\parindent}{0pt}\setlength{\parskip}{0.6em}
\setlength{\tabcolsep}{2pt}"""
_CLOSING = r"\par\endgroup\fgsmreproend"
_FORMULA = r"\[ \tilde{x} = x + \epsilon \, \mathrm{sign}\left(\nabla_x J(\theta, x, y)\right) \]"
_SECTIONS = ("section", "subsection", "subsubsection")
# So many characters of \scriptsize fit across the text of LaTeX's default page.
_CHARACTERS_ACROSS = 82


def _text(text: str) -> str:
    """Escape text, and let a long word, such as a path, break across lines."""
    pieces = []
    for word in re.split(r"( )", text):
        parts = re.findall(r"[^/._-]{1,10}[/._-]?|[/._-]", word) if has_long_word(word) else [word]
        pieces.append(r"\allowbreak{}".join(map(for_latex, parts)))
    return "".join(pieces)


def _span(span: Span) -> str:
    match span:
        case blocks.Link() if not span.target.startswith("#"):
            return rf"{_text(span.text)} (\texttt{{{_text(span.target)}}})"
        case blocks.Link():
            return _text(span.text)
        case blocks.Code():
            return rf"\texttt{{{_text(span.text)}}}"
        case blocks.Strong() | blocks.Verdict():
            return rf"\textbf{{{_text(span.text)}}}"
    return _text(span)


def _spans(spans: Sequence[Span]) -> str:
    return "".join(map(_span, spans))


def _row(cells: Sequence[str]) -> str:
    # The empty space lets LaTeX hyphenate a cell's first word.
    texts = (rf"\raggedright\hspace{{0pt}}{_text(cell)}" for cell in cells)
    return " & ".join(texts) + r" \tabularnewline"


def _longtable(table: Table, rows: Sequence[str]) -> str:
    """Set rows in columns that fill the line. Each gets what it needs, and a share of the rest."""
    needs = [need + 1 for need in column_needs(table)]
    wants = [
        max(max(map(len, column)) + 1 - need, 1)
        for column, need in zip(zip(table.headings, *table.cells, strict=True), needs, strict=True)
    ]
    spare = max(_CHARACTERS_ACROSS - sum(needs), 0)
    widths = [need + spare * want / sum(wants) for need, want in zip(needs, wants, strict=True)]
    columns = "".join(
        rf"p{{\dimexpr {0.998 * width / sum(widths):.4f}\linewidth-2\tabcolsep\relax}}"
        for width in widths
    )
    size = r"\scriptsize" if spare else r"\tiny"
    head = [r"\toprule", _row(table.headings), r"\midrule", r"\endhead"]
    lines = [rf"{{{size}\begin{{longtable}}{{{columns}}}", *head, *rows]
    return "\n".join([*lines, r"\bottomrule", r"\end{longtable}}"])


def _table(table: Table) -> list[str]:
    return [
        rf"\textbf{{{_text(table.title)}}}\nopagebreak" if table.title else "",
        _text(table.lead),
        _longtable(table, [_row(cells) for cells in table.cells]),
        rf"{{\footnotesize {_text(table.caption)}\par}}" if table.caption else "",
    ]


def _claims(lines: Sequence[Line]) -> str:
    """Give each claim a line of words across the table, and then a line of numbers."""

    def across(text: str) -> str:
        width = r"\dimexpr 0.99\linewidth-2\tabcolsep\relax"
        return rf"\multicolumn{{{len(HEADINGS)}}}{{p{{{width}}}}}{{\raggedright {text}}}"

    rows = []
    for line in lines:
        claim = line.claim
        about: list[Span] = [
            blocks.Strong(claim.id),
            f": {claim.quantity}. Section {claim.section}. ",
        ]
        rows.append(across(_spans([*about, blocks.Code(line.command)])) + r" \\*")
        rows.append(_row(list(line.cells.values())))
        if line.note:
            rows.append(across(rf"\emph{{{_text(line.note)}}}") + r" \\")
        rows.append(r"\addlinespace")
    table = Table("", HEADINGS, [list(line.cells.values()) for line in lines])
    return _longtable(table, rows[:-1])


def _figure(figure: Figure, file: str) -> str:
    size = r"width=0.7\linewidth,height=0.55\textheight,keepaspectratio"
    picture = rf"{{\centering\includegraphics[{size}]{{{file}}}\par}}\nopagebreak"
    return "\n".join(
        [
            rf"\ifdefined\includegraphics\IfFileExists{{{file}}}{{{picture}}}{{}}\fi",
            rf"{{\footnotesize\textbf{{{_text(figure.title)}.}} {_text(figure.caption)}\par}}",
        ]
    )


def render(document: Sequence[Block], address: Callable[[Figure], str]) -> str:
    """Write a document. `address` says where the file of each figure is."""
    parts = [_OPENING]
    for block in blocks.flattened(document):
        match block:
            case blocks.Heading():
                title = _text(
                    f"{block.verdict.text}: {block.text}" if block.verdict else block.text
                )
                if block.level <= len(_SECTIONS):
                    parts.append(rf"\{_SECTIONS[block.level - 1]}*{{{title}}}")
                else:
                    parts.append(rf"\textbf{{{title}}}\nopagebreak")
            case blocks.Paragraph():
                parts.append(_spans(block.spans))
            case blocks.Items():
                kind = "enumerate" if block.numbered else "itemize"
                items = [rf"\item {_spans(item)}" for item in block.items]
                parts.append("\n".join([rf"\begin{{{kind}}}", *items, rf"\end{{{kind}}}"]))
            case blocks.Formula():
                parts.append(_FORMULA)
            case blocks.Claims():
                parts.append(_claims(block.lines))
            case Table():
                parts += _table(block)
            case Figure():
                parts.append(_figure(block, address(block)))
    return "\n\n".join([*filter(None, parts), _CLOSING]) + "\n"
