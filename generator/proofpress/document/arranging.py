"""What decides where a view's declarations and notes stand."""

from collections.abc import Mapping

from proofpress.document.board import Box
from proofpress.document.notes import Placement, place
from proofpress.document.scope import Scope
from proofpress.document.view import Prose
from proofpress.graph.graph import Graph


class Arranger:
    """This one leaves the board as it was laid out, and puts each note where its own file says."""

    def rearrange(self, graph: Graph, scope: Scope, board: Box, gaps: list[str]) -> None:
        pass

    def place(self, graph: Graph, notes: Mapping[str, Prose], scope: Scope, board: Box) -> Placement:
        return place(graph, notes, scope.view_id, scope.is_whole, scope.printed, board.cluster)

    def authors(self, graph: Graph, scope: Scope, notes: list[Prose]) -> list[str]:
        """Of a view that shows some notes, where the configuration names none."""
        return []
