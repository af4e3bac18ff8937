"""Which constant each identifier of a text names, from the `.ilean` that Lean left beside it."""

from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path

import msgspec

from proofpress.graph.model import Span
from proofpress.lean.offsets import Offsets


class _Occurrences(msgspec.Struct):
    usages: list[list[int | str]]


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
    links = {}
    for key, occurrences in sorted(msgspec.json.decode(ilean.read_bytes(), type=_Ilean).references.items()):
        constant = msgspec.json.decode(key, type=_Identifier).c
        if constant is None:
            continue
        for line, column, end_line, end_column, *_ in occurrences.usages:
            start = offsets.of_utf16(int(line), int(column))
            index = bisect_right(starts, start) - 1
            if line == end_line and index >= 0 and start < spans[index][1]:
                end = offsets.of_utf16(int(line), int(end_column))
                links[start] = (start, end, constant.m, constant.n)
    return sorted(links.values())
