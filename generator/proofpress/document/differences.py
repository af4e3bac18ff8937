"""What changed in a declaration, word by word."""

import re
from collections.abc import Collection, Iterator
from difflib import SequenceMatcher
from typing import Literal

from msgspec import Struct

from proofpress.document.elision import code_from
from proofpress.document.model import Block, Field, Inline, Listing, Paragraph
from proofpress.graph.lexer import tokens
from proofpress.graph.lineage import Names
from proofpress.graph.records import Judged, is_same_text

Piece = tuple[Literal["same", "removed", "added"], str]

BRACKETS = {"removed": "[-{}-]", "added": "{{+{}+}}"}
"""How plain text marks a piece."""
SAME_TEXT = "Its text is the same, but Lean now reads it differently."

_END = ("equal", 0, 0, 0, 0)


class Change(Struct):
    what: str
    lines: list[list[Piece]]
    """Only those that differ."""


def changes(then: Judged, now: Judged, renamed: Names | None = None) -> list[Change]:
    """A reference that is merely renamed is no change."""
    texts = {
        "Context": (then.context, now.context),
        "Docstring": (then.doc, now.doc),
        "Source": (then.source, now.source),
        "Elaborated": (then.statement, now.statement),
    }
    known = {what: pair for what, pair in texts.items() if then.shape or pair[0] or what == "Docstring"}
    found = [text_change(what, *pair) for what, pair in known.items()]
    left, came = rerouted(then.names, now.names if then.shape else (), renamed or {})
    moved: list[Piece] = [("removed", ", ".join(left)), ("added", ", ".join(came))]
    found.append(Change("Refers to", [[piece] for piece in moved if piece[1]]))
    return [change for change in found if change.lines]


def rerouted(then: Collection[str], now: Collection[str], renamed: Names) -> tuple[list[str], list[str]]:
    """What it no longer refers to, and what it newly does."""
    before = {name if name in now else renamed.get(name, name) for name in then}
    return sorted(before.difference(now)), sorted(set(now) - before)


def text_change(what: str, old: str, new: str) -> Change:
    return Change(what, list(_differing(old, new)))


def telling(found: list[Change]) -> list[Change]:
    """Where the source differs, the elaborated statement would say the same again."""
    has_source = any(change.what == "Source" for change in found)
    return [change for change in found if not (has_source and change.what == "Elaborated")]


def change_fields(found: list[Change]) -> list[Block]:
    return [Field(change.what, [_listing(change)]) for change in found]


def change_blocks(found: list[Change], when: str) -> list[Block]:
    """For inside a field."""
    captioned = ((Paragraph([Inline("em", f"{each.what}, {when}")]), _listing(each)) for each in found)
    return [block for pair in captioned for block in pair]


def _listing(change: Change) -> Listing:
    pieces = [piece for line in change.lines for piece in (("same", "\n"), *line)][1:]
    return Listing(code_from(("text" if kind == "same" else kind, text) for kind, text in pieces))


def _differing(old: str, new: str) -> Iterator[list[Piece]]:
    before, after = old.splitlines(), new.splitlines()
    for kind, start, end, first, last in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        removed, added = "\n".join(before[start:end]), "\n".join(after[first:last])
        if kind != "equal" and not is_same_text(removed, added):
            yield list(_by_word(removed, added))


def _words(text: str) -> list[str]:
    """A comment or a string is one token, but many words."""
    return [word for _, token in tokens(text) for word in re.findall(r"\s+|\S+", token)]


def _by_word(old: str, new: str) -> Iterator[Piece]:
    before, after = _words(old), _words(new)
    removed = added = ""
    for kind, start, end, first, last in [*SequenceMatcher(None, before, after).get_opcodes(), _END]:
        was, now = "".join(before[start:end]), "".join(after[first:last])
        # A space between two changes does not part them.
        if kind == "equal" and (now.strip() or not removed + added or first == last):
            yield from _replaced(removed, added)
            if now:
                yield "same", now
            removed = added = ""
        else:
            removed, added = removed + was, added + now


def _replaced(removed: str, added: str) -> Iterator[Piece]:
    if removed.strip():
        yield "removed", removed.rstrip() if added.strip() else removed
    core = added.rstrip()
    if core:
        yield "added", core
    if added != core:
        yield "same", added[len(core) :]
