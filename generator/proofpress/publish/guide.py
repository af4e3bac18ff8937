"""The docs for agents, whose examples use a project's own names."""

import re
from collections.abc import Iterable, Sequence

from proofpress.graph.assessment import Assessment
from proofpress.graph.graph import Graph
from proofpress.publish.design import Design
from proofpress.publish.markdown import OTHERS_TEXT, escaped

ENTRY = "index"
TOPICS = {
    ENTRY: "the rules, and where to begin",
    "words": "declaration, version, status, target and the rest",
    "reading": "declarations, queries and the static API",
    "tcb": "what a target rests on, and why",
    "advice": "opinions, and a pre-review step by step",
    "views": "scopes, boards and notes",
    "export": "documents, reports and briefs",
    "history": "builds, differences and renames",
    "posts": "findings for the next run, and searching them",
    "desk": "people's requests, and working beside them",
    "mcp": "the server, its levels and its tools",
    "http": "the same over HTTP, and the export queue",
}

# Any other would need three kinds of quoting to be read at a glance.
_PLAIN = re.compile(r"[^\W\d][\w.]*")


def guide(
    design: Design, title: str, graph: Graph, targets: Sequence[Assessment], views: Iterable[str], builds: int
) -> dict[str, str]:
    """By topic. `views` are the ids of those with documents, and `builds` counts the other kept ones."""
    marked = (each.name for each in targets if each.state != "missing" and graph[each.name].is_read)
    own = sorted(graph.in_source_order(graph.own), key=lambda name: graph[name].kind == "theorem")
    target = next(filter(_PLAIN.fullmatch, [*marked, *reversed(own)]), None)
    members = graph.review_order(graph.review_set(target)) if target else []
    definition = next((n for n in members if _PLAIN.fullmatch(n) and graph[n].is_read), "Some.definition")
    values = {
        "title": escaped(title),
        "topics": TOPICS,
        "others_text": OTHERS_TEXT,
        "target": target or "Some.theorem",
        "definition": definition,
        "version": (graph[definition].version or "")[:16] if target else "VERSION",
        "word": definition.rpartition(".")[2],
        "view": next((view for view in views if re.fullmatch(r"\w[\w.-]*", view)), None),
        "has_targets": bool(targets),
        "has_earlier_build": builds > 0,
        "is_foreign": graph.build.is_foreign,
    }
    return {topic: design.render(f"agents/{topic}.md", **values) for topic in TOPICS}
