"""How far a review has come, and what is left to read."""

import functools
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import starmap

import msgspec

from proofpress.base.errors import InputError
from proofpress.document.elision import line_count
from proofpress.document.entries import Entries
from proofpress.document.model import OpinionInfo
from proofpress.document.opinions import Opinions
from proofpress.document.report import proposal_words
from proofpress.graph.assessment import Assessment, Assessor, Member
from proofpress.graph.graph import Graph
from proofpress.graph.hazards import BLOCKING, Hazard
from proofpress.graph.reasons import Reasons
from proofpress.graph.records import Author, Judged
from proofpress.operations.lapses import Lapse, lapses, last_opinion
from proofpress.operations.lost import gone_from
from proofpress.operations.project import Loaded, Project

MARK_A_TARGET = "proofpress target NAME"


class TargetProgress(Assessment):
    lines_left: int
    next: str | None
    """The command that would bring it forward."""


class Progress(msgspec.Struct):
    targets: list[TargetProgress]
    damage: list[str]
    proposals: list[str]
    lost: list[str]
    """Declarations that are gone, of which something was said that is not archived."""
    next: str


@dataclass(frozen=True)
class Card:
    """One declaration, as it is put before a reviewer."""

    member: Member
    kind: str
    place: str
    judged: Judged
    plain: str | None
    remarks: list[str]
    path: list[str]
    hazards: list[Hazard]
    opinions: list[OpinionInfo]
    lapse: Lapse | None
    """Since this reviewer's opinion on another version, if they have one."""


def assessments(graph: Graph, target: str | None) -> list[Assessment]:
    """Of every target, or of one declaration, which need not be marked."""
    if target is None:
        return Assessor(graph).targets()
    return [Assessor(graph).assess(target if target in graph.standing.targets else graph.reviewable(target))]


def targets_to_review(graph: Graph, target: str | None) -> list[Assessment]:
    if assessed := assessments(graph, target):
        return assessed
    raise InputError(f"There is no target to review. Mark one with `{MARK_A_TARGET}`.")


def status(project: Project, target: str | None = None) -> Progress:
    graph = project.current().graph
    return progress(graph, assessments(graph, target))


def progress(graph: Graph, assessed: Sequence[Assessment]) -> Progress:
    targets, lines_of = [], functools.cache(lambda name: line_count(graph, [name]))
    for each in assessed:
        lines = sum(lines_of(member.name) for member in each.members if member.status != "approved")
        targets.append(
            TargetProgress(**msgspec.structs.asdict(each), lines_left=lines, next=_next(each, graph))
        )
    command = next(
        (each.next for each in targets if each.next), "proofpress check" if targets else MARK_A_TARGET
    )
    standing = graph.standing
    lost = sorted(gone_from(graph).difference(standing.archived))
    return Progress(targets, list(standing.damage), [*map(proposal_words, standing.proposals)], lost, command)


def _next(target: Assessment, graph: Graph) -> str | None:
    def command(*words: str) -> str:
        return shlex.join(["proofpress", *words])

    if target.state == "missing":
        return command("lost")
    if target.state == "damaged":
        return command("verify") if graph.build.is_foreign else "git log -p -- '*.jsonl'"
    if not graph.build.is_foreign and any(
        member.read and member.version and member.status in ("unreviewed", "stale")
        for member in target.members
    ):
        return command("review", target.name)
    if blocking := [hazard.name for hazard in target.hazards if hazard.kind in BLOCKING]:
        return command("show", blocking[0])
    open_ = (member.name for member in target.members if member.status != "approved" or not member.read)
    renewal = command("review", "--cause", target.name) if target.underneath else None
    return next((command("show", name) for name in open_), renewal)


def agenda(
    loaded: Loaded, author: Author, target: str | None, approved_too: bool
) -> tuple[int, Iterator[Card]]:
    """How much is left for one reviewer, and each part: a target's keys, then the rest in review order."""
    graph = loaded.graph
    assessed = targets_to_review(graph, target)
    left: dict[str, tuple[Member, Assessment]] = {}
    for assessment in assessed:
        for member in sorted(assessment.members, key=lambda member: not member.key):
            is_judged = any(
                each.author.identity == author.identity for each in graph.standing.on(graph[member.name])
            )
            if member.version and not is_judged and (approved_too or member.status != "approved"):
                left.setdefault(member.name, (member, assessment))
    entries = Entries(graph, loaded.proofs_for(left), {})
    plain = loaded.plain_for(left)
    lapsed = lapses(loaded, [opinion for name in left if (opinion := last_opinion(graph, author, name))])
    reasons = {each.name: Reasons(graph, each.name) for each in assessed if each.members}

    def card(member: Member, target: Assessment) -> Card:
        name = member.name
        entry, judged = entries.entry(name), entries.judged(name)
        return Card(
            member=member,
            kind=entry.kind,
            place=entry.location,
            judged=judged,
            plain=plain.get(name),
            remarks=entry.remarks,
            path=reasons[target.name].path(name),
            hazards=[hazard for hazard in target.hazards if hazard.name == name],
            opinions=Opinions(entries).infos(graph[name]),
            lapse=lapsed.get(name),
        )

    return len(left), starmap(card, left.values())
