"""Lays a view out: nested boxes, in which what is used lies below its users.

Inside a cluster, items fill rows from the bottom in the order of the sources, as far as what they use
allows. So a document that nobody has arranged reads as its author wrote it.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import reduce
from math import sqrt
from operator import or_

from proofpress.document.clusters import Cluster
from proofpress.document.view import Point
from proofpress.graph.graph import Graph
from proofpress.graph.model import MEANING
from proofpress.graph.names import components

HEIGHT = 10.0
GAP = 4.0
PADDING = 8.0
LETTER_WIDTH = 2.4


@dataclass(eq=False)
class Box:
    """A declaration or a cluster. Its centre is measured from that of its parent; y grows downwards."""

    subject: str | Cluster
    first: int
    """The place in the sources of its first declaration."""
    width: float = 0.0
    height: float = HEIGHT
    x: float = 0.0
    y: float = 0.0
    pin: Point | None = None
    place: Point | None = None
    """Where it stands on a board of dots, which leaves no room for labels. This then decides its turn."""
    inside: "list[Box]" = field(default_factory=list)
    uses: "dict[Box, bool]" = field(default_factory=dict)
    """The siblings that it uses, but for those that follow from others; and whether its meaning does."""

    @property
    def cluster(self) -> Cluster:
        assert isinstance(self.subject, Cluster)
        return self.subject

    @property
    def turn(self) -> tuple[float, float]:
        return height_order(*self.place or (self.x, self.y))

    @property
    def is_fixed(self) -> bool:
        return self.pin is not None and self.place is None

    def from_the_bottom(self) -> "list[Box]":
        return sorted(self.inside, key=lambda box: box.turn)


Weight = tuple[int, int]
"""How many references two items have by statement or body, and how many in all."""


def height_order(x: float, y: float) -> tuple[float, float]:
    """Lowest first, and left to right where they are level to a tenth of a unit."""
    return -((y * 10 + 0.5) // 1), (x * 10 + 0.5) // 1


def lay_out(
    graph: Graph,
    root: Cluster,
    pins: Mapping[str, Point],
    cluster_pins: Mapping[str, Point],
    uses: Mapping[str, Mapping[str, int]] | None = None,
) -> Box:
    """`uses` stands in for the sites of each declaration's references."""
    paths: dict[str, tuple[Box, ...]] = {}

    def boxed(cluster: Cluster, above: tuple[Box, ...]) -> Box:
        box = Box(cluster, 0, pin=cluster_pins.get(cluster.key))
        for name in graph.in_source_order(cluster.names):
            width = HEIGHT + LETTER_WIDTH * len(components(name)[-1])
            box.inside.append(Box(name, graph.position[name], width, pin=pins.get(name)))
            paths[name] = (*above, box, box.inside[-1])
        box.inside += [boxed(child, (*above, box)) for child in cluster.children]
        box.first = min((item.first for item in box.inside), default=0)
        return box

    def arrange(box: Box) -> None:
        for item in box.inside:
            if item.inside:
                arrange(item)
        _arrange(box, edges[box])

    board = boxed(root, ())
    edges = _edges_between_siblings(uses or {name: graph[name].uses for name in paths}, paths)
    arrange(board)
    return board


def _edges_between_siblings(
    uses: Mapping[str, Mapping[str, int]], paths: Mapping[str, tuple[Box, ...]]
) -> dict[Box, dict[tuple[Box, Box], Weight]]:
    """Each reference, as one between the two items of the innermost cluster that holds both ends."""
    edges: dict[Box, dict[tuple[Box, Box], Weight]] = defaultdict(dict)
    for name, path in paths.items():
        for used, sites in uses[name].items():
            if used != name and (other := paths.get(used)):
                depth = next(depth for depth, box in enumerate(path) if box is not other[depth])
                siblings = edges[path[depth - 1]]
                meaning, total = siblings.get((other[depth], path[depth]), (0, 0))
                siblings[other[depth], path[depth]] = meaning + bool(sites & MEANING), total + 1
    return edges


def _ordered(items: list[Box], edges: Mapping[tuple[Box, Box], Weight]) -> list[tuple[Box, list[Box]]]:
    """Each item after those that it uses, which come with it. A cycle loses its weakest reference."""
    import rustworkx

    def graph_of(pairs: list[tuple[int, int]]) -> "rustworkx.PyDiGraph[Box, None]":
        made: rustworkx.PyDiGraph[Box, None] = rustworkx.PyDiGraph()
        made.add_nodes_from(items)
        made.add_edges_from_no_data(pairs)
        return made

    index = {box: position for position, box in enumerate(items)}

    def strength(edge: tuple[Box, Box]) -> tuple[bool, bool, int, int, bool]:
        meaning, total = edges[edge]
        between_declarations = not edge[0].inside and not edge[1].inside
        return between_declarations, meaning > 0, meaning, total, edge[0].first < edge[1].first

    pairs = [(index[used], index[user]) for used, user in sorted(edges, key=strength, reverse=True)]
    cycle_of = {
        n: c
        for c, nodes in enumerate(rustworkx.strongly_connected_components(graph_of(pairs)))
        for n in nodes
    }
    acyclic = graph_of([(used, user) for used, user in pairs if cycle_of[used] != cycle_of[user]])
    for used, user in pairs:
        if cycle_of[used] == cycle_of[user] and not rustworkx.has_path(acyclic, user, used):
            acyclic.add_edge(used, user, None)
    order = rustworkx.lexicographical_topological_sort(acyclic, key=lambda box: f"{box.first:09}")
    return [(box, list(acyclic.predecessors(index[box]))) for box in order]


def _rows(order: list[tuple[Box, list[Box]]]) -> Iterator[list[Box]]:
    """From the bottom. A row ends when it is full, or when the next item uses something in it."""
    limit = max(200.0, 2 * sqrt(sum((box.width + GAP) * (box.height + GAP) for box, _ in order)))
    row: list[Box] = []
    width = 0.0
    blocked: set[Box] = set()
    for box, used in order:
        must_rise = not blocked.isdisjoint(used)
        if box.is_fixed:
            # What uses a pinned item still comes after whatever that item uses.
            blocked |= {box} if must_rise else set()
            continue
        if row and (must_rise or width + box.width > limit):
            yield row
            row, width, blocked = [], 0.0, set()
        row.append(box)
        blocked.add(box)
        width += box.width + GAP
    if row:
        yield row


def _connect(order: list[tuple[Box, list[Box]]], edges: Mapping[tuple[Box, Box], Weight]) -> None:
    """A reference from a proof never stands in for one that carries meaning."""
    bit = {box: 1 << index for index, (box, _) in enumerate(order)}
    beneath: dict[Box, int] = {}
    means: dict[Box, int] = {}
    for box, used in order:
        meant = [each for each in used if edges[each, box][0]]
        by_any, by_meaning = (
            reduce(or_, map(beneath.__getitem__, used), 0),
            reduce(or_, map(means.__getitem__, meant), 0),
        )
        direct = {each: False for each in used if not by_any & bit[each]}
        direct |= {each: True for each in meant if not by_meaning & bit[each]}
        box.uses = dict(sorted(direct.items(), key=lambda edge: edge[0].first))
        beneath[box] = reduce(or_, map(bit.__getitem__, used), by_any)
        means[box] = reduce(or_, map(bit.__getitem__, meant), by_meaning)


def _arrange(cluster: Box, edges: Mapping[tuple[Box, Box], Weight]) -> None:
    order = _ordered(cluster.inside, edges)
    _connect(order, edges)
    stack(cluster, order)


def stack(cluster: Box, order: list[tuple[Box, list[Box]]]) -> None:
    """Sets its items in rows, in an order that gives each with those that it uses."""
    rows = list(_rows(order))
    pinned = [box for box in cluster.inside if box.is_fixed]
    for box in pinned:
        box.x, box.y = box.pin or (0, 0)
    pinned.sort(key=lambda box: box.x - box.width / 2)
    heights = [max(box.height for box in row) for row in rows]
    bottom = (sum(heights) + GAP * (len(rows) - 1)) / 2
    for row, height in zip(rows, heights, strict=True):
        y = bottom - height / 2
        obstacles = [box for box in pinned if abs(box.y - y) < (box.height + height) / 2]
        left = -(sum(box.width + GAP for box in row) - GAP) / 2
        for box in row:
            for obstacle in obstacles:
                if abs(left + box.width / 2 - obstacle.x) < (box.width + obstacle.width) / 2:
                    left = obstacle.x + obstacle.width / 2 + GAP
            box.x, box.y = left + box.width / 2, y
            left += box.width + GAP
        bottom -= height + GAP
    # A cluster grows around its centre, so that pins stay where they were put.
    cluster.width = 2 * (PADDING + max((abs(box.x) + box.width / 2 for box in cluster.inside), default=0))
    cluster.height = 2 * (PADDING + max((abs(box.y) + box.height / 2 for box in cluster.inside), default=0))
