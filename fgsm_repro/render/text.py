"""Users' text stays text: in the terminal, in CSV, in Markdown and in LaTeX."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
_LATEX |= {special: f"\\{special}" for special in "&%$#_{}"} | {"[": "{[}", "]": "{]}"}


@dataclass(frozen=True)
class Table:
    """Plain text, which each kind of output escapes in its own way."""

    title: str
    headings: Sequence[str]
    cells: Sequence[Sequence[str]]
    caption: str = ""
    lead: str = ""  # stands between the title and the table, in a document
    spare: Sequence[str] = ()  # headings of the columns that a narrow terminal may leave out


def printable(text: str) -> str:
    """With control characters other than the newline, and undecodable bytes, spelled out."""
    unsafe = "[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
    return re.sub(unsafe, lambda match: ascii(match[0])[1:-1], text)


def for_csv(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def for_markdown(text: str) -> str:
    # An underscore inside a word is plain text already.
    special = r"[\\`*\[\]<>|&#$~]|(?<![^\W_])_|_(?![^\W_])"
    return re.sub(special, r"\\\g<0>", printable(text).replace("\n", " "))


def for_latex(text: str) -> str:
    return printable(text).replace("\n", " ").translate(str.maketrans(_LATEX))


def duration(seconds: float) -> str:
    for unit, size in (("days", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= 1.5 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{max(seconds, 1):.0f} s"
