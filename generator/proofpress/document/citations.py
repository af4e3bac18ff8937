"""What one document shows and cites of the library, numbered as it is first met."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from proofpress.document.entries import Entries
from proofpress.document.following import namespace_now
from proofpress.document.model import (
    Block,
    Entry,
    Figure,
    Heading,
    Inline,
    Note,
    Paper,
    Paragraph,
    Reference,
    Section,
    Table,
)
from proofpress.document.view import Carried
from proofpress.graph.model import Declaration
from proofpress.graph.names import prefixes
from proofpress.graph.records import FileMark, LinkMark

Drawable = Callable[[Figure], bool]


def copy_of(file: FileMark) -> str:
    return f"library/{file.sha[:16]}.{file.type}"


class Citations:
    def __init__(self, entries: Entries, drawable: Drawable, is_anonymous: bool) -> None:
        """An anonymous document keeps the labels alone, since a paper gives its authors away."""
        self.entries = entries
        self.graph, self.files = entries.graph, entries.graph.standing.files
        self.drawable = drawable
        self.is_anonymous = is_anonymous
        self.gaps: list[str] = []
        self._numbers: dict[str, int] = {}
        self._rows: list[tuple[Paper, Inline]] = []
        self._links: dict[tuple[str, str], list[LinkMark]] = defaultdict(list)
        for link in self.graph.standing.links:
            kind = "module" if link.is_module else "namespace" if link.is_namespace else "declaration"
            name = namespace_now(self.graph, link.name) if kind == "namespace" else link.name
            self._links[kind, name].append(link)

    def has_links(self, each: Declaration) -> bool:
        """On it, or on what it lies in."""
        if not self._links:
            return False
        around = (("namespace", each.plain_name), ("module", each.module))
        places = [("declaration", each.name), *((kind, p) for kind, name in around for p in prefixes(name))]
        return any(place in self._links for place in places)

    def cite_for(self, entry: Entry) -> None:
        """A link on a namespace or module that is no section goes to the first declaration in it."""
        if links := self._links.pop(("declaration", entry.name), None):
            self._cite(entry, links, self.entries.link(entry.name))
        self.cite_within(entry, self.graph[entry.name].plain_name, entry.module)

    def cite_within(self, part: Entry | Section, namespace: str, module: str) -> None:
        for kind, name in (("namespace", namespace), ("module", module)) if self._links else ():
            for prefix in prefixes(name):
                self._cite(part, self._links.pop((kind, prefix), []), Inline("code", prefix))

    def carry(self, note: Note, carried: Iterable[Carried]) -> None:
        for each in carried:
            found = [sha for sha in self.files if sha.startswith(each.file.lower())]
            if len(found) == 1:
                self._add(note, found[0], "", each)
            else:
                self.gaps.append(
                    f"The {note.id.replace(':', ' ', 1)} names no one file of the library: {each.file}."
                )

    @property
    def references(self) -> list[Reference]:
        if self.is_anonymous:
            return [Reference(n=n, sha="", title="[withheld]", type="") for n in self._numbers.values()]
        return [
            Reference(
                n=number,
                sha=sha,
                title=(file := self.files[sha]).title,
                type=file.type,
                pages=(file.pages or None) if file.type == "pdf" else None,
                url=file.url if file.url.startswith(("https://", "http://")) else None,
                copy=copy_of(file) if file.publish else None,
            )
            for sha, number in self._numbers.items()
        ]

    def closing(self) -> list[Block]:
        blocks: list[Block] = []
        if rows := sorted(self._rows, key=lambda row: (row[0].ref, _natural(row[0].label))):
            header = [[Inline("text", title)] for title in ("In", "Label", "Page", "Here")]
            cells = [
                [
                    *(
                        [Inline("text", text)]
                        for text in (f"[{paper.ref}]", paper.label, str(paper.page or ""))
                    ),
                    [here],
                ]
                for paper, here in rows
            ]
            table = Table(["left", "left", "right", "left"], [header, *cells])
            blocks += [Heading(1, [Inline("text", "The papers' numbering")]), table]
        blocks += [Heading(1, [Inline("text", "References")])] * bool(self._numbers)
        for each in self.references:
            line = [Inline("text", f"[{each.n}]\u2002"), Inline("em", each.title), Inline("text", ". ")]
            line += [Inline("text", each.url or "", href=each.url)] * bool(each.url)
            blocks.append(Paragraph(line))
        return blocks

    def _cite(self, part: Entry | Section, links: list[LinkMark], here: Inline) -> None:
        for link in (each for each in links if each.sha in self.files):
            paper = self._add(part, link.sha, link.label, link)
            self._rows += [(paper, here)] * bool(link.label)

    def _add(self, part: Entry | Section | Note, sha: str, label: str, place: LinkMark | Carried) -> Paper:
        file, ref = self.files[sha], self._numbers.setdefault(sha, len(self._numbers) + 1)
        paper = Paper(label=label, page=place.page, ref=ref)
        if 0 < file.pages < (place.page or 1):
            self.gaps.append(
                f"For {part.id}, page {place.page} of [{ref}] is cited, but its last is {file.pages}."
            )
        where = f" [{ref}]" + f", page {place.page}" * bool(place.page) + "."
        figure = Figure(
            ref,
            sha,
            [Inline("text", (f"{label} in" if label else file.title) + where)],
            place.page,
            place.region,
        )
        is_figure = (place.region is not None or file.type != "pdf") and not self.is_anonymous
        if is_figure and self.drawable(figure):
            part.figures = [*part.figures, figure]
        else:
            cause = "Its region is too thin, or its file in the library is missing or damaged."
            self.gaps += [f"The figure from [{ref}] for {part.id} cannot be drawn. {cause}"] * is_figure
            part.papers = [*part.papers, paper]
        return paper


def _natural(label: str) -> tuple[list[int], str]:
    """By its number, so that Lemma 1.2 comes before Theorem 1.10."""
    return [int(digits[:9]) for digits in re.findall("[0-9]+", label)], label
