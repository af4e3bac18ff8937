"""The items of one document: a board read from the lowest up, with its notes and citations."""

import itertools
from collections.abc import Iterable, Mapping

from proofpress.document.board import Box, height_order
from proofpress.document.citations import Citations
from proofpress.document.clusters import EXTERNAL, Cluster
from proofpress.document.model import (
    Entry,
    EntryItem,
    Inline,
    Item,
    Note,
    NoteItem,
    Paragraph,
    Section,
    SectionItem,
)
from proofpress.document.notes import Placement
from proofpress.document.opinions import Opinions
from proofpress.document.view import Prose


class Outline:
    def __init__(self, citations: Citations, notes: Mapping[str, Prose], placement: Placement) -> None:
        self.citations = citations
        self.entries = citations.entries
        self.notes = notes
        self.placement = placement
        self._numbers = itertools.count(1)

    def annotated(self, entry: Entry) -> Entry:
        self.citations.cite_for(entry)
        entry.notes = [self.note(each, entry.name) for each in self.placement.on.get(entry.name, ())]
        return entry

    def items(self, box: Box, path: tuple[int, ...] = (), above: str = "") -> list[Item]:
        """`path` numbers the section that the box is, and `above` is its title."""
        items: list[Item] = []
        sections = itertools.count(1)
        for each in self._in_order(box, is_top=not path):
            if isinstance(each, str):
                items.append(NoteItem(self.note(each)))
            elif isinstance(each.subject, str):
                items.append(EntryItem(self.annotated(self.entries.entry(each.subject, next(self._numbers)))))
            else:
                items.append(SectionItem(self._section(each, each.subject, (*path, next(sections)), above)))
        return items

    def _in_order(self, box: Box, is_top: bool) -> Iterable[Box | str]:
        """A note that has no height comes first."""
        notes = self.placement.within.get(box.cluster.key, [])
        heights: list[tuple[tuple[float, float], Box | str]] = [(each.turn, each) for each in box.inside]
        heights += [(height_order(*at), note) for note, at in notes if at]
        inside = [each for _, each in sorted(heights, key=lambda pair: pair[0])]
        if is_top:
            # What is outside every section could not be told from the last one's.
            inside.sort(key=lambda each: isinstance(each, Box) and isinstance(each.subject, Cluster))
        return [*(note for note, at in notes if not at), *inside]

    def _section(self, box: Box, cluster: Cluster, path: tuple[int, ...], above: str) -> Section:
        title = "Outside the project" if cluster.key == EXTERNAL else cluster.label
        section = Section(
            id=f"section:{cluster.key}",
            key=cluster.key,
            title=f"{above}.{title}" if len(path) > 4 else title,
            level=min(len(path), 4),
            number=".".join(map(str, path)) if len(path) <= 3 else "",
            items=[],
        )
        self.citations.cite_within(section, cluster.key, cluster.key)
        section.items = self.items(box, path, section.title)
        return section

    def note(self, note_id: str, about: str | None = None) -> Note:
        prose = self.notes[note_id]
        namespace = (about or "").rpartition(".")[0] or prose.cluster
        if prose.is_light:
            text = Opinions(self.entries).comment(prose.text, namespace=namespace)
        else:
            text = self.entries.prose(prose.text, namespace=namespace)
        text += [Paragraph([Inline("em", "An AI agent wrote this note.")])] * prose.agent
        note = Note(id=f"note:{note_id}", kind="view" if prose.view else "project", text=text or None)
        self.citations.carry(note, prose.files)
        return note
