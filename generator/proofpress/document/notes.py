"""Where each note stands in a view: after a declaration, in a cluster, or at the start."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from proofpress.document.clusters import Cluster
from proofpress.document.following import module_now, namespace_now
from proofpress.document.view import Point, Prose
from proofpress.graph.graph import Graph
from proofpress.graph.names import is_under


@dataclass
class Placement:
    """Each list holds the ids of notes."""

    on: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    within: dict[str, list[tuple[str, Point | None]]] = field(default_factory=lambda: defaultdict(list))
    """By a cluster's key, with where each lies if that is known. The empty key is the start."""
    gaps: list[str] = field(default_factory=list)

    @property
    def shown(self) -> list[str]:
        within = (note for notes in self.within.values() for note, _ in notes)
        return [*(note for notes in self.on.values() for note in notes), *within]

    def open_with(self, note: str, at: Point | None, missing: str) -> None:
        """`missing` is what it stands on, if anything."""
        self.within[""].append((note, at))
        if missing:
            self.gaps.append(f"The note {note} is on {missing}, which is not here, so it opens the document.")


def attached(graph: Graph, notes: Mapping[str, Prose]) -> dict[str, list[str]]:
    """By declaration, the notes on it that belong to no one view."""
    found = defaultdict(list)
    for note_id, note in notes.items():
        if note.declaration and not note.view and (name := graph.follow(note.declaration)):
            found[name].append(note_id)
    return dict(found)


def place(
    graph: Graph,
    notes: Mapping[str, Prose],
    view: str,
    is_whole: bool,
    printed: Collection[str],
    tree: Cluster,
) -> Placement:
    """A note that belongs to no one view is shown where its subject is, and always in the whole project's."""
    placement = Placement()
    for note_id, note in notes.items():
        if note.view not in ("", view):
            continue
        name = graph.follow(note.declaration) if note.declaration else None
        home = drawn_home(graph, note.cluster, printed, tree) if note.cluster else None
        if name in printed and name:
            placement.on[name].append(note_id)
        elif home:
            placement.within[home[0]].append((note_id, note.at if home[1] else None))
        elif note.view or is_whole:
            subject = note.declaration or note.cluster
            placement.open_with(note_id, None if subject else note.at, subject)
    return placement


def drawn_home(graph: Graph, key: str, printed: Collection[str], tree: Cluster) -> tuple[str, bool] | None:
    """The drawn cluster that stands for a namespace or module, and whether it is that one itself."""
    spaces = {namespace_now(graph, key), module_now(graph, key)}
    key = min(spaces, key=lambda each: (each == key, each))
    if not any(
        is_under(graph[name].plain_name, key) or is_under(graph[name].module, key) for name in printed
    ):
        return None
    around = ""
    for cluster in tree.descendants():
        # Its label holds those of the clusters that it merged with.
        if is_under(cluster.key, key) and len(key) > len(cluster.key) - len(cluster.label):
            return cluster.key, True
        around = max(around, cluster.key, key=len) if is_under(key, cluster.key) else around
    return around, False
