"""What was said of declarations that are gone, and that no rename has carried."""

from collections import defaultdict

from proofpress.document.entries import Entries
from proofpress.document.following import followed, named_in
from proofpress.document.timeline import Event, Lost, event_of
from proofpress.graph.graph import Graph
from proofpress.graph.records import KeyMark, LinkMark, Opinion, TargetMark
from proofpress.graph.renames import Likely, read_in
from proofpress.operations.project import Loaded, Project
from proofpress.review.kept import Record
from proofpress.review.replay import in_force


def lost(project: Project) -> list[Lost]:
    """By name, archived ones too."""
    return lost_in(project, project.current())


def lost_in(project: Project, loaded: Loaded) -> list[Lost]:
    graph, vanished = loaded.graph, loaded.binding.succession.vanished
    said = _said(graph)
    views: dict[str, list[str]] = defaultdict(list)
    for view_id, view in project.review.views.items():
        for name in sorted(named_in(followed(view, graph))) if not view.build else ():
            views[name] += [view_id] * (name in vanished and not graph.find(name))
    notes: dict[str, list[str]] = defaultdict(list)
    for note_id, note in project.review.notes.items():
        if note.declaration and not graph.follow(note.declaration):
            notes[note.declaration].append(note_id)
    found = [
        Lost(
            name=name,
            last_build=vanished[name].record.id if name in vanished else None,
            unknown=not graph.own or (name in vanished and vanished[name].is_unread),
            archived=name in graph.standing.archived,
            is_target=name in graph.standing.targets,
            said=said.get(name, []),
            views=views[name],
            notes=notes[name],
        )
        for name in sorted({*said, *notes, *(name for name in views if views[name])})
    ]
    for build in dict.fromkeys(each.last_build for each in found if each.last_build):
        group = [each for each in found if each.last_build == build]
        _describe(loaded, vanished[group[0].name].record, group)
    return found


def gone_from(graph: Graph) -> set[str]:
    """The names with opinions or marks that it lacks."""
    standing = graph.standing
    keys = (name for marked in standing.keys.values() for name in marked)
    # One that left for a library is accounted for.
    judged = standing.opinions.keys() - standing.former
    linked = (link.name for link in standing.links if not link.is_namespace)
    return {*judged, *standing.targets, *keys, *linked} - graph.declarations.keys()


def _said(graph: Graph) -> dict[str, list[Event]]:
    standing, gone = graph.standing, gone_from(graph)
    said = defaultdict(list)
    for record in in_force(standing.records) if gone else ():
        is_on = isinstance(record, Opinion) or (
            isinstance(record, TargetMark | KeyMark | LinkMark) and record.on
        )
        if is_on and (name := getattr(record, "name", "")) in gone:
            said[name].append(event_of(standing, record))
    return said


def _describe(loaded: Loaded, record: Record, group: list[Lost]) -> None:
    """Adds each one's last text, and what it may have become."""
    kept, succession = loaded.binding.kept, loaded.binding.succession
    if kept.damage(record):
        return
    before, since = Graph(kept.build(record)), succession.since(record.id)
    then, now = Entries(before, {}, {}), Entries(loaded.graph, {}, {})
    taken = {since.get(name, name) for name in before.declarations}
    new = (each for name, each in read_in(loaded.graph.build).items() if name not in taken)
    likely = Likely((each, now.judged(each.name).source) for each in new)
    for each in group:
        name = succession.vanished[each.name].name
        each.text = then.judged(name).source
        each.suggestions = likely.suggestions(before[name], each.text)
