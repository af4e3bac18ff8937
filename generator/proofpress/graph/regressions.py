"""What got worse between two states of a project and its review."""

from collections.abc import Iterator
from typing import NamedTuple

from proofpress.base.phrases import quoted
from proofpress.graph.assessment import Assessment, Assessor
from proofpress.graph.graph import Graph
from proofpress.graph.hazards import Hazard
from proofpress.graph.standing import Standing

_ASSUMPTIONS = {
    "sorry": "sorry",
    "kernel-skip": "kernel skip",
    "axiom": "axiom",
    "native": "use of the compiler",
}


class Regression(NamedTuple):
    target: str | None
    explanation: str


def regressions(before: Graph, after: Graph, assessments: list[Assessment]) -> Iterator[Regression]:
    """`assessments` are of the targets now. One that is newly marked keeps the debt that it had."""
    yield from _of_the_review(before.standing, after.standing)
    assessor = Assessor(before)
    for now in assessments:
        if now.state != "missing":
            yield from _of_a_target(before, after, assessor.assess(now.name), now)


def _of_the_review(before: Standing, after: Standing) -> Iterator[Regression]:
    present = {record.id for record in after.records}
    for record in before.records:
        if record.id not in present:
            whose = f"The record {record.id}, made by {record.by} on {record.at[:10]},"
            yield Regression(None, f"{whose} was edited or removed. Restore it from git.")
    for target in before.targets:
        if target not in after.targets:
            yield Regression(target, "It is no longer a target.")
    for prefix in after.trust.prefixes:
        if prefix not in before.trust.prefixes:
            yield Regression(None, f"`{prefix}` is newly trusted.")
    if after.policy.approvals < before.policy.approvals:
        yield Regression(None, "The policy needs fewer approvals.")
    if before.policy.reviewers is not None and not (
        after.policy.reviewers is not None and after.policy.identities <= before.policy.identities
    ):
        yield Regression(None, "The policy counts the opinions of more people.")


def _of_a_target(before: Graph, after: Graph, then: Assessment, now: Assessment) -> Iterator[Regression]:
    def identity(graph: Graph, hazard: Hazard) -> tuple[object, ...]:
        """An axiom that says something else is a new one, and so is a sorry in data where a proof had it."""
        is_axiom = hazard.kind in ("axiom", "native")
        return (
            hazard.kind,
            hazard.name,
            graph[hazard.name].version if is_axiom else graph[hazard.name].lacks_data,
        )

    known = {identity(before, hazard) for hazard in then.hazards}
    known |= {("sorry", hazard.name, False) for hazard in then.hazards if hazard.kind == "sorry"}
    for hazard in now.hazards:
        if hazard.kind in _ASSUMPTIONS and identity(after, hazard) not in known:
            yield Regression(now.name, f"It rests on a new {_ASSUMPTIONS[hazard.kind]}: `{hazard.name}`.")
    if (
        then.members
        and before.build.roots != after.build.roots
        and before[now.name].module not in after.modules
    ):
        yield Regression(now.name, f"The roots leave out `{before[now.name].module}`, where it stood.")
    was = {member.name: member for member in then.members}
    kept = [(was[member.name], member) for member in now.members if member.name in was]
    if lost := [new.name for old, new in kept if old.status == "approved" != new.status]:
        yield Regression(now.name, f"No longer approved: {quoted(lost, 20)}.")
    elif lost := [new.name for old, new in kept if old.beneath and not new.beneath]:
        yield Regression(now.name, f"No longer approved with everything beneath: {quoted(lost, 20)}.")
    if hidden := sorted((was.keys() & after.tcb([now.name])) - {member.name for member in now.members}):
        yield Regression(now.name, f"Trusted now, and so out of the review set: {quoted(hidden, 20)}.")
