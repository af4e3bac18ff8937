"""The documents of a project's history: its builds, their differences, its activity and what is lost."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from proofpress.base.phrases import counted, quoted
from proofpress.document.comparison import Diff
from proofpress.document.compose import Composer
from proofpress.document.differences import SAME_TEXT, change_fields, telling
from proofpress.document.dossier import library_blocks
from proofpress.document.elision import plain_code
from proofpress.document.model import (
    Block,
    Bullets,
    Document,
    Field,
    Fold,
    Heading,
    Inline,
    Item,
    Listing,
    Note,
    NoteItem,
    Paragraph,
    Quote,
    prose_section,
)
from proofpress.document.opinions import Opinions
from proofpress.document.timeline import (
    Event,
    Lost,
    Moment,
    diff_words,
    lost_sentences,
    moment_words,
    remedies,
    suggestion_words,
    target_sentences,
)
from proofpress.graph.renames import Suggestion

MOST_EVENTS = 2_000
MOST_SHOWN = 300
"""Of one kind of difference, in full. The rest are named."""


class Chronicle:
    """It makes one document. `addresses` gives each moment's page, by its key."""

    def __init__(self, composer: Composer, addresses: Mapping[str, str]) -> None:
        self.composer = composer
        self.addresses = addresses
        self.entries = composer.entries()
        self.opinions = Opinions(self.entries, composer.hindsight)

    def builds(self, moments: Sequence[Moment], gaps: list[str]) -> Document:
        sections: dict[str, list[Block]] = {
            "Builds": [self._line(each, [moment_words(each)]) for each in moments]
        }
        for moment in moments:
            for change in moment.diff.targets if moment.diff else ():
                title = f"What {moment.targets[change.name]} rests on"
                sections.setdefault(title, []).append(self._line(moment, target_sentences(change)))
        return self._document("History", sections, gaps)

    def build(self, moment: Moment) -> Document:
        facts: list[Block] = [
            Field(
                "Kept", [self._paragraph(moment.at[:10] if moment.at else "Not yet. Run `proofpress keep`.")]
            ),
            Field("Toolchain", [Paragraph([Inline("text", moment.toolchain)])]),
        ]
        if moment.commit and not self.composer.anonymiser:
            dirty = [Inline("text", " + uncommitted changes")] * moment.commit.dirty
            facts.append(Field("Commit", [Paragraph([Inline("code", moment.commit.hash), *dirty])]))
        if diff := moment.diff:
            since = f"Since the build `{diff.before[:12]}`: {diff_words(diff)}"
            facts.append(Field("Differences", [self._paragraph(since)]))
        else:
            facts.append(
                Field("Differences", [self._paragraph(moment_words(moment))], "bad" if moment.damage else "")
            )
        return self._document(f"Build {moment.id[:12]}", self._sections(diff) if diff else {}, [], facts)

    def activity(self, events: Sequence[Event]) -> Document:
        items: list[Item] = [NoteItem(self._note(event)) for event in events[:MOST_EVENTS]]
        older = f"These are the newest {MOST_EVENTS:,} of {len(events):,}. `proofpress activity` lists all."
        return self.composer.page("Activity", items, self.entries, [older] * (len(events) > MOST_EVENTS))

    def lost(self, lost: Sequence[Lost], gaps: list[str]) -> Document:
        groups = {
            "Waiting": [each for each in lost if not each.archived and not each.unknown],
            "In modules that were not read": [each for each in lost if not each.archived and each.unknown],
            "Archived": [each for each in lost if each.archived],
        }
        sections = {title: [*map(self._lost, group)] for title, group in groups.items()}
        opening = (
            "What was said of a declaration that is gone waits here, to be attached to another or archived."
        )
        return self._document(
            "Lost and found", sections, gaps, [self._paragraph(opening + " Nothing is lost." * (not lost))]
        )

    def _document(
        self, title: str, sections: Mapping[str, list[Block]], gaps: list[str], lead: Sequence[Block] = ()
    ) -> Document:
        items: list[Item] = [prose_section(heading, blocks) for heading, blocks in sections.items() if blocks]
        return self.composer.page(title, items, self.entries, gaps, lead)

    def _paragraph(self, text: str) -> Paragraph:
        return Paragraph(self.entries.sentence(text))

    def _line(self, moment: Moment, sentences: Iterable[str]) -> Field:
        link = Inline("code", moment.id[:12], href=self.addresses[moment.key])
        words = self.entries.sentence(" · " + " ".join(sentences))
        return Field(
            moment.at[:10] if moment.at else "Not kept",
            [Paragraph([link, *words])],
            "bad" if moment.damage else "",
        )

    def _sections(self, diff: Diff) -> dict[str, list[Block]]:
        def explained(names: list[str]) -> list[Block]:
            return self._each(
                names, lambda name: change_fields(telling(diff.details[name])) or [self._paragraph(SAME_TEXT)]
            )

        def printed(names: list[str]) -> list[Block]:
            return self._each(
                names,
                lambda name: [
                    Listing(plain_code(diff.texts[name])),
                    *self._likely(diff.likely.get(name, ())),
                ],
            )

        targets, library = (
            {each.name: each for each in diff.targets},
            {each.name: each for each in diff.library},
        )
        shown = {*diff.changed, *diff.reworded}
        proofs = [self._paragraph(f"{quoted(diff.proofs, len(diff.proofs))}.")]
        return {
            "Targets": self._each(
                [*targets], lambda name: [*map(self._paragraph, target_sentences(targets[name]))]
            ),
            "Changed": explained(diff.changed),
            "Changed in a library": self._each([*library], lambda name: library_blocks(library[name])),
            "Other axioms": explained([name for name in diff.assumptions if name not in shown]),
            "Renamed": self._bullets(f"`{old}` is now `{new}`" for old, new in diff.renamed),
            "Added": printed(diff.added),
            "Removed": printed(diff.removed),
            "Not read": self._bullets(
                f"`{name}`: what it held is unknown, not gone" for name in diff.unknown
            ),
            "Reworded, with the same meaning": explained(diff.reworded),
            "Moved": self._bullets(f"`{name}`, from {old} to {new}" for name, old, new in diff.moved),
            "Proofs": [
                Fold(
                    [
                        Inline(
                            "text", f"Only the proofs of {counted(len(diff.proofs), 'declaration')} changed"
                        )
                    ],
                    list(proofs),
                )
            ]
            if diff.proofs
            else [],
        }

    def _each(self, names: list[str], blocks_of: Callable[[str], list[Block]]) -> list[Block]:
        blocks: list[Block] = []
        for name in names[:MOST_SHOWN]:
            blocks += [Heading(1, self.entries.sentence(f"`{name}`")), *blocks_of(name)]
        rest = names[MOST_SHOWN:]
        return blocks + [self._paragraph(f"Also {quoted(rest, len(rest))}.")] * bool(rest)

    def _bullets(self, sentences: Iterable[str]) -> list[Block]:
        items = [*map(self.entries.sentence, sentences)]
        return [Bullets(items)] if items else []

    def _likely(self, suggestions: Iterable[Suggestion]) -> Iterator[Block]:
        return map(self._paragraph, map(suggestion_words, suggestions))

    def _said(self, event: Event) -> list[Block]:
        author = [Inline("strong", event.by), Inline("text", " (agent) " if event.who == "agent" else " ")]
        words = [*author * bool(event.by), *self.entries.sentence(event.text)]
        if event.who == "build":
            words[1].href = self.addresses[event.id]
        comment = self.opinions.comment(
            event.comment, self.entries.graph.declarations.get(next(iter(event.names), ""))
        )
        return [Paragraph(words), *([Quote(comment)] if comment else [])]

    def _note(self, event: Event) -> Note:
        return Note(
            id=event.id, kind=event.who, text=self._said(event), at=event.at, by=event.by, about=event.names
        )

    def _lost(self, lost: Lost) -> Block:
        blocks: list[Block] = [*[Listing(plain_code(lost.text))] * bool(lost.text)]
        blocks.append(self._paragraph(" ".join(lost_sentences(lost))))
        blocks += [Field(event.at[:10], self._said(event)) for event in lost.said]
        blocks += [
            Field(what, [Paragraph([Inline("code", command)])])
            for what, command in remedies(lost, self.composer.graph.build.is_foreign).items()
        ]
        return Fold([Inline("code", lost.name)], blocks, is_open=not lost.archived)
