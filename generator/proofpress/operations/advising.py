"""A review set, with what one agent has yet to advise on."""

from collections import Counter

from msgspec import Struct, structs

from proofpress.graph.assessment import Assessment, Member
from proofpress.graph.graph import Graph
from proofpress.graph.hazards import Hazard
from proofpress.graph.records import Author
from proofpress.operations.project import Project
from proofpress.operations.reviewing import assessments


class Advised(Member, kw_only=True):
    kind: str
    advice: str | None
    """Of any agent, on this version."""
    you_advised: bool


class ReviewSet(Struct, kw_only=True, omit_defaults=True):
    target: str
    complete: bool
    verdict: str
    counts: dict[str, int]
    """The members by status, which is from people alone."""
    agent_comments: int
    left: int
    members: list[Advised]
    hazards: list[Hazard]
    trusted: list[str] | None = None
    next: int | None = None


def review_set(project: Project, reader: Author, target: str, todo: bool, keys_first: bool) -> ReviewSet:
    graph = project.current().graph
    return advised(graph, assessments(graph, target)[0], reader, todo, keys_first)


def advised(
    graph: Graph, assessed: Assessment, reader: Author, todo: bool = False, keys_first: bool = False
) -> ReviewSet:
    standing = graph.standing
    members = [
        Advised(
            **structs.asdict(each),
            kind=graph[each.name].kind,
            advice=standing.advice(graph[each.name]),
            you_advised=any(
                said.author.identity == reader.identity for said in standing.on(graph[each.name])
            ),
        )
        for each in sorted(assessed.members, key=lambda member: keys_first and not member.key)
    ]
    left, names = (
        [each for each in members if each.version and not each.you_advised],
        {m.name for m in members},
    )
    return ReviewSet(
        target=assessed.name,
        complete=assessed.complete,
        verdict=assessed.verdict,
        counts=dict(Counter(member.status for member in members)),
        agent_comments=sum(member.advice == "comment" for member in members),
        left=len(left),
        members=left if todo else members,
        hazards=assessed.hazards,
        trusted=sorted(graph.tcb(names) - names, key=lambda name: (name not in graph.own, name)),
    )
