"""What the lexer can tell of a kept text, where there is no Lean to parse it."""

import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from msgspec.structs import replace

from proofpress.document.elision import MARK
from proofpress.graph.lexer import tokens
from proofpress.graph.model import Declaration, Module, Span
from proofpress.graph.names import components
from proofpress.graph.records import Judged

Range = tuple[int, int, int, int]
"""A line from 1 and a column in code points, for each end."""

_THEOREM = ("theorem", "lemma")
_DEFINITIONS = ("def", "abbrev", "instance", "opaque")
_BINDERS = (*"({[⦃∀∃λ", "fun", "let", "have")
_BINDS = re.compile(r"(let|have)(I|_\w+)?'?")
_COMMAND = re.compile(
    r"^(?:\w+ )*(?:theorem|lemma|def|abbrev|instance|opaque|structure|class|inductive)\b", re.M
)
_CONTEXT = re.compile(
    r"(namespace|(\w+ )*section|open|variable|universe|set_option|include|omit|local|attribute)\b"
)


class Ranges(NamedTuple):
    whole: Range | None
    proofs: Sequence[Range] | None
    """Those inside a definition, if they were looked for."""


class _Token(NamedTuple):
    at: int
    kind: str
    word: str


def _located(text: str, start: int = 0) -> Iterator[_Token]:
    for kind, word in tokens(text):
        yield _Token(start, kind, word)
        start += len(word)


def value_in(text: str) -> int | None:
    """Where the proof of a theorem begins. None if that is in doubt, since a statement must not be cut."""
    depth = owed = 0
    has_cases = is_theorem = False
    found = None
    for at, kind, word in _located(text):
        if kind == "op" and len(word) == 1:
            category = unicodedata.category(word)
            depth += (category in ("Ps", "Pi")) - (category in ("Pe", "Pf"))
        if depth < 0:
            return found
        if depth or kind not in ("op", "keyword", "ident"):
            continue
        if not is_theorem:
            is_theorem = word in _THEOREM
        elif word in ("by", "calc") or (word == "do" and found is None):
            return found
        elif word == ":=" and owed:
            owed -= 1
        elif word in (":=", "where") or (word == "|" and not (has_cases or owed) and _opens_a_case(text, at)):
            # A project's notation may hold `:=`, so one counts only if nothing else could start the proof.
            if found is not None or word != ":=":
                return at if found is None else None
            found = at
        else:
            owed += bool(_BINDS.fullmatch(word))
            has_cases |= word == "match" or (
                word in ("fun", "λ") and text[at + len(word) :].lstrip()[:1] == "|"
            )
    return found


def _opens_a_case(text: str, at: int) -> bool:
    """The bar of an absolute value has no space after it."""
    before, rest = text[text.rfind("\n", 0, at) + 1 : at], text[at + 1 :].partition("\n")[0]
    return not before.strip() and rest[:1].isspace() and "=>" in rest


def judged_in(text: str) -> Judged:
    """Of an opinion's text: perhaps a context and a blank line, then the source with its proof."""
    text = text.replace("\r\n", "\n")
    head, blank, rest = text.partition("\n\n")
    source = rest if blank and _CONTEXT.match(head) and not _COMMAND.search(head) else text
    doc = ""
    for at, kind, word in _located(source):
        if kind == "doc":
            doc = word[3:-2]
        elif kind not in ("text", "comment"):
            source = source[at:]
            break
    if (value := value_in(source)) is not None:
        source = f"{source[:value].rstrip()} := {MARK}"
    return Judged(source=source, statement="", doc=doc, shape="", names=())


def with_text(module: Module, text: str, ranges: Mapping[str, Ranges], homes: Mapping[str, str]) -> Module:
    """Its declarations get their places in a text. `homes` gives the module of each that they use."""
    starts = [0, *(end.end() for end in re.finditer("\n", text)), len(text) + 1]
    stream = [each for each in _located(text) if each.kind in ("doc", "ident", "keyword")]

    def span_of(where: Range) -> Span | None:
        line, column, end_line, end_column = where
        ends = ((line, column), (end_line, end_column))
        fits = all(0 < n < len(starts) and 0 <= c < starts[n] - starts[n - 1] for n, c in ends)
        return (
            (starts[line - 1] + column, starts[end_line - 1] + end_column)
            if fits and ends[0] < ends[1]
            else None
        )

    def first(word: str) -> int:
        return next((each.at for each in stream if each.word == word), len(text))

    variables, skips_kernel = first("variable"), first("debug.skipKernelTC") < len(text)
    mentions: dict[tuple[str, str], int] = {}
    links: set[tuple[int, int, int]] = set()
    declarations = []
    for each in module.declarations:
        whole, proofs = ranges[each.name]
        span = whole and span_of(whole)
        each = replace(each, flags=each.flags + ("skips_kernel",) * skips_kernel)
        if span and (
            placed := _placed(each, text, span, None if proofs is None else [*map(span_of, proofs)])
        ):
            may_hide = variables < span[0] and each.kind != "notation"
            each = replace(placed, flags=placed.flags + ("may_hide_binders",) * may_hide)
            for start, end, name in _links(each, text, span):
                links.add((start, end, mentions.setdefault((homes[name], name), len(mentions))))
        declarations.append(each)
    docs = [
        (bisect_right(starts, each.at), each.word[3:-2]) for each in stream if each.word.startswith("/-!")
    ]
    return replace(
        module, text=text, declarations=declarations, docs=docs, mentions=list(mentions), links=sorted(links)
    )


def _placed(
    each: Declaration, text: str, span: Span, proofs: Sequence[Span | None] | None
) -> Declaration | None:
    """None unless the text there declares it: a generated declaration has the range of another."""
    start, end = span
    words = [word for kind, word in tokens(text[start:end]) if kind in ("ident", "keyword")]
    last = components(each.constant or each.name)[-1]
    named = [before for before, word in pairwise(["", *words]) if components(word)[-1] == last]
    if each.kind == "theorem":
        value = value_in(text[start:end])
        is_own = "instance" not in each.flags and {*_THEOREM}.intersection(named)
        return replace(each, span=span, value=(start + value, end)) if is_own and value is not None else None
    if not (named or each.kind == "notation" or (each.kind == "instance" and "instance" in words)):
        return None
    cuts = [cut for cut in proofs or () if cut and start <= cut[0] and cut[1] <= end]
    is_unknown = each.kind in _DEFINITIONS and (proofs is None or len(cuts) < len(proofs))
    return replace(each, span=span, decreasing=tuple(cuts), flags=each.flags + ("holds_proof",) * is_unknown)


def _links(each: Declaration, text: str, span: Span) -> Iterator[tuple[int, int, str]]:
    """A word links where it ends the name of just one declaration that this one uses, and is no binder."""
    endings = defaultdict(list)
    for used in each.uses:
        parts = components(used)
        for count in range(len(parts)):
            endings[".".join(parts[count:])].append(used)
    shown = [t for t in _located(text[span[0] : (each.value or span[::-1])[0]], span[0]) if t.kind != "text"]
    bound = {components(each.name)[-1]}
    for index, token in enumerate(shown):
        if token.word in (":", ":=", "=>", "↦", "←"):
            names = takewhile(lambda t: t.kind == "ident", (shown[n] for n in range(index - 1, -1, -1)))
            words = [t.word for t in names]
            opener = shown[index - len(words) - 1].word
            bound.update(words if opener in _BINDERS else ())
    for at, kind, word in shown:
        if kind == "ident" and len(endings.get(word, ())) == 1 and word not in bound and text[at - 1] != ".":
            yield at, at + len(word), endings[word][0]
