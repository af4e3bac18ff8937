"""The gate for CI."""

import shlex

import msgspec
from msgspec.structs import replace

from proofpress.base.errors import InputError
from proofpress.document.dossier import status_words
from proofpress.graph.assessment import Assessment, Assessor, change_words
from proofpress.graph.hazards import BLOCKING
from proofpress.graph.model import Build
from proofpress.graph.regressions import regressions
from proofpress.lean import package
from proofpress.lean.toolchain import NotCompiledError
from proofpress.operations.baseline import graph_at
from proofpress.operations.project import Project
from proofpress.operations.reviewing import MARK_A_TARGET, TargetProgress, progress


class Failure(msgspec.Struct):
    target: str | None
    explanation: str
    details: list[str] = []
    command: str | None = None


class Check(msgspec.Struct):
    passed: bool
    failures: list[Failure]
    targets: list[TargetProgress]
    since: str | None


def check(project: Project, since: str | None = None) -> Check:
    """Every target must be complete, or with `since`, nothing may be worse than at that commit."""
    if since and project.is_foreign:
        raise InputError(
            "--since needs a review that is kept in git. `proofpress diff` compares VisualProof's builds."
        )
    failures = [Failure(None, f"A log is damaged: {line}.") for line in project.standing.damage]
    try:
        loaded = project.compiled()
    except NotCompiledError as error:
        cause, *details = str(error).split("\n")
        return Check(False, [*failures, Failure(None, cause, [*map(str.strip, details)])], [], since)
    graph = loaded.graph
    failures += [Failure(None, gap) for gap in graph.build.gaps]
    if project.is_foreign and (changed := _changed_since(project, graph.build)):
        failures.append(Failure(None, "VisualProof's graph is not of the project as it is now.", changed))
    assessed = Assessor(graph).targets()
    targets = progress(graph, assessed).targets
    needed = graph.standing.policy.approvals
    if not targets:
        failures.append(Failure(None, "There is no target, so nothing was checked.", command=MARK_A_TARGET))
    for target in targets:
        if target.state == "missing" or not (since or target.complete):
            failures.append(Failure(target.name, target.verdict, _obstacles(target, needed), target.next))
        elif target.underneath and graph.standing.policy.library_changes == "fail" and not since:
            changes = [*map(change_words, target.underneath)]
            failures.append(Failure(target.name, target.verdict, changes, target.next))
    if since:
        before, relatives = graph_at(project, since)
        names = loaded.binding.succession.since_unkept(before.build, relatives)
        for name, explanation in regressions(before, graph, assessed, names):
            failures.append(
                Failure(name, explanation, command=name and shlex.join(["proofpress", "status", name]))
            )
    return Check(not failures, failures, targets, since)


def _changed_since(project: Project, build: Build) -> list[str]:
    """The kept texts that the project's files differ from, if it is at hand."""
    kept = (each for each in build.modules if each.file and each.text and package.is_package(project.folder))
    return project.changed_texts(replace(build, modules=[replace(each, package=".") for each in kept]))


def _obstacles(target: Assessment, needed: int) -> list[str]:
    hazards = [f"{hazard.kind}: `{hazard.name}`" for hazard in target.hazards if hazard.kind in BLOCKING]
    members = (
        each for each in target.members if not each.read or (each.version and each.status != "approved")
    )
    return (
        hazards
        + [*map(change_words, target.underneath)]
        + [f"{status_words(each, needed)}: `{each.name}`" for each in members]
    )
