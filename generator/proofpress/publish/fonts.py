"""The bundled fonts: which characters they have, and subsets of them for a page."""

import functools
import io
from collections.abc import Iterable
from typing import NamedTuple

from proofpress.base import cache
from proofpress.base.digest import digest_of
from proofpress.publish.resources import STYLES, design_digest

FOLDER = STYLES / "fonts"


class Face(NamedTuple):
    file: str
    family: str
    """Its name in the style sheets. A subset may not go by the name of its original."""
    weight: int = 400
    style: str = "normal"


MONO = Face("JuliaMono-Regular.ttf", "Proofpress Mono")
SERIF = (
    Face("LibertinusSerif-Regular.otf", "Proofpress Serif"),
    Face("LibertinusSerif-Italic.otf", "Proofpress Serif", style="italic"),
    Face("LibertinusSerif-Bold.otf", "Proofpress Serif", weight=700),
    Face("LibertinusSerif-BoldItalic.otf", "Proofpress Serif", weight=700, style="italic"),
)


@functools.cache
def coverage(face: Face) -> frozenset[str]:
    def read() -> str:
        from fontTools.ttLib import TTFont

        with TTFont(FOLDER / face.file, lazy=True) as font:
            return "".join(map(chr, font.getBestCmap()))

    return frozenset(cache.remember("fonts", digest_of(design_digest(), face), str, read))


def subset(face: Face, characters: Iterable[str]) -> bytes:
    """As WOFF2."""
    wanted = "".join(sorted(coverage(face).intersection([*characters, *map(chr, range(32, 127)), *"…‐"])))
    return cache.remember(
        "fonts", digest_of(design_digest(), face, wanted), bytes, lambda: _subset(face, wanted)
    )


def _subset(face: Face, characters: str) -> bytes:
    from fontTools import subset
    from fontTools.ttLib import TTFont

    # Code has no ligatures: each character must look like itself.
    features = [] if face == MONO else ["kern", "liga", "mark"]
    copyright_and_licence = [0, 13]
    options = subset.Options(layout_features=features, hinting=False, name_IDs=copyright_and_licence)
    options.drop_tables += ["FFTM", "PfEd", "TTFA", "meta"]
    with TTFont(FOLDER / face.file, lazy=True, recalcTimestamp=False, recalcBBoxes=False) as font:
        subsetter = subset.Subsetter(options)
        subsetter.populate(text=characters)
        subsetter.subset(font)
        for name_id, name in ((1, face.family), (2, "Regular"), (6, face.family.replace(" ", ""))):
            font["name"].setName(name, name_id, 3, 1, 0x409)
        font.flavor = "woff2"
        output = io.BytesIO()
        font.save(output)
    return output.getvalue()
