"""The parts of a document. They hold plain text, which each format escapes in its own way."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fgsm_repro.render.claim_lines import Line
from fgsm_repro.render.text import Table


@dataclass(frozen=True)
class Link:
    text: str
    target: str  # This is an address, or "#" and an anchor in the same document.


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Strong:
    text: str


@dataclass(frozen=True)
class Verdict:
    """Words such as "Does not hold". A page colours them by their status."""

    text: str
    status: str


Span = str | Link | Code | Strong | Verdict


@dataclass(frozen=True)
class Heading:
    text: str
    level: int
    anchor: str = ""
    verdict: Verdict | None = None  # This stands before the text.
    short: str = ""  # The contents list the headings that have a short name.


@dataclass(frozen=True)
class Paragraph:
    spans: Sequence[Span]
    style: str = ""  # This is a class in report.css.


@dataclass(frozen=True)
class Items:
    items: Sequence[Sequence[Span]]
    numbered: bool = False
    style: str = ""


@dataclass(frozen=True)
class Formula:
    """The formula of the fast gradient sign method, which each format sets in its own way."""


@dataclass(frozen=True)
class Listing:
    text: str


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    shows: str  # This says what is drawn, and is the alt text too.
    notice: str
    source: str  # This is the label of the result that it comes from.
    png: bytes
    anchor: str = ""
    path: Path | None = None  # This is the PNG's file, once it has one.

    @property
    def caption(self) -> str:
        return " ".join(filter(None, (self.shows, self.notice, f"From {self.source}.")))


@dataclass(frozen=True)
class Claims:
    lines: Sequence[Line]


@dataclass(frozen=True)
class Overview:
    """A plot of every claim against its tolerance, in groups by their titles."""

    groups: Mapping[str, Sequence[Line]]


@dataclass(frozen=True)
class Slider:
    samples: Sequence[dict[str, Any]]
    names: Mapping[str, str]  # These are the models to show, each with its name on the page.
    source: str


@dataclass(frozen=True)
class Group:
    """Blocks that a page lays out together. Other formats set them one after another."""

    style: str
    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Folded:
    """Blocks that a page shows on a click. Other formats, and print, always show them."""

    title: str
    blocks: Sequence["Block"]
    is_open: bool = False


@dataclass(frozen=True)
class WebOnly:
    """Blocks that only a web page has, such as a slider and the words that explain it."""

    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Contents:
    """The place of the table of contents."""


Block = (
    Heading
    | Paragraph
    | Items
    | Formula
    | Listing
    | Table
    | Figure
    | Claims
    | Overview
    | Slider
    | Group
    | Folded
    | WebOnly
    | Contents
)


def paragraph(*spans: Span, style: str = "") -> Paragraph:
    return Paragraph(spans, style)


def anchor_of(*words: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.]+", "-", "-".join(words))


def listed(spans: Sequence[Span], separator: str = ", ") -> list[Span]:
    """Put a separator between the spans."""
    return [part for span in spans for part in (separator, span)][1:]


def flattened(blocks: Sequence[Block]) -> Iterator[Block]:
    """Yield the blocks of a document that has no layout and no scripts, in their order."""
    for block in blocks:
        if isinstance(block, Group | Folded):
            yield from flattened(block.blocks)
        elif not isinstance(block, WebOnly):
            yield block


def contents(blocks: Sequence[Block]) -> list[Link]:
    headings = (block for block in flattened(blocks) if isinstance(block, Heading))
    return [Link(heading.short, f"#{heading.anchor}") for heading in headings if heading.short]
