"""What was said of a declaration, as the fields of its entry."""

import re
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import unquote

from proofpress.document.entries import Entries
from proofpress.document.markup import comment_blocks
from proofpress.document.model import Block, Entry, Field, Inline, OpinionInfo, Paragraph, Quote, Tone
from proofpress.graph.model import Declaration
from proofpress.graph.records import Opinion

_OPINION = re.compile(r"opinion:([^#]+)#([^@]+)@(.+)")
_SOURCE = re.compile(r"source:([^#]+)#L([0-9]{1,9})(?:-L([0-9]{1,9}))?")
_RESERVED = re.compile(r"""[\s()\[\]#@%<>"'\\`]""")


def address_of(opinion: Opinion) -> str:
    """By which a comment quotes it."""

    def escaped(text: str) -> str:
        return _RESERVED.sub(lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), text)

    return f"opinion:{escaped(opinion.name)}#{escaped(opinion.by)}@{opinion.at}"


class Opinions:
    def __init__(self, entries: Entries) -> None:
        self.entries = entries
        self.graph = entries.graph
        self.standing = entries.graph.standing

    def shown(self, declaration: Declaration) -> list[Opinion]:
        """Each author's on the present version, or else their latest. People come before agents."""
        latest = {each.author.identity: each for each in self.standing.opinions.get(declaration.name, ())}
        latest |= {each.author.identity: each for each in self.standing.on(declaration)}
        return sorted(latest.values(), key=lambda each: (each.agent, each.at, each.id))

    def infos(self, declaration: Declaration) -> list[OpinionInfo]:
        return [
            OpinionInfo(
                **{
                    name: getattr(each, name)
                    for name in ("id", "by", "agent", "at", "verdict", "comment", "version")
                },
                address=address_of(each),
                current=each.version == declaration.version,
                counts=self.standing.policy.counts(each.author),
            )
            for each in self.shown(declaration)
        ]

    def add_to(self, entry: Entry) -> Entry:
        declaration = self.graph[entry.name]
        entry.opinions = self.infos(declaration)
        entry.review = [*entry.review, *(self._field(each, declaration) for each in entry.opinions)]
        return entry

    def _field(self, opinion: OpinionInfo, about: Declaration) -> Field:
        approves = opinion.verdict == "approve"
        label = "Advice" if opinion.agent else "Approval" if approves else "Comment"
        tone: Tone = "" if not (opinion.current and opinion.counts) else "good" if approves else "bad"
        said = [Inline("strong", opinion.by), Inline("text", f" {summary(opinion)}")]
        comment = comment_blocks(opinion.comment, self.entries.resolver(about))
        for paragraph in _paragraphs(comment):
            for inline in paragraph.inl:
                self._resolve(inline)
        return Field(label, [Paragraph(said), *comment], tone, opinion.id)

    @cached_property
    def _by_address(self) -> dict[tuple[str, ...], Opinion]:
        records = (each for each in self.standing.records if isinstance(each, Opinion))
        return {(each.name, each.by, each.at): each for each in records}

    def _resolve(self, inline: Inline) -> None:
        """A quote is a link only if what it quotes is on record."""
        address, inline.href = inline.href or "", None
        name = None
        if found := _OPINION.fullmatch(address):
            quoted = self._by_address.get(tuple(map(unquote, found.groups())))
            name, inline.opinion = (quoted.name, quoted.id) if quoted else (None, None)
        elif found := _SOURCE.fullmatch(address):
            name = self.graph.find(unquote(found[1]))
            text = self.graph.modules[self.graph[name].module].text if name else None
            name = None if text and int(found[3] or found[2]) > text.count("\n") + 1 else name
        if name in self.graph.declarations:
            inline.id = self.entries.link(name).id
        elif address:
            inline.tone, inline.opinion = "warning", None
            inline.s += " [not on record]" * (not inline.is_strong)


def summary(opinion: OpinionInfo) -> str:
    """What follows the author's name."""
    verb = "approved" if opinion.verdict == "approve" else "commented on"
    what = "it" if opinion.current else "another version"
    weight = (
        ""
        if opinion.counts
        else " Advice does not count."
        if opinion.agent
        else " The policy does not count this."
    )
    return f"{'(agent) ' * opinion.agent}{verb} {what} on {opinion.at[:10]}.{weight}"


def _paragraphs(blocks: list[Block]) -> Iterator[Paragraph]:
    for block in blocks:
        if isinstance(block, Paragraph):
            yield block
        elif isinstance(block, Quote):
            yield from _paragraphs(block.blocks)
