"""How the libraries have moved beneath a review's opinions: their renames, and their changes."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import partial

from msgspec import Struct

from proofpress.base import cache
from proofpress.base.digest import digest_of
from proofpress.graph.library import Definition, Library
from proofpress.graph.records import Opinion, Record
from proofpress.graph.standing import LibraryChange
from proofpress.graph.underneath import Present, Underneath, Use, retired_among
from proofpress.review.blobs import DamagedError
from proofpress.review.replay import in_force
from proofpress.review.succession import Succession


class _Fate(Struct):
    says_the_same: bool = True
    changes: frozenset[LibraryChange] = frozenset()


class Drift:
    """The libraries are consulted only for opinions that they may have moved under."""

    def __init__(self, succession: Succession, library: Library, records: Sequence[Record]) -> None:
        self.graph, self.kept, self.succession = succession.graph, succession.kept, succession
        opinions = self._relevant(records)
        bumped = {
            build for build in {each.build for each in opinions} if not self._has_these_libraries(build)
        }
        uses = {each.id: list(self._uses(each, each.build in bumped)) for each in opinions}
        by_build: dict[str, set[Use]] = defaultdict(set)
        for opinion in opinions:
            by_build[opinion.build].update(uses[opinion.id])
        present = Present(self.graph, library, {use.new for group in by_build.values() for use in group})
        # Without a bump, only a definition of the project can have been exchanged for its equal.
        exchanged = (
            u for b, group in by_build.items() for u in group if b in bumped or present.is_unchanged(u)
        )
        self.retired = retired_among(self.graph, library, (use for use in exchanged if use.old != use.new))
        fates = {build: self._fates(present, build, group) for build, group in by_build.items()}
        self.renames: dict[str, dict[str, str]] = {}
        """By an opinion's id, the present name of what it refers to in a library."""
        self.changes: dict[str, set[LibraryChange]] = {}
        """By an approval's id. One that is stale has them too, since renewing it accepts them."""
        for opinion in opinions:
            heirs = {
                use: fates[opinion.build][use] for use in uses[opinion.id] if use in fates[opinion.build]
            }
            if renames := {
                u.old: u.new for u, fate in heirs.items() if u.old != u.new and fate.says_the_same
            }:
                self.renames[opinion.id] = renames
            changes = {change for fate in heirs.values() for change in fate.changes}
            if changes and opinion.verdict == "approve":
                self.changes[opinion.id] = changes

    def _relevant(self, records: Sequence[Record]) -> list[Opinion]:
        """Those that may be on the present version, and each author's latest.

        A comment that was replaced must still be seen to have the version of its replacement.
        """
        standing = {record.id for record in in_force(records)}
        latest: dict[object, Opinion] = {}
        found: dict[str, Opinion] = {}
        for each in records:
            if isinstance(each, Opinion) and (each.id in standing or each.verdict == "comment"):
                now = self.graph.declarations.get(self.succession.subject(each.name, each.build))
                if now and each.recipe == self.graph.build.recipe:
                    latest[now.name, each.author.identity] = each
                    found |= {each.id: each} if now.shape == each.judged.shape else {}
        return list((found | {each.id: each for each in latest.values()}).values())

    def _uses(self, opinion: Opinion, is_bumped: bool) -> Iterator[Use]:
        graph, judged = self.graph, opinion.judged
        now = graph[self.succession.subject(opinion.name, opinion.build)]
        if now.names == judged.names and not is_bumped:
            return
        since = self.succession.since(opinion.build)
        versions = dict(zip(judged.names, judged.uses, strict=False))
        in_place = dict(zip(judged.names, now.names, strict=False)) if now.shape == judged.shape else {}
        for old in judged.names:
            carried = since.get(old, old)
            new = carried if carried in now.names else in_place.get(old, "")
            is_exchanged = new != old and new not in graph.own and carried not in graph.own
            if new in graph.trusted and (is_exchanged or (is_bumped and new == carried)):
                yield Use(old, versions.get(old, ""), new)

    def _fates(self, present: Present, build: str, uses: Collection[Use]) -> dict[Use, _Fate]:
        """Any use that is left out leads to another definition, which the version of its user shows."""
        since = self.succession.since(build)
        heirs = sorted(
            use for use in uses if use.old in self.retired or since.get(use.old, use.old) == use.new
        )
        fates = dict.fromkeys(heirs, _Fate())
        if differing := [use for use in heirs if not present.is_unchanged(use)]:
            underneath = Underneath(present, partial(self._definitions_at, build))

            def compare() -> list[_Fate]:
                return [
                    _Fate(underneath.has_same_content(u), frozenset(underneath.beneath_use(u)))
                    for u in differing
                ]

            now = self.graph.build.id, self.graph.standing.trust, [present.deep[use.new] for use in differing]
            key = digest_of(self.kept.seal(*self.kept.by_id.get(build, ())), now, differing)
            fates |= zip(differing, cache.remember("fates", key, list[_Fate], compare), strict=True)
        return fates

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
