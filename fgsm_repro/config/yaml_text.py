"""YAML as people mean it: `1e-3` and `8/255` are numbers, `no` is a word, and a key stands once."""

import re
from pathlib import Path
from typing import Any

import yaml
from yaml.composer import Composer
from yaml.constructor import ConstructorError

from fgsm_repro.errors import BadInput
from fgsm_repro.files import CONFIGS, RESULTS

MOST_VALUES = 100_000  # in one document, with its aliases expanded

_DECIMAL = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_PLAIN_SCALARS = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?\d+(?:_\d+)*",
    "float": rf"[-+]?{_DECIMAL}(?: */ *{_DECIMAL})?",
    "merge": r"<<",
}


class _Loader(yaml.SafeLoader):
    pass


class _FastLoader(Composer, yaml.CSafeLoader):
    """Parses in C, with less helpful errors. Deep nesting would crash C's own composer."""

    def __init__(self, text: bytes | str) -> None:
        yaml.CSafeLoader.__init__(self, text)
        Composer.__init__(self)


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _fail(problem: str, node: yaml.Node) -> ConstructorError:
    return ConstructorError(problem=problem, problem_mark=node.start_mark)


def number(text: str) -> float:
    numerator, slash, denominator = text.partition("/")
    return float(numerator) / float(denominator if slash else 1)


def _number(loader: Any, node: yaml.Node) -> float:
    try:
        return int(node.value) if node.tag.endswith("int") else number(node.value)
    except (ValueError, TypeError, AttributeError, ZeroDivisionError):
        raise _fail(f"{node.value} is not a number", node) from None


def _refuse_tag(loader: Any, node: yaml.Node) -> None:
    raise _fail(f"the tag {node.tag.replace('tag:yaml.org,2002:', '!!')} is not allowed", node)


for _dialect in (_Loader, _FastLoader, _Dumper):
    _dialect.yaml_implicit_resolvers = {}
    for _tag, _pattern in _PLAIN_SCALARS.items():
        _dialect.add_implicit_resolver(
            f"tag:yaml.org,2002:{_tag}", re.compile(rf"(?:{_pattern})\Z"), None
        )
for _loader in (_Loader, _FastLoader):
    _loader.add_constructor("tag:yaml.org,2002:int", _number)
    _loader.add_constructor("tag:yaml.org,2002:float", _number)
    _loader.add_constructor(None, _refuse_tag)


def _inspect(node: yaml.Node, sizes: dict[int, int]) -> int:
    """Refuse repeated keys and runaway aliases, before anything is built. Returns the size."""
    if id(node) not in sizes:
        sizes[id(node)] = MOST_VALUES  # what an alias of its own ancestor counts as
        children = node.value if isinstance(node, yaml.SequenceNode) else []
        if isinstance(node, yaml.MappingNode):
            children = [child for pair in node.value for child in pair]
            seen = set()
            for key in children[::2]:
                if not isinstance(key, yaml.ScalarNode):
                    raise _fail("a key must be a plain word", key)
                if key.value in seen:
                    raise _fail(f"duplicate key '{key.value}'", key)
                seen.add(key.value)
        sizes[id(node)] = 1 + sum(_inspect(child, sizes) for child in children)
        if sizes[id(node)] > MOST_VALUES:
            raise _fail(f"aliases expand past the limit of {MOST_VALUES:,} values", node)
    return sizes[id(node)]


def parse(text: bytes | str, origin: str, *, ours: bool = False) -> Any:
    """`origin` names the file or option in errors. Text that is `ours` takes the fast parser."""
    try:
        loader = _FastLoader(text) if ours else _Loader(text)
        if (node := loader.get_single_node()) is None:
            return None
        _inspect(node, {})
        return loader.construct_document(node)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        hint = " (indent with spaces, not tabs)" if "'\\t'" in str(error.problem) else ""
        raise BadInput(f"{origin}{line}: {error.problem}{hint}.") from None
    except yaml.reader.ReaderError as error:
        raise BadInput(f"{origin}: not UTF-8 or UTF-16 text ({error.reason}).") from None
    except RecursionError:
        raise BadInput(f"{origin}: nested too deeply.") from None
    except (ValueError, KeyError, AttributeError) as error:
        raise BadInput(f"{origin}: a value does not fit its tag ({error}).") from None


def read(path: Path, *, ours: bool = False) -> dict[str, Any]:
    """Read a mapping. A file is `ours` if the product wrote it, or ships it."""
    ours = ours or path.is_relative_to(CONFIGS) or path.is_relative_to(RESULTS)
    try:
        document = parse(path.read_bytes(), str(path), ours=ours)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}.") from None
    if document is None:
        raise BadInput(f"{path}: the file is empty.")
    if not isinstance(document, dict):
        raise BadInput(f"{path}: expected keys and values, such as `models:`.")
    return document


def dump(document: Any) -> str:
    """In ASCII, so that it reads back whatever encoding a shell redirects it in."""
    return yaml.dump(document, Dumper=_Dumper, sort_keys=False, default_flow_style=False)
