"""Binds a review to a build: each record is carried through the renames since the build that it names."""

from dataclasses import replace

from msgspec.structs import replace as changed

from proofpress.graph.graph import Graph
from proofpress.graph.library import Library
from proofpress.graph.model import Build, version_of
from proofpress.graph.records import (
    FileMark,
    KeyMark,
    LinkMark,
    Move,
    Opinion,
    Record,
    Reopening,
    Resolution,
    TrustMark,
)
from proofpress.graph.standing import Standing
from proofpress.review.drift import Drift
from proofpress.review.kept import KeptBuilds
from proofpress.review.replay import replay
from proofpress.review.succession import Succession


class Binding:
    def __init__(self, build: Build, unbound: Standing, kept: KeptBuilds, library: Library) -> None:
        kept.share(build)
        self.kept = kept
        self.library = library
        self.graph = Graph(build, unbound)
        self.succession = Succession(kept, self.graph, unbound.moves)
        self.drift = Drift(self.succession, library, unbound.records)
        carried = [*map(self._carried, unbound.records)]
        written = {old.id: old for old, new in zip(unbound.records, carried, strict=True) if old is not new}
        in_libraries = {old: new for renames in self.drift.renames.values() for old, new in renames.items()}
        self.graph.standing = replace(
            replay(carried, unbound.policy, unbound.damage) if written else unbound,
            written=written,
            former=in_libraries | dict(self.succession.former),
            former_modules=self.succession.former_modules,
            underneath=self.drift.changes,
        )

    def _carried(self, record: Record) -> Record:
        if isinstance(record, TrustMark | Move | FileMark | Resolution | Reopening) or (
            isinstance(record, LinkMark) and record.is_namespace
        ):
            return record
        now = {"name": self.succession.subject(record.name, record.build)}
        if isinstance(record, KeyMark):
            now["target"] = self.succession.subject(record.target, record.build)
        elif isinstance(record, Opinion):
            now["version"] = self._version(record)
        is_same = all(getattr(record, field) == value for field, value in now.items())
        return record if is_same else changed(record, **now)

    def _version(self, opinion: Opinion) -> str:
        """The one that it was given on, as it would be with today's names."""
        judged, present = opinion.judged, self.graph.declarations
        if opinion.recipe != self.graph.build.recipe:
            return f"{opinion.recipe}:{opinion.version}"
        since, in_libraries = self.succession.since(opinion.build), self.drift.renames.get(opinion.id, {})
        if not since and not in_libraries:
            return opinion.version

        def today(name: str) -> str:
            # Only what is read has a status of its own to answer for it after a rename.
            heir = since.get(name, name)
            return in_libraries.get(name) or (name if heir in present and not present[heir].is_read else heir)

        names = tuple(map(today, judged.names))
        is_whole = opinion.version == version_of(judged.shape, judged.names)
        return version_of(judged.shape, names) if is_whole else opinion.version
