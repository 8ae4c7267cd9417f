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
from fgsm_repro.commands.options import ModelOptions
from fgsm_repro.config.hashing import digest
from fgsm_repro.config.models import Loaded
from fgsm_repro.config.one_model import checked
from fgsm_repro.config.vary import Variant
from fgsm_repro.data import photos
from fgsm_repro.data.photo_sets import unlabelled
from fgsm_repro.errors import BadInput
from fgsm_repro.files import check_writable, folder_lock, write_whole
from fgsm_repro.measurements.error import check_eps
from fgsm_repro.measurements.photo import Attempt, attack_photo
from fgsm_repro.pipeline.runner import Runner
from fgsm_repro.pipeline.subjects import Given
from fgsm_repro.pipeline.trainings import Trainings
from fgsm_repro.render import drawing, pictures, tables
from fgsm_repro.render.terminal import say
from fgsm_repro.results import document

_STAMP = "fgsm-repro photo"


def _made_from(saved: Path) -> str | None:
    try:
        with Image.open(saved) as image:
            return image.info.get(_STAMP)
    except OSError:
        return None


def _free_names(out: Path, photo: Path, stamp: str) -> tuple[Path, Path]:
    """Name the files `<name>`, or `<name>-2` and so on where that is another photo's."""
    for number in count(1):
        name = photo.stem if number == 1 else f"{photo.stem}-{number}"
        saved, figure = out / f"{name}-adversarial.png", out / f"{name}-figure.png"
        if not (saved.exists() or figure.exists()) or _made_from(saved) == stamp:
            break
    return saved, figure


def _verdict(attempt: Attempt, target: int | None, steps: int) -> str:
    if attempt.before.index == target:
        return "The model gave the target class before the attack."
    if attempt.fooled:
        return "The model is fooled."
    if attempt.levels == 0:
        return "The attack failed: eps is under 1/255, the smallest step that a PNG can hold."
    if steps == 1:
        return "The attack failed. One step is often not enough: try --steps 20, or a larger --eps."
    return "The attack failed. Try more --steps, or a larger --eps."


def run_image(
    model: ModelOptions,
    paths: Sequence[Path],
    eps: float,
    target: str | None,
    steps: int,
    device: str,
    out: Path,
    *,
    as_json: bool,
) -> None:
    if eps < 0:
        raise BadInput("--eps: expected a size of 0 or more, such as 2/255.")
    check_writable(out)
    settings, entries = checked(Loaded, model.document()), []
    assert settings.data
    data = settings.data.model_copy(update={"test": "photos", "size": model.size})
    variant = Variant(model.model, settings.model_copy(update={"data": data}))
    given = unlabelled(paths, data)
    for path in paths:
        photos.header(path)  # This finds a bad file before any work is spent.
    stdout = sys.stdout  # Users' models, and downloads, print to standard error instead.
    with redirect_stdout(sys.stderr), Runner(Trainings(device), Given(data=given)) as runner:
        runner.subjects.limit = 1
        subject = runner.subjects.get(variant, 0)
        check_eps([eps], subject)
        aim = None if target is None else subject.classes.find(target, "--target")
        say(tables.reading_line(model.model, subject.readings), aside=True)
        for index, path in enumerate(paths):
            stamp, info = digest([str(path.resolve()), path.stat().st_size]), PngInfo()
            info.add_text(_STAMP, stamp)
            with hardware.measuring(subject.device):
                x, _ = next(subject.test[index : index + 1].batches(1, subject.device))
                attempt = attack_photo(subject, x, eps, aim, steps, info)
            drawn = drawing.png(pictures.photo(**attempt.picture.parts), model.model)
            with folder_lock(out):
                saved, figure = _free_names(out, path, stamp)
                write_whole({saved: attempt.png, figure: drawn})
            with redirect_stdout(stdout):
                verdict = _verdict(attempt, aim, steps)
                say(f"{path}: {attempt.before} -> {attempt.after}. {verdict}", aside=as_json)
                say(f"  Wrote {saved} and {figure}", aside=as_json)
            entries.append(
                {"photo": str(path), "file": str(saved), "figure": str(figure)}
                | {"before": asdict(attempt.before), "after": asdict(attempt.after)}
                | {"success": attempt.fooled, "levels": attempt.levels}
            )
    if as_json:
        run = {
            "model": model.model,
            "eps": eps,
            "target": aim,
            "steps": steps,
            "readings": subject.readings,
        }
        print(json.dumps({"format": document.FORMAT, **run, "photos": entries}, indent=1))
