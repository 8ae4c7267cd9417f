"""What all figures share."""

import io
import warnings

import matplotlib
from matplotlib.figure import Figure

from fgsm_repro.render.text import printable

__all__ = ["Figure", "canvas", "png"]

INK = ("#000000", "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#8a8a8a")


def literal(text: str) -> str:
    """Matplotlib would otherwise read what stands between dollar signs as mathematics."""
    return printable(text).replace("$", r"\$")


def canvas(width: float, height: float) -> Figure:
    """In inches. It needs no screen, and leaves pyplot's state alone."""
    return Figure(figsize=(width, height), layout="constrained")


def png(figure: Figure, caption: str = "") -> bytes:
    if caption:
        figure.supxlabel(literal(caption), fontsize=8, color="#555555")
    content = io.BytesIO()
    with warnings.catch_warnings(), matplotlib.rc_context({"text.usetex": False}):
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(content, format="png", dpi=110, metadata={"Software": None})
    return content.getvalue()
