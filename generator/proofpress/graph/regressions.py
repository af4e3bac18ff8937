"""What got worse between two states of a project and its review."""

from collections.abc import Iterator
from typing import NamedTuple

from proofpress.base.phrases import quoted
from proofpress.graph.assessment import Assessment, Assessor, change_words
from proofpress.graph.graph import Graph
from proofpress.graph.hazards import Hazard
from proofpress.graph.lineage import Names, inverse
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


def regressions(
    before: Graph, after: Graph, assessments: list[Assessment], names: Names
) -> Iterator[Regression]:
    """`assessments` are of the targets now. One that is newly marked keeps the debt that it had."""
    yield from _of_the_review(before.standing, after.standing, names)
    assessor = Assessor(before)
    earlier = inverse({old: new for old, new in names.items() if old in before.declarations})
    for now in assessments:
        if now.state != "missing":
            # A name that has passed to another declaration has no past.
            name = earlier.get(now.name, "" if now.name in names else now.name)
            yield from _of_a_target(before, after, assessor.assess(name), now, names)


def _of_the_review(before: Standing, after: Standing, names: Names) -> Iterator[Regression]:
    present = {record.id for record in after.records}
    for record in before.records:
        if record.id not in present:
            whose = f"The record {record.id}, made by {record.by} on {record.at[:10]},"
            yield Regression(None, f"{whose} was edited or removed. Restore it from git.")
    for target in before.targets:
        if names.get(target, target) not in after.targets:
            yield Regression(target, "It is no longer a target.")
    for prefix in after.trust.prefixes:
        if prefix not in before.trust.prefixes:
            yield Regression(None, f"`{prefix}` is newly trusted.")
    if after.policy.approvals < before.policy.approvals:
        yield Regression(None, "The policy needs fewer approvals.")
    if (before.policy.library_changes, after.policy.library_changes) == ("fail", "report"):
        yield Regression(None, "The policy no longer fails on changes in libraries.")
    if before.policy.reviewers is not None and not (
        after.policy.reviewers is not None and after.policy.identities <= before.policy.identities
    ):
        yield Regression(None, "The policy counts the opinions of more people.")


def _identity(graph: Graph, hazard: Hazard, names: Names) -> tuple[object, ...]:
    """An axiom that says something else is a new one, and so is a sorry in data where a proof had it."""
    declaration = graph[hazard.name]
    version = declaration.shape, *(names.get(used, used) for used in declaration.names)
    content = version if hazard.kind in ("axiom", "native") else declaration.lacks_data
    return hazard.kind, names.get(hazard.name, hazard.name), content


def _of_a_target(
    before: Graph, after: Graph, then: Assessment, now: Assessment, names: Names
) -> Iterator[Regression]:
    known = {_identity(before, hazard, names) for hazard in then.hazards}
    known |= {(kind, name, False) for kind, name, _ in known if kind == "sorry"}
    for hazard in now.hazards:
        if hazard.kind in _ASSUMPTIONS and _identity(after, hazard, {}) not in known:
            yield Regression(now.name, f"It rests on a new {_ASSUMPTIONS[hazard.kind]}: `{hazard.name}`.")
    if (
        then.members
        and before.build.roots != after.build.roots
        and before[then.name].module not in after.modules
        and before[then.name].module not in after.standing.former_modules
    ):
        yield Regression(now.name, f"The roots leave out `{before[then.name].module}`, where it stood.")
    if after.standing.policy.library_changes == "fail":
        old = {(cause.name, names.get(name, name)) for cause in then.underneath for name in cause.approvals}
        for cause in now.underneath:
            if any((cause.name, name) not in old for name in cause.approvals):
                yield Regression(now.name, change_words(cause))
    was = {names.get(member.name, member.name): member for member in then.members}
    kept = [(was[member.name], member) for member in now.members if member.name in was]
    if lost := [new.name for old, new in kept if old.status == "approved" != new.status]:
        yield Regression(now.name, f"No longer approved: {quoted(lost, 20)}.")
    elif lost := [new.name for old, new in kept if old.beneath and not new.beneath]:
        yield Regression(now.name, f"No longer approved with everything beneath: {quoted(lost, 20)}.")
    if hidden := sorted((was.keys() & after.tcb([now.name])) - {member.name for member in now.members}):
        yield Regression(now.name, f"Trusted now, and so out of the review set: {quoted(hidden, 20)}.")
