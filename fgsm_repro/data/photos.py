"""Photos as cameras, phones and printers save them, made upright RGB at a model's input size."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import numpy as np
import torch
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError
from torch import Tensor

from fgsm_repro.data.scale import Values
from fgsm_repro.errors import BadInput

MOST_PIXELS = 120_000_000
SHIPPED = Path(__file__).parent / "photo_files"
FORMATS = ("JPEG", "PNG", "BMP", "GIF", "TIFF", "WEBP", "PPM", "AVIF")
_LONGEST_RATIO = 20


@dataclass(frozen=True)
class Framing:
    """How a photo is brought to a model's input: resized, then cropped at its centre."""

    size: tuple[int, int] | None = None  # This is the height and width; None leaves them alone.
    resample: str = "bilinear"
    channels: int = 3
    # A pretrained model's own preprocessing takes the place of ours. It returns levels, 0 to 255.
    transform: Callable[[Image.Image], Tensor] | None = None


@dataclass(frozen=True)
class Header:
    size: tuple[int, int]  # This is the height and width once the photo is upright.
    grey: bool
    deep: bool  # It has more than eight bits a pixel, in a range that the file does not state.


@contextmanager
def _opened(path: Path | BytesIO) -> Iterator[Image.Image]:
    too_large = BadInput(f"{path}: larger than the limit of {MOST_PIXELS:,} pixels.")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Pillow warns of a lower limit, and of odd EXIF.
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


def _is_deep(image: Image.Image) -> bool:
    return image.mode.startswith("I") or image.mode == "F"


def header(path: Path) -> Header:
    with _opened(path) as image:
        # Asking a PNG with no EXIF before its pixels would decode them, and Pillow has already
        # turned a TIFF's size.
        asked = "exif" in image.info if image.format == "PNG" else image.format != "TIFF"
        on_its_side = asked and image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
        size = (image.width, image.height) if on_its_side else (image.height, image.width)
        return Header(size, _is_deep(image) or image.mode in ("1", "L", "LA"), _is_deep(image))


def stored_values(path: Path) -> Values:
    with _opened(path) as image:
        values = np.asarray(image)
        # Pillow reads the 16 bits of a PGM into 32.
        dtype = "uint16" if image.format == "PPM" and image.mode == "I" else values.dtype.name
        return Values(dtype, float(values.min()), float(values.max()))


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA"))
    return image.convert("RGB")


def _centre(image: Image.Image, height: int, width: int) -> Image.Image:
    top, left = round((image.height - height) / 2), round((image.width - width) / 2)
    return image.crop((left, top, left + width, top + height))


def _framed(image: Image.Image, framing: Framing) -> Tensor:
    """Return (channels, height, width). A photo that has the input size is not resampled."""
    if framing.channels == 1 and image.mode == "RGB":
        image = image.convert("L")
    if framing.size and framing.size != (image.height, image.width):
        # A sliver would otherwise be resized to gigabytes.
        longest = _LONGEST_RATIO * min(image.size)
        image = _centre(image, min(image.height, longest), min(image.width, longest))
        if framing.transform:
            return framing.transform(image).float()
        height, width = framing.size
        scale = max(height / image.height, width / image.width)
        size = (int(image.width * scale + 1e-6), int(image.height * scale + 1e-6))
        image = image.resize(size, Image.Resampling[framing.resample.upper()])
        image = _centre(image, height, width)
    pixels = torch.from_numpy(np.atleast_3d(np.array(image, np.float32))).permute(2, 0, 1)
    return pixels.expand(framing.channels, -1, -1).contiguous()


def read(
    path: Path | BytesIO, framing: Framing, scale: float = 255, deep_scale: float = 65535
) -> Tensor:
    """Return (channels, height, width), divided by `scale`, or by `deep_scale` if it is deep."""
    with _opened(path) as image:
        upright = ImageOps.exif_transpose(image)
        if not _is_deep(upright):
            return _framed(_as_rgb(upright), framing) / scale
        values = np.asarray(upright, np.float32) / np.float32(deep_scale)
        if framing.transform:  # The libraries' transforms take eight bits.
            levels = (255 * values).round().clip(0, 255).astype(np.uint8)
            return _framed(_as_rgb(Image.fromarray(levels)), framing) / 255
        framed = _framed(Image.fromarray(values), framing)
        return framed.clamp(float(values.min()), float(values.max()))
