"""What all figures share: their width, their colours, and how they are saved."""

import io
import textwrap
import warnings
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from fgsm_repro.render.text import printable

__all__ = ["Figure", "canvas", "pdf", "png"]

# These are Okabe and Ito's colours, which colour-blind readers can tell apart, and a grey.
INK = ("#0072b2", "#d55e00", "#009e73", "#000000", "#cc79a7", "#e69f00", "#56b4e9", "#8a8a8a")
# Every figure is this many inches wide, so that its 10-point text can still be read on a phone.
WIDTH = 5.0
_DOTS_AN_INCH = 200
# Publishers refuse the Type 3 fonts that Matplotlib embeds by default.
_SAVING: Any = {"text.usetex": False, "pdf.fonttype": 42}


def literal(text: str, width: int = 60, lines: int = 3) -> str:
    """Wrap a label, and keep Matplotlib from reading what is between dollar signs as a formula."""
    wrapped = (
        textwrap.fill(line, width, max_lines=lines, placeholder="...")
        for line in printable(text).split("\n")
    )
    return "\n".join(wrapped).replace("$", r"\$")


def canvas(height: float) -> Figure:
    """Return a figure so many inches high. It needs no screen, and leaves pyplot's state alone."""
    return Figure(figsize=(WIDTH, height), layout="constrained")


def _saved(figure: Figure, caption: str, **options: Any) -> bytes:
    if caption:
        figure.supxlabel(literal(caption, 70), fontsize=8, color="#555555")
    content = io.BytesIO()
    with warnings.catch_warnings(), matplotlib.rc_context(_SAVING):
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(content, dpi=_DOTS_AN_INCH, **options)
    # The layout is most of the work, and a second format can use the first one's.
    figure.set_layout_engine("none")
    return content.getvalue()


def png(figure: Figure, caption: str = "") -> bytes:
    return _saved(figure, caption, format="png", metadata={"Software": None})


def pdf(figure: Figure, caption: str = "") -> bytes:
    return _saved(figure, caption, format="pdf", metadata={"CreationDate": None})
