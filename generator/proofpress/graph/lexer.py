"""Lean 4 text as tokens to colour. The tokens always join up to the text again."""

import functools
import re
from collections.abc import Iterator

Token = tuple[str, str]
"""A kind and a text."""

_KEYWORDS = """
    abbrev alias at attribute axiom break by calc catch class coinductive continue declare_syntax_cat
    decreasing_by def deriving do elab elab_rules else end example export extends finally for from fun have
    haveI if import in include inductive infix infixl infixr initialize instance lemma let letI local macro
    macro_rules match meta mut mutual namespace nofun nomatch noncomputable nonrec notation obtain omit
    opaque open partial partial_fixpoint postfix prefix private protected public rec repeat return scoped
    section set_option show structure suffices syntax termination_by then theorem try universe unless unsafe
    variable where while with
"""
_WORDS = (
    dict.fromkeys(_KEYWORDS.split(), "keyword")
    | dict.fromkeys(["Prop", "Sort", "Type"], "type")
    | dict.fromkeys(["sorry", "admit", "sorryAx"], "sorry")
)

# As in Lean's `isLetterLike` and `isSubScriptAlnum`: λ, Π and Σ are not letters.
_LETTER = r"A-Za-z_α-κμ-ωΑ-ΟΡΤ-Ωϊ-ϻἀ-῾℀-⅏𝒜-𝖟À-ÖØ-öø-ſ"
_PART = rf"(?:[{_LETTER}][{_LETTER}0-9'!?₀-₉ₐ-ₜᵢ-ᵪⱼ]*|«[^»\n]*»)"
_CHARACTER = r"'(?:[^'\\\n]|\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|.))'"
_PATTERNS = {
    "text": r"\s+",
    "ident": rf"{_PART}(?:\.{_PART})*",
    "string": rf'"(?:[^"\\]|\\(?s:.))*+"?|{_CHARACTER}',
    "number": r"0[xX][0-9a-fA-F_]+|0[bB][01_]+|0[oO][0-7_]+|[0-9][0-9_]*(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?",
    "comment": r"--[^\n]*",
    "attr": r'@\[[^\[\]"]*\]',
    "op": r":=|=>|.",
}
_WORD = re.compile("|".join(_PATTERNS.values()))
_KIND = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _PATTERNS.items()))
# That of a block comment or a raw string, whose end depends on more than a pattern can hold.
_OPENER = re.compile(r'/-|r#*"')
_OPENER_OR_WORD = re.compile(f"({_OPENER.pattern})|{_WORD.pattern}")
_COMMENT_MARK = re.compile(r"/-|-/")


def _block_end(text: str, start: int) -> int:
    depth = 1
    for mark in _COMMENT_MARK.finditer(text, start):
        depth += 1 if mark[0] == "/-" else -1
        if not depth:
            return mark.end()
    return len(text)


def tokens(text: str) -> Iterator[Token]:
    return _with_blocks(text) if _OPENER.search(text) else map(_token, _WORD.findall(text))


@functools.lru_cache(2**14)
def _token(word: str) -> Token:
    match = _KIND.match(word)
    return _WORDS.get(word) or (match and match.lastgroup) or "op", word


def _with_blocks(text: str) -> Iterator[Token]:
    position = 0
    while match := _OPENER_OR_WORD.match(text, position):
        start, position = match.span()
        if not match[1]:
            yield _token(match[0])
        elif match[1] == "/-":
            is_doc = text.startswith(("/--", "/-!"), start)
            position = _block_end(text, position + is_doc)
            yield "doc" if is_doc else "comment", text[start:position]
        else:
            closer = match[1][:0:-1]
            position = len(text) if (found := text.find(closer, position)) < 0 else found + len(closer)
            yield "string", text[start:position]
