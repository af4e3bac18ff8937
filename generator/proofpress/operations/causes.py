"""Approvals of unchanged texts that lapsed, or that a library changed beneath, grouped by cause."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from proofpress.document.differences import Change, changes, rerouted
from proofpress.document.entries import Entries
from proofpress.graph.model import NOTATION
from proofpress.graph.records import Author, Judged, Opinion
from proofpress.graph.standing import LibraryChange
from proofpress.operations.project import Loaded
from proofpress.operations.reviewing import targets_to_review

Reason = LibraryChange | tuple[str, str]
"""If not a library's change, then `left`, `came`, `notation`, `recipe` or `alone`, and a name."""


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
    """In review order, with how each one's elaborated statement differs."""


def shared_causes(loaded: Loaded, author: Author, target: str | None) -> list[SharedCause]:
    """For what this author approved, and whose words they would find unchanged. The widest come first."""
    graph, standing = loaded.graph, loaded.graph.standing
    approved: dict[str, Opinion] = {}
    for member in (member for each in targets_to_review(graph, target) for member in each.members):
        own = [
            each for each in standing.opinions.get(member.name, ()) if each.author.identity == author.identity
        ]
        last = [each for each in own if each.version == member.version] or own
        if last and last[-1].verdict == "approve" and member.read:
            approved[member.name] = last[-1]
    behind = {
        n: o for n, o in approved.items() if o.version != graph[n].version or o.id in standing.underneath
    }
    entries = Entries(graph, loaded.proofs_for(behind), {})
    affected: dict[Reason, dict[str, list[Change]]] = defaultdict(dict)
    for name, opinion in behind.items():
        now = entries.judged(name)
        found = changes(opinion.judged, now, standing.former)
        is_current = opinion.version == graph[name].version
        if is_current or not any(change.what in ("Source", "Docstring", "Context") for change in found):
            reasons = standing.underneath[opinion.id] if is_current else _reasons(loaded, opinion, now)
            for reason in sorted(reasons, key=repr):
                affected[reason][name] = [change for change in found if change.what != "Refers to"]
    # Reasons that touch the same declarations are one cause.
    together: dict[tuple[str, ...], list[Reason]] = defaultdict(list)
    for reason, members in affected.items():
        together[tuple(members)].append(reason)
    causes = (_cause(loaded, reasons, affected[reasons[0]]) for reasons in together.values())
    return sorted(causes, key=lambda cause: -len(cause.members))


def _reasons(loaded: Loaded, opinion: Opinion, now: Judged) -> Iterator[Reason]:
    graph = loaded.graph
    if opinion.recipe != graph.build.recipe:
        yield "recipe", ""
    left, came = rerouted(opinion.judged, now, graph.standing.former)
    yield from (("left", name) for name in left)
    yield from (("came", name) for name in came)
    if not left and not came and opinion.recipe == graph.build.recipe:
        yield from [("notation", name) for name in graph.references(opinion.name, NOTATION)] or [
            ("alone", opinion.name)
        ]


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
