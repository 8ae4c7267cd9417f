"""Checking a document against the schema, with an error that says where it is wrong."""

from typing import Any

from pydantic import ValidationError

from fgsm_repro.config.base import Settings
from fgsm_repro.errors import BadInput


class Invalid(BadInput):
    """One setting is wrong. A command that has an option for it can name that option instead."""

    def __init__(self, origin: str, path: list[str], problem: str) -> None:
        self.path, self.problem = path, problem if problem[-1] in ".?" else f"{problem}."
        super().__init__(": ".join(filter(None, [origin, ".".join(path), self.problem])))


def _path(location: tuple[int | str, ...], node: Any) -> list[str]:
    """Return the keys that lead to an error. Pydantic also names the members of unions there."""
    path = []
    for step in location:
        if isinstance(node, list) and isinstance(step, int):
            node = node[step] if step < len(node) else None
        elif isinstance(node, dict) and step in node:
            node = node[step]
        elif isinstance(node, dict) and node.get("kind") != step and str(step).isidentifier():
            node = {}
        else:
            continue
        path.append(str(step))
    return path


def validate[S: Settings](schema: type[S], document: Any, origin: str) -> S:
    try:
        return schema.model_validate(document)
    except ValidationError as failure:
        error = failure.errors()[0]
        problem = error["msg"].removeprefix("Value error, ")
        if error["type"] == "union_tag_not_found":
            problem = "needs a `kind`"
        elif error["type"] == "less_than_equal":
            problem = f"the limit is {error['ctx']['le']:,}, not {error['input']!r}"
        elif not isinstance(error["input"], dict | list):
            problem += f", not {error['input']!r}"
        raise Invalid(origin, _path(error["loc"], document), problem) from None
