"""The files of a review's library, and the pictures that are made of them."""

import functools
import io
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, cast

from proofpress.base import cache
from proofpress.base.digest import digest, digest_of
from proofpress.base.errors import InputError
from proofpress.document.model import Figure
from proofpress.graph.records import FileType, Region

if TYPE_CHECKING:
    from PIL import Image

MAX_BYTES = 50 * 2**20
MAX_PIXELS = 50_000_000
_LONGEST_SIDE = 2_400
_PIXELS_PER_POINT = 3
_POINTS_PER_PIXEL = 0.75
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")


class Picture(NamedTuple):
    data: bytes
    suffix: str
    width: float
    height: float
    """In points, at its natural size."""


def identify(data: bytes) -> tuple[FileType, int]:
    """Its type, and how many pages it has."""
    import pypdfium2
    from PIL import Image

    try:
        if b"%PDF-" in data[:1024]:
            with pypdfium2.PdfDocument(data) as paper:
                return "pdf", len(paper)
        image = _opened(data)
        image.load()
        return cast(FileType, (image.format or "").lower().replace("mpo", "jpeg")), 1
    except (pypdfium2.PdfiumError, OSError, Image.DecompressionBombError, Image.DecompressionBombWarning):
        kinds = f"a PDF with no password, or a PNG, JPEG, GIF or WebP of up to {MAX_PIXELS:,} pixels"
        raise InputError(f"This cannot be read as {kinds}.") from None


@dataclass(frozen=True)
class Shelf:
    folder: Path | None

    def contents(self, sha: str) -> bytes | None:
        """None if it is missing, or is not what its name says."""
        file = self.folder / sha if self.folder and sha.isalnum() and len(sha) == 64 else None
        data = file.read_bytes() if file and file.is_file() and file.stat().st_size <= MAX_BYTES else None
        return data if data is not None and digest(data) == sha else None

    def picture(self, figure: Figure) -> Picture | None:
        """Drawn afresh, so that it holds nothing but what is shown. None if it cannot be."""
        if (data := self.contents(figure.file)) is None:
            return None
        key = digest_of(cache.code_digest("publish"), figure.file, figure.page, figure.region)
        try:
            return cache.remember("pictures", key, Picture, functools.partial(_drawn, data, figure))
        except InputError:
            return None


def _opened(data: bytes) -> "Image.Image":
    from PIL import Image

    image = Image.open(io.BytesIO(data), formats=_FORMATS)
    if image.width * image.height > MAX_PIXELS:
        raise OSError("too many pixels")
    return image


def _drawn(data: bytes, figure: Figure) -> Picture:
    from PIL import ImageOps

    kind, pages = identify(data)
    if not 1 <= (figure.page or 1) <= pages:
        raise InputError("There is no such page.")
    left, top, right, bottom = region = figure.region or (0, 0, 1, 1)
    if kind == "pdf":
        image, width, height = _clip(data, figure.page or 1, region)
    else:
        whole = ImageOps.exif_transpose(_opened(data))
        # Converting would clip sixteen bits to eight, not scale them.
        whole = whole.point(lambda value: value / 257) if whole.mode.startswith("I") else whole
        whole = whole.convert("RGB" if kind == "jpeg" else "RGBA")
        x, y = int(left * whole.width), int(top * whole.height)
        image = whole.crop(
            (x, y, max(x + 1, round(right * whole.width)), max(y + 1, round(bottom * whole.height)))
        )
        width, height = (side * _POINTS_PER_PIXEL for side in image.size)
        shrink = min(1, _LONGEST_SIDE / max(image.size))
        image = image.resize((ceil(image.width * shrink), ceil(image.height * shrink)))
    image.info, output, suffix = {}, io.BytesIO(), "jpeg" if kind == "jpeg" else "png"
    image.save(output, suffix, quality=90)
    return Picture(output.getvalue(), suffix, round(width, 1), round(height, 1))


def _clip(data: bytes, number: int, region: Region) -> "tuple[Image.Image, float, float]":
    import pypdfium2

    left, top, right, bottom = region
    with pypdfium2.PdfDocument(data) as paper:
        page = paper[number - 1]
        across, down = page.get_size()
        width, height = across * (right - left), down * (bottom - top)
        margins = (across * left, down * (1 - bottom), across * (1 - right), down * top)
        try:
            bitmap = page.render(
                scale=min(_PIXELS_PER_POINT, _LONGEST_SIDE / max(width, height)), crop=margins
            )
        except (ValueError, pypdfium2.PdfiumError):
            raise InputError("The region cannot be drawn.") from None
        return bitmap.to_pil().copy(), width, height
