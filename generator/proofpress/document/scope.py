"""What a view holds on one build."""

from dataclasses import dataclass

from proofpress.document.following import followed
from proofpress.document.view import View
from proofpress.graph.graph import Graph
from proofpress.graph.query import Call, parse
from proofpress.graph.selection import select

MAX_DECLARATIONS = 10_000
SCOPE = ""
"""The id of a view that is made from a query on the spot."""


@dataclass(frozen=True)
class Scope:
    view_id: str
    view: View
    printed: set[str]
    counted: set[str]
    """Outside the project, and not printed."""
    gaps: list[str]

    @property
    def is_whole(self) -> bool:
        return parse(self.view.scope) == Call("all")


def scope_of(graph: Graph, view_id: str, view: View, lenient: bool = False) -> Scope:
    """With `lenient`, a name that is gone is a gap in the document and not an error."""
    gaps = list(view.flaws)
    view = followed(view, graph) if lenient else view
    members = select(graph, view.scope, gaps if lenient else None)
    printed = {name for name in members if graph[name].is_read}
    if parse(view.scope) == Call("all"):
        # Of a dependency, only what the project's own declarations mean or assume.
        axioms = {axiom for name in graph.own for axiom in graph[name].nonstandard_axioms}
        if not printed <= (roots := graph.own | axioms):
            printed &= graph.tcb(roots)
    if unread := sorted(name for name in members - graph.trusted if not graph[name].is_read):
        gaps.append(f"This build did not read {len(unread):,} untrusted declarations, such as {unread[0]}.")
    return Scope(view_id, view, printed, members - printed, gaps)


def refusal(scope: Scope, most: int = MAX_DECLARATIONS) -> str | None:
    """Why a scope cannot be a document."""
    if not scope.printed:
        return "The scope holds no declaration of the project."
    if len(scope.printed) > most:
        count = f"{len(scope.printed):,} declarations, and a document holds at most {most:,}"
        return f"The scope holds {count}. Narrow it."
    return None
