"""How text and code become the characters and lines that are shown, on a screen or on paper."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import msgspec

from proofpress.document.elision import MARK
from proofpress.document.model import Code, Inline, Table
from proofpress.document.view import SMALLEST_CODE, Settings
from proofpress.graph.lexer import Token
from proofpress.publish import fonts

PAPER_WIDTHS = {"a4": 210.0, "letter": 215.9}
CODE_INSET = 7.0
"""In points, on each side of a listing; the templates agree."""
NESTING_INDENT = 2.0
"""At most, in ems, for each list or quotation around a listing."""
FIELD_DEPTH = 4
"""The label of a field takes as much room as this many lists."""
HANG = 4
"""The columns by which the rest of a wrapped line is indented, its mark included."""

EDITS = ("removed", "added")
"""The kinds of token in a difference."""

_POINTS_PER_MM = 72 / 25.4
# In ems. That of text is a generous average.
_MONO_ADVANCE = 0.6
_TEXT_ADVANCE = 0.5
_CELL_PADDING = 1.1
_COLOURED = frozenset(
    ["keyword", "type", "comment", "doc", "string", "number", "attr", "sorry", "elided", *EDITS]
)
_CLOSED = (None, *EDITS)
"""The kinds of run that a space does not join."""
_UNUSUAL = re.compile(r"[^\n -~]")
_LONG_WORD = re.compile(r"\S{22,}")
# Up to a separator if one is near, else up to a capital, else anywhere.
_PIECE = re.compile(r"[^._/:,]{0,21}(?:[._/:,]+|$)|.{8,21}(?=[A-Z])|.{21}")
_JOINERS = "\u200c\u200d"


class Run(msgspec.Struct, array_like=True, gc=False):
    kind: str
    """Empty if it has no colour."""
    text: str
    link: str | None = None


class Line(msgspec.Struct):
    runs: list[Run]
    hang: int = 0
    """For the rest of a wrapped line, the column at which it starts."""


class TableFit(NamedTuple):
    """How to set a table on paper so that no word crosses the edge of its column."""

    scale: float
    shares: list[float] | None
    """Of the page's width, for a table that fills it."""


@dataclass(frozen=True)
class Lettering:
    paper: Settings | None = None
    """None for a screen, which finds its own fonts and scrolls."""

    def prose(self, text: str) -> str:
        return self._spelt_out(text, in_code=False)

    def mono(self, text: str) -> str:
        return self._spelt_out(text, in_code=True)

    def _spelt_out(self, text: str, in_code: bool) -> str:
        if (self.paper is None or text.isascii()) and text.replace("\n", "").isprintable():
            return text
        return _UNUSUAL.sub(lambda match: self._shown(match[0], in_code), text)

    def _shown(self, character: str, in_code: bool) -> str:
        """A character with no glyph, or one that could hide or reorder text, is its code point."""
        if character == "\t":
            return "    " if in_code else " "
        is_hidden = unicodedata.category(character) in ("Cc", "Cf", "Zl", "Zp")
        if self.paper is None:
            is_visible = not is_hidden or (not in_code and character in _JOINERS)
        else:
            in_serif = not in_code and all(character in fonts.coverage(face) for face in fonts.SERIF)
            is_visible = not is_hidden and (in_serif or character in fonts.coverage(fonts.MONO))
        return character if is_visible else f"⟨U+{ord(character):04X}⟩"

    def lines(self, code: Code, address: Callable[[str], str | None], depth: int = 0) -> list[Line]:
        """`address` gives the link of a name, if it has one. `depth` counts the lists around the code."""
        links: list[dict[int, str | None]] = [{} for _ in code.lines]
        for line, index, name in code.links:
            links[line][index] = address(name)
        return [
            line
            for tokens, linked in zip(code.lines, links, strict=True)
            for line in self._wrapped(self._runs(tokens, linked), depth)
        ]

    def _runs(self, tokens: list[Token], links: dict[int, str | None]) -> list[Run]:
        runs: list[Run] = []
        # That of the last run, if it may go on.
        open_kind = None
        for index, (kind, text) in enumerate(tokens):
            kind = kind if kind in _COLOURED else ""
            if kind == "elided":
                # The mark alone is tinted, so that it is not taken for `_`.
                runs += [Run("", text.removesuffix(MARK))] * (text != MARK) + [Run(kind, MARK)]
                open_kind = None
            elif links.get(index):
                runs.append(Run(kind, text, links[index]))
                open_kind = None
            elif kind == open_kind or (text == " " and open_kind not in _CLOSED):
                runs[-1].text += text
            else:
                runs.append(Run(kind, text))
                open_kind = kind
        for run in runs:
            if self.paper or not run.text.isprintable():
                run.text = self.mono(run.text)
        return runs

    def uncoloured(self, code: Code) -> list[Line]:
        texts = self.mono(code.text).split("\n")
        return [line for text in texts for line in self._wrapped([Run("", text)], 0)]

    def _wrapped(self, runs: list[Run], depth: int) -> Iterable[Line]:
        return wrapped(runs, columns(self.paper, depth)) if self.paper else [Line(runs)]

    def example(
        self, code: Code, address: Callable[[str], str | None], depth: int
    ) -> tuple[float | None, list[Line]]:
        """A listing in a docstring may be a diagram, so on paper it is made smaller before it is wrapped."""
        if self.paper is None:
            return None, self.lines(code, address)
        paper, longest = self.paper, max(map(len, self.mono(code.text).split("\n")))
        halves = range(int(2 * paper.code_size), 2 * SMALLEST_CODE - 1, -1)
        sizes = [msgspec.structs.replace(paper, code_size=half / 2) for half in halves]
        # Those beside a label are many, and look best in one size.
        fitting = (
            sizes[:3][-1:] if depth >= FIELD_DEPTH else [s for s in sizes if columns(s, depth) >= longest]
        )
        paper = fitting[0] if fitting else paper
        return paper.code_size, Lettering(paper).lines(code, address, depth)


def breakable(text: str) -> list[str]:
    """Pieces between which a line may break, so that a long name or address stays on the page."""
    pieces, start = [], 0
    for word in _LONG_WORD.finditer(text):
        for piece in _PIECE.finditer(word[0]):
            if 0 < piece.end() < len(word[0]):
                pieces.append(text[start : word.start() + piece.end()])
                start = word.start() + piece.end()
    return [*pieces, text[start:]]


def room(paper: Settings, depth: int) -> float:
    """In points."""
    width = (PAPER_WIDTHS[paper.paper] - 2 * paper.margin) * _POINTS_PER_MM
    return width - depth * NESTING_INDENT * paper.font_size


def columns(paper: Settings, depth: int) -> int:
    return max(4 * HANG, int((room(paper, depth) - 2 * CODE_INSET) / (_MONO_ADVANCE * paper.code_size)))


def fitted(table: Table, paper: Settings, depth: int) -> TableFit:
    """Each column gets its longest word, and a share of the rest by how much more it could use."""

    def width(texts: Iterable[str]) -> float:
        return _CELL_PADDING + _TEXT_ADVANCE * max(map(len, texts), default=0)

    def lines(cell: list[Inline]) -> list[str]:
        return "".join("\n" if each.t == "br" else each.s for each in cell).split("\n")

    texts = [[line for cell in cells for line in lines(cell)] for cells in zip(*table.rows, strict=True)]
    most = [width(column) for column in texts]
    least = [width(" ".join(breakable(" ".join(column))).split()) for column in texts]
    free = room(paper, depth) / paper.font_size
    if sum(most) <= free:
        return TableFit(1.0, None)
    if sum(least) >= free:
        return TableFit(free / sum(least), least)
    spare = (free - sum(least)) / (sum(most) - sum(least))
    return TableFit(1.0, [low + spare * (high - low) for low, high in zip(least, most, strict=True)])


def wrapped(runs: list[Run], width: int) -> Iterator[Line]:
    """Breaks after a space where there is one. No character is lost."""
    text = "".join(run.text for run in runs)
    if len(text) <= width:
        yield Line(runs)
        return
    indent = len(text) - len(text.lstrip(" "))
    start = hang = 0
    pending = runs[::-1]
    while start < len(text):
        end = min(len(text), start + width - hang)
        if end < len(text):
            end = _break(text, max(start, indent), end)
        line = []
        while start < end:
            run = pending.pop()
            if len(run.text) > end - start:
                pending.append(Run(run.kind, run.text[end - start :], run.link))
                run = Run(run.kind, run.text[: end - start], run.link)
            line.append(run)
            start += len(run.text)
        yield Line(line, hang)
        hang = min(indent, width // 3) + HANG


def _break(text: str, start: int, end: int) -> int:
    """Late in the line, the space that lies within the fewest brackets; else a dot; else anywhere."""
    depth = 0
    best = None
    for index in range(start, end):
        depth += (text[index] in "([{⟨") - (text[index] in ")]}⟩")
        is_late = index >= end - 36
        if text[index] == " " and index > start and (best is None or not best[2] or depth <= best[0]):
            best = depth, index, is_late
    if best and best[1] >= (start + end) // 2 - 8:
        return best[1] + 1
    return max(text.rfind(mark, (start + end) // 2, end) + 1 for mark in "._") or end
