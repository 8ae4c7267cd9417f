"""Users' text stays text: in the terminal, in CSV, in Markdown and in LaTeX."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
_LATEX |= {special: f"\\{special}" for special in "&%$#_{}"} | {"[": "{[}", "]": "{]}"}
_LATEX |= {"`": "{}`", "±": r"$\pm$", "°": r"$^\circ$", "ß": r"\ss{}", "ø": r"\o{}"}
_LATEX |= {"\N{MULTIPLICATION SIGN}": r"$\times$", "\N{GREEK SMALL LETTER EPSILON}": r"$\epsilon$"}
_LATEX |= {"\N{EN DASH}": r"\textendash{}", "\N{EM DASH}": r"\textemdash{}"}
_LATEX |= {"\N{LEFT SINGLE QUOTATION MARK}": "{}`", "\N{RIGHT SINGLE QUOTATION MARK}": "'"}
_LATEX |= {"\N{LEFT DOUBLE QUOTATION MARK}": "{}``", "\N{RIGHT DOUBLE QUOTATION MARK}": "''"}
# These are the combining accents that LaTeX's default fonts can set, with their commands.
_ACCENTS = {"\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0308": '"'}
_ACCENTS |= {"\u030a": "r", "\u030c": "v", "\u0327": "c"}
# A word longer than this may be broken where a table is short of room.
_LONGEST_UNBROKEN = 14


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
    """Spell out undecodable bytes, and control characters other than the newline."""
    unsafe = "[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
    return re.sub(unsafe, lambda match: ascii(match[0])[1:-1], text)


def for_csv(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def for_markdown(text: str) -> str:
    # An underscore inside a word is plain text already.
    special = r"[\\`*\[\]<>|&#$~]|(?<![^\W_])_|_(?![^\W_])"
    escaped = re.sub(special, r"\\\g<0>", printable(text).replace("\n", " "))
    # At the start of a line, these would begin a list, a rule or a block of code.
    return re.sub(r"^(\d+(?=[.)] )|(?=[-+] |--))", r"\1\\", re.sub(r"^ {2,}", " ", escaped))


def _latex_character(character: str) -> str:
    """Write a character for pdfLaTeX. One that its fonts lack is spelled out, as Python would."""
    if character in _LATEX or character.isascii():
        return _LATEX.get(character, character)
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    return _LATEX["\\"] + ascii(character)[2:-1]


@lru_cache(maxsize=10_000)
def for_latex(text: str) -> str:
    escaped = "".join(map(_latex_character, printable(text).replace("\n", " ")))
    # Two hyphens, as in an option, would be set as a dash.
    return re.sub("-(?=-)", "-{}", escaped)


def has_long_word(text: str) -> bool:
    return any(len(word) > _LONGEST_UNBROKEN for word in text.split())


def column_needs(table: Table) -> list[int]:
    """Return how many characters each column needs, if its cells wrap between words."""
    columns = zip(table.headings, *table.cells, strict=True)
    longest = (max(map(len, " ".join(column).split()), default=1) for column in columns)
    return [min(length, _LONGEST_UNBROKEN) for length in longest]


def joined(parts: Sequence[str]) -> str:
    """Join words as a sentence would: "a, b and c"."""
    return " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def duration(seconds: float) -> str:
    for unit, size in (("days", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= 1.5 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{max(seconds, 1):.0f} s"
