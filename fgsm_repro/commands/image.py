"""`fgsm-repro image`"""

import json
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import asdict
from itertools import count
from pathlib import Path

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from fgsm_repro import hardware
from fgsm_repro.config.hashing import digest
from fgsm_repro.data import photos
from fgsm_repro.files import write_whole
from fgsm_repro.own import catalogue
from fgsm_repro.own.photo_attack import Attempt, PhotoAttack
from fgsm_repro.own.settings import ModelSource
from fgsm_repro.report import drawing, results
from fgsm_repro.runs.destination import check_is_folder
from fgsm_repro.terminal import say

_STAMP = "fgsm-repro photo"


def _made_from(saved: Path) -> str | None:
    try:
        with Image.open(saved) as image:
            return image.info.get(_STAMP)
    except OSError:
        return None


def _free_names(out: Path, photo: Path, stamp: str) -> tuple[Path, Path]:
    """`<name>`, or `<name>-2` and so on where that is another photo's."""
    for number in count(1):
        name = photo.stem + f"-{number}" * (number > 1)
        saved, figure = out / f"{name}-adversarial.png", out / f"{name}-figure.png"
        if not (saved.exists() or figure.exists()) or _made_from(saved) == stamp:
            break
    return saved, figure


def _verdict(attempt: Attempt, target: int | None) -> str:
    if attempt.before.index == target:
        return "The model gave the target class before the attack."
    if attempt.fooled:
        return "The model is fooled."
    if attempt.levels == 0:
        return "The attack failed: eps is under 1/255, the smallest step that a PNG can hold."
    return "The attack failed. One step may not be enough, or try a larger --eps."


def run_image(
    source: ModelSource,
    paths: Sequence[Path],
    eps: float,
    target: str | None,
    device: str,
    out: Path,
    *,
    as_json: bool,
) -> None:
    check_is_folder(out)
    for path in paths:
        photos.upright_size(path)  # finds a bad file before any work is spent
    chosen, entries = hardware.choose_device(device), []
    with redirect_stdout(sys.stderr):  # models and downloads print
        attack = PhotoAttack(catalogue.load(source, chosen), paths[0], target)
    for note in attack.model.notes:
        say(note, aside=True, style="yellow")
    for path in paths:
        stamp, info = digest([str(path.resolve()), path.stat().st_size]), PngInfo()
        info.add_text(_STAMP, stamp)
        with redirect_stdout(sys.stderr):
            attempt = attack(path, eps, info)
        drawn = drawing.png(attempt.figure, attack.network.name)
        with results.lock(out):
            saved, figure = _free_names(out, path, stamp)
            write_whole({saved: attempt.png, figure: drawn})
        verdict = _verdict(attempt, attack.target)
        say(f"{path}: {attempt.before} -> {attempt.after}. {verdict}", aside=as_json)
        say(f"  Wrote {saved} and {figure}", aside=as_json)
        entries.append(
            {"photo": str(path), "file": str(saved), "figure": str(figure)}
            | {"before": asdict(attempt.before), "after": asdict(attempt.after)}
            | {"success": attempt.fooled, "levels": attempt.levels}
        )
    if as_json:
        settings = {"model": attack.network.name, "eps": eps, "target": attack.target}
        print(json.dumps({"format": results.FORMAT, **settings, "photos": entries}, indent=1))
