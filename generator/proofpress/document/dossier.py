"""A member of a review set, with all that a reviewer needs to judge it."""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Mapping

from proofpress.base.phrases import counted, quoted
from proofpress.document.differences import SAME_TEXT, change_blocks, text_change
from proofpress.document.elision import plain_code
from proofpress.document.model import Block, Entry, Field, Inline, Listing, Paragraph, Tone
from proofpress.document.opinions import Opinions
from proofpress.graph.assessment import Assessment, Member
from proofpress.graph.hazards import BLOCKING, Hazard
from proofpress.graph.reasons import Reasons
from proofpress.graph.records import is_same_text
from proofpress.graph.standing import LibraryChange

VERSION_DIGITS = 32
"""Enough that nobody can prepare two definitions with the same."""

_LONGEST_PATH = 8
MARKS: dict[str, tuple[str, Tone]] = {
    "approved": ("✓", "good"),
    "commented": ("✗", "bad"),
    "stale": ("△", "warning"),
    "unreviewed": ("○", ""),
}


def status_words(member: Member, needed: int) -> str:
    if not member.read:
        return "not read" if member.status == "unreviewed" else f"{member.status}; not read in full"
    if member.status == "approved":
        return "approved with everything beneath it" if member.beneath else "approved, but not all beneath it"
    if member.status != "commented" and member.approvals:
        return f"{member.approvals} of {counted(needed, 'approval')}"
    return member.status


def hazard_tone(hazard: Hazard) -> Tone:
    return "bad" if hazard.kind in BLOCKING else "warning"


def member_notes(member: Member) -> list[str]:
    """How it differs from what was approved, with the same meaning."""
    names = [f"approved under the name {quoted(member.approved_as)}"] * bool(member.approved_as)
    return names + ["docstring changed after approval"] * member.docstring_changed


def library_words(change: LibraryChange) -> str:
    """What stands in for its differences where there are none to show."""
    if change.before and change.after:
        return SAME_TEXT if is_same_text(change.before, change.after) else ""
    return "Its texts are not both on record. Compare them in the library's own history."


def library_blocks(change: LibraryChange) -> list[Block]:
    if words := library_words(change):
        return [Paragraph([Inline("em", words)]), *[Listing(plain_code(change.after))] * bool(change.after)]
    return change_blocks([text_change("Its source", change.before, change.after)], "since then")


class Dossiers:
    def __init__(self, opinions: Opinions, plain: Mapping[str, str], assessment: Assessment) -> None:
        self.entries = opinions.entries
        self.graph = opinions.graph
        self.plain = plain
        self.reasons = Reasons(self.graph, assessment.name)
        self.opinions = opinions
        self.hazards = defaultdict(list)
        for hazard in assessment.hazards:
            self.hazards[hazard.name].append(hazard)

    def entry(self, member: Member, number: int) -> Entry:
        entry = self.entries.entry(member.name, number)
        entry.status = member.status
        entry.review = list(self._fields(member, entry))
        if member.version and not self.graph.build.is_foreign:
            entry.command = "proofpress approve " + shlex.quote(
                f"{member.name}@{member.version[:VERSION_DIGITS]}"
            )
        return self.opinions.add_to(entry)

    def status(self, member: Member) -> Inline:
        unread = "stale" if member.status == "approved" else "commented"
        mark, tone = MARKS[member.status if member.read else unread]
        return Inline(
            "text", f"{mark}\u00a0{status_words(member, self.graph.standing.policy.approvals)}", tone=tone
        )

    def path(self, names: list[str]) -> list[Inline]:
        """A long one loses its middle."""
        hidden = len(names) - _LONGEST_PATH
        steps = [*map(self.entries.link, names if hidden <= 1 else names[:2] + names[2 + hidden :])]
        if hidden > 1:
            steps.insert(2, Inline("text", f"{hidden:,} more"))
        return [piece for step in steps for piece in (Inline("text", " → "), step)][1:]

    def _fields(self, member: Member, entry: Entry) -> Iterator[Field]:
        declaration = self.graph[member.name]
        # Its name shows a namespace, and its code the variables that it takes.
        context = [line for line in self.entries.context(declaration) if not line.startswith("variable")]
        if context[bool(declaration.namespace) :]:
            yield Field("Context", [Listing(plain_code("\n".join(context)))])
        if declaration.kind != "notation" and entry.code.source == "source" and declaration.statement:
            yield self.entries.elaborated(declaration)
        if declaration.kind != "notation" and not self.graph.build.is_foreign:
            plain = self.plain.get(member.name)
            missing = Paragraph([Inline("em", "This build does not hold that form.")])
            yield Field(
                "No notation", [Listing(self.entries.printed(declaration, plain)) if plain else missing]
            )
        if member.name != self.reasons.target:
            yield Field("Needed by", [Paragraph(self.path(self.reasons.path(member.name)))])
        for hazard in self.hazards[member.name]:
            sentence = [Inline("strong", f"{hazard.kind}. "), *self.entries.sentence(hazard.explanation)]
            yield Field("Hazard", [Paragraph(sentence)], hazard_tone(hazard))
        yield Field(
            "Status",
            [Paragraph([self.status(member), *[Inline("text", "; a key declaration")] * member.key])],
        )
