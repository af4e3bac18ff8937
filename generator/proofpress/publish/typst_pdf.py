"""A Document as a PDF, by Typst. This prepares the data that `templates/document.typ` sets."""

import io

import msgspec

from proofpress.base.errors import InputError
from proofpress.document import model
from proofpress.document.model import Block, Code, Document, Entry, Inline, Note, Part, Section
from proofpress.publish import fonts, wording
from proofpress.publish.design import Design
from proofpress.publish.formulas import formulas_of
from proofpress.publish.lettering import FIELD_DEPTH, Lettering, breakable, fitted, room
from proofpress.publish.shelf import Shelf
from proofpress.publish.typesetter import TypesettingError, typeset

_HOW = "With Typst 0.15:\n\n    typst compile --ignore-system-fonts --font-path fonts document.typ\n"


def typst_pdf(document: Document, design: Design) -> bytes:
    preparer = _Preparer(document, design.shelf)
    try:
        return typeset(design.source("document.typ"), preparer.data(), "pdf", preparer.pictures)[0]
    except TypesettingError as error:
        if "document.typ" not in design.templates:
            raise
        raise InputError(f"templates/document.typ cannot be typeset:\n{error}") from None


def typst_source(document: Document, design: Design) -> tuple[str, dict[str, bytes]]:
    """With its data inside, as a string; and the pictures that it names."""
    preparer = _Preparer(document, design.shelf)
    data = msgspec.json.encode(preparer.data()).decode().replace("\\", "\\\\").replace('"', '\\"')
    return f'#let sys = (inputs: (data: "{data}"))\n{design.source("document.typ")}', preparer.pictures


def typst_zip(document: Document, design: Design) -> bytes:
    """All that is needed to typeset it again."""
    import zipfile

    source, pictures = typst_source(document, design)
    files = {"README.txt": _HOW.encode(), "document.typ": source.encode(), **pictures}
    files |= {f"fonts/{file.name}": file.read_bytes() for file in sorted(fonts.FOLDER.iterdir())}
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, 1)
    return packed.getvalue()


class _Preparer:
    def __init__(self, document: Document, shelf: Shelf) -> None:
        self.shelf = shelf
        self.pictures: dict[str, bytes] = {}
        self.document = document
        self.lettering = Lettering(document.settings)
        self.formulas = formulas_of(document)
        self.parts = list(model.in_reading_order(document.items))
        anchored = (part for _, part in self.parts if isinstance(part, Entry | Section))
        self.labels = {part.id: f"p{index}" for index, part in enumerate(anchored)}

    def prose(self, text: str) -> list[str]:
        return breakable(self.lettering.prose(text))

    def mono(self, text: str) -> list[str]:
        return breakable(self.lettering.mono(text))

    def data(self) -> dict[str, object]:
        document = self.document
        return {
            "settings": document.settings,
            "title": self.prose(document.head.title),
            "author": self.lettering.prose(document.head.author),
            "fingerprint": wording.running_mark(document),
            "card": [
                (fact.label, self.mono(fact.text) if fact.is_code else self.prose(fact.text), fact.is_code)
                for fact in wording.document_card(document)
            ],
            "notice": self.prose(document.head.notice) if document.head.notice else None,
            "lead": self.blocks(document.lead),
            "closing": self.blocks(document.closing),
            "gaps": [self.prose(gap) for gap in document.gaps],
            "contents": [self.contents_line(depth, part) for depth, part in wording.contents(document)],
            "parts": [self.part(level, part) for level, part in self.parts],
        }

    def contents_line(self, depth: int, part: Section | Entry) -> dict[str, object]:
        is_section = isinstance(part, Section)
        title = self.prose(part.title) if isinstance(part, Section) else self.mono(part.short)
        number = part.number if is_section else ""
        return {
            "depth": depth,
            "section": is_section,
            "number": number,
            "title": title,
            "label": self.labels[part.id],
        }

    def part(self, level: int, part: Part) -> dict[str, object]:
        if isinstance(part, Entry):
            return {
                **self.heading(part),
                "t": "entry",
                "level": level + 1,
                "label": self.labels[part.id],
                "doc": self.blocks(part.doc or []),
                "short-doc": len(part.doc or []) <= 2,
                "code": self.variables(part.variables) + self.lines(part.code),
                "assumptions": self.prose(text) if (text := wording.assumptions(part)) else None,
                "remarks": self.prose(" ".join(part.remarks)) if part.remarks else None,
                "after": self.blocks(model.blocks_after(part)),
                "review": self.blocks([*part.review]),
            }
        if isinstance(part, Note):
            return {"t": "note", "doc": self.blocks(model.blocks_after(part))}
        section = part if isinstance(part, Section) else part.section
        return {
            "t": "section" if section is part else "resumption",
            "level": section.level,
            "label": self.labels[section.id],
            "number": section.number,
            "title": self.prose(section.title),
            "after": self.blocks(model.blocks_after(section) if section is part else []),
        }

    def heading(self, entry: Entry) -> dict[str, object]:
        caption, settings = wording.caption(entry), self.document.settings
        name, location = self.lettering.mono(wording.shown_name(entry)), self.lettering.prose(entry.location)
        ems = 0.6 * len(caption) + 0.51 * len(name) + 0.45 * len(location) + 2
        if location.isascii() and ems * settings.font_size <= room(settings, 0):
            return {"caption": caption, "name": [name], "location": [location], "one-line": True}
        return {
            "caption": caption,
            "name": breakable(name),
            "location": breakable(location),
            "one-line": False,
        }

    def lines(self, code: Code) -> list[object]:
        return [(line.hang, line.runs) for line in self.lettering.lines(code, self.labels.get)]

    def variables(self, code: Code | None) -> list[object]:
        lines = self.lettering.uncoloured(code) if code else []
        return [(line.hang, [("variable", run.text, None) for run in line.runs]) for line in lines]

    def example(self, code: Code, depth: int) -> dict[str, object]:
        size, lines = self.lettering.example(code, self.labels.get, depth)
        return {"t": "code", "size": size, "lines": [(line.hang, line.runs) for line in lines]}

    def blocks(self, blocks: list[Block], depth: int = 0) -> list[dict[str, object]]:
        return [self.block(block, depth) for block in blocks]

    def block(self, block: Block, depth: int) -> dict[str, object]:
        match block:
            case model.Paragraph():
                return {"t": "p", "inlines": self.inlines(block.inl)}
            case model.Figure() if picture := self.shelf.picture(block):
                name = f"{len(self.pictures)}.{picture.suffix}"
                self.pictures[name] = picture.data
                shown = {"file": name, "width": picture.width, "height": picture.height}
                alt = "".join(each.s for each in block.caption)
                return {"t": "figure", "inlines": self.inlines(block.caption), "alt": alt, **shown}
            case model.Figure():
                return {"t": "p", "inlines": self.inlines(block.caption)}
            case model.Fold():
                return {"t": "summary", "inlines": self.inlines(block.summary)}
            case model.Heading():
                return {"t": "heading", "inlines": self.inlines(block.inl)}
            case model.Listing(declares=True):
                return {"t": "declaration", "lines": self.lines(block.code)}
            case model.Field():
                inside = self.blocks(block.blocks, depth + FIELD_DEPTH)
                return {"t": "field", "label": block.label, "tone": block.tone, "blocks": inside}
            case model.Listing():
                return self.example(block.code, depth)
            case model.Formula() if formula := self.formulas.get((block.s, True)):
                return {"t": "math", "source": formula.typst, "alt": block.s}
            case model.Formula():
                return self.example(wording.formula_source(block), depth)
            case model.Bullets():
                items = [self.blocks(body, depth + 1) for body in block.bodies()]
                return {"t": "list", "start": block.start, "items": items}
            case model.Quote():
                return {"t": "quote", "blocks": self.blocks(block.blocks, depth + 1)}
            case model.Table():
                rows = [[self.inlines(cell) for cell in row] for row in block.rows]
                fit = fitted(block, self.document.settings, depth)
                return {"t": "table", "align": block.align, "rows": rows, **fit._asdict()}
        return {"t": "rule"}

    def inlines(self, inlines: list[Inline]) -> list[tuple[object, ...]]:
        return [(*self.inline(each), each.is_em, each.is_strong, each.href, each.tone) for each in inlines]

    def inline(self, inline: Inline) -> tuple[str, object, str | None]:
        """A kind, its content, and a label to link to or a formula's source."""
        if inline.t == "math":
            formula = self.formulas.get((inline.s, False))
            source = f"${' '.join(inline.s.split())}$"
            return ("math", formula.typst, inline.s) if formula else ("code", self.mono(source), None)
        if inline.t in ("code", "decl"):
            return "code", self.mono(inline.s), self.labels.get(inline.id or "")
        return "br" if inline.t == "br" else "text", self.prose(inline.s), self.labels.get(inline.id or "")
