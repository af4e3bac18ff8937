"""The binders that a declaration has but does not write: section variables and auto-bound ones.

They come first in its elaborated signature, so they are what precedes the binders of its text.
"""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from proofpress.document.lexer import tokens
from proofpress.document.model import Token
from proofpress.graph.model import Declaration

_CLOSERS = {"(": ")", "{": "}", "[": "]", "⦃": "⦄"}
_HEADER_ENDS = {":", ":=", "|", "where", "extends", "deriving"}


class Binder(NamedTuple):
    bracket: str
    name: str
    """Empty for an instance, whose name is part of `rest`."""
    rest: str


def _binders(stream: Iterable[Token]) -> list[Binder]:
    """Those of a header, which starts with a name or the word `variable`."""
    binders: list[Binder] = []
    depth = 0
    group: list[Token] = []
    previous = ""
    has_name = False
    for kind, word in stream:
        if kind in ("comment", "doc"):
            continue
        if not depth and word in _HEADER_ENDS:
            break
        is_mark = kind == "op"
        if not depth and is_mark and word in _CLOSERS:
            # Universe parameters and attributes are no binders.
            group = [] if previous in (".", "@") else [(kind, word)]
        elif depth and group:
            group.append((kind, word))
        elif not depth and kind == "ident" and has_name:
            binders.append(Binder("(", word, ""))
        has_name = has_name or (not depth and (kind == "ident" or word == "variable"))
        depth += is_mark and (word in _CLOSERS) - (word in _CLOSERS.values())
        if not depth and group:
            binders += _split(group)
            group = []
        previous = word
    return binders


def _split(group: list[Token]) -> list[Binder]:
    bracket, words = group[0][1], [word for _, word in group[1:-1]]
    if bracket == "[":
        return [Binder(bracket, "", " ".join("".join(words).split()))]
    end = next((index for index, word in enumerate(words) if word in (":", ":=")), len(words))
    rest = " ".join("".join(words[end:]).split())
    names = [word for word in words[:end] if word.strip() and word not in "{}✝"]
    return [Binder(bracket, name, rest) for name in names if name != "priority" or not rest.startswith(":=")]


def _names(binders: Iterable[Binder]) -> list[str]:
    return [binder.name for binder in binders]


def unwritten_binders(declaration: Declaration, text: str, printed: list[Token]) -> str:
    """As a `variable` command, or empty if there are none."""
    elaborated = _binders(tokens(declaration.statement))
    if not elaborated:
        return ""
    written = _binders(printed)
    # Binders are told apart by name, so where two share one, all that may be variables are shown.
    written = [] if "hides_variable" in declaration.flags else written
    if _names(elaborated) == _names(written):
        return ""
    commands = (text[start:end] for start, end in declaration.context if text.startswith("variable", start))
    declared = {binder.name for command in commands for binder in _binders(tokens(command))}
    count = next((i for i, b in enumerate(elaborated) if b.bracket == "(" and b.name not in declared), None)
    count = len(elaborated) if count is None else count
    if written:
        # The last match, since instances have no names to tell them apart.
        count = next((k for k in range(count, -1, -1) if _starts_with(elaborated[k:], written)), count)
    return _spelt(elaborated[:count])


def _starts_with(elaborated: list[Binder], written: list[Binder]) -> bool:
    """A signature leaves the binders from the first unnamed one on to its type."""
    for index, binder in enumerate(written):
        if binder.name == "_":
            return True
        if index >= len(elaborated) or elaborated[index].name != binder.name:
            return False
    return True


def _spelt(binders: list[Binder]) -> str:
    groups = []
    for (bracket, rest), members in groupby(binders, key=lambda binder: (binder.bracket, binder.rest)):
        names = _names(members)
        inside = [rest] * len(names) if bracket == "[" else [f"{' '.join(names)} {rest}".strip()]
        groups += [f"{bracket}{each}{_CLOSERS[bracket]}" for each in inside]
    return f"variable {' '.join(groups)}" if groups else ""
