"""The binders that a declaration has but does not write: section variables and auto-bound ones."""

from collections.abc import Iterator
from itertools import groupby, islice
from typing import NamedTuple

from proofpress.graph.lexer import tokens
from proofpress.graph.model import Declaration

_CLOSERS = {"(": ")", "{": "}", "[": "]", "⦃": "⦄"}


class Binder(NamedTuple):
    bracket: str
    name: str
    """Empty for an instance, whose name is part of `rest`."""
    rest: str


def unwritten_binders(declaration: Declaration) -> str:
    """As a `variable` command, or empty if there are none. They come first in its elaborated signature."""
    binders = islice(_binders(declaration.statement), declaration.unwritten)
    groups = []
    for (bracket, rest), members in groupby(binders, key=lambda binder: (binder.bracket, binder.rest)):
        names = [binder.name for binder in members]
        inside = [rest] * len(names) if bracket == "[" else [f"{' '.join(names)} {rest}"]
        groups += [f"{bracket}{each}{_CLOSERS[bracket]}" for each in inside]
    return f"variable {' '.join(groups)}" if groups else ""


def _binders(signature: str) -> Iterator[Binder]:
    depth = 0
    group: list[str] = []
    for kind, word in tokens(signature):
        if not depth and word == ":":
            return
        depth += kind == "op" and (word in _CLOSERS) - (word in _CLOSERS.values())
        if depth:
            group.append(word)
        elif group:
            text = " ".join("".join(group[1:]).split())
            names, colon, rest = ("", "", text) if group[0] == "[" else text.partition(" : ")
            yield from (Binder(group[0], name, colon.lstrip() + rest) for name in names.split() or [""])
            group = []
