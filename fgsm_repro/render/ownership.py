"""Tell the files that `report` wrote, and that nobody has edited since, from a user's own."""

import hashlib
import re
from pathlib import Path

_COMMENTS = {".tex": "% {}\n", ".md": "\n<!-- {} -->\n", ".html": "<!-- {} -->\n"}
# Release 0.3.0 left no checksum, so its files are known by their form from first line to last.
_UNSTAMPED = {
    ".tex": (
        r"% Needs \\usepackage\{booktabs,longtable\}\n\{\\scriptsize.*\n% On a narrow.*\n"
        r"\\setlength.*\n\\begin\{longtable\}.*\n(.* \\\\\n|\\(\w+rule|end\w*head)\n)+"
        r"\\end\{longtable\}\}\n"
    ),
    ".md": (
        r"# Scorecard\n\n(Of the paper's|Quick profile:) .*\n\nThese are the .*\n\n"
        r"## The paper's numbers (?s:.*)\n"
        r"(A seed gives another net .*did|Times are estimates .*\))\.\n"
    ),
    ".html": (
        r'<!doctype html>\n<html lang="en">\n<head>\n.*\n.*\n<title>fgsm-repro scorecard</title>'
        r"(?s:.*)</body>\n</html>"
    ),
}


def _stamp(text: str, suffix: str) -> str:
    checksum = hashlib.sha256(text.encode()).hexdigest()[:16]
    words = f"fgsm-repro wrote this file, and replaces it only while its checksum is {checksum}."
    return _COMMENTS[suffix].format(words)


def stamped(text: str, path: Path) -> str:
    """End a file's text with a comment that holds its checksum."""
    return text + _stamp(text, path.suffix)


def is_ours(path: Path) -> bool:
    try:
        text = path.read_text("utf-8") if path.is_file() and not path.is_symlink() else ""
    except (OSError, UnicodeError):
        return False
    body = text[: -len(_stamp("", path.suffix))]
    return text == stamped(body, path) or bool(re.fullmatch(_UNSTAMPED[path.suffix], text))
