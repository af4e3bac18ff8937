"""A Document as HTML, for a screen or for WeasyPrint."""

import base64
import functools
from collections.abc import Callable, Iterable, Mapping
from html import escape

from markupsafe import Markup

from proofpress.base.digest import digest
from proofpress.document import model
from proofpress.document.model import Block, Code, Document, Entry, Inline
from proofpress.publish import fonts, wording
from proofpress.publish.addresses import anchor, fragment
from proofpress.publish.design import DEFAULT, Design
from proofpress.publish.formulas import formulas_of
from proofpress.publish.lettering import FIELD_DEPTH, Lettering, Line, Run, breakable, fitted
from proofpress.publish.shelf import Shelf

Publisher = Callable[[str, bytes], str]
"""Makes a file available to a page under some name, and gives its address."""

_MEDIA_TYPES = {"svg": "image/svg+xml", "woff2": "font/woff2", "png": "image/png", "jpeg": "image/jpeg"}
_TAGS = {"removed": "del", "added": "ins", "keyword": "b", "type": "b"}
_CLASSES = {
    "comment": "c",
    "attr": "c",
    "doc": "d",
    "string": "s",
    "number": "s",
    "sorry": "x",
    "elided": "e",
}


def embedded(name: str, data: bytes) -> str:
    return f"data:{_MEDIA_TYPES[name.rpartition('.')[2]]};base64,{base64.b64encode(data).decode()}"


def style_sheet(characters: Iterable[str], publish: Publisher, design: Design, *sheets: str) -> str:
    """With fonts cut down to the characters that are used."""
    used = set(characters)
    faces = []
    for face in (*fonts.SERIF, fonts.MONO):
        name = f"{face.family.split()[-1].lower()}-{face.weight}-{face.style}.woff2"
        source = f"src:url({publish(name, fonts.subset(face, used))});font-display:swap"
        faces.append(
            f'@font-face{{font-family:"{face.family}";font-weight:{face.weight};font-style:{face.style};{source}}}\n'
        )
    return "".join(faces) + design.style("document.css", *sheets)


def standalone_html(document: Document, design: Design = DEFAULT, for_paper: bool = False) -> str:
    """One file that needs no other."""
    writer = HtmlWriter(document, Lettering(document.settings if for_paper else None), embedded, design.shelf)
    page = functools.partial(
        design.render, "view.html", document=document, html=writer, site=None, for_paper=for_paper
    )
    sheet = style_sheet(page(style=""), embedded, design, "print.css" if for_paper else "screen.css")
    return page(style=Markup(sheet))


class HtmlWriter:
    """The pieces of a page that are made in Python. `pages` gives the address of each module's page."""

    def __init__(
        self,
        document: Document,
        lettering: Lettering,
        publish: Publisher,
        shelf: Shelf,
        pages: Mapping[str, str] | None = None,
    ) -> None:
        self.document = document
        self.lettering = lettering
        self.publish = publish
        self.shelf = shelf
        self.pages = pages or {}
        self.versions: Mapping[str, str | None] = {}
        """For the desk, to say which one a reviewer saw."""
        self.formulas = formulas_of(document)
        self.pictured: dict[str, tuple[str, float, float]] = {}
        """The file, width and depth of each inline formula that has been written."""
        self.parts = list(model.in_reading_order(document.items))
        self._printed = {part.id for _, part in self.parts if isinstance(part, Entry)}
        self._opinions = {
            each.id for _, part in self.parts if isinstance(part, Entry) for each in part.opinions
        }
        # A cached method would hold the document in a cycle, for the collector to find.
        self._addresses: dict[str, str | None] = {}

    def address(self, name: str) -> str | None:
        if name not in self._addresses:
            self._addresses[name] = self._address(name)
        return self._addresses[name]

    def _address(self, name: str) -> str | None:
        place = self.document.places[name]
        if place.read and name in self._printed:
            return self.fragment(name)
        if self.lettering.paper:
            return None
        if place.read and place.module in self.pages:
            return self.pages[place.module] + fragment(name)
        return place.url

    def text(self, text: str) -> Markup:
        return self._words(self.lettering.prose(text))

    def mono(self, text: str) -> Markup:
        return self._words(self.lettering.mono(text))

    def _words(self, text: str) -> Markup:
        # WeasyPrint's own <wbr> would be copied with the text.
        pieces = breakable(text) if self.lettering.paper else [text]
        return Markup('<span class="break"></span>'.join(escape(piece, quote=False) for piece in pieces))

    def anchor(self, name: str) -> str:
        """WeasyPrint cannot find the page of an id that has to be quoted in an address."""
        return digest(name.encode())[:16] if self.lettering.paper else anchor(name)

    def fragment(self, name: str) -> str:
        return fragment(self.anchor(name))

    def neighbours(self, entry: Entry, neighbours: model.Neighbours) -> Markup:
        """Each is named from the entry's own namespace."""
        space = entry.name.rpartition(".")[0] + "."
        links = [
            f'<a href="{escape(self.address(name) or "")}">{self.mono(name.removeprefix(space))}</a>'
            for name in neighbours.names
        ]
        rest = [f"<i>{neighbours.count - len(links):,} more</i>"] * (neighbours.count > len(links))
        rest += [f"{neighbours.trusted:,} in trusted libraries"] * bool(neighbours.trusted)
        return Markup(", ".join(links + rest))

    def declaration(self, entry: Entry) -> Markup:
        variables = self.lettering.uncoloured(entry.variables) if entry.variables else []
        code = self.lettering.lines(entry.code, self.address)
        return self._pre([f"<i>{_line(line)}</i>" for line in variables] + [*map(_line, code)])

    def _example(self, code: Code, depth: int) -> str:
        size, lines = self.lettering.example(code, self.address, depth)
        return self._pre([*map(_line, lines)], "example", size=size)

    def _pre(self, lines: list[str], *classes: str, size: float | None = None) -> Markup:
        classes += ("short",) if self.lettering.paper and len(lines) <= 8 else ()
        attributes = f' class="{" ".join(classes)}"' if classes else ""
        attributes += f' style="font-size:{size}pt"' if size else ""
        return Markup(f"<pre{attributes}><code>" + "\n".join(lines) + "</code></pre>")

    def blocks(self, blocks: list[Block] | None, level: int, depth: int = 0) -> Markup:
        """`level` is that of the heading that they stand under."""
        return Markup("\n".join(self._block(block, level, depth) for block in blocks or []))

    def _block(self, block: Block, level: int, depth: int) -> str:
        match block:
            case model.Paragraph():
                return f"<p>{self.inlines(block.inl)}</p>"
            case model.Heading():
                tag = f"h{min(6, level + block.level)}"
                return f'<{tag} class="prose">{self.inlines(block.inl)}</{tag}>'
            case model.Listing(declares=True):
                return self._pre([*map(_line, self.lettering.lines(block.code, self.address))])
            case model.Field():
                anchored = f' id="opinion-{block.id}"' if block.id else ""
                inside = self.blocks(block.blocks, level, depth + FIELD_DEPTH)
                label = f'<dt class="{block.tone}">' if block.tone else "<dt>"
                return f'<dl class="field"{anchored}>{label}{escape(block.label)}</dt><dd>{inside}</dd></dl>'
            case model.Figure():
                return self._figure(block)
            case model.Fold() if self.lettering.paper:
                return f'<p class="summary">{self.inlines(block.summary)}</p>'
            case model.Fold():
                opening = '<details class="open" open>' if block.is_open else "<details>"
                inside = self.blocks(block.blocks, level, depth)
                return f"{opening}<summary>{self.inlines(block.summary)}</summary>{inside}</details>"
            case model.Listing():
                return self._example(block.code, depth)
            case model.Formula():
                image = self._formula(block.s, display=True)
                return (
                    f'<p class="display">{image}</p>'
                    if image
                    else self._example(wording.formula_source(block), depth)
                )
            case model.Bullets():
                items = "".join(f"<li>{self.blocks(body, level, depth + 1)}</li>" for body in block.bodies())
                return (
                    f"<ul>{items}</ul>" if block.start is None else f'<ol start="{block.start}">{items}</ol>'
                )
            case model.Quote():
                return f"<blockquote>{self.blocks(block.blocks, level, depth + 1)}</blockquote>"
            case model.Table():
                header, *rows = (
                    self._row(row, block.align, "td" if i else "th") for i, row in enumerate(block.rows)
                )
                paper = self.lettering.paper
                style = f' style="font-size:{fitted(block, paper, depth).scale:.3f}em"' if paper else ""
                table = f"<table{style}><thead>{header}</thead><tbody>{''.join(rows)}</tbody></table>"
                return f'<div class="table">{table}</div>'
        return "<hr>"

    def _figure(self, figure: model.Figure) -> str:
        caption = self.inlines(figure.caption)
        if (picture := self.shelf.picture(figure)) is None:
            return f"<p>{caption}</p>"
        address = self.publish(f"figure-{digest(picture.data)[:16]}.{picture.suffix}", picture.data)
        alt = escape("A picture: " + "".join(each.s for each in figure.caption))
        size = f'width="{picture.width * 4 / 3:.0f}" height="{picture.height * 4 / 3:.0f}"'
        image = f'<img src="{address}" alt="{alt}" {size}>'
        return f'<figure class="picture">{image}<figcaption>{caption}</figcaption></figure>'

    def after(self, part: Entry | model.Note | model.Section, level: int) -> Markup:
        return self.blocks(model.blocks_after(part), level)

    def _row(self, row: list[list[Inline]], sides: list[str], tag: str) -> str:
        cells = (
            f'<{tag} class="{side}">{self.inlines(cell)}</{tag}>'
            for side, cell in zip(sides, row, strict=True)
        )
        return f"<tr>{''.join(cells)}</tr>"

    def inlines(self, inlines: list[Inline]) -> Markup:
        return Markup("".join(map(self._inline, inlines)))

    def _inline(self, inline: Inline) -> str:
        piece: str
        if inline.t == "br":
            piece = "<br>"
        elif inline.t == "math":
            piece = self._formula(inline.s, display=False) or f"<code>${self.mono(inline.s)}$</code>"
        elif inline.t in ("code", "decl"):
            piece = f"<code>{self.mono(inline.s)}</code>"
        else:
            piece = f"{self.text(inline.s)}"
        piece = f"<em>{piece}</em>" if inline.is_em else piece
        piece = f"<strong>{piece}</strong>" if inline.is_strong else piece
        piece = f'<span class="{inline.tone}">{piece}</span>' if inline.tone else piece
        address = self.address(inline.id) if inline.id else inline.href
        address = f"#opinion-{inline.opinion}" if inline.opinion in self._opinions else address
        return f'<a href="{escape(address)}">{piece}</a>' if address else piece

    def _formula(self, tex: str, display: bool) -> str | None:
        if (formula := self.formulas.get((tex, display))) is None:
            return None
        address = self.publish(f"formula-{digest(formula.svg)[:16]}.svg", formula.svg)
        style = f"width:{formula.width}em" + ("" if display else f";vertical-align:{-formula.depth}em")
        if not display:
            self.pictured[tex] = address.rpartition("/")[2], formula.width, formula.depth
        return f'<img class="math" alt="{escape(tex)}" style="{style}" src="{address}">'


def _line(line: Line) -> str:
    mark = (
        f'<span class="hang" style="margin-left:{(line.hang - 2) * 0.6:.1f}em"></span>' if line.hang else ""
    )
    return mark + "".join(map(_run, line.runs))


def _run(run: Run) -> str:
    text = escape(run.text, quote=False)
    if tag := _TAGS.get(run.kind):
        return f"<{tag}>{text}</{tag}>"
    if run.link:
        return f'<a href="{escape(run.link)}">{text}</a>'
    return f'<span class="{_CLASSES[run.kind]}">{text}</span>' if run.kind else text
