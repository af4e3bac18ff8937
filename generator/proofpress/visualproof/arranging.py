"""Orders a view as VisualProof's board does, and places its notes by that tool's rules."""

import functools
from collections.abc import Callable, Collection, Iterator, Mapping
from math import cos, hypot, radians, sin
from statistics import fmean

from proofpress.document.arranging import Arranger
from proofpress.document.board import Box, height_order, stack
from proofpress.document.clusters import Cluster, cluster_tree
from proofpress.document.notes import Placement, drawn_home
from proofpress.document.scope import Scope
from proofpress.document.view import Clustering, Point, Prose
from proofpress.graph.graph import Graph
from proofpress.graph.names import is_under
from proofpress.graph.records import KeyMark, Opinion, TargetMark
from proofpress.review.folder import PROJECT_VIEW
from proofpress.visualproof.files import SiteFiles
from proofpress.visualproof.memory import Memory, remembered
from proofpress.visualproof.views import SiteNote, SiteView, Spot, Trace

_OUR_LAYOUT = "VisualProof kept no layout that fits this view, so it is ordered by Proofpress's own."
_LOOSE_RADIUS = 8


class SiteArranger(Arranger):
    def __init__(self, files: SiteFiles) -> None:
        self.files = files

    def rearrange(self, graph: Graph, scope: Scope, board: Box, gaps: list[str]) -> None:
        memory = remembered(self.files, graph, scope)
        gaps += [_OUR_LAYOUT] * (memory is None and isinstance(scope.view, SiteView))
        _restack(board, memory, (0, 0))

    def place(self, graph: Graph, notes: Mapping[str, Prose], scope: Scope, board: Box) -> Placement:
        placer = _Placer(graph, scope, board, remembered(self.files, graph, scope))
        ours = {key: note for key, note in notes.items() if isinstance(note, SiteNote) and placer.shows(note)}
        placement = Placement()
        for key, note in ours.items():
            name = graph.follow(note.declaration) if note.declaration else None
            if name and name in scope.printed:
                placement.on[name].append(key)
            elif inside := placer.inside(note, name):
                placement.within[inside[0]].append((key, inside[1]))
            else:
                placement.open_with(key, placer.outside(note, name), "" if name else note.declaration)
        for keys in placement.on.values():
            keys.sort(key=lambda key: height_order(*ours[key].at or (0, 0)))
        return placement

    def authors(self, graph: Graph, scope: Scope, notes: list[Prose]) -> list[str]:
        """The people who left a trace on it, by their first."""
        traces = [trace for each in (scope.view, *notes) for trace in getattr(each, "traces", ())]
        traces += [
            Trace(by=each.by, agent=each.agent, at=each.at)
            for each in graph.standing.records
            if isinstance(each, Opinion | TargetMark | KeyMark) and each.name in scope.printed
        ]
        return [*dict.fromkeys(t.by for t in sorted(traces, key=lambda t: t.at) if t.by and not t.agent)]


def _centre(subject: str | Cluster, memory: Memory) -> Point:
    if isinstance(subject, str):
        return memory.nodes[subject][:2]
    if circle := memory.clusters.get(subject.key):
        return circle[:2]
    points = [memory.nodes[name] for cluster in subject.descendants() for name in cluster.names]
    return fmean(x for x, *_ in points), fmean(y for _, y, _ in points)


def _restack(box: Box, memory: Memory | None, origin: Point) -> None:
    """Its dots lie too close for our labels, so each cluster is set in rows again, in the same order."""
    for item in box.inside:
        x, y = _centre(item.subject, memory) if memory else (item.x + origin[0], item.y + origin[1])
        item.place = item.pin or (x - origin[0], y - origin[1])
        if item.inside:
            _restack(item, memory, (x, y))
    stack(box, [(item, list(item.uses)) for item in box.from_the_bottom()])


class _Placer:
    def __init__(self, graph: Graph, scope: Scope, board: Box, memory: Memory | None) -> None:
        self.graph, self.scope, self.board, self.memory = graph, scope, board, memory
        self.mode = scope.view.clustering
        self.members = scope.printed | scope.counted
        self._clusters: Callable[[Clustering], Collection[str]] = functools.cache(
            lambda mode: {each.key for each in cluster_tree(graph, graph.own, mode, ()).descendants()}
        )

    def shows(self, note: SiteNote) -> bool:
        view = self.scope.view
        if note.view:
            return note.view == self.scope.view_id
        if self.scope.view_id == PROJECT_VIEW:
            return True
        if isinstance(view, SiteView) and note.id in (*view.added, *view.removed):
            return note.id not in view.removed
        if note.declaration and (name := self.graph.follow(note.declaration)):
            is_here = name in self.members
        else:
            modes: list[Clustering] = [self.mode, "module" if self.mode == "namespace" else "namespace"]
            homes = ((mode, home[0]) for mode in modes if (home := self._home(note, mode)))
            is_here = any(self._holds(key, mode == "module") for mode, key in [*homes][:1])
        links = (link for link in self.graph.standing.links if any(link.sha == f.file for f in note.files))
        return is_here or any(
            self._holds(link.name, link.is_module) if link.is_namespace else link.name in self.members
            for link in links
        )

    def inside(self, note: SiteNote, name: str | None) -> tuple[str, Point | None] | None:
        """The cluster that it stands in, and where. `name` is its declaration, if that is still there."""
        if (note.declaration and not (name and note.view)) or name in self.members:
            return None
        homes = note.spots.get(self.mode, Spot()).within if note.view else [self._home(note, self.mode)]
        for key, x, y in filter(None, homes):
            drawn, is_own = drawn_home(self.graph, key, self.scope.printed, self.board.cluster) or ("", False)
            if drawn and (is_own or not note.view):
                radius = self._radius(drawn)
                scale = min(1, radius / (hypot(x, y) or 1)) if note.view else radius
                return drawn, (x * scale, y * scale)
        return None

    def outside(self, note: SiteNote, name: str | None) -> Point | None:
        """Where it stands at the top level, if that is known."""
        spot = note.spots.get(self.mode, Spot())
        if note.view and spot.world and (name or not note.declaration):
            return spot.world
        if not self.memory:
            return None
        circles = [(*(item.place or (0, 0)), self._reach(item)) for item in self.board.inside]
        x = (min(x - r for x, _, r in circles) + max(x + r for x, _, r in circles)) / 2
        y = (min(y - r for _, y, r in circles) + max(y + r for _, y, r in circles)) / 2
        reach = max(hypot(each[0] - x, each[1] - y) + each[2] for each in circles)
        radius, angle = reach + max(12, 0.03 * reach), radians(spot.ring or 0)
        return x + radius * sin(angle), y - radius * cos(angle)

    def _home(self, note: SiteNote, mode: Clustering) -> tuple[str, float, float] | None:
        return next(
            (each for each in note.spots.get(mode, Spot()).within if each[0] in self._clusters(mode)), None
        )

    def _holds(self, prefix: str, is_module: bool) -> bool:
        return any(is_under(self.graph[name].module if is_module else name, prefix) for name in self.members)

    def _reach(self, item: Box) -> float:
        return self._radius(item.cluster.key) if item.inside else _LOOSE_RADIUS

    def _radius(self, key: str) -> float:
        if self.memory and key in self.memory.clusters:
            return self.memory.clusters[key][2]
        return next(box.height / 2 for box in _clusters_in(self.board) if box.cluster.key == key)


def _clusters_in(box: Box) -> Iterator[Box]:
    yield box
    yield from (inner for item in box.inside if item.inside for inner in _clusters_in(item))
