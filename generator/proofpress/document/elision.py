"""A declaration's code as it is printed: without its docstring, and with a mark for each proof."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from operator import itemgetter

from proofpress.document.model import Code
from proofpress.graph.graph import Graph
from proofpress.graph.lexer import Token, tokens
from proofpress.graph.model import Declaration, Module, ModuleProofs, Proof

MARK = "…"

Linked = Token | tuple[str, str, str]
"""A token, and what it names if anything."""

_AFTER_PROOF = re.compile(r"\s*([:)])")
_BETWEEN_STEPS = re.compile(r"[\s;]*")


def plain_code(text: str, lean: bool = True) -> Code:
    return code_from(tokens(text) if lean else [("text", text)])


def code_of(declaration: Declaration, module: Module, found: ModuleProofs | None) -> Code:
    """`found` is what elaborating the module found, if it was elaborated."""
    code = _code_of(declaration, module, found)
    code.not_kept, code.places = "not_kept" in declaration.flags, "by_places" in declaration.flags
    return code


def _code_of(declaration: Declaration, module: Module, found: ModuleProofs | None) -> Code:
    if not declaration.shows_text or declaration.span is None or module.text is None:
        return elaborated_code(declaration)
    start, end = declaration.span
    start = _after_docstring(module.text, start, end)
    if declaration.is_proved and declaration.value:
        stream = _ending_in_mark(_linked(module, start, declaration.value[0]))
        code = code_from(stream, _indent(module.text, start))
        code.proof_elided = True
        return code
    is_exact = found is not None and not found.failure
    inside = _proofs_within(found.proofs, start, end) if found and declaration.needs_elaboration else []
    cuts = merged([*inside, *map(Proof, declaration.decreasing)], module.text)
    code = code_from(_cut(module, start, end, cuts), _indent(module.text, start))
    code.proofs_cut = len(cuts)
    code.text_cut = "unread" if declaration.needs_elaboration and not is_exact else None
    if declaration.elaborated:
        code.lines += plain_code(f"\n-- which Lean elaborates to\n{declaration.elaborated}").lines
    return code


def elaborated_code(declaration: Declaration) -> Code:
    heading = f"{declaration.kind} {declaration.statement or declaration.plain_name}"
    text = declaration.elaborated or heading
    stream = [_elaborated_token(declaration, *token) for token in tokens(text)]
    code = code_from(_ending_in_mark(stream) if declaration.is_proved else stream)
    code.source = "statement"
    code.proof_elided = declaration.is_proved
    return code


def printed_code(declaration: Declaration, text: str) -> Code:
    """Some text that Lean printed for a declaration."""
    return code_from(_elaborated_token(declaration, *token) for token in tokens(text))


def line_count(graph: Graph, names: Iterable[str]) -> int:
    """How much there is to read of some declarations, without docstrings and the proofs of theorems."""
    read = (graph[name] for name in names if graph[name].is_read)
    return sum(len(code_of(each, graph.modules[each.module], None).lines) for each in read)


def _elaborated_token(declaration: Declaration, kind: str, word: str) -> Linked:
    """Lean prints names in full; that of a constructor or field extends its owner's."""
    if word == "⋯":
        return "elided", MARK
    names = (word, word.rpartition(".")[0]) if kind == "ident" and word != declaration.plain_name else ()
    return next(((kind, word, name) for name in names if name in declaration.uses), (kind, word))


def merged(proofs: Iterable[Proof], text: str) -> list[Proof]:
    """In order and disjoint. Consecutive steps of one tactic proof become one cut."""
    cuts: list[Proof] = []
    for proof in sorted(proofs, key=lambda proof: (proof.span[0], -proof.span[1])):
        (start, end), last = proof.span, cuts[-1] if cuts else None
        if last and (start < last.span[1] or _are_steps(text[last.span[1] : start], last, proof)):
            if end > last.span[1]:
                cuts[-1] = Proof((last.span[0], end), step=last.step)
        else:
            cuts.append(proof)
    return cuts


def _are_steps(between: str, first: Proof, second: Proof) -> bool:
    return first.step and second.step and bool(_BETWEEN_STEPS.fullmatch(between))


def _proofs_within(proofs: Sequence[Proof], start: int, end: int) -> list[Proof]:
    first, last = (bisect_left(proofs, offset, key=lambda proof: proof.span[0]) for offset in (start, end))
    return [proof for proof in proofs[first:last] if proof.span[1] <= end]


def _after_docstring(text: str, start: int, end: int) -> int:
    if not text.startswith("/--", start):
        return start
    rest = text[start + len(next(tokens(text[start:end]))[1]) : end]
    return end - len(rest.lstrip())


def _indent(text: str, start: int) -> int:
    before = text[text.rfind("\n", 0, start) + 1 : start]
    return len(before) - len(before.lstrip(" "))


def _linked(module: Module, start: int, end: int) -> list[Linked]:
    """The tokens of a span. One such as `xs.map.length` is split where it names several things."""
    text, links = module.text or "", module.links
    plain = [*tokens(text[start:end])]
    starts = [*accumulate(map(len, map(itemgetter(1), plain)), initial=start)]
    stream: list[Linked] = []
    done, taken = 0, start

    def take_until(index: int) -> None:
        if taken < starts[done]:
            stream.append(("ident", text[taken : starts[done]]))
        stream.extend(plain[done:index])

    for first, last, mention in links[bisect_left(links, (start,)) : bisect_left(links, (end,))]:
        index = bisect_right(starts, first) - 1
        if plain[index][0] == "ident" and taken <= first and last <= starts[index + 1]:
            if index >= done:
                take_until(index)
                done, taken = index + 1, starts[index]
            if taken < first:
                stream.append(("ident", text[taken:first]))
            stream.append(("ident", text[first:last], module.mentions[mention][1]))
            taken = last
    take_until(len(plain))
    return stream


def _cut(module: Module, start: int, end: int, cuts: Sequence[Proof]) -> Iterator[Linked]:
    for cut in cuts:
        yield from _linked(module, start, cut.span[0])
        yield from _mark(cut, module.text or "")
        start = cut.span[1]
    yield from _linked(module, start, end)


def _mark(cut: Proof, text: str) -> list[Token]:
    """Its claim takes the brackets that are there, and gives way to one that is written."""
    after = _AFTER_PROOF.match(text, cut.span[1]) if text.endswith("(", 0, cut.span[0]) else None
    if not cut.claim or (after and after[1] == ":"):
        return [("elided", MARK)]
    claimed = [("elided", MARK), *tokens(f" : {cut.claim}")]
    return claimed if after else [("op", "("), *claimed, ("op", ")")]


def _ending_in_mark(stream: list[Linked]) -> list[Linked]:
    while stream and (stream[-1][0] == "text" or stream[-1][1] == ":="):
        stream.pop()
    ends_in_comment = bool(stream) and stream[-1][0] == "comment" and stream[-1][1].startswith("--")
    return [*stream, ("text", "\n  " if ends_in_comment else " "), ("elided", f":= {MARK}")]


def code_from(stream: Iterable[Linked], indent: int = 0) -> Code:
    line: list[Token] = []
    lines, links = [line], []
    for token in stream:
        if len(token) == 3:
            links.append((len(lines) - 1, len(line), token[2]))
            token = token[:2]
        if "\n" not in token[1]:
            line.append(token)
            continue
        kind, (first, *rest) = token[0], token[1].split("\n")
        if (first and kind != "text") or first.strip():
            line.append((kind, first))
        for piece in rest:
            # The spaces inside a string are its content.
            piece = piece if kind == "string" else piece[:indent].lstrip(" ") + piece[indent:]
            lines.append(line := [(kind, piece)] if piece else [])
    return Code(lines=lines, proof_elided=False, source="source", links=links)
