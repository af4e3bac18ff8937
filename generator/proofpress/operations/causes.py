"""Approvals of unchanged texts that lapsed, or that a library changed beneath, grouped by cause."""

from collections import defaultdict
from dataclasses import dataclass

from proofpress.document.differences import Change, rerouted
from proofpress.document.entries import Entries
from proofpress.graph.graph import Graph
from proofpress.graph.model import NOTATION
from proofpress.graph.records import Author, Opinion
from proofpress.graph.standing import LibraryChange
from proofpress.operations.lapses import PLAIN, Lapse, lapses, last_opinion
from proofpress.operations.project import Loaded
from proofpress.operations.reviewing import targets_to_review

Reason = LibraryChange | tuple[str, str]
"""If not a library's change: `left`, `came`, `notation`, `recipe` or `edits`, and which one."""


@dataclass(frozen=True)
class SharedCause:
    library: list[LibraryChange]
    left: list[str]
    """What they no longer refer to."""
    came: list[str]
    texts: dict[str, str]
    """Of what they newly refer to or, where no reference differs, of the notation that they use."""
    other_recipe: bool
    members: dict[str, list[Change]]
    """In review order, with how Lean reads each one differently."""


def shared_causes(loaded: Loaded, author: Author, target: str | None) -> list[SharedCause]:
    """For what this author approved, and whose words they would find unchanged. The widest come first."""
    graph = loaded.graph
    members = (member for each in targets_to_review(graph, target) for member in each.members if member.read)
    behind = {
        member.name: opinion
        for member in members
        if (opinion := last_opinion(graph, author, member.name))
        and opinion.verdict == "approve"
        and (opinion.version != member.version or opinion.id in graph.standing.underneath)
    }
    affected: dict[Reason, dict[str, list[Change]]] = defaultdict(dict)
    for name, lapse in lapses(loaded, behind.values()).items():
        is_stale = behind[name].version != graph[name].version
        if not (is_stale and lapse.is_reworded):
            for reason in (*lapse.library, *(_reasons(graph, behind[name], lapse) if is_stale else ())):
                affected[reason][name] = [change for change in lapse.changes if change.what != "Refers to"]
    # Reasons that touch the same declarations are one cause.
    together: dict[tuple[str, ...], list[Reason]] = defaultdict(list)
    for reason, names in affected.items():
        together[tuple(names)].append(reason)
    causes = (_cause(loaded, reasons, affected[reasons[0]]) for reasons in together.values())
    return sorted(causes, key=lambda cause: -len(cause.members))


def _reasons(graph: Graph, opinion: Opinion, lapse: Lapse) -> list[Reason]:
    """Why an opinion on the same text is stale."""
    left, came = rerouted(opinion.judged.names, graph[opinion.name].names, graph.standing.former)
    reasons: list[Reason] = [*(("left", name) for name in left), *(("came", name) for name in came)]
    reasons += [("recipe", "")] * (opinion.recipe != graph.build.recipe)
    pieces = (piece for each in lapse.changes if each.what == PLAIN for line in each.lines for piece in line)
    edits = repr(sorted({piece for piece in pieces if piece[0] != "same"}))
    notation: list[Reason] = [("notation", name) for name in graph.references(opinion.name, NOTATION)]
    return reasons or [*notation, ("edits", edits if edits != "[]" else opinion.name)]


def _cause(loaded: Loaded, reasons: list[Reason], members: dict[str, list[Change]]) -> SharedCause:
    def named(kind: str) -> list[str]:
        return [each[1] for each in reasons if isinstance(each, tuple) and each[0] == kind]

    library = [each for each in reasons if isinstance(each, LibraryChange)]
    texts = {name: _text(loaded, name) for name in (*named("came"), *named("notation"))}
    return SharedCause(library, named("left"), named("came"), texts, bool(named("recipe")), members)


def _text(loaded: Loaded, name: str) -> str:
    if (declaration := loaded.graph.declarations.get(name)) is None:
        return ""
    if declaration.is_read:
        return Entries(loaded.graph, {}, {}).judged(name).source
    definition = loaded.library.beneath([declaration]).get(declaration.key)
    return definition.text if definition else ""
