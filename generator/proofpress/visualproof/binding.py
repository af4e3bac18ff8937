"""Binds VisualProof's review to a build. Its own logs carry it through renames, so nothing is guessed."""

import contextlib
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

from msgspec import structs

from proofpress.base import cache
from proofpress.base.digest import digest_of
from proofpress.graph.graph import Graph
from proofpress.graph.library import KeptLibrary
from proofpress.graph.model import Build
from proofpress.graph.records import Judged, Opinion, Record
from proofpress.graph.standing import Standing
from proofpress.review.binding import Binding
from proofpress.review.succession import Succession
from proofpress.visualproof.files import UnreadableError
from proofpress.visualproof.lines import oldest
from proofpress.visualproof.nodes import version_of
from proofpress.visualproof.snapshots import Snapshots


class SiteBinding(Binding):
    def __init__(self, build: Build, unbound: Standing, snapshots: Snapshots) -> None:
        self.kept, self.library, self.graph = snapshots, KeptLibrary(), Graph(build, unbound)
        self._snapshots = snapshots
        former = self._former(snapshots.earlier)
        is_past = build.id in snapshots.by_id and build.id != next(iter(snapshots.by_id))
        # On a past build, what a rename has carried goes back to the name that it had then.
        self._then = former if is_past else {}
        self._versions = self._of_kernel_hashes(unbound)
        bound = {record.id: self._bound(record) for record in unbound.records}
        changed = {each.id: each for each in unbound.records if bound[each.id] is not each}
        opinions: dict[str, list[Opinion]] = {}
        for name, given in unbound.opinions.items():
            opinions.setdefault(self._name(name), []).extend(bound[each.id] for each in given)  # type: ignore[misc]
        self.graph.standing = replace(
            unbound,
            targets=tuple(map(self._name, unbound.targets)),
            keys={self._name(target): {*map(self._name, keys)} for target, keys in unbound.keys.items()},
            links=[bound[each.id] for each in unbound.links],  # type: ignore[misc]
            opinions=opinions,
            records=list(bound.values()),
            written=changed | dict(unbound.written),
            former=former,
        )

    @cached_property
    def succession(self) -> Succession:  # type: ignore[override]
        return Succession(self.kept, self.graph, self.graph.standing.moves)

    def _name(self, name: str) -> str:
        return self._then.get(name, name)

    def _former(self, earlier: dict[str, str]) -> dict[str, str]:
        """For each name that this build lacks, the one that it has for the same declaration."""
        present, names = self.graph.declarations, sorted({*earlier, *earlier.values()})
        holders = {oldest(name, earlier): name for name in names if name in present}
        heirs = {name: holders.get(oldest(name, earlier)) for name in names if name not in present}
        return {name: heir for name, heir in heirs.items() if heir}

    def _bound(self, record: Record) -> Record:
        if name := self._then.get(getattr(record, "name", "")):
            record = structs.replace(record, name=name)
        if not isinstance(record, Opinion) or (now := self.graph.declarations.get(record.name)) is None:
            return record
        is_fresh = not record.version or now.version in (None, record.version)
        is_fresh |= now.version in self._versions.get(record.version, ())
        judged = record.judged
        # What is not on record, then or now, must not show as a difference.
        shown = Judged(
            source=judged.source if now.shows_text else "",
            statement=f"{now.name} : {judged.statement.removeprefix(f'{now.name} : ')}"
            * bool(judged.statement),
            doc=judged.doc if judged.source and now.shows_text else now.doc or "",
            shape="",
            names=(),
        )
        return structs.replace(
            record, version=now.version or "" if is_fresh else record.version, judged=shown
        )

    def _of_kernel_hashes(self, unbound: Standing) -> Mapping[str, list[str]]:
        """Early logs hold a kernel hash for a version. This gives the versions that each stands for."""
        graph, snapshots = self.graph, self._snapshots
        given = (each for each in unbound.records if isinstance(each, Opinion) and each.version)
        wanted = {
            (name, each.version)
            for each in given
            if (now := graph.declarations.get(self._name(each.name))) and now.version != each.version
            for name in (now.name, unbound.as_written(each).name)
        }

        def search() -> dict[str, list[str]]:
            found: dict[str, list[str]] = {}
            seen: set[str] = set()
            for number in snapshots.entries:
                with contextlib.suppress(UnreadableError):
                    for blob in {*snapshots.manifest(number).modules.values()} - seen:
                        seen.add(blob)
                        for node in snapshots.module(blob).nodes:
                            if (node.name, node.hash) in wanted:
                                found.setdefault(node.hash, []).append(version_of(node, snapshots.earlier))
            return found

        if not wanted:
            return {}
        key = digest_of(snapshots.seal(*snapshots.records.values()), sorted(wanted))
        found = cache.remember("kernels", key, dict[str, list[str]], search)
        for name, kernel in wanted:
            if name in graph.declarations and graph[name].foreign_kernel == kernel:
                found.setdefault(kernel, []).append(graph[name].foreign_version)
        return found
