"""Lean counts bytes and the language server counts UTF-16 units. We count code points."""

import re
from bisect import bisect_right
from functools import cached_property

from proofpress.graph.model import Span

_WIDE = re.compile(r"[^\x00-\x7f]")
_ASTRAL = re.compile(r"[\U00010000-\U0010ffff]")


class Offsets:
    def __init__(self, text: str) -> None:
        self.text = text
        # After each wide character: its end in bytes, and how far bytes have run ahead.
        self._ends = [0]
        self._surplus = [0]
        for wide in _WIDE.finditer(text):
            self._surplus.append(self._surplus[-1] + len(wide[0].encode()) - 1)
            self._ends.append(wide.end() + self._surplus[-1])

    def of_byte(self, offset: int) -> int:
        return offset - self._surplus[bisect_right(self._ends, offset) - 1]

    def of_bytes(self, span: Span) -> Span:
        return self.of_byte(span[0]), self.of_byte(span[1])

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(end.end() for end in re.finditer("\n", self.text))]

    @cached_property
    def _has_astral(self) -> bool:
        return bool(_ASTRAL.search(self.text))

    def line_of(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset) - 1

    def of_utf16(self, line: int, column: int) -> int:
        start = self._line_starts[line]
        if not self._has_astral:
            return start + column
        units = self.text[start : start + column].encode("utf-16-le")[: 2 * column]
        return start + len(units.decode("utf-16-le"))
