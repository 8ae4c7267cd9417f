"""Photos as cameras, phones and printers save them, made upright RGB at a model's input size."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import numpy as np
import torch
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError
from torch import Tensor

from fgsm_repro.errors import BadInput

MOST_PIXELS = 120_000_000
SHIPPED = Path(__file__).parent / "photo_files"
FORMATS = ("JPEG", "PNG", "BMP", "GIF", "TIFF", "WEBP", "PPM", "AVIF")
_LONGEST_RATIO = 20


@dataclass(frozen=True)
class Framing:
    """How a photo is brought to a model's input: resized, then cropped at its centre."""

    size: tuple[int, int] | None = None  # height, width; None leaves it as it is
    shorter_side: int | None = None  # before the crop; by default, just enough to fill it
    resample: str = "bilinear"
    channels: int = 3


@contextmanager
def _opened(path: Path | BytesIO) -> Iterator[Image.Image]:
    too_large = BadInput(f"{path}: larger than the limit of {MOST_PIXELS:,} pixels.")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Pillow's own, lower limit, and remarks on EXIF
            Image.init()
            with Image.open(path, formats=[f for f in FORMATS if f in Image.OPEN]) as image:
                if image.width * image.height > MOST_PIXELS:
                    raise too_large
                yield image
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise BadInput(f"{path}: not an image in one of {', '.join(FORMATS)}.") from None
    except (OSError, SyntaxError, EOFError) as error:
        raise BadInput(f"{path}: {getattr(error, 'strerror', None) or error}.") from None


def upright_size(path: Path) -> tuple[int, int]:
    """Height and width, from the header."""
    with _opened(path) as image:
        # Asking a PNG with no EXIF before its pixels would decode them.
        exif = image.getexif() if image.format != "PNG" or "exif" in image.info else {}
        on_its_side = exif.get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
        return (image.width, image.height) if on_its_side else (image.height, image.width)


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I") or image.mode == "F":  # Pillow would clip these, not scale them
        levels = np.asarray(image, np.float32) * (255 if image.mode == "F" else 1 / 257)
        image = Image.fromarray(levels.round().clip(0, 255).astype(np.uint8))
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA"))
    return image.convert("RGB")


def _centre(image: Image.Image, height: int, width: int) -> Image.Image:
    top, left = round((image.height - height) / 2), round((image.width - width) / 2)
    return image.crop((left, top, left + width, top + height))


def _framed(image: Image.Image, framing: Framing) -> Image.Image:
    if framing.size in (None, (image.height, image.width)):
        return image
    assert framing.size
    height, width = framing.size
    longest = _LONGEST_RATIO * min(image.size)  # a sliver would otherwise be resized to gigabytes
    image = _centre(image, min(image.height, longest), min(image.width, longest))
    fill = max(height / image.height, width / image.width)
    scale = max(fill, (framing.shorter_side or 0) / min(image.size))
    size = (int(image.width * scale + 1e-6), int(image.height * scale + 1e-6))
    return _centre(image.resize(size, Image.Resampling[framing.resample.upper()]), height, width)


def read(path: Path | BytesIO, framing: Framing) -> Tensor:
    """(channels, height, width), as bytes. One already at the input size is not resampled."""
    with _opened(path) as image:
        framed = _framed(_as_rgb(ImageOps.exif_transpose(image)), framing)
    pixels = np.array(framed.convert("L") if framing.channels == 1 else framed)
    return torch.from_numpy(np.atleast_3d(pixels)).permute(2, 0, 1).contiguous()
