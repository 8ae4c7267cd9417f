"""A document as Markdown."""

import re
from collections.abc import Callable, Sequence

from fgsm_repro.render import blocks, tables
from fgsm_repro.render.blocks import Block, Figure, Span
from fgsm_repro.render.claim_lines import HEADINGS, Line
from fgsm_repro.render.text import Table, for_markdown, printable

_FORMULA = "```text\nx_adversarial = x + eps * sign(gradient_x J(theta, x, y))\n```"


def _anchor(name: str) -> str:
    return f'<a id="{name}"></a>' if name else ""


def _span(span: Span) -> str:
    match span:
        case blocks.Link():
            return f"[{for_markdown(span.text)}]({span.target})"
        case blocks.Code():
            text = printable(span.text).replace("\n", " ")
            if runs := re.findall("`+", text):
                fence = max(runs) + "`"
                return f"{fence} {text} {fence}"
            return f"`{text}`"
        case blocks.Strong() | blocks.Verdict():
            words = span.text.rstrip()
            return f"**{for_markdown(words)}**{span.text[len(words) :]}"
    return for_markdown(span)


def _spans(spans: Sequence[Span]) -> str:
    return "".join(map(_span, spans)).strip()


def _claims(lines: Sequence[Line]) -> list[str]:
    rows = [["claim", "section", *HEADINGS]]
    for line in lines:
        claim = line.claim
        about = f"{_anchor(claim.id)}`{claim.id}`: {for_markdown(claim.quantity)}"
        rows.append([about, claim.section, *map(for_markdown, line.cells.values())])
    notes = [f"- `{line.claim.id}`: {for_markdown(line.note)}" for line in lines if line.note]
    commands = ", ".join(dict.fromkeys(f"`{line.command}`" for line in lines))
    return [tables.pipe_table(rows), "\n".join(notes), f"To run these again: {commands}."]


def render(document: Sequence[Block], address: Callable[[Figure], str]) -> str:
    """Write a document. `address` says where the file of each figure is."""
    parts, level = [], 1
    for block in blocks.flattened(document):
        match block:
            case blocks.Heading():
                level, verdict = block.level, f"{block.verdict.text}: " if block.verdict else ""
                title = for_markdown(verdict + block.text)
                parts += [_anchor(block.anchor), f"{'#' * level} {title}"]
            case blocks.Paragraph():
                parts.append(_spans(block.spans))
            case blocks.Items():
                marks = (f"{n}." if block.numbered else "-" for n in range(1, len(block.items) + 1))
                lines = zip(marks, map(_spans, block.items), strict=True)
                parts.append("\n".join(f"{mark} {text}" for mark, text in lines))
            case blocks.Contents():
                parts.append(
                    _spans(["Contents: ", *blocks.listed(blocks.contents(document), "; ")])
                )
            case blocks.Formula():
                parts.append(_FORMULA)
            case blocks.Claims():
                parts += _claims(block.lines)
            case Table():
                parts += tables.markdown_sections([block], level + 1)
            case Figure():
                parts.append(
                    f"{_anchor(block.anchor)}![{for_markdown(block.shows)}]({address(block)})"
                )
                parts.append(_spans([blocks.Strong(f"{block.title}. "), block.caption]))
    return "\n\n".join(filter(None, parts)) + "\n"
