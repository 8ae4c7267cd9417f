"""Where a run's result goes. A result made with another config is never replaced unasked."""

from dataclasses import dataclass
from pathlib import Path

from fgsm_repro.errors import BadInput
from fgsm_repro.files import write_whole
from fgsm_repro.report import results
from fgsm_repro.report.results import Result
from fgsm_repro.report.tables import table_files
from fgsm_repro.runs.provenance import code_hash

RUNS = Path("runs")
_BESIDE = ("table.csv", "table.md", "config.yaml")


def check_is_folder(folder: Path) -> None:
    """Or can become one."""
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    if not nearest.is_dir():
        raise BadInput(f"--out: {nearest} is a file, not a folder.")


@dataclass(frozen=True)
class Destination:
    folder: Path
    config_hash: str
    force: bool = False

    def _stored(self) -> Result | None:
        try:
            return results.read(self.folder / results.FILE)
        except BadInput:
            return None

    def _has_another_config(self, stored: Result) -> bool:
        return stored.provenance.get("config_hash") != self.config_hash

    @property
    def taken(self) -> bool:
        """By the result of another config, or by files that are not ours."""
        if stored := self._stored():
            return self._has_another_config(stored)
        there = {name for name in (results.FILE, *_BESIDE) if (self.folder / name).exists()}
        return there not in (set(), set(_BESIDE))

    def check(self) -> None:
        check_is_folder(self.folder)
        if not self.force and self.taken:
            raise BadInput(
                f"{self.folder} holds a result made with another config, or files of your own. "
                "Give another --out, or --force to replace it."
            )

    def finished(self, device: str) -> Result | None:
        """The result that this run would make again, if it is there whole."""
        stored = self._stored()
        if stored is None or self.force or self._has_another_config(stored):
            return None
        made = stored.provenance
        current = made.get("code_hash") == code_hash() and device in ("auto", made.get("device"))
        files = (*_BESIDE, *stored.figures)
        return stored if current and all((self.folder / f).is_file() for f in files) else None

    def write(self, result: Result, files: dict[str, bytes | str]) -> None:
        """The document goes last, so a folder that has it is complete."""
        files = files | table_files(result) | {results.FILE: result.as_json()}
        with results.lock(self.folder):
            self.check()  # another run may have come first
            earlier = self._stored()
            write_whole({self.folder / name: content for name, content in files.items()})
            for figure in set(earlier.figures if earlier else ()) - set(result.figures):
                (self.folder / figure).unlink(missing_ok=True)


def choose(
    name: str, group: str, config_hash: str, out: Path | None, *, changed: bool, force: bool
) -> Destination:
    """`runs/<group>/<name>`; for changed settings, a folder of their own beside `<group>`."""
    place = Destination((out or RUNS / group) / name, config_hash, force)
    if out is None and (changed or (not force and place.taken)):
        place = Destination(RUNS / f"{group}-{config_hash[:8]}" / name, config_hash, force)
    place.check()
    return place
