"""How far the review of a target has come."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from msgspec import Struct
from msgspec.structs import astuple

from proofpress.base.phrases import counted, listed, quoted
from proofpress.graph.graph import Graph
from proofpress.graph.hazards import Hazard, Inspector
from proofpress.graph.model import SORRY
from proofpress.graph.reasons import Reasons
from proofpress.graph.standing import Status
from proofpress.graph.walks import closure

State = Literal["complete", "unfinished", "disputed", "unread", "unchecked", "unproved", "damaged", "missing"]


class Member(Struct, kw_only=True):
    name: str
    status: Status
    version: str | None
    approvals: int
    beneath: bool
    """Whether it is approved with everything that it rests on."""
    key: bool
    read: bool
    """Whether all of it could be read."""
    approved_as: list[str]
    """The other names that it was approved under."""
    docstring_changed: bool
    """Whether that happened after an approval."""


class Cause(Struct, kw_only=True):
    """A library definition that changed after some declarations that rest on it were approved."""

    name: str
    module: str
    comparable: bool
    approvals: list[str]


class Assessment(Struct, kw_only=True):
    name: str
    complete: bool
    state: State
    """The gravest reason why it is not complete."""
    verdict: str
    members: list[Member]
    """The review set, in review order."""
    hazards: list[Hazard]
    underneath: list[Cause] = []
    overruled: list[str] = []
    """What a reviewer objected to, and is trusted all the same."""

    @property
    def approved(self) -> int:
        return sum(member.status == "approved" for member in self.members)

    @property
    def hazard_counts(self) -> str:
        """In words. Empty if there is none."""
        kinds = Counter(hazard.kind for hazard in self.hazards)
        return listed([f"{count:,} {kind}" for kind, count in kinds.items()], len(kinds))


class Assessor:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.inspector = Inspector(graph)

    def targets(self) -> list[Assessment]:
        """In the order of the sources, after any that are gone."""
        position = self.graph.position
        return [
            *map(self.assess, sorted(self.graph.standing.targets, key=lambda name: position.get(name, -1)))
        ]

    def assess(self, target: str) -> Assessment:
        graph = self.graph
        if target not in graph.declarations:
            verdict = f"{'Not known:' if graph.build.gaps else 'The target is gone.'} {graph.unknown(target)}"
            return Assessment(
                name=target, complete=False, state="missing", verdict=verdict, members=[], hazards=[]
            )
        names = graph.review_order(graph.review_set(target))
        members = self._members(names, target)
        reasons = Reasons(graph, target)
        hazards = self.inspector.hazards(reasons, names)
        taken_on_trust = [name for name in reasons.meaning.keys() - names if not graph.home(name)]
        underneath = self._underneath(names)
        overruled = graph.in_source_order(self._objections.intersection(reasons.meaning).difference(names))
        state, verdict = _verdict(
            graph, members, hazards, len(taken_on_trust), len(underneath), len(overruled)
        )
        return Assessment(
            name=target,
            complete=state == "complete",
            state=state,
            verdict=verdict,
            members=members,
            hazards=hazards,
            underneath=underneath,
            overruled=overruled,
        )

    @cached_property
    def _objections(self) -> set[str]:
        """To what is trusted. A definition that left for a library has no version to compare."""
        graph, standing = self.graph, self.graph.standing
        heirs = {name: standing.former.get(name, name) for name in standing.opinions}
        return {
            heir
            for name, heir in heirs.items()
            if heir in graph.trusted
            and (
                standing.status(graph[heir]) == "commented"
                if graph[heir].is_read
                else standing.objects_to(name)
            )
        }

    def _underneath(self, names: Sequence[str]) -> list[Cause]:
        causes: dict[str, Cause] = {}
        for name in names if self.graph.standing.underneath else ():
            for change in sorted(self.graph.standing.changed_beneath(self.graph[name]), key=astuple):
                blank = Cause(name=change.name, module=change.module, comparable=False, approvals=[])
                cause = causes.setdefault(change.name, blank)
                cause.comparable |= change.comparable
                cause.approvals += [name] * (cause.approvals[-1:] != [name])
        return [causes[name] for name in sorted(causes)]

    def _members(self, names: Sequence[str], target: str) -> list[Member]:
        graph, standing = self.graph, self.graph.standing
        statuses = {name: standing.status(graph[name]) for name in names}
        is_read = {name: name == SORRY or (graph[name].is_read and not graph[name].gaps) for name in names}
        above = defaultdict(list)
        # Through trusted parts of the project too, which may rest on untrusted ones.
        for name in graph.tcb(names):
            for used in (*graph.rests_on(name), *graph[name].nonstandard_axioms):
                above[used].append(name)
        open_ = [name for name in names if statuses[name] != "approved" or not is_read[name]]
        over_open = closure(open_, above.__getitem__)
        approvals = {name: standing.approvals(graph[name]) for name in names}
        return [
            Member(
                name=name,
                status=statuses[name],
                version=graph[name].version,
                approvals=len(approvals[name]),
                beneath=name not in over_open,
                key=name in standing.keys.get(target, ()),
                read=is_read[name],
                approved_as=sorted({standing.as_written(each).name for each in approvals[name]} - {name}),
                docstring_changed=any(each.judged.has_other_doc(graph[name].doc) for each in approvals[name]),
            )
            for name in names
        ]


def changed_since(count: int) -> str:
    return f"{counted(count, 'library definition')} changed since"


def change_words(cause: Cause) -> str:
    what = "changed" if cause.comparable else "has no version on record to compare, and may have changed"
    return f"`{cause.name}`, in {cause.module}, {what} beneath {quoted(cause.approvals, 20)}."


def _verdict(
    graph: Graph,
    members: Sequence[Member],
    hazards: Sequence[Hazard],
    trusted: int,
    changed: int,
    overruled: int,
) -> tuple[State, str]:
    statuses = Counter(member.status for member in members)
    kinds = Counter(hazard.kind for hazard in hazards)
    damaged, unread = len(graph.standing.damage), sum(not member.read for member in members)
    progress = f"{statuses['approved']:,} of {counted(len(members), 'declaration')} approved"
    rest = [f"{statuses[each]:,} {each}" for each in ("commented", "stale") if statuses[each]]
    progress = "; ".join(filter(None, [progress, listed(rest)])) + "."
    obstacles: list[tuple[State, int, str]] = [
        ("damaged", damaged, f"Not known: {counted(damaged, 'line')} of the review logs cannot be read."),
        ("unproved", kinds["sorry"], "Not proved: it rests on a sorry."),
        ("unchecked", kinds["kernel-skip"], "Not checked: the kernel may have been switched off."),
        ("unread", unread, f"Not complete: {counted(unread, 'declaration')} could not be read in full."),
        ("disputed", statuses["commented"], "Not complete: a reviewer's comment stands."),
        ("unfinished", len(members) - statuses["approved"], "Not complete."),
    ]
    for state, count, sentence in obstacles:
        if count:
            return state, f"{sentence} {progress}" + f" {changed_since(changed)}." * bool(changed)
    assumed = [counted(kinds["axiom"], "non-standard axiom")] * bool(kinds["axiom"])
    assumed += ["that Lean's compiler is right"] * bool(kinds["native"])
    clauses = ["by VisualProof's graph"] * graph.build.is_foreign
    clauses += [f"assuming {listed(assumed)}"] * bool(assumed)
    clauses += [f"trusting {counted(trusted, 'declaration')} of the project"] * bool(trusted)
    clauses += [f"despite objections to {counted(overruled, 'trusted declaration')}"] * bool(overruled)
    opening = ", ".join(["Complete", *clauses]) + f"; {changed_since(changed)}" * bool(changed)
    return "complete", f"{opening}. {progress}"
