"""The syntax of queries. There is no precedence: operators apply from left to right."""

import json
import re
from dataclasses import dataclass, field
from typing import NamedTuple, NoReturn

from proofpress.base.errors import InputError, did_you_mean, nearest

MAX_LENGTH = 100_000
MAX_DEPTH = 100

OPERATORS = ("and", "or", "except")
CONSTANTS = ("all", "trusted", "external", "sorry", "nonstandard", "selection")
CLOSURES = ("tcb", "uses", "usedBy", "refs")
"""These take names or a query. The other functions take only words."""
FUNCTIONS = ("decl", "ns", "file", "kind", "status", "advice", "key", "mine", *CLOSURES)

_KEYWORDS = {word.lower(): word for word in (*OPERATORS, *CONSTANTS, *FUNCTIONS)}
_WORD = r'(?:«[^»]*»|[^\s(),"«])+'
_TOKEN = re.compile(rf'(?P<mark>[(),])|(?P<string>"(?:[^"\\]|\\.)*")|(?P<word>{_WORD})|(?P<stray>\S)')


@dataclass(frozen=True)
class Word:
    text: str
    at: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Call:
    """A function, or a constant if it has no arguments."""

    function: str
    arguments: "tuple[Word | Query, ...]" = ()


@dataclass(frozen=True)
class Chain:
    first: "Query"
    steps: "tuple[tuple[str, Query], ...]"


Query = Call | Chain


def pointing_at(text: str, at: int, message: str) -> InputError:
    start = max(0, at - 60)
    shown = ("…" if start else "") + re.sub(r"\s", " ", text[start : at + 60])
    return InputError(f"{message}\n  {shown}\n  {' ' * (at - start + bool(start))}^")


class _Token(NamedTuple):
    kind: str
    text: str
    at: int

    @property
    def keyword(self) -> str | None:
        return _KEYWORDS.get(self.text.lower()) if self.kind == "word" else None


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = [_Token(str(m.lastgroup), m[0], m.start()) for m in _TOKEN.finditer(text)]
        self.tokens += [_Token("end", "", len(text))] * 2
        self.index = 0

    def peek(self, ahead: int = 0) -> _Token:
        return self.tokens[self.index + ahead]

    def take(self) -> _Token:
        self.index += 1
        return self.tokens[self.index - 1]

    def accept(self, mark: str) -> bool:
        return self.peek().text == mark and bool(self.take())

    def fail(self, expected: str, hint: str = "") -> NoReturn:
        token = self.peek()
        if token.kind == "stray":
            raise pointing_at(self.text, token.at, f"This {token.text} is never closed.")
        found = "the query ends" if token.kind == "end" else f"found {token.text[:80]}"
        raise pointing_at(self.text, token.at, f"Expected {expected}, but {found}.{hint}")

    def chain(self, depth: int) -> Query:
        first = self.term(depth)
        steps = []
        while self.peek().keyword in OPERATORS:
            steps.append((str(self.take().keyword), self.term(depth)))
        if self.peek().kind not in ("mark", "end"):
            self.fail("and, or or except", did_you_mean(nearest(self.peek().text, OPERATORS)))
        return Chain(first, tuple(steps)) if steps else first

    def term(self, depth: int) -> Query:
        token = self.peek()
        if depth > MAX_DEPTH:
            raise pointing_at(self.text, token.at, f"A query may nest at most {MAX_DEPTH} deep.")
        if self.accept("("):
            query = self.chain(depth + 1)
        elif token.keyword in CONSTANTS:
            return Call(str(self.take().keyword))
        elif token.keyword in FUNCTIONS:
            self.take()
            if not self.accept("("):
                self.fail(f"( after {token.keyword}")
            arguments = [self.argument(token.keyword, depth)]
            while self.accept(","):
                arguments.append(self.argument(token.keyword, depth))
            query = Call(token.keyword, tuple(arguments))
        else:
            is_call = self.peek(1).text == "("
            meant = nearest(token.text, FUNCTIONS if is_call else CONSTANTS)
            if not meant and not is_call and token.kind in ("word", "string") and not token.keyword:
                meant = [f"decl({token.text[:80]})"]
            self.fail("a set, such as all, decl(Name) or tcb(Name)", did_you_mean(meant))
        if not self.accept(")"):
            self.fail(")")
        return query

    def argument(self, function: str, depth: int) -> Word | Query:
        token = self.peek()
        # A lone word is a name, even `All` or `Key`, unless it is spelt exactly as a constant.
        is_lone = token.kind != "mark" and self.peek(1).text in (",", ")", "") and token.text not in CONSTANTS
        if function in CLOSURES and not is_lone:
            return self.chain(depth + 1)
        if token.kind == "word":
            return Word(self.take().text, token.at)
        if token.kind != "string":
            self.fail("a name")
        try:
            return Word(json.loads(self.take().text), token.at)
        except json.JSONDecodeError as error:
            raise pointing_at(self.text, token.at + error.pos, "This is not a JSON string.") from None


def parse(text: str) -> Query:
    if len(text) > MAX_LENGTH:
        raise InputError(f"A query may be at most {MAX_LENGTH:,} characters long; this has {len(text):,}.")
    parser = _Parser(text)
    query = parser.chain(0)
    if parser.peek().kind != "end":
        parser.fail("and, or, except or the end")
    return query


def quoted(name: str) -> str:
    """A name as it must be written in a query."""
    is_plain = re.fullmatch(_WORD, name) and name not in CONSTANTS
    return name if is_plain else json.dumps(name, ensure_ascii=False)


def unparse(query: Query | Word, grouped: bool = False) -> str:
    match query:
        case Word(text):
            return quoted(text)
        case Call(function, arguments):
            return f"{function}({', '.join(map(unparse, arguments))})" if arguments else function
        case Chain(first, steps):
            text = unparse(first, True) + "".join(f" {word} {unparse(term, True)}" for word, term in steps)
            return f"({text})" if grouped else text
