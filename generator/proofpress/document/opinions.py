"""What was said of a declaration, as the fields of its entry."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from proofpress.base.phrases import counted, listed, quoted
from proofpress.document.differences import change_blocks, changes, telling, text_change
from proofpress.document.elision import plain_code
from proofpress.document.entries import Entries
from proofpress.document.evidence import receipt_blocks
from proofpress.document.hindsight import Hindsight
from proofpress.document.markup import comment_blocks
from proofpress.document.model import (
    Block,
    Entry,
    Field,
    Inline,
    Listing,
    OpinionInfo,
    Paragraph,
    Quote,
    Tone,
)
from proofpress.document.posts import name_of_kind, remarks_on, words_of
from proofpress.graph.asks import Asked
from proofpress.graph.model import Declaration
from proofpress.graph.posts import VERSION, PostInfo
from proofpress.graph.records import Asking, Opinion, Resolution

_MOST_POSTS = 10
_OPINION = re.compile(r"opinion:([^#]+)#([^@]+)@(.+)")
_SOURCE = re.compile(r"source:([^#]+)#L([0-9]{1,9})(?:-L([0-9]{1,9}))?")
_RESERVED = re.compile(r"""[\s()\[\]#@%<>"'\\`]""")


def address_of(opinion: Opinion) -> str:
    """By which a comment quotes it."""

    def escaped(text: str) -> str:
        return _RESERVED.sub(lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), text)

    return f"opinion:{escaped(opinion.name)}#{escaped(opinion.by)}@{opinion.at}"


class Opinions:
    def __init__(self, entries: Entries, hindsight: Hindsight | None = None) -> None:
        self.entries = entries
        self.hindsight = hindsight or Hindsight()
        self.graph = entries.graph
        self.standing = entries.graph.standing

    def shown(self, declaration: Declaration) -> list[Opinion]:
        """Each author's on the present version, or else their latest. People come before agents."""
        latest = {each.author.identity: each for each in self.standing.opinions.get(declaration.name, ())}
        latest |= {each.author.identity: each for each in self.standing.on(declaration)}
        return sorted(latest.values(), key=lambda each: (each.agent, each.at, each.id))

    def infos(self, declaration: Declaration) -> list[OpinionInfo]:
        return [self._info(each, declaration) for each in self.shown(declaration)]

    def add_to(self, entry: Entry) -> Entry:
        declaration = self.graph[entry.name]
        shown = self.shown(declaration)
        entry.opinions = [self._info(each, declaration) for each in shown]
        fields = map(self._field, shown, entry.opinions)
        entry.review = [*entry.review, *fields, *map(self.request, self.standing.asks_on.get(entry.name, ()))]
        return entry

    def request(self, asked: Asked) -> Field:
        ask, declaration = asked.ask, self.graph[asked.ask.name]

        def said(record: Asking, verb: str, text: str) -> list[Block]:
            who = [
                Inline("strong", record.by),
                Inline("text", f"{' (agent)' * record.agent} {verb} on {record.at[:10]}."),
            ]
            return [Paragraph(who), *[Quote(self.comment(text, declaration))] * bool(text)]

        version = " of another version" * (ask.version != declaration.version)
        first, last = ask.lines or (0, 0)
        lines = f" about line {first}" if first == last else f" about lines {first} to {last}"
        opening, *text = said(ask, f"asked{(lines + version) * bool(ask.lines)}", ask.text)
        assert isinstance(opening, Paragraph)
        opening.inl.insert(0, Inline("text", "Open. " if asked.is_open else "Addressed. "))
        blocks = [opening, *[Listing(plain_code(ask.quote))] * bool(ask.quote), *text]
        for each in asked.since:
            is_resolution = isinstance(each, Resolution)
            words = each.summary if isinstance(each, Resolution) else each.text
            blocks += said(each, "addressed it" if is_resolution else "reopened it", words)
        return Field("Request", blocks, "warning" if asked.is_open else "", ask.id)

    def post_fields(self, declaration: Declaration, posts: Sequence[PostInfo]) -> Iterator[Field]:
        for post in posts[:_MOST_POSTS]:
            versions = [each.value for each in post.fingerprints if each.scheme == VERSION]
            is_behind = bool(versions) and declaration.version not in versions
            opening = [
                Inline("strong", post.by),
                Inline(
                    "text",
                    f"{' (agent)' * post.agent} posted this {name_of_kind(post)} on {post.at[:10]}, as ",
                ),
                Inline("code", post.id),
                Inline(
                    "text", " ".join([".", *remarks_on(post), *["It names another version."] * is_behind])
                ),
            ]
            yield Field("Post", [Paragraph(opening), *self.comment(words_of(post), declaration)])
        if rest := len(posts[_MOST_POSTS:]):
            more = f"`proofpress seek` finds {counted(rest, 'older post')}."
            yield Field("Posts", [Paragraph(self.entries.sentence(more))])

    def comment(self, text: str, about: Declaration | None = None, namespace: str = "") -> list[Block]:
        blocks = comment_blocks(text, self.entries.resolver(about, namespace))
        for paragraph in _paragraphs(blocks):
            for inline in paragraph.inl:
                self._resolve(inline)
        return blocks

    def _info(self, opinion: Opinion, declaration: Declaration) -> OpinionInfo:
        written = self.standing.as_written(opinion)
        is_current = opinion.is_on(declaration.version)
        copied = ("id", "by", "agent", "at", "verdict", "comment", "version")
        return OpinionInfo(
            **{name: getattr(written, name) for name in copied},
            address=address_of(written),
            current=is_current,
            counts=self.standing.policy.counts(opinion.author),
            under_name=written.name if written.name != opinion.name else None,
            incomparable=opinion.recipe != self.graph.build.recipe,
            remarks=list(self._remarks(opinion, declaration, is_current)),
            badges={field: finding.badge for field, finding in self.hindsight.audit(written).items()},
        )

    def _remarks(self, opinion: Opinion, declaration: Declaration, is_current: bool) -> Iterator[str]:
        after = "approval" if opinion.verdict == "approve" else "this comment"
        if opinion.entered_by:
            yield f"{opinion.entered_by} entered this for them."
        if is_current and declaration.version and not self.standing.as_written(opinion).version:
            yield "It names no version, and so never goes stale."
        if is_current and opinion.judged.has_other_doc(declaration.doc):
            yield f"Its docstring changed after {after}."
        pairs = zip(opinion.judged.names, declaration.names, strict=False)
        if renamed := [f"`{new}` was `{old}`" for old, new in pairs if is_current and old != new]:
            yield f"Of what it refers to, {listed(renamed)} then."
        if changed := sorted({each.name for each in self.standing.underneath.get(opinion.id, ())}):
            yield f"Beneath it, {quoted(changed)} changed in a library after {after}."

    def _field(self, opinion: Opinion, info: OpinionInfo) -> Field:
        declaration = self.graph[opinion.name]
        approves = opinion.verdict == "approve"
        label = "Advice" if opinion.agent else "Approval" if approves else "Comment"
        tone: Tone = "" if not (info.current and info.counts) else "good" if approves else "bad"
        said = [Inline("strong", opinion.by), *self.entries.sentence(f" {summary(info)}")]
        blocks = [Paragraph(said), *self.comment(opinion.comment, declaration)]
        if not info.current:
            since = changes(opinion.judged, self.entries.judged(opinion.name), self.standing.former)
            blocks += change_blocks(telling(since), "since then")
        elif opinion.judged.has_other_doc(declaration.doc):
            blocks += change_blocks(
                [text_change("Docstring", opinion.judged.doc, declaration.doc or "")], "since then"
            )
        written = self.standing.as_written(opinion)
        if findings := self.hindsight.audit(written):
            previous = self._previous(opinion)
            said_then = self.comment(previous.comment if previous else "", declaration)
            blocks += receipt_blocks(written, findings, previous, said_then)
        return Field(label, blocks, tone, opinion.id)

    def _previous(self, opinion: Opinion) -> Opinion | None:
        """Its author's on the same declaration."""
        given = self.standing.opinions_ever[opinion.name]
        own = [each for each in given if each.author.identity == opinion.author.identity]
        return next(reversed(own[: [each.id for each in own].index(opinion.id)]), None)

    def _quoted(self, name: str, by: str, at: str) -> Opinion | None:
        standing = self.standing
        names = {name, standing.former.get(name, name)}
        given = (each for now in sorted(names) for each in standing.opinions_ever.get(now, ()))
        return next((e for e in given if (standing.as_written(e).name, e.by, e.at) == (name, by, at)), None)

    def _resolve(self, inline: Inline) -> None:
        """A quote is a link only if what it quotes is on record."""
        address, inline.href = inline.href or "", None
        name = None
        if found := _OPINION.fullmatch(address):
            opinion = self._quoted(*map(unquote, found.groups()))
            name, inline.opinion = (opinion.name, opinion.id) if opinion else (None, None)
        elif found := _SOURCE.fullmatch(address):
            name = self.graph.follow(unquote(found[1]))
            text = self.graph.modules[self.graph[name].module].text if name else None
            name = None if text and int(found[3] or found[2]) > text.count("\n") + 1 else name
        if name in self.graph.declarations:
            inline.id = self.entries.link(name).id
        elif address and not inline.opinion:
            inline.tone = "warning"
            inline.s += " [not on record]" * (not inline.is_strong)


def summary(opinion: OpinionInfo) -> str:
    """What follows the author's name."""
    verb = "approved" if opinion.verdict == "approve" else "commented on"
    version = (
        "" if opinion.current else "an incomparable version" if opinion.incomparable else "another version"
    )
    name = f"under the name `{opinion.under_name}`" if opinion.under_name else ""
    what = " ".join(filter(None, [version or ("" if name and verb == "approved" else "it"), name]))
    weight = (
        ""
        if opinion.counts
        else " Advice does not count."
        if opinion.agent
        else " The policy does not count this."
    )
    opening = f"{'(agent) ' * opinion.agent}{verb} {what} on {opinion.at[:10]}.{weight}"
    return " ".join([opening, *opinion.remarks])


def _paragraphs(blocks: list[Block]) -> Iterator[Paragraph]:
    for block in blocks:
        if isinstance(block, Paragraph):
            yield block
        elif isinstance(block, Quote):
            yield from _paragraphs(block.blocks)
