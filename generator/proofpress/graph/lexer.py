"""Lean 4 text as tokens to colour. The tokens always join up to the text again."""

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
_TOKEN = re.compile(
    rf"""(?P<text>\s+)
    |(?P<string>r(?P<hashes>\#*)"(?s:.*?)(?:"(?P=hashes)|\Z)
        |"(?:[^"\\]|\\(?s:.))*+"?
        |'(?:[^'\\\n]|\\(?:x[0-9a-fA-F]{{2}}|u[0-9a-fA-F]{{4}}|.))')
    |(?P<ident>{_PART}(?:\.{_PART})*)
    |(?P<number>0[xX][0-9a-fA-F_]+|0[bB][01_]+|0[oO][0-7_]+|[0-9][0-9_]*(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?)
    |(?P<comment>--[^\n]*)
    |(?P<block>/-)
    |(?P<attr>@\[[^\[\]"]*\])
    |(?P<op>:=|=>|.)""",
    re.VERBOSE,
)
_COMMENT_MARK = re.compile(r"/-|-/")


def _block_end(text: str, start: int) -> int:
    depth = 1
    for mark in _COMMENT_MARK.finditer(text, start):
        depth += 1 if mark[0] == "/-" else -1
        if not depth:
            return mark.end()
    return len(text)


def tokens(text: str) -> Iterator[Token]:
    position = 0
    while position < len(text):
        for match in _TOKEN.finditer(text, position):
            kind, word = match.lastgroup or "op", match[0]
            if kind == "block":
                is_doc = text.startswith(("/--", "/-!"), match.start())
                position = _block_end(text, match.end() + is_doc)
                yield "doc" if is_doc else "comment", text[match.start() : position]
                break
            yield _WORDS.get(word, kind) if kind == "ident" else kind, word
        else:
            return
