"""A document as one HTML file, which loads nothing from anywhere else."""

import base64
from collections.abc import Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from fgsm_repro.render import wording
from fgsm_repro.render.blocks import Block, Heading, contents
from fgsm_repro.render.text import Table, column_needs, has_long_word, printable

# A table fits a phone, a printed page or a wide screen if it needs at most so many characters.
_FITS = {"narrow": 44, "medium": 88, "wide": 116}
_TOLERANCES_SHOWN = 4


def _width_of(table: Table) -> str:
    """Name the narrowest layout that a table fits. In a narrower one its rows become cards."""
    needed = sum(need + 2 for need in column_needs(table))
    return next((name for name, room in _FITS.items() if needed <= room), "cards")


def _along_track(distance: float) -> str:
    """Return where a distance in tolerances lies on a claim's track."""
    within = max(-_TOLERANCES_SHOWN, min(distance, _TOLERANCES_SHOWN))
    return f"{50 + 46 * within / _TOLERANCES_SHOWN:.1f}%"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("fgsm_repro.render"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "kind": lambda block: type(block).__name__,
        "base64": lambda content: base64.b64encode(content).decode(),
        "css": lambda status: status.replace(" ", "-"),
        "width": _width_of,
        "along_track": _along_track,
    }
    environment.tests["long"] = has_long_word
    environment.globals["wording"] = wording
    return environment


def render(blocks: Sequence[Block]) -> str:
    title = next(block.text for block in blocks if isinstance(block, Heading))
    template = _environment().get_template("report.html")
    return printable(template.render(title=title, blocks=blocks, contents=contents(blocks))) + "\n"
