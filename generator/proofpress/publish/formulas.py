"""The formulas of a document, each tried on its own so that a bad one costs only itself."""

import re
from collections.abc import Iterable

import msgspec

from proofpress.base import cache
from proofpress.base.digest import digest_of
from proofpress.base.files import read_text
from proofpress.document.model import Document, Formula, Heading, Paragraph, prose_of
from proofpress.publish import fonts
from proofpress.publish.resources import TEMPLATES, design_digest
from proofpress.publish.tex import to_typst
from proofpress.publish.typesetter import TypesettingError, typeset

Source = tuple[str, bool]
"""The TeX, and whether it is displayed."""

MAX_WIDTH = 75
"""In ems. A line holds about 42."""

_EM = 10
"""In points, as in `formulas.typ`."""


class SetFormula(msgspec.Struct):
    typst: str
    svg: bytes
    width: float
    depth: float
    """In ems; the depth is how far it reaches below the baseline."""


def formulas_of(document: Document) -> dict[Source, SetFormula]:
    """Those that can be set, and read once they are made to fit the line."""
    sources: set[Source] = set()
    for block in prose_of(document):
        if isinstance(block, Formula):
            sources.add((block.s, True))
        elif isinstance(block, Paragraph | Heading):
            sources.update((inline.s, False) for inline in block.inl if inline.t == "math")
    keys = {source: digest_of(design_digest(), source) for source in sorted(sources)}
    found = {
        source: cached for source, key in keys.items() if (cached := cache.load("formulas", key, SetFormula))
    }
    for source, formula in _set(_translated(keys.keys() - found)).items():
        cache.store("formulas", keys[source], formula)
        found[source] = formula
    return {source: formula for source, formula in found.items() if formula.width <= MAX_WIDTH}


def _translated(sources: Iterable[Source]) -> list[tuple[Source, str]]:
    printable = (
        source
        for source in sorted(sources)
        if fonts.coverage(fonts.MONO).issuperset("".join(source[0].split()))
    )
    return [(source, typst) for source in printable if (typst := to_typst(*source))]


def _set(formulas: list[tuple[Source, str]]) -> dict[Source, SetFormula]:
    if not formulas:
        return {}
    try:
        pages = typeset(
            read_text(TEMPLATES / "formulas.typ"),
            [(typst, display) for (_, display), typst in formulas],
            "svg",
        )
    except TypesettingError:
        half = len(formulas) // 2
        return _set(formulas[:half]) | _set(formulas[half:]) if half else {}
    done = {}
    for (source, typst), whole, above in zip(formulas, pages[::2], pages[1::2], strict=True):
        (width, height), (_, ascent) = _size(whole), _size(above)
        done[source] = SetFormula(typst, whole, round(width / _EM, 3), round((height - ascent) / _EM, 3))
    return done


def _size(svg: bytes) -> tuple[float, float]:
    width, height = re.findall(rb'viewBox="0 0 ([0-9.]+) ([0-9.]+)"', svg)[0]
    return float(width), float(height)
