"""Runs Typst on one of our templates. What a project wrote reaches it only as data."""

import functools
import tempfile
from collections.abc import Mapping
from pathlib import Path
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


def typeset(
    source: str, data: object, output: Literal["pdf", "svg"], files: Mapping[str, bytes] | None = None
) -> list[bytes]:
    """One PDF, or one SVG for each page."""
    import typst

    inputs = {"data": msgspec.json.encode(data).decode()}
    # It can read no file but those in its root.
    with tempfile.TemporaryDirectory() as root:
        for name, content in (files or {}).items():
            Path(root, name).write_bytes(content)
        try:
            result = typst.Compiler(source.encode(), root, _fonts(), sys_inputs=inputs).compile(format=output)
        except typst.TypstError as error:
            raise TypesettingError(error.diagnostic) from None
    return result if isinstance(result, list) else [result or b""]
