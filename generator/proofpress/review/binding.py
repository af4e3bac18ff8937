"""Binds a review to a build: each record is carried through the renames since the build that it names."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from msgspec.structs import replace as changed

from proofpress.graph.graph import Graph
from proofpress.graph.library import Definition, Library, deep_versions, outside_beneath, renamed_within
from proofpress.graph.model import Build, version_of
from proofpress.graph.records import KeyMark, Move, Opinion, Record, TrustMark
from proofpress.graph.standing import LibraryChange, Standing
from proofpress.graph.underneath import Underneath
from proofpress.review.blobs import DamagedError
from proofpress.review.kept import KeptBuilds
from proofpress.review.replay import replay
from proofpress.review.succession import Succession

Candidate = tuple[str, str, str]
"""A name that an opinion refers to, its deep version then, and the trusted declaration in its place."""


class Binding:
    def __init__(self, build: Build, unbound: Standing, kept: KeptBuilds, library: Library) -> None:
        self.kept = kept
        self.library = library
        self.graph = Graph(build, unbound)
        self.succession = Succession(kept, self.graph, unbound.moves)
        opinions = (record for record in unbound.records if isinstance(record, Opinion))
        candidates = {candidate for opinion in opinions for candidate in self._candidates(opinion)}
        self._renamed = renamed_within(self.graph, library, candidates) if candidates else set()
        self.retired = sorted({old for old, *_ in self._renamed})
        """The names that the libraries have changed."""
        carried = [*map(self._carried, unbound.records)]
        written = {old.id: old for old, new in zip(unbound.records, carried, strict=True) if old is not new}
        self.graph.standing = replace(
            replay(carried, unbound.policy, unbound.damage) if written else unbound,
            written=written,
            former={old: new for old, _, new in sorted(self._renamed)} | dict(self.succession.former),
            former_modules=self.succession.former_modules,
        )
        self.graph.standing = replace(self.graph.standing, underneath=dict(self._underneath()))

    def _carried(self, record: Record) -> Record:
        if isinstance(record, TrustMark | Move):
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
        judged = opinion.judged
        if opinion.recipe != self.graph.build.recipe:
            return f"{opinion.recipe}:{opinion.version}"
        outside = {old: new for old, _, new in self._renamed.intersection(self._candidates(opinion))}
        names = tuple(outside.get(name, name) for name in self._references(opinion))
        if names == judged.names or opinion.version != version_of(judged.shape, judged.names):
            return opinion.version
        return version_of(judged.shape, names)

    def _references(self, opinion: Opinion) -> Sequence[str]:
        """Only what is read has a status of its own to answer for it after a rename."""
        if not (since := self.succession.since(opinion.build)):
            return opinion.judged.names
        present = self.graph.declarations
        ends = ((name, since.get(name, name)) for name in opinion.judged.names)
        return [old if new in present and not present[new].is_read else new for old, new in ends]

    def _candidates(self, opinion: Opinion) -> Iterator[Candidate]:
        graph, judged = self.graph, opinion.judged
        now = graph.declarations.get(self.succession.subject(opinion.name, opinion.build))
        if now and now.shape == judged.shape and now.names != judged.names:
            rows = zip(judged.names, self._references(opinion), judged.uses, now.names, strict=False)
            for old, carried, version, new in rows:
                if old == carried != new and new in graph.trusted and new not in graph.own:
                    yield old, version, new

    def _underneath(self) -> Iterator[tuple[str, Collection[LibraryChange]]]:
        graph = self.graph
        judged = (graph[name] for name in graph.standing.opinions if name in graph.declarations)
        behind = [
            (opinion, name, old, version)
            for each in judged
            for opinion in graph.standing.approvals(each)
            if not self._has_these_libraries(opinion.build)
            for name, old, version in zip(each.names, opinion.judged.names, _uses(opinion), strict=False)
            if name in graph.trusted
        ]
        versions = deep_versions(graph, self.library, {name for _, name, *_ in behind}) if behind else {}
        differing = [each for each in behind if not each[3] or each[3] != versions[each[1]]]
        now = self.library.beneath(outside_beneath(graph, {name for _, name, *_ in differing}))
        builds = {opinion.build for opinion, *_ in differing}
        comparisons = {build: Underneath(graph, self._definitions_at(build), now) for build in builds}
        found: dict[str, set[LibraryChange]] = {}
        for opinion, *use in differing:
            found.setdefault(opinion.id, set()).update(comparisons[opinion.build].beneath_use(*use))
        return ((identity, changes) for identity, changes in found.items() if changes)

    def _has_these_libraries(self, build: str) -> bool:
        if build == self.graph.build.id:
            return True
        try:
            same = (r for r in self.kept.by_id.get(build, ()) if r.libraries == self.graph.build.libraries)
            return any(map(self.kept.digests, same))
        except DamagedError:
            return False

    def _definitions_at(self, build: str) -> dict[str, Definition]:
        try:
            return self.kept.library(*self.kept.by_id.get(build, ())).definitions
        except DamagedError:
            return {}


def _uses(opinion: Opinion) -> Sequence[str]:
    return [*opinion.judged.uses, *[""] * len(opinion.judged.names)]
