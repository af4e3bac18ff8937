"""A project's builds over time, and the differences between them."""

import functools
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import TypeVar

from proofpress.base import cache
from proofpress.base.digest import digest_of
from proofpress.base.errors import InputError, did_you_mean, nearest, some_of
from proofpress.document.comparison import Comparison, Diff, TargetChange, narrowed
from proofpress.document.posts import published
from proofpress.document.timeline import Event, Look, Moment, events
from proofpress.graph.graph import Graph
from proofpress.graph.library import Library
from proofpress.graph.lineage import Names, inverse
from proofpress.graph.posts import PostInfo
from proofpress.graph.records import Author, Opinion
from proofpress.graph.standing import Standing
from proofpress.operations.project import Loaded, Project
from proofpress.review.kept import Record

T = TypeVar("T")

PRESENT = "present"


def history(project: Project) -> list[Moment]:
    """The builds, newest first, each with its differences from the one before."""
    return Historian(project.current_or_newest()).moments()


def posts_of(project: Project, loaded: Loaded) -> list[PostInfo]:
    """Newest first, with the names of a build."""
    return published(
        project.review.posts()[0], lambda name, build: loaded.binding.succession.subject(name, build)
    )


def activity(project: Project, name: str | None = None) -> list[Event]:
    """What was recorded and kept, newest first. A name may be one that is gone, or a former one."""
    loaded = project.current_or_newest()
    found = events(loaded.graph.standing, Historian(loaded).moments(), posts_of(project, loaded))
    if name is None:
        return found
    is_known = any(name in event.names for event in found)
    name = loaded.graph.follow(name) or (name if is_known else loaded.graph.resolve(name))
    return [event for event in found if name in event.names]


def diff(
    project: Project,
    before: str | None = None,
    after: str | None = None,
    *,
    target: str | None = None,
    reviewer: str | None = None,
) -> Diff:
    """By default, from the newest other kept build to the project as it is.

    With `reviewer`, it starts at the build of their last opinion. With `target`, only what that theorem
    rests on is reported, and only opinions on its review set count.
    """
    loaded = project.past(after) if after else project.current_or_newest()
    graph, historian = loaded.graph, Historian(loaded)
    chosen = None if target is None else graph.reviewable(graph.follow(target) or target)
    if reviewer is not None and not (before := _last_opinion(graph, reviewer, chosen).build):
        raise InputError(f"No kept build is as old as the last opinion of {reviewer}.")
    record = project.kept.find(before) if before else historian.previous()
    names = loaded.binding.succession.since(record.id)
    found = historian.diff(record, None, names, [chosen] if chosen else graph.standing.targets)
    return narrowed(found, graph.tcb(graph.review_set(chosen))) if chosen else found


def _last_opinion(graph: Graph, reviewer: str, target: str | None) -> Opinion:
    latest = _latest(graph.standing, graph.review_set(target) if target else graph.standing.opinions_ever)
    name = " ".join(reviewer.split())
    if found := latest.get(Author(name).identity) or latest.get(Author(name, is_agent=True).identity):
        return found
    hint = did_you_mean(nearest(name, {each.by for each in latest.values()}))
    raise InputError(f"{name} has given no opinion{f' on what {target} rests on' * bool(target)}.{hint}")


def _latest(standing: Standing, names: Iterable[str]) -> dict[tuple[str, bool], Opinion]:
    """Each author's."""
    given = (each for name in names for each in standing.opinions_ever.get(name, ()))
    return {each.author.identity: each for each in sorted(given, key=lambda each: (each.at, each.id))}


class Historian:
    """Compares kept builds with each other, and with one that is loaded. `None` stands for that one."""

    def __init__(self, loaded: Loaded) -> None:
        self.loaded = loaded
        self.graph = loaded.graph
        self.kept = loaded.binding.kept
        self.succession = loaded.binding.succession
        self._side = functools.lru_cache(2)(self._side_of)

    def gaps(self) -> list[str]:
        return [f"{cause} Renames across that build may not be followed." for cause in self.kept.all_damage()]

    def previous(self) -> Record:
        """The newest kept build before the loaded one."""
        records = list(self.kept.records.values())
        start = records.index(self.loaded.record) if self.loaded.past and self.loaded.record else 0
        if found := self._whole(records[start:], self.graph.build.id):
            return found
        damage = some_of(self.gaps())
        raise InputError(f"No other build is kept whole. Run `proofpress keep` before a change.{damage}")

    def moments(self) -> list[Moment]:
        records, build = self.kept.records, self.graph.build
        found: dict[str, Moment] = {}
        older: list[Record] = []
        for key, record in reversed(records.items()):
            parents = [name for name in record.predecessors if name in records]
            if parents and all(records[name].id == record.id for name in parents):
                again = found[key] = found[parents[0]]
                again.commit = record.commit if not again.commit or again.commit.dirty else again.commit
            else:
                nearest_first = sorted((records[name] for name in parents), key=lambda each: each.at)[::-1]
                before = self._whole(
                    chain(nearest_first, reversed(older) if record.predecessors else ()), record.id
                )
                found[key] = self._moment(key, before, record, [records[name].id for name in parents])
            older.append(record)
        heads = [records[name].id for name in self.kept.newest]
        if heads and build.id not in heads:
            found[PRESENT] = self._moment(PRESENT, self._whole(records.values(), build.id), None, heads)
        return [moment for key, moment in reversed(found.items()) if moment.key == key]

    def looks(self, target: str, members: Iterable[str]) -> list[Look]:
        """Of each person who last judged one of the members on another build."""
        latest = _latest(self.graph.standing, members).values()
        behind = (each for each in latest if not each.agent and each.build not in ("", self.graph.build.id))
        return [Look(by=e.by, at=e.at, build=e.build, change=self._since(e.build, target)) for e in behind]

    def diff(self, before: Record, after: Record | None, names: Names, targets: Sequence[str]) -> Diff:
        def compute(comparison: Comparison) -> Diff:
            return comparison.diff(name for name in targets if name in comparison.now)

        return self._remembered(before, after, names, targets, Diff, compute)

    def _since(self, build: str, target: str) -> TargetChange | None:
        if (record := self._whole(self.kept.by_id.get(build, ()), "")) is None:
            return None
        names = self.succession.since(build)
        return self._remembered(record, None, names, target, TargetChange, lambda each: each.target(target))

    def _whole(self, records: Iterable[Record], other_than: str) -> Record | None:
        return next((each for each in records if each.id != other_than and not self.kept.damage(each)), None)

    def _moment(self, key: str, before: Record | None, record: Record | None, parents: list[str]) -> Moment:
        build = record or self.graph.build
        moment = Moment(
            key=key,
            id=build.id,
            at=record.at if record else None,
            commit=build.commit,
            toolchain=build.toolchain,
            predecessors=parents,
            damage=self.kept.damage(record) if record else "",
        )
        if before and not moment.damage:
            onward, earlier = self.succession.since(build.id), self.succession.since(before.id)
            then = inverse(onward)
            moment.targets = {
                then.get(name, name): name
                for name in self.graph.standing.targets
                if name in then or name not in onward
            }
            moment.diff = found = self.diff(
                before, record, self.succession.across(before, build), [*moment.targets]
            )
            names = (
                *found.added,
                *found.changed,
                *found.reworded,
                *found.assumptions,
                *(new for _, new in found.renamed),
            )
            touched = [*(onward.get(n, n) for n in names), *(earlier.get(n, n) for n in found.removed)]
            moment.touched = [*dict.fromkeys([*touched, *(each.name for each in found.library)])]
        return moment

    def _remembered(
        self,
        before: Record,
        after: Record | None,
        names: Names,
        question: object,
        shape: type[T],
        answer: Callable[[Comparison], T],
    ) -> T:
        def compute() -> T:
            (then, old), (now, new) = self._side(before.id), self._side(after.id if after else None)
            return answer(Comparison(then, now, names, (old, new)))

        build, stand_in = self.graph.build, self.loaded.record
        present = build.id, build.roots, build.sources, stand_in and self.kept.seal(stand_in)
        sides = [self.kept.seal(*self.kept.by_id[each.id]) if each else present for each in (before, after)]
        key = digest_of(sides, sorted(names.items()), question, self.graph.standing.trust)
        return cache.remember("differences", key, shape, compute)

    def _side_of(self, build: str | None) -> tuple[Graph, Library]:
        if build is None:
            return self.graph, self.loaded.library
        whole = [each for each in self.kept.by_id[build] if not self.kept.damage(each)] or self.kept.by_id[
            build
        ]
        return Graph(self.kept.build(whole[0]), Standing(trust=self.graph.standing.trust)), self.kept.library(
            *whole
        )
