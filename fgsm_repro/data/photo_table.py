"""A CSV file of photos and their labels, as spreadsheets save it."""

import csv
import io
import re
from pathlib import Path

from fgsm_repro.config.data import DataSettings
from fgsm_repro.data.photo_sets import PhotoSet, is_photo, shuffled
from fgsm_repro.errors import BadInput

_LABEL_HEADINGS = ("label", "labels", "class", "category", "target", "y")
_Lines = list[tuple[int, list[str]]]


def _lines(text: str, delimiter: str) -> _Lines:
    """Return the lines that hold anything, each with its number."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    stripped = ((reader.line_num, [cell.strip() for cell in cells]) for cells in reader)
    return [(number, cells) for number, cells in stripped if any(cells)]


def _has_photo_and_label(cells: list[str]) -> bool:
    return any(map(is_photo, cells)) and sum(map(bool, cells)) > 1


def _label_column(path: Path, headings: list[str], body: _Lines, photo_column: int) -> int:
    used = {index for _, cells in body for index, cell in enumerate(cells) if cell} - {photo_column}
    named = {index for index, name in enumerate(headings) if name.lower() in _LABEL_HEADINGS}
    if len(columns := named or used) != 1:
        raise BadInput(f"{path}: several columns could hold the labels. Head that one `label`.")
    return columns.pop()


def from_csv(path: Path, settings: DataSettings, limit: int | None) -> PhotoSet:
    try:
        text = path.read_text("utf-8-sig")
        splits = [_lines(text, delimiter) for delimiter in "\t;,"]
    except (UnicodeError, csv.Error) as error:
        raise BadInput(f"{path}: not UTF-8 CSV ({error}). Save it as `CSV UTF-8`.") from None
    lines = max(splits, key=lambda split: sum(_has_photo_and_label(cells) for _, cells in split))
    first = next((i for i, (_, cells) in enumerate(lines) if _has_photo_and_label(cells)), None)
    if first is None:
        raise BadInput(f"{path}: no line holds a photo's path and its label.")
    # The headings, and perhaps a title, stand above the first photo.
    while first and any(map(is_photo, lines[first - 1][1])):
        first -= 1
    headings, body = lines[first - 1][1] if first else [], lines[first:]
    photo_column = list(map(is_photo, body[0][1])).index(True)
    label_column = _label_column(path, headings, body, photo_column)
    files = []
    for number, cells in body:
        name, label = ("".join(cells[index : index + 1]) for index in (photo_column, label_column))
        if not (name and label):
            raise BadInput(f"{path}, line {number}: it needs both a photo and a label.")
        photo = path.parent / name.replace("\\", "/")
        if not photo.is_file():
            raise BadInput(f"{path}, line {number}: there is no file {photo}.")
        # A spreadsheet may write the class 3 as 3.0 or 3,00.
        files.append((photo, re.sub(r"^(\d+)[.,]0{1,2}$", r"\1", label)))
    classes = sorted({label for _, label in files})
    if all(label.isdecimal() for label in classes):
        classes.sort(key=int)
    return PhotoSet(str(path), *shuffled(files, limit), classes, settings)
