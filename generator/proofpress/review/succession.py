"""Follows names from every kept build, through those after it, to one build."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import msgspec

from proofpress.base import cache
from proofpress.base.digest import digest_of
from proofpress.graph.graph import Graph
from proofpress.graph.lineage import Names, chained, joined, renaming, settled
from proofpress.graph.model import Build
from proofpress.graph.records import Move
from proofpress.graph.renames import Step, step_between
from proofpress.graph.walks import closure
from proofpress.review.blobs import DamagedError
from proofpress.review.kept import KeptBuilds, Record

_PRESENT = "."


class Vanished(NamedTuple):
    """A declaration, as the last build that had it knew it."""

    record: Record
    name: str
    is_unread: bool
    """Whether the next build merely did not read its module."""


class Succession:
    """A damaged build is passed over, so the most that it can cost is a rename."""

    def __init__(self, kept: KeptBuilds, graph: Graph, moves: Sequence[Move]) -> None:
        self.kept = kept
        self.graph = graph
        self.build = graph.build
        self._moves = moves
        self._forbidden = {(move.name, move.to) for move in moves if not move.on}
        self._since: dict[str, Names] = {}
        self._steps: dict[tuple[str, str], Step] = {}
        self.steps: list[tuple[Record, Step, str]] = []
        """Newest first, each between its first record and the id of its second build."""
        self._onward = {_PRESENT: self._moved_at(self.build.id)}
        self._newest = {record.id: name for name, record in reversed(kept.records.items())}
        for name, record in kept.records.items():
            paths = [] if record.id == self.build.id else self._paths(record, self._next(name))
            onward = joined(paths, graph.declarations, record.id) if paths else {}
            self._onward[name] = chained(self._moved_at(record.id), onward)

    def since(self, build: str) -> Names:
        """What the names of a build are called now. They stay if it is not kept."""
        if build not in self._since:
            node = _PRESENT if build == self.build.id else self._newest.get(build, "")
            self._since[build] = settled(self._onward.get(node, {}), self.graph.declarations)
        return self._since[build]

    def since_unkept(self, build: Build, relatives: Sequence[str]) -> Names:
        """Likewise for a build that may not be kept. `relatives` are the records that were newest then."""
        if build.id in self._newest or build.id == self.build.id:
            return self.since(build.id)
        paths = self._paths(build, [_PRESENT, *(name for name in relatives if name in self._onward)])
        return settled(joined(paths, self.graph.declarations, build.id), self.graph.declarations)

    def subject(self, name: str, build: str) -> str:
        """The declaration that now holds what was said of a name. It may have been attached by hand."""
        name = self.since(build).get(name, name)
        for _ in self._attached:
            name = name if name in self.graph.declarations else self._attached.get(name, name)
        return name

    def carried(self, build: str) -> Names:
        """Each name of a build whose subject is now another."""
        subjects = {name: self.subject(name, build) for name in (*self.since(build), *self._attached)}
        return {name: subject for name, subject in subjects.items() if name != subject}

    def across(self, before: Record, after: Record | Build) -> Names:
        """From a kept build to one that follows it."""
        return chained(renaming(self._step(before, after).names, before.id), self._moved_at(after.id))

    @cached_property
    def former(self) -> Names:
        """What each name that is gone is called now, by the newest build that had it."""
        present = self.graph.declarations
        names = dict(self._attached)
        for onward in {id(each): each for each in reversed(self._onward.values())}.values():
            names |= {old: new for old, new in onward.items() if new in present}
        return {old: new for old, new in names.items() if old not in present and new in present}

    @cached_property
    def former_modules(self) -> Names:
        modules: Names = {}
        for _, step, _ in reversed(self.steps):
            modules = chained(modules, step.modules)
        return {old: new for old, new in modules.items() if old not in self.graph.modules}

    @cached_property
    def vanished(self) -> Mapping[str, Vanished]:
        """By the name that their records go by now."""
        found: dict[str, Vanished] = {}
        for record, step, _ in self.steps:
            for name in (*step.gone, *step.unread):
                now = self.since(record.id).get(name, name)
                found.setdefault(now, Vanished(record, name, name in step.unread))
        return found

    @cached_property
    def _attached(self) -> Names:
        moves = (move for move in self._moves if move.on and not move.renames)
        return {
            self.since(move.build).get(move.name, move.name): self.since(move.build).get(move.to, move.to)
            for move in moves
        }

    @cached_property
    def _successors(self) -> Mapping[str, list[str]]:
        successors = defaultdict(list)
        for name, record in self.kept.records.items():
            for predecessor in record.predecessors:
                successors[predecessor].append(name)
        return successors

    def _moved_at(self, build: str) -> Names:
        pairs = (
            pair for move in self._moves if move.on and move.build == build for pair in move.renames.items()
        )
        return {old: new for old, new in pairs if (old, new) not in self._forbidden}

    def _next(self, name: str) -> list[str]:
        """Its successors, and what follows any that is damaged or was read with other roots."""
        records = self.kept.records

        def after(node: str) -> list[str]:
            return self._successors.get(node) or [_PRESENT]

        def is_alike(node: str) -> bool:
            if node == _PRESENT:
                return True
            try:
                self._step(records[name], records[node])
            except DamagedError:
                return False
            return records[node].inputs.roots == records[name].inputs.roots

        beyond = closure(after(name), lambda node: () if is_alike(node) else after(node))
        return sorted({*after(name), *filter(is_alike, beyond)})

    def _paths(self, before: Record | Build, nodes: Sequence[str]) -> list[Names]:
        paths = []
        for node in nodes:
            after = self.kept.records.get(node, self.build)
            try:
                step = self._step(before, after)
            except DamagedError:
                continue
            self.steps += [(before, step, after.id)] if isinstance(before, Record) else []
            paths.append(chained(renaming(step.names, before.id), self._onward[node]))
        return paths

    def _step(self, before: Record | Build, after: Record | Build) -> Step:
        if (ends := (before.id, after.id)) not in self._steps:
            self._steps[ends] = Step() if before.id == after.id else self._compared(before, after)
        return self._steps[ends]

    def _compared(self, before: Record | Build, after: Record | Build) -> Step:
        """Only the modules that differ are unpacked, and only once."""
        same = set(self._digests(before)).intersection(self._digests(after))
        key = digest_of(cache.code_digest("graph"), self._seal(before, same), self._seal(after, same))
        step = cache.remember(
            "steps", key, Step, lambda: step_between(self._part(before, same), self._part(after, same))
        )
        for old, _ in self._forbidden.intersection(step.names.items()):
            del step.names[old]
            step.gone.append(old)
        return step

    def _digests(self, side: Record | Build) -> list[str]:
        return self.kept.digests(side) if isinstance(side, Record) else side.digests

    def _seal(self, side: Record | Build, same: set[str]) -> object:
        return (
            side.id,
            side.roots,
            side.sources if isinstance(side, Build) else self.kept.seal_of_part(side, same),
        )

    def _part(self, side: Record | Build, same: set[str]) -> Build:
        if isinstance(side, Record):
            return self.kept.build(side, without=same)
        modules = [m for m, digest in zip(side.modules, side.digests, strict=True) if digest not in same]
        return msgspec.structs.replace(side, modules=modules)
