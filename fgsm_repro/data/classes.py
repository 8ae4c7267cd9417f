"""A model's classes, and finding one by its index, WordNet id or name."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from fgsm_repro.errors import BadInput, suggestion

IMAGENET_CLASSES = 1000


def _composed(name: str) -> str:
    """Join accents to their letters, since a Mac stores them apart in the names of folders."""
    return unicodedata.normalize("NFC", name)


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", _composed(name)).strip().casefold()


@dataclass(frozen=True)
class Classes:
    count: int
    aliases: Sequence[Sequence[str]] = ()  # Each class has its names; the first is shown.
    assumed: bool = False  # The names were taken from the number of classes alone.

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

    @property
    def names(self) -> list[str]:
        """Return a name for each class that no other has, for use as a label."""
        first = [names[0] for names in self.aliases] or list(map(str, range(self.count)))
        uses = Counter(first)
        return [name if uses[name] == 1 else f"{name} ({i})" for i, name in enumerate(first)]

    @cached_property
    def _by_name(self) -> dict[str, set[int]]:
        found = defaultdict(set)
        for index, names in enumerate(self.aliases):
            for name in (*names, ", ".join(names[:-1])):
                found[_plain(name)].add(index)
        return {name: indices for name, indices in found.items() if name}

    def find(self, text: str, what: str) -> int:
        """Find a class by its name, or else by its index. `what` says where the text came from."""
        found = set(self._by_name.get(_plain(text), ()))
        exact = {index for index in found if _composed(text) in map(_composed, self.aliases[index])}
        found = exact if len(exact) == 1 and not self.aliases[min(exact)][1:] else found
        if not found and text.isdecimal() and int(text) < self.count:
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

    def find_all(self, labels: Sequence[str], *, from_folders: bool) -> list[int]:
        """Find the class of each label of some photos. The labels come in `ImageFolder`'s order."""
        what = "The folder" if from_folders else "The label"
        numbered = all(label.isdecimal() for label in labels)
        if numbered and from_folders and (self.assumed or not self.aliases):
            numbers = list(map(int, labels))
            if numbers != sorted(numbers) and (len(labels) == self.count or not self.assumed):
                raise BadInput(
                    f"The folders' order is ambiguous: as text it is {', '.join(labels[:4])}, ..., "
                    "which is how ImageFolder numbers them. List their names in the model's order, "
                    "one a line, in a file given to --classes."
                )
            if len(labels) == self.count:
                return list(range(self.count))
        found = [self.find(label, what) for label in labels]
        by_name = [_plain(label) in self._by_name for label in labels]
        if numbered and any(by_name) and not all(by_name):
            label = labels[by_name.index(False)]
            raise BadInput(f"{what} '{label}' is not among the names that --classes lists.")
        return found
