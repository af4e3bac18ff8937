"""A board as a picture: where each box, label and edge is drawn."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count

from proofpress.document.board import HEIGHT, LETTER_WIDTH, PADDING, Box, lay_out
from proofpress.document.clusters import EXTERNAL, Cluster, cluster_tree
from proofpress.document.dossier import MARKS
from proofpress.document.edges import path_between
from proofpress.document.elision import code_of
from proofpress.document.entries import short_name
from proofpress.document.notes import Placement
from proofpress.document.view import Point
from proofpress.graph.graph import Graph
from proofpress.graph.model import BODY
from proofpress.graph.names import components
from proofpress.graph.walks import cycles

MOST_OPEN = 80
"""A cluster with more declarations than this shows the clusters inside it folded."""

LABEL_SIZE = 4.0
_DRAWN_HEIGHT = 0.66 * HEIGHT
_LEGIBLE, _LARGEST = 2.8, 3.4
"""Pixels to a unit."""
_ROOM = 1000, 640
_FAMILIES = {"theorem": "theorem", "axiom": "axiom", "notation": "notation", "instance": "instance"}
_FAMILIES |= dict.fromkeys(["structure", "class", "inductive"], "type")


@dataclass(eq=False)
class Shape:
    """A declaration or a cluster, by its top left corner."""

    name: str
    label: str
    x: float
    y: float
    width: float
    height: float
    is_pinned: bool
    at: Point
    """Its centre, as a pin would give it."""
    number: int | None = None
    """Of a declaration, in the order in which they are drawn."""
    family: str = ""
    status: str = ""
    mark: str = ""
    is_key: bool = False
    inside: "list[Shape]" = field(default_factory=list)
    edges: list[tuple[str, bool]] = field(default_factory=list)
    """The paths between the shapes inside, and whether each carries meaning."""
    count: int = 1
    is_folded: bool = False
    notes: list[tuple[str, float, float]] = field(default_factory=list)
    """The anchor of each, and where its mark is."""

    @property
    def folded_size(self) -> float:
        """Of its label, which then fills it."""
        return min(self.width / (0.66 * (len(self.label) + 1)), self.height / 3, 12 * LABEL_SIZE)

    def declarations(self) -> "Iterator[Shape]":
        yield from (
            [self] if self.number is not None else (d for each in self.inside for d in each.declarations())
        )


@dataclass
class Drawing:
    root: Shape
    scale: float
    """The pixels to a unit at which it opens."""
    links: dict[str, object]
    """For the script, by number: what each uses and rests on, and the keys of each target."""
    has_status: bool


def resting_on(graph: Graph, names: Collection[str]) -> dict[str, set[str]]:
    """What each rests on among them, directly or through declarations that are not among them."""

    def hidden(name: str) -> list[str]:
        return [used for used in graph.rests_on(name) if used not in names]

    def reach(name: str) -> set[str]:
        return set[str]().union(*({u} if u in names else through.get(u, ()) for u in graph.rests_on(name)))

    through: dict[str, set[str]] = {}
    for cycle in cycles(sorted({used for name in names for used in hidden(name)}), hidden):
        through |= dict.fromkeys(cycle, set[str]().union(*map(reach, cycle)))
    return {name: reach(name) - {name} for name in names}


def board_of_meaning(graph: Graph, names: Collection[str], is_flat: bool = False) -> Box:
    """With no reference from a proof."""
    tree = Cluster("", "", list(names)) if is_flat else cluster_tree(graph, names, "namespace", ())
    uses = {name: dict.fromkeys(sorted(used), BODY) for name, used in resting_on(graph, names).items()}
    return lay_out(graph, tree, {}, {}, uses)


def drawn(
    graph: Graph, board: Box, notes: Placement, folded: Collection[str] = (), keys: Collection[str] = ()
) -> Drawing:
    standing, numbers = graph.standing, count()
    has_status = bool(standing.opinions or standing.targets)

    def declaration(name: str, box: Box, x: float, y: float) -> Shape:
        each = graph[name]
        code = code_of(each, graph.modules[each.module], None) if each.kind == "notation" else None
        label = short_name(each, code) if code else components(each.plain_name)[-1]
        room = round((box.width - HEIGHT) / LETTER_WIDTH)
        status = standing.status(each) if has_status else ""
        return Shape(
            *(name, _fitted(label, room), x - box.width / 2, y - _DRAWN_HEIGHT / 2, box.width, _DRAWN_HEIGHT),
            is_pinned=box.pin is not None,
            at=(box.x, box.y),
            number=next(numbers),
            family=_FAMILIES.get(each.kind, "definition"),
            status=status,
            mark=MARKS[status][0] if status else "",
            is_key=name in keys,
            notes=[(name, x - box.width / 2, y - _DRAWN_HEIGHT / 2)] * bool(notes.on.get(name)),
        )

    def shape(box: Box, x: float, y: float) -> Shape:
        if isinstance(box.subject, str):
            return declaration(box.subject, box, x, y)
        inside = {item: shape(item, x + item.x, y + item.y) for item in box.from_the_bottom()}
        label = "outside the project" if box.subject.key == EXTERNAL else box.subject.label
        total = sum(each.count for each in inside.values())
        for each in inside.values() if total > MOST_OPEN and len(inside) > 1 else ():
            each.is_folded = each.number is None
        # Half of its padding, so that there is room for edges between clusters.
        width, height = box.width - PADDING, box.height - PADDING / 4
        return Shape(
            *(
                box.subject.key,
                _fitted(label, int(width / LETTER_WIDTH) - 2),
                x - width / 2,
                y - box.height / 2,
                width,
                height,
            ),
            is_pinned=box.pin is not None,
            at=(box.x, box.y),
            inside=list(inside.values()),
            edges=[
                (path_between(inside[a], inside[b], inside.values()), means)
                for a in inside
                for b, means in a.uses.items()
            ],
            count=total,
            notes=[
                (f"note:{note}", x + _within(at[0], width), y + _within(at[1], height))
                for number, (note, where) in enumerate(notes.within.get(box.subject.key, ()))
                for at in [(not box.inside[0].place and where) or (5 * number + 3 - width / 2, height)]
            ],
            is_folded=box.subject.key in folded,
        )

    root = shape(board, 0, 0)
    fit = min(_ROOM[0] / root.width, _ROOM[1] / root.height, _LARGEST)
    is_overview = root.count > MOST_OPEN and any(_opens_folded(root))
    return Drawing(root, fit if is_overview else max(fit, _LEGIBLE), _links(graph, root), has_status)


def _opens_folded(shape: Shape) -> Iterator[bool]:
    for each in shape.inside:
        yield each.is_folded
        yield from () if each.is_folded else _opens_folded(each)


def _links(graph: Graph, root: Shape) -> dict[str, object]:
    numbers = {each.name: each.number for each in root.declarations()}
    rests = resting_on(graph, numbers)

    def numbered(names: Collection[str]) -> list[int | None]:
        return [numbers[name] for name in sorted(names) if name in numbers]

    keys: Mapping[str, Collection[str]] = graph.standing.keys
    return {
        "uses": [numbered(graph[name].uses) for name in numbers],
        "rests": [numbered(rests[name]) for name in numbers],
        "keys": {numbers[name]: numbered(keys[name]) for name in numbers if name in keys},
        "former": sorted((old, numbers[new]) for old, new in graph.standing.former.items() if new in numbers),
    }


def _within(offset: float, extent: float) -> float:
    """A note's mark stays inside its cluster, which does not grow for it."""
    return max(3 - extent / 2, min(extent / 2 - 3, offset))


def _fitted(label: str, room: int) -> str:
    return label if len(label) <= room else label[: max(room - 1, 1)] + "…"
