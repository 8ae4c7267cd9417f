"""The failures that users are told about in a sentence, with no traceback."""

import difflib
from collections.abc import Iterable


class BadInput(ValueError):
    """What the user gave cannot be used. Exit status 2."""


class RunFailed(RuntimeError):
    """The input was sound, but the work could not be finished. Exit status 1."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence that names the choice nearest to `word`, or all of them if none is near."""
    known = sorted(choices)
    if nearest := difflib.get_close_matches(word, known, n=1):
        return f"Did you mean '{nearest[0]}'?"
    return f"Choose from: {', '.join(known)}." if known else "There are none to choose from."
