"""What changed in a declaration since an opinion was given on it."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from proofpress.graph.lexer import tokens
from proofpress.graph.records import Judged

Piece = tuple[Literal["same", "removed", "added"], str]


class Change(NamedTuple):
    what: str
    lines: list[list[Piece]]
    """Only those that differ."""


def changes(then: Judged, now: Judged) -> list[Change]:
    texts = {
        "Context": (then.context, now.context),
        "Docstring": (then.doc, now.doc),
        "Source": (then.source, now.source),
        "Elaborated": (then.statement, now.statement),
    }
    found = {what: list(_differing(*pair)) for what, pair in texts.items()}
    moved: list[Piece] = [
        ("removed", ", ".join(sorted({*then.names} - {*now.names}))),
        ("added", ", ".join(sorted({*now.names} - {*then.names}))),
    ]
    found["Refers to"] = [[piece] for piece in moved if piece[1]]
    return [Change(what, lines) for what, lines in found.items() if lines]


def _differing(old: str, new: str) -> Iterator[list[Piece]]:
    before, after = old.splitlines(), new.splitlines()
    for kind, start, end, first, last in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        removed, added = "\n".join(before[start:end]), "\n".join(after[first:last])
        if kind != "equal" and removed.split() != added.split():
            yield list(_by_word(removed, added))


def _by_word(old: str, new: str) -> Iterator[Piece]:
    before, after = ([word for _, word in tokens(text)] for text in (old, new))
    for kind, start, end, first, last in SequenceMatcher(None, before, after).get_opcodes():
        removed, added = "".join(before[start:end]), "".join(after[first:last])
        if kind == "equal" or not (removed + added).strip():
            yield "same", added
            continue
        if removed.strip():
            yield "removed", removed
        yield "added" if added.strip() else "same", added
