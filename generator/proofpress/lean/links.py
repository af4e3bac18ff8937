"""Which constant each identifier of a text names, from the `.ilean` that Lean left beside it."""

from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path

import msgspec

from proofpress.graph.model import Span
from proofpress.lean.offsets import Offsets


class _Usage(msgspec.Struct, array_like=True, gc=False):
    line: int
    column: int
    end_line: int
    end_column: int


class _Occurrences(msgspec.Struct):
    usages: list[_Usage]


class _Ilean(msgspec.Struct):
    references: dict[str, _Occurrences]


class _Constant(msgspec.Struct):
    m: str
    n: str


class _Identifier(msgspec.Struct):
    c: _Constant | None = None


def read_links(ilean: Path, offsets: Offsets, shown: Sequence[Span]) -> list[tuple[int, int, str, str]]:
    """The span, module and constant of each identifier within the shown spans, in order."""
    spans = sorted(shown)
    starts = [start for start, _ in spans]
    lines = {line for start, end in spans for line in range(offsets.line_of(start), offsets.line_of(end) + 1)}
    links = {}
    for key, occurrences in sorted(msgspec.json.decode(ilean.read_bytes(), type=_Ilean).references.items()):
        usages = [each for each in occurrences.usages if each.line in lines and each.line == each.end_line]
        if not (constant := usages and msgspec.json.decode(key, type=_Identifier).c):
            continue
        for usage in usages:
            start = offsets.of_utf16(usage.line, usage.column)
            index = bisect_right(starts, start) - 1
            if index >= 0 and start < spans[index][1]:
                links[start] = (start, offsets.of_utf16(usage.line, usage.end_column), constant.m, constant.n)
    return sorted(links.values())
