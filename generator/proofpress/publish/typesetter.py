"""Runs Typst on one of our templates. What a project wrote reaches it only as data."""

import functools
import tempfile
from typing import TYPE_CHECKING, Literal

import msgspec

from proofpress.publish import fonts

if TYPE_CHECKING:
    import typst


class TypesettingError(Exception):
    pass


@functools.cache
def _fonts() -> "typst.Fonts":
    import typst

    return typst.Fonts(include_system_fonts=False, font_paths=[fonts.FOLDER])


def typeset(source: str, data: object, output: Literal["pdf", "svg"]) -> list[bytes]:
    """One PDF, or one SVG for each page."""
    import typst

    inputs = {"data": msgspec.json.encode(data).decode()}
    # An empty root leaves it no file to read.
    with tempfile.TemporaryDirectory() as root:
        try:
            result = typst.Compiler(source.encode(), root, _fonts(), sys_inputs=inputs).compile(format=output)
        except typst.TypstError as error:
            raise TypesettingError(error.diagnostic) from None
    return result if isinstance(result, list) else [result or b""]
