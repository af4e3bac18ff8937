"""TeX formulas as Typst's.

math-core parses the TeX strictly into MathML, which is translated here. Every character of a formula is
written as an escape, so nothing in one can become Typst code.
"""

import functools
import html
import re
import unicodedata
from typing import TYPE_CHECKING
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

if TYPE_CHECKING:
    from math_core import LatexToMathML

MAX_LENGTH = 10_000
MAX_DEPTH = 60

_MACROS = {"substack": r"\begin{subarray}{c}#1\end{subarray}"}
_ACCENTS = {"ˆ": "^", "˜": "~", "ˉ": "¯", "˚": "∘"}
_DECORATIONS = {"⏟": "underbrace", "⏞": "overbrace", "⎵": "underbracket", "⎴": "overbracket"}
_SIZES = {"true": "display", "false": "inline"}
_NOTHING = 'class("normal","")'
_PRIMES = "′″‴⁗"
_INVISIBLE = re.compile("[\u2061-\u2064\ufe00\ufe01]")
_THREE_DOTS = re.compile(r"<mo[^>]*>([.·])</mo>(?:<mo[^>]*>\1</mo>){2}")
_DEFINITION = re.compile(r"\\(?:[egx]?def|let|(?:new|renew|provide)command)(?![a-zA-Z])")
_FENCES = "()[]{}|‖⟨⟩⌊⌋⌈⌉⟦⟧∣∥"


class _UnsupportedError(Exception):
    pass


@functools.cache
def _converter() -> "LatexToMathML":
    from math_core import LatexToMathML

    return LatexToMathML(macros=_MACROS, allow_unreliable_rendering=True, fancy_error=False)


def to_typst(tex: str, display: bool) -> str | None:
    """None if the formula cannot be set faithfully."""
    from math_core import LatexError

    # TeX would drop the rest of the line after a %, and the reader would never know.
    if _is_past_a_limit(tex) or re.search(r"(?<!\\)%", tex):
        return None
    if r"\\" in tex and r"\begin" not in tex and r"\substack" not in tex:
        tex = rf"\begin{{gathered}}{tex}\end{{gathered}}"
    try:
        mathml = _converter().convert_with_local_state(tex, displaystyle=display)
        named = re.sub(r"&(?!lt;|gt;|amp;|quot;)\w+;", lambda entity: html.unescape(entity[0]), mathml)
        dotted = _THREE_DOTS.sub(lambda dots: "<mi>…</mi>" if dots[1] == "." else "<mi>⋯</mi>", named)
        return _row(ElementTree.fromstring(dotted))
    except (LatexError, ElementTree.ParseError, _UnsupportedError, RecursionError):
        return None


def _is_past_a_limit(tex: str) -> bool:
    """A formula's own macros could expand past any of them."""
    return len(tex) > MAX_LENGTH or bool(_DEFINITION.search(tex)) or _nesting(tex) > MAX_DEPTH


def _nesting(tex: str) -> int:
    depth = deepest = 0
    for mark in re.findall(r"[{}]|\\left|\\right|\\begin|\\end", tex):
        depth += 1 if mark in ("{", r"\left", r"\begin") else -1
        deepest = max(deepest, depth)
    return deepest


def _text(element: Element) -> str:
    return _INVISIBLE.sub("", "".join(element.itertext()))


def _escaped(text: str) -> str:
    return "".join(f"\\u{{{ord(character):x}}}" for character in text)


def _space(length: str | None) -> str:
    found = re.search(r"(-?[0-9]*\.?[0-9]+)r?em", length or "")
    return f"#h({max(-20, min(20, float(found[1]))):.3f}em);" if found and float(found[1]) else ""


def _is_stretchy(element: Element) -> bool:
    return element.tag == "mo" and element.get("stretchy") != "false" and not element.get("minsize")


def _row(element: Element) -> str:
    children = list(element)
    ends = children[:1] + children[-1:] if len(children) > 1 and element.tag == "mrow" else []
    if ends and all(_is_stretchy(end) and _text(end) in _FENCES for end in ends) and any(map(_text, ends)):
        opening, closing = (_escaped(_text(end)) for end in ends)
        return f"lr({opening}{''.join(map(_node, children[1:-1]))}{closing})"
    row = "".join(map(_node, children)) or '""'
    return _styled(element, row)


def _node(element: Element) -> str:
    parts = list(element)
    match element.tag:
        case "mrow" | "mstyle" | "mtd":
            return _row(element)
        case "mpadded":
            style = element.get("style", "")
            left, right = (
                _space((re.findall(f"padding-{side}:([^;]*)", style) or [""])[0])
                for side in ("left", "right")
            )
            return f"{left}{_row(element)}{right}"
        case "mi" | "mn" | "mtext":
            return _word(element)
        case "mo":
            return _operator(element)
        case "mspace":
            return _space(element.get("width") or element.get("style"))
        case "mfrac" if element.get("linethickness", "").startswith("0") and not _space(
            element.get("linethickness")
        ):
            return f"vec(delim:#none,{_argument(parts[0])},{_argument(parts[1])})"
        case "mfrac":
            return _styled(element, f"frac({_argument(parts[0])},{_argument(parts[1])})")
        case "msqrt":
            return f"sqrt({_row(element)})"
        case "mroot":
            return f"root({_argument(parts[1])},{_argument(parts[0])})"
        case "msub" | "msup" | "msubsup" | "munder" | "mover" | "munderover":
            return _attached(element.tag, parts, element)
        case "mtable":
            return _table(element)
        case "menclose" if element.get("notation") == "box":
            return f"#box(stroke:0.4pt,inset:(x:2pt),outset:(y:3pt),${_row(element)}$);"
    raise _UnsupportedError


def _argument(element: Element) -> str:
    return _node(element) or '""'


def _styled(element: Element, formula: str) -> str:
    style = _SIZES.get(element.get("displaystyle", ""))
    return f"{style}({formula})" if style else formula


def _word(element: Element) -> str:
    text = _text(element)
    if element.tag == "mi" and len(text) == 1:
        return f"upright({_escaped(text)})" if element.get("mathvariant") == "normal" else _escaped(text)
    word = f'class("normal",upright("{_escaped(text)}"))'
    for tag, function in (("b", "bold"), ("i", "italic"), ("code", "mono")):
        if element.find(f".//{tag}") is not None:
            word = f'{function}("{_escaped(text)}")'
    return word


def _operator(element: Element) -> str:
    text, left, right = _text(element), element.get("lspace"), element.get("rspace")
    if not text:
        return _space(left) + _space(right)
    if len(text) > 1 or text.isalpha():
        return f'class("relation","{_escaped(text)}")' if _is_symbolic(text) else f'op("{_escaped(text)}")'
    if size := re.fullmatch(r"[0-9.]+em", element.get("minsize", "")):
        return f"lr({_escaped(text)},size:#{size[0]})"
    # Typst spaces an operator by its class, unless TeX has overruled that on both sides.
    if left is not None and right is not None and not _is_large(text):
        return f'{_space(left)}class("normal",{_escaped(text)}){_space(right)}'
    return _escaped(text)


def _is_large(text: str) -> bool:
    return len(text) == 1 and bool(re.search("N-ARY|INTEGRAL", unicodedata.name(text, "")))


def _is_symbolic(text: str) -> bool:
    return not any(character.isalnum() for character in text)


def _attached(tag: str, parts: list[Element], element: Element) -> str:
    base, mark = _argument(parts[0]), _text(parts[-1]) if parts[-1].tag == "mo" else ""
    if tag in ("munder", "mover") and mark:
        if mark in _DECORATIONS:
            return f"{_DECORATIONS[mark]}({base})"
        if mark in "\u0332\u0305‾_":
            return f"{'underline' if tag == 'munder' else 'overline'}({base})"
        if element.get("accent") == "true":
            return f'accent({base},"{_escaped(_ACCENTS.get(mark, mark))}")'
    sides = {"msub": "b", "munder": "b", "msup": "t", "mover": "t"}.get(tag, "bt")
    scripts = [f"{side}:{_argument(part)}" for side, part in zip(sides, parts[1:], strict=True)]
    if tag.startswith("ms") and "t" in sides and len(mark) == 1 and mark in _PRIMES:
        scripts[-1] = f"tr:primes(#{_PRIMES.index(mark) + 1})"
    if tag.startswith("ms"):
        base = f"scripts({base})"
    elif _is_large(_text(parts[0])) and parts[0].get("movablelimits") != "false":
        base = f"limits({base},inline:#false)"
    else:
        base = f"limits({base})"
    return f"attach({base},{','.join(scripts)})"


def _table(table: Element) -> str:
    if any("border" in each.get("style", "") for each in table.iter()):
        raise _UnsupportedError
    # Empty cells of half the width only centre an `align*`.
    rows = [[cell for cell in row if "width: 50%" not in cell.get("style", "")] for row in table]
    styles = [cell.get("style", "") for row in rows for cell in row]
    size = "script" if table.get("scriptlevel") == "1" else _SIZES[table.get("displaystyle", "false")]
    if styles and "text-align: right" in styles[0]:
        # An empty symbol beside each & keeps the space around a relation that follows it.
        lines = (f"&{_NOTHING}".join(f"{size}({_row(cell)})" for cell in row) for row in rows)
        return f"mat(delim:#none,row-gap:#0.5em,{';'.join(lines)})"
    cells = ";".join(",".join(f"{size}({_row(cell)})" for cell in row) for row in rows)
    if styles and all("text-align: left" in style for style in styles):
        return f"mat(delim:#none,align:#left,column-gap:#1em,{cells})"
    return f"mat(delim:#none,column-gap:#0.8em,{cells})"
