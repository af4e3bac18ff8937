"""The Document: what every format prints. Its JSON has the fields of VisualProof's model 10, and more."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from proofpress.document.view import Clustering, Settings
from proofpress.graph.assessment import Assessment
from proofpress.graph.lexer import Token
from proofpress.graph.model import Commit
from proofpress.graph.records import Region

Tone = Literal["", "good", "warning", "bad"]


class _Node(Struct, kw_only=True, omit_defaults=True, rename="camel"):
    """Fields with a default are left out of the JSON while they have it."""


class Code(
    _Node,
    kw_only=True,
    rename={
        "source": "from",
        "proof_elided": "proofElided",
        "proofs_cut": "proofsCut",
        "text_cut": "textCut",
        "not_kept": "notKept",
    },
):
    lines: list[list[Token]]
    proof_elided: bool
    source: Literal["source", "statement"]
    """`statement` is what Lean elaborated, where no text shows it."""
    proofs_cut: int = 0
    text_cut: Literal["unread"] | None = None
    """Set if proofs inside were not looked for, and so may be printed."""
    not_kept: bool = False
    places: bool = False
    """Whether its text was matched to the build by positions alone."""
    links: list[tuple[int, int, str]] = []
    """A line, a token on it, and the key in `places` of what it names."""

    @property
    def text(self) -> str:
        return "\n".join(map(text_of, self.lines))


def text_of(line: list[Token]) -> str:
    return "".join([word for _, word in line])


class Inline(_Node):
    t: Literal["text", "code", "em", "strong", "br", "decl", "math"]
    s: str
    id: str | None = None
    href: str | None = None
    em: bool = False
    strong: bool = False
    """`em` and `strong` add to whatever `t` is."""
    tone: Tone = ""
    opinion: str | None = None
    """With `id`, the opinion on that declaration which it links to."""

    @property
    def is_em(self) -> bool:
        return self.em or self.t == "em"

    @property
    def is_strong(self) -> bool:
        return self.strong or self.t == "strong"


class _Tagged(_Node, tag_field="t"):
    pass


class Paragraph(_Tagged, tag="p"):
    inl: list[Inline]


class Heading(_Tagged, tag="heading"):
    level: int
    inl: list[Inline]


class Listing(_Tagged, tag="code"):
    code: Code
    declares: bool = False
    """Whether it is a declaration, and not an example."""


class Formula(_Tagged, tag="math"):
    s: str


class Bullets(_Tagged, tag="list"):
    items: list[list[Inline]]
    """The first paragraph of each item."""
    more: "list[list[Block]]" = []
    """The rest of each item, if any has more."""
    start: int | None = None
    """The first number of a numbered list."""

    def bodies(self) -> "list[list[Block]]":
        rests = self.more or [[] for _ in self.items]
        return [
            ([Paragraph(first)] if first else []) + rest
            for first, rest in zip(self.items, rests, strict=True)
        ]


class Quote(_Tagged, tag="quote"):
    blocks: "list[Block]"


class Table(_Tagged, tag="table"):
    align: list[str]
    rows: list[list[list[Inline]]]
    """The first is the header."""


class Rule(_Tagged, tag="rule"):
    pass


class Field(_Tagged, tag="field"):
    """Blocks with a label beside them."""

    label: str
    blocks: "list[Block]"
    tone: Tone = ""
    id: str | None = None
    """That of the opinion which it shows."""


class Fold(_Tagged, tag="fold"):
    """On a screen it opens. Elsewhere, only its summary is printed."""

    summary: list[Inline]
    blocks: "list[Block]"
    is_open: bool = False


class Figure(_Tagged, tag="figure"):
    ref: int
    file: str
    caption: list[Inline]
    page: int | None = None
    region: Region | None = None


Block = Figure | Paragraph | Heading | Listing | Formula | Bullets | Quote | Table | Rule | Field | Fold


class OpinionInfo(_Node, kw_only=True):
    id: str
    by: str
    agent: bool
    at: str
    verdict: str
    comment: str
    version: str
    current: bool
    counts: bool
    address: str
    """By which a comment quotes it."""
    under_name: str | None = None
    """The name that it was given under, if that is another."""
    incomparable: bool = False
    remarks: list[str] = []
    """What differs from what its author saw."""
    badges: dict[str, str] = {}
    """By the field of its receipt."""


class Paper(_Node, kw_only=True):
    label: str
    page: int | None = None
    ref: int


class Reference(_Node, kw_only=True):
    n: int
    sha: str
    title: str
    type: str
    pages: int | None = None
    url: str | None = None
    copy: str | None = None
    """Its path in a site, if it is marked for publishing."""


class Neighbours(_Node):
    names: list[str]
    """Of the declarations that were read; perhaps only the first few."""
    count: int
    trusted: int = 0


class Entry(_Node, kw_only=True):
    id: str
    name: str
    short: str
    kind: str
    module: str
    file: str | None
    line: int | None
    doc: list[Block] | None
    code: Code
    number: int | None = None
    variables: Code | None = None
    """Binders that it has but that its own text does not show."""
    external: bool = False
    axioms: list[str] = []
    """The non-standard ones that it reaches."""
    remarks: list[str] = []
    """Sentences on how it is printed, and on what could not be."""
    review: list[Field] = []
    """What a reviewer needs to know of it."""
    opinions: list[OpinionInfo] = []
    command: str | None = None
    """That approves this version."""
    status: str | None = None
    papers: list[Paper] = []
    figures: list[Figure] = []
    notes: "list[Note]" = []
    source_url: str | None = None
    uses: "Neighbours | None" = None
    used_by: "Neighbours | None" = None

    @property
    def location(self) -> str:
        return f"{self.file}:{self.line}" if self.file and self.line else self.file or self.module


class Note(_Node, kw_only=True):
    id: str
    kind: str
    text: list[Block] | None
    at: str = ""
    by: str = ""
    about: list[str] = []
    papers: list[Paper] = []
    figures: list[Figure] = []


class Section(_Node, kw_only=True):
    id: str
    key: str
    title: str
    level: int
    items: "list[Item]"
    number: str = ""
    papers: list[Paper] = []
    figures: list[Figure] = []


class EntryItem(_Tagged, tag="decl"):
    decl: Entry


class NoteItem(_Tagged, tag="note"):
    note: Note


class SectionItem(_Tagged, tag="section"):
    section: Section


Item = EntryItem | NoteItem | SectionItem


def prose_section(title: str, blocks: list[Block], number: str = "") -> SectionItem:
    key = title.lower().replace(" ", "-")
    note = NoteItem(Note(id=f"note:{key}", kind="report", text=blocks))
    return SectionItem(
        Section(id=f"section:{key}", key=key, title=title, level=1, number=number, items=[note])
    )


class ViewInfo(_Node):
    id: str
    title: str
    scope: str
    clustering: Clustering
    hidden: list[str]


class CommitInfo(_Node):
    hash: str
    branch: None
    """Never filled in: two clones at one commit must print the same."""
    dirty: bool = False


class Past(_Node):
    snapshot: str
    at: str
    when: str
    places: int
    not_kept: int


class Trusted(_Node):
    prefixes: list[str]
    standard_axioms: list[str]


class Share(_Node):
    name: str
    count: int


class Outside(_Node):
    count: int
    by: list[Share]


class Head(_Node, kw_only=True):
    title: str
    author: str
    project: str
    roots: list[str]
    fingerprint: str | None
    commit: CommitInfo | None
    toolchain: str
    past: Past | None
    trusted: Trusted
    outside: Outside
    omitted: list[str] = []
    """Untrusted declarations in the TCB of what is printed, which the scope leaves out."""
    notice: str = ""
    anonymous: bool = False
    provenance: str = ""


class Count(_Node):
    declarations: int
    sections: int
    notes: int


class Place(_Node):
    """Where a linked name is described."""

    module: str
    read: bool
    """Whether the site has it on its module's page."""
    url: str | None = None


class Request(_Node, kw_only=True):
    """What was asked for, so that it can be made again."""

    view: str | None = None
    scope: str | None = None
    target: str | None = None
    past: bool = False
    anonymous: bool = False
    settings: Settings
    build: str
    commit: Commit | None = None


class Receipt(_Node, kw_only=True):
    fingerprint: str
    """A hash of the rest."""
    request: Request
    inputs: dict[str, str]
    content: str
    """A hash of the document without its receipt."""


class Document(_Node, kw_only=True):
    version: int
    settings: Settings
    view: ViewInfo
    head: Head
    items: list[Item]
    count: Count
    references: list[Reference]
    gaps: list[str]
    """What is missing from it, and why."""
    places: dict[str, Place]
    lead: list[Block] = []
    """What stands before the head card."""
    closing: list[Block] = []
    """The papers' numbering, and the references."""
    report: Assessment | None = None
    receipt: Receipt | None = None


class Resumption(Struct):
    """A section's own items go on after a subsection."""

    section: Section


Part = Entry | Note | Section | Resumption


def in_reading_order(items: list[Item], within: Section | None = None) -> Iterator[tuple[int, Part]]:
    """Each part with the level of the section that holds it, which is 0 at the top."""
    level = within.level if within else 0
    interrupted = False
    for item in items:
        if isinstance(item, SectionItem):
            yield level, item.section
            yield from in_reading_order(item.section.items, item.section)
        else:
            if interrupted and within:
                yield level, Resumption(within)
            yield level, item.decl if isinstance(item, EntryItem) else item.note
        interrupted = isinstance(item, SectionItem)


def blocks_after(part: Entry | Note | Section) -> list[Block]:
    """What follows a heading or a declaration's code; of a note, all of it."""
    cited = [
        f"{paper.label}{' in ' * bool(paper.label)}[{paper.ref}]" + f", page {paper.page}" * bool(paper.page)
        for paper in part.papers
    ]
    citation: list[Block] = [Paragraph([Inline("em", f"See {'; '.join(cited)}.")])] if cited else []
    if isinstance(part, Note):
        return [*(part.text or []), *part.figures, *citation]
    notes = part.notes if isinstance(part, Entry) else []
    return [*citation, *part.figures, *(block for note in notes for block in blocks_after(note))]


def prose_of(document: Document) -> Iterator[Block]:
    """Every block of it, nested ones too."""
    pending = [*document.lead, *document.closing]
    for _, part in in_reading_order(document.items):
        if isinstance(part, Entry):
            pending += [*(part.doc or []), *part.review]
        if not isinstance(part, Resumption):
            pending += blocks_after(part)
    while pending:
        block = pending.pop()
        yield block
        if isinstance(block, Quote | Field):
            pending += block.blocks
        elif isinstance(block, Figure):
            pending.append(Paragraph(block.caption))
        elif isinstance(block, Fold):
            pending += [Paragraph(block.summary), *block.blocks]
        elif isinstance(block, Bullets):
            pending += [inner for body in block.bodies() for inner in body]
        elif isinstance(block, Table):
            pending += [Paragraph(cell) for row in block.rows for cell in row]
