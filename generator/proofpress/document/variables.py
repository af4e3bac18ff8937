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
    end: int
    """Of its brackets, in the signature."""


class Variables:
    """They come first in an elaborated signature, and are mostly those of the declaration before."""

    def __init__(self) -> None:
        self._count, self._opening, self._command = 0, "", ""

    def command(self, declaration: Declaration) -> str:
        """Empty if there are none."""
        count, signature = declaration.unwritten, declaration.statement
        if not count:
            return ""
        if count == self._count and _after_name(signature).startswith(self._opening):
            return self._command
        binders = [*islice(_binders(signature), count)]
        self._count, self._command = len(binders), _command(binders)
        self._opening = _after_name(signature[: binders[-1].end]) if binders else ""
        return self._command


def _after_name(signature: str) -> str:
    return " ".join(signature.split()[1:])


def _command(binders: list[Binder]) -> str:
    groups = []
    for (bracket, rest), members in groupby(binders, key=lambda binder: (binder.bracket, binder.rest)):
        names = [binder.name for binder in members]
        inside = [rest] * len(names) if bracket == "[" else [f"{' '.join(names)} {rest}"]
        groups += [f"{bracket}{each}{_CLOSERS[bracket]}" for each in inside]
    return f"variable {' '.join(groups)}" if groups else ""


def _binders(signature: str) -> Iterator[Binder]:
    depth = end = 0
    group: list[str] = []
    for kind, word in tokens(signature):
        if not depth and word == ":":
            return
        end += len(word)
        depth += kind == "op" and (word in _CLOSERS) - (word in _CLOSERS.values())
        if depth:
            group.append(word)
        elif group:
            text = " ".join("".join(group[1:]).split())
            names, colon, rest = ("", "", text) if group[0] == "[" else text.partition(" : ")
            yield from (Binder(group[0], name, colon.lstrip() + rest, end) for name in names.split() or [""])
            group = []
