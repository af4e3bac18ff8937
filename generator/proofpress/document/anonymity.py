"""Takes out of a Document whatever says who wrote or reviewed the project, and where it lives.

Names in Lean code are left as they are, since changing one would change what is claimed.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from msgspec.structs import replace

from proofpress.document import model
from proofpress.document.model import Code, Document, Inline
from proofpress.document.timeline import Event
from proofpress.graph.assessment import Assessment
from proofpress.graph.graph import Graph
from proofpress.graph.model import Module
from proofpress.graph.records import Record

WITHHELD = "[withheld]"

_CREDITS = re.compile(
    r"^\W*(?:Authors?:|Copyright(?: \([cC]\)| ©)?[\d ,–-]*)(.*?)(?:\. All rights.*)?$", re.MULTILINE
)
_ALWAYS = (r"[\w.+-]+@[\w-]+\.[\w.-]*[a-z]{2}\b", r"\blog/[^\s:]+\.jsonl")
_HEX = re.compile(r"\b[0-9a-f]{7,}")
_QUOTED_AUTHOR = re.compile(r"(?<=\]\(opinion:)([^#\s]+#)[^@\s]+")


def credited_in(modules: Iterable[Module]) -> set[str]:
    """The names in the headers of the project's own package."""
    texts = (module.text or "" for module in modules if module.origin != "outside")
    return {name for text in texts for line in _CREDITS.findall(text) for name in re.split(r",| and ", line)}


class Anonymiser:
    def __init__(
        self, graph: Graph, people: Collection[str], addresses: Collection[str], commits: Collection[str] = ()
    ) -> None:
        """`people` are those known beyond the logs and the sources' headers. `addresses` hold no scheme."""
        self.graph = graph
        present = [graph.build.commit.hash] if graph.build.commit else []
        self._commits = {commit[:7] for commit in (*commits, *present)}
        self.aliases = _aliases(graph)
        # A record's id is a hash, against which a guess at its author could be checked.
        self._numbers = {record.id: str(number) for number, record in enumerate(graph.standing.records, 1)}
        texts = [module.text or "" for module in graph.build.modules if module.origin != "outside"]
        credited = credited_in(graph.build.modules)
        names = {" ".join(name.strip(" .-/").split()) for name in (*people, *credited)} | self.aliases.keys()
        vocabulary = {word for text in texts for word in re.findall(r"\b[a-z]+\b", text)}
        # A surname alone gives a person away, but an ordinary word does not.
        parts = {part for name in names for part in re.findall(r"\w{3,}", name) if part[0].isupper()}
        names |= {part for part in parts if part.lower() not in vocabulary}
        longest_first = sorted((name for name in names if len(name) > 1), key=lambda name: (-len(name), name))
        patterns = [
            rf"(?i:(?:https?://|git@)?(?:www\.)?{re.escape(each)}[^\s)>\"]*)" for each in sorted(addresses)
        ]
        patterns += [*_ALWAYS, *map(_name_pattern, longest_first)]
        self._pattern = re.compile("|".join(patterns))

    def text(self, text: str) -> str:
        text = _HEX.sub(lambda found: WITHHELD if found[0][:7] in self._commits else found[0], text)
        return self._pattern.sub(lambda found: self.aliases.get(found[0], WITHHELD), text)

    def names_in_code(self) -> list[str]:
        """The declarations whose names would give someone away."""
        own = self.graph.in_source_order(self.graph.own)
        return [name for name in own if self._pattern.search(f"{name} {self.graph[name].module}")]

    def apply(self, document: Document) -> Document:
        head = document.head
        head.author, head.commit, head.anonymous = "", None, True
        head.title, head.project, head.notice = map(self.text, (head.title, head.project, head.notice))
        document.view.title = head.title
        document.gaps = [*map(self.text, document.gaps)]
        for place in document.places.values():
            place.url = place.url if place.url and self.text(place.url) == place.url else None
        for _, part in model.in_reading_order(document.items):
            notes = part.notes if isinstance(part, model.Entry) else []
            own = [] if isinstance(part, model.Resumption) else part.papers
            for paper in (*own, *(each for note in notes for each in note.papers)):
                paper.label = self.text(paper.label)
            if isinstance(part, model.Note):
                part.by, part.id = self.aliases.get(part.by, ""), self._numbers.get(part.id, part.id)
            elif isinstance(part, model.Entry):
                self._code(part.code)
                part.remarks = [*map(self.text, part.remarks)]
                for opinion in part.opinions:
                    opinion.by, opinion.address = self.aliases[opinion.by], ""
                    opinion.id = self._numbers[opinion.id]
                    opinion.remarks = [*map(self.text, opinion.remarks)]
                    opinion.comment = self._comment(opinion.comment)
        for block in model.prose_of(document):
            if isinstance(block, model.Paragraph | model.Heading):
                for inline in block.inl:
                    self._inline(inline)
            elif isinstance(block, model.Listing):
                self._code(block.code)
                self._example(block)
            elif isinstance(block, model.Field):
                block.id = block.id and self._numbers[block.id]
            elif isinstance(block, model.Formula):
                block.s = self.text(block.s)
        document.report = document.report and self.assessment(document.report)
        return document

    def event(self, event: Event) -> Event:
        return replace(
            event,
            id=self._numbers.get(event.id, event.id),
            by=self.aliases.get(event.by, ""),
            text=self.text(event.text),
            comment=self._comment(event.comment),
        )

    def assessment(self, assessment: Assessment) -> Assessment:
        hazards = [replace(each, explanation=self.text(each.explanation)) for each in assessment.hazards]
        return replace(assessment, hazards=hazards)

    def _comment(self, text: str) -> str:
        return self.text(_QUOTED_AUTHOR.sub(r"\1withheld", text))

    def _inline(self, inline: Inline) -> None:
        if inline.t != "decl":
            inline.s = (
                self.aliases.get(inline.s, self.text(inline.s))
                if inline.t == "strong"
                else self.text(inline.s)
            )
        inline.opinion = inline.opinion and self._numbers[inline.opinion]
        inline.href = inline.href if inline.href and self.text(inline.href) == inline.href else None

    def _code(self, code: Code) -> None:
        prose = ("comment", "doc", "string", "text", "removed", "added")
        code.lines = [
            [(kind, self.text(word) if kind in prose else word) for kind, word in line] for line in code.lines
        ]

    def _example(self, listing: model.Listing) -> None:
        """What a docstring or comment sets as code may be anything, such as an address cut into tokens."""
        code = listing.code
        for number, line in enumerate(
            code.text.split("\n") if not listing.declares and not code.links else ()
        ):
            if self.text(line) != line:
                code.lines[number] = [("text", self.text(line))]


def _name_pattern(name: str) -> str:
    """Not within a longer word. A capital or an underscore parts words, and some scripts have no spaces."""
    before = "(?<![A-Za-z0-9])" if name[0].isascii() and not name[0].isupper() else ""
    after = "" if not name[-1].isascii() else "(?![a-z])" if name[-1].islower() else "(?![A-Za-z0-9])"
    return before + r"[\s_]*".join(map(re.escape, name.split())) + after


def _aliases(graph: Graph) -> dict[str, str]:
    """Numbered in the order in which they first wrote."""
    standing = graph.standing
    numbered: dict[tuple[str, bool], str] = {}
    aliases = {}
    for name, is_agent in _authors(standing.records, standing.policy.reviewers or ()):
        count = 1 + sum(agent == is_agent for _, agent in numbered)
        aliases[name] = numbered.setdefault(
            (name.casefold(), is_agent), f"{'Agent' if is_agent else 'Reviewer'} {count}"
        )
    return aliases


def _authors(records: Sequence[Record], listed: Sequence[str]) -> Iterator[tuple[str, bool]]:
    yield from dict.fromkeys((record.by, record.agent) for record in records)
    yield from ((name, False) for name in listed)
