"""Docstrings and comments as blocks. HTML in them stays text.

A docstring is CommonMark with tables and TeX formulas. A comment is lighter, keeps its line breaks, and
links only to opinions and source lines.
"""

import functools
import inspect
import re
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import TYPE_CHECKING, Literal

from proofpress.document.elision import plain_code
from proofpress.document.model import (
    Block,
    Bullets,
    Formula,
    Heading,
    Inline,
    Listing,
    Paragraph,
    Quote,
    Rule,
    Table,
)

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

# A docstring that is longer, or has more lists and quotations within each other, is plain text.
MAX_LENGTH = 200_000
MAX_DEPTH = 10

Resolver = Callable[[str], str | None]
"""The declaration that a piece of inline code names, if any."""

QUOTE_SCHEMES = ("opinion:", "source:")

_ADDRESS = re.compile(r"(https?://|mailto:)\S+", re.IGNORECASE)


@functools.cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 60}).enable("table")
    # These are Pandoc's rules, under which "$5 or $6" is no formula.
    rules = {"allow_labels": False, "allow_space": False, "allow_digits": False, "allow_blank_lines": False}
    return parser.use(dollarmath_plugin, double_inline=True, **rules)


@functools.cache
def _comment_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    class CommentParser(MarkdownIt):
        def validateLink(self, url: str) -> bool:
            return url.startswith(QUOTE_SCHEMES)

        def normalizeLink(self, url: str) -> str:
            return url

    rules = ["blockquote", "fence", "backticks", "emphasis", "escape", "link", "newline"]
    return CommentParser("zero", {"maxNesting": 60}).enable(rules)


def blocks_of(text: str, resolve: Resolver) -> list[Block]:
    parsed = _parser().parse(inspect.cleandoc(text)) if len(text) <= MAX_LENGTH else None
    return _unless_absurd(text, parsed, resolve)


def comment_blocks(text: str, resolve: Resolver) -> list[Block]:
    """The `href` of a quote is left as it was written."""
    parsed = _comment_parser().parse(text) if len(text) <= MAX_LENGTH else None
    for token in (child for each in parsed or () for child in each.children or ()):
        token.type = {"softbreak": "hardbreak", "link_open": "quote_open"}.get(token.type, token.type)
    return _unless_absurd(text, parsed, resolve)


def _unless_absurd(text: str, parsed: "list[Token] | None", resolve: Resolver) -> list[Block]:
    depths = accumulate(token.nesting for token in parsed or () if token.tag in ("li", "blockquote"))
    if parsed is None or max(depths, default=0) > MAX_DEPTH:
        return [Listing(plain_code(text, lean=False))]
    return _blocks(iter(parsed), resolve)


def _blocks(stream: "Iterator[Token]", resolve: Resolver) -> list[Block]:
    """Up to the end of the enclosing block."""
    blocks: list[Block] = []
    for token in stream:
        match token.type:
            case "paragraph_open":
                blocks += _paragraphs(_content(stream), resolve)
            case "heading_open":
                blocks.append(Heading(int(token.tag[1]), _inlines(_content(stream), resolve)))
            case "fence" | "code_block":
                language = (token.info.split() or ["lean"])[0].lower()
                blocks.append(Listing(plain_code(token.content.rstrip("\n"), language in ("lean", "lean4"))))
            case "math_block":
                blocks.append(Formula(token.content.strip()))
            case "bullet_list_open" | "ordered_list_open":
                start = int(token.attrs.get("start", 1)) if token.type == "ordered_list_open" else None
                blocks.append(_bullets(stream, start, resolve))
            case "blockquote_open":
                blocks.append(Quote(_blocks(stream, resolve)))
            case "table_open":
                blocks.append(_table(stream, resolve))
            case "hr":
                blocks.append(Rule())
            case _:
                break
    return blocks


def _content(stream: "Iterator[Token]") -> "list[Token]":
    inline, _closing = next(stream), next(stream)
    return inline.children or []


def _bullets(stream: "Iterator[Token]", start: int | None, resolve: Resolver) -> Bullets:
    firsts, rests = [], []
    while next(stream).type == "list_item_open":
        body = _blocks(stream, resolve)
        opening = body[0] if body else None
        firsts.append(opening.inl if isinstance(opening, Paragraph) else [])
        rests.append(body[1:] if isinstance(opening, Paragraph) else body)
    return Bullets(firsts, rests if any(rests) else [], start)


def _table(stream: "Iterator[Token]", resolve: Resolver) -> Table:
    table = Table([], [])
    while (token := next(stream)).type != "table_close":
        if token.type == "tr_open":
            table.rows.append([])
        elif token.type == "th_open":
            table.align.append(str(token.attrs.get("style", "left")).removeprefix("text-align:"))
        elif token.type == "inline":
            table.rows[-1].append(_inlines(token.children or [], resolve))
    return table


def _paragraphs(children: "list[Token]", resolve: Resolver) -> Iterator[Block]:
    """A displayed formula ends the paragraph that it stands in."""
    displays = [index for index, token in enumerate(children) if token.type == "math_inline_double"]
    for before, display in zip([-1, *displays], [*displays, len(children)], strict=True):
        inlines = _inlines(children[before + 1 : display], resolve)
        if any(inline.s.strip() for inline in inlines):
            yield Paragraph(inlines)
        if display < len(children):
            yield Formula(children[display].content.strip())


def _inlines(children: "list[Token]", resolve: Resolver) -> list[Inline]:
    inlines: list[Inline] = []
    depth = {"em": 0, "strong": 0}
    href = None

    def add(kind: Literal["text", "code", "br", "decl", "math"], text: str, name: str | None = None) -> None:
        em, strong = depth["em"] > 0, depth["strong"] > 0
        inline = Inline(kind, text, name, href, em, strong)
        if kind == "text":
            inline = Inline("strong" if strong else "em" if em else "text", text, None, href, em and strong)
            last = inlines[-1] if inlines else None
            if last and (last.t, last.href, last.em) == (inline.t, href, inline.em):
                last.s += text
                return
        if text or kind == "br":
            inlines.append(inline)

    for token in children:
        match token.type:
            case "em_open" | "em_close" | "strong_open" | "strong_close":
                depth[token.tag] += token.nesting
            case "link_open" | "link_close":
                href = _address(token.attrs.get("href"))
            case "quote_open":
                href = str(token.attrs["href"])
            case "image":
                # Nothing is fetched for a document, so a picture is a link to itself.
                outer, href = href, href or _address(token.attrs.get("src"))
                add("text", f"[{token.content or 'image'}]")
                href = outer
            case "code_inline":
                name = None if href else resolve(token.content)
                add("decl" if name else "code", token.content, name)
            case "math_inline" | "math_inline_double":
                add("math", token.content)
            case "hardbreak":
                add("br", "")
            case _:
                add("text", " " if token.type == "softbreak" else token.content)
    return inlines


def _address(target: object) -> str | None:
    return target if isinstance(target, str) and _ADDRESS.fullmatch(target) else None
