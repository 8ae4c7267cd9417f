"""Where a result is written. The usual path holds the newest, and nothing is ever lost."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from fgsm_repro.errors import BadInput
from fgsm_repro.files import Content, check_writable, folder_lock, write_whole
from fgsm_repro.results import document
from fgsm_repro.results.document import EARLIER, FILE, Result
from fgsm_repro.results.provenance import code_hash

RUNS = Path("runs")
_TABLES = ("table.csv", "table.md", "config.yaml")


@dataclass(frozen=True)
class Destination:
    folder: Path
    force: bool = False

    def _stored(self) -> Result | None:
        try:
            return document.read(self.folder / FILE)
        except BadInput:
            return None

    def _present(self, names: Iterable[str]) -> list[str]:
        return [name for name in dict.fromkeys(names) if os.path.lexists(self.folder / name)]

    def check(self, names: Iterable[str]) -> None:
        """Refuse a folder that cannot be written, or where these files would replace a user's."""
        check_writable(self.folder)
        stored, present = self._stored(), self._present([*_TABLES, *names, FILE])
        # All three tables with no readable result are what a killed run or a damaged disk leaves.
        ours = stored.own_files if stored else present if set(_TABLES) <= set(present) else []
        if (theirs := [name for name in present if name not in ours]) and not self.force:
            raise BadInput(
                f"{self.folder} holds files of your own that this run would replace: "
                f"{', '.join(theirs)}. Give another --out, or --force to move them aside."
            )

    def finished(self, config_hash: str, device: str) -> Result | None:
        """Return the result that this run would make again, if it is there whole."""
        stored = self._stored()
        if stored is None or self.force or stored.unfinished:
            return None
        made = stored.provenance
        same = (made.get("config_hash"), made.get("code_hash")) == (config_hash, code_hash())
        whole = self._present(stored.own_files) == stored.own_files and not made.get("failures")
        return stored if same and whole and device in ("auto", made.get("device")) else None

    def _aside(self) -> Path:
        stamp = f"{self.folder.name}-{datetime.now(UTC):%Y%m%d-%H%M%S}"
        names = (stamp if number == 1 else f"{stamp}-{number}" for number in count(1))
        earlier = self.folder.parent / EARLIER
        return next(earlier / name for name in names if not (earlier / name).exists())

    def write(self, result: Result, files: Mapping[str, Content]) -> Path | None:
        """Write a result, and return where the one before it went, if it said anything else.

        The document goes last, so a folder that has it is complete.
        """
        files = {**files, FILE: result.as_json()}
        with folder_lock(self.folder):
            self.check(files)  # Another run may have come first.
            stored = self._stored()
            present = self._present([FILE, *(stored.own_files if stored else ()), *files])
            repeats = stored and stored.rows == result.rows and stored.own_files == result.own_files
            config = self.folder / "config.yaml"
            repeats = (
                repeats
                and config.is_file()
                and config.read_text("utf-8", "replace") == files[config.name]
            )
            aside = self._aside() if present and not repeats else None

            def move_aside() -> None:
                if aside:
                    aside.mkdir(parents=True)
                    for name in present:
                        (self.folder / name).rename(aside / name)

            write_whole(
                {self.folder / name: content for name, content in files.items()}, move_aside
            )
        return aside
