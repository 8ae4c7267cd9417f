"""A model's classes, and finding one by its index, WordNet id or name."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from fgsm_repro.errors import BadInput, suggestion

IMAGENET_CLASSES = 1000


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", name).strip().casefold()


@dataclass(frozen=True)
class Classes:
    count: int
    aliases: Sequence[Sequence[str]] = ()  # for each class, its names; the first is shown

    @classmethod
    def named(cls, names: Sequence[str]) -> Self:
        return cls(len(names), [[name] for name in names])

    @classmethod
    def imagenet(cls, subset: str = "imagenet-1k") -> Self:
        from timm.data import ImageNetInfo  # slow to import

        info = ImageNetInfo(subset)
        aliases = [
            [*info.label_name_to_description(wordnet_id).split(", "), wordnet_id]
            for wordnet_id in info.label_names()
        ]
        return cls(len(aliases), aliases)

    def name(self, index: int) -> str:
        return self.aliases[index][0] if self.aliases else f"class {index}"

    @cached_property
    def _by_name(self) -> dict[str, set[int]]:
        found = defaultdict(set)
        for index, names in enumerate(self.aliases):
            for name in (*names, ", ".join(names[:-1])):
                found[_plain(name)].add(index)
        return {name: indices for name, indices in found.items() if name}

    def find(self, text: str, what: str) -> int:
        """`what` says in errors where the text came from."""
        found = set(self._by_name.get(_plain(text), ()))
        if text.isdecimal() and int(text) < self.count:
            found.add(int(text))
        if len(found) == 1:
            return found.pop()
        if found:
            options = " or ".join(f"{index} ({self.name(index)})" for index in sorted(found))
            raise BadInput(f"{what} '{text}' is ambiguous: it could be class {options}.")
        if text.isdecimal():
            raise BadInput(f"{what} {text} is out of range: the model has {self.count} classes.")
        if not self.aliases:
            raise BadInput(
                f"{what} '{text}' is ambiguous: the model does not name its {self.count} classes. "
                "Use class numbers, or list the names in order in a file given to --classes."
            )
        near = suggestion(_plain(text), self._by_name)
        hint = near if len(near) < 200 else "Use its index, WordNet id or name."
        raise BadInput(f"{what} '{text}' names none of the model's classes. {hint}")
