"""Marks: which theorems are under review, what to read first, and what is taken on trust."""

from collections.abc import Sequence

from proofpress.base.errors import InputError, did_you_mean, nearest
from proofpress.graph.graph import Graph
from proofpress.graph.names import is_under
from proofpress.graph.records import Author, KeyMark, Mark, TargetMark, TrustMark, subject_of
from proofpress.graph.standing import DEFAULT_PREFIXES, Standing
from proofpress.operations.keeping import appending, recording
from proofpress.operations.project import Project
from proofpress.review.logs import LogWriter


def targets(project: Project, author: Author, names: Sequence[str], on: bool) -> list[tuple[Mark, bool]]:
    """Each mark, and whether it was news. A target that is gone can be taken off."""
    loaded = project.current()
    graph = loaded.graph
    found = [*dict.fromkeys(graph.reviewable(name) if on else _marked_target(graph, name) for name in names)]
    new = set(found).difference(graph.standing.targets)
    with recording(project, loaded, author, targets=new) as (log, standing):
        return [record_mark(log, standing, TargetMark(name=name, on=on)) for name in found]


def key(project: Project, author: Author, target: str, name: str, on: bool) -> tuple[Mark, bool]:
    loaded = project.current()
    graph = loaded.graph
    target = _marked_target(graph, target)
    if on or name not in graph.standing.keys.get(target, ()):
        name = graph.resolve(name)
        if on and name not in graph.review_set(graph.resolve(target)):
            raise InputError(f"{name} is not in the review set of {target}. See `proofpress why`.")
    with recording(project, loaded, author) as (log, standing):
        return record_mark(log, standing, KeyMark(target=target, name=name, on=on))


def trust(project: Project, author: Author, prefix: str, on: bool) -> tuple[Mark, bool]:
    trusted = project.standing.trust.prefixes
    if prefix not in (*trusted, *DEFAULT_PREFIXES):
        if not on:
            wider = [each for each in trusted if is_under(prefix, each)]
            hint = f" It lies under {wider[0]}, which can be taken back only whole." if wider else ""
            raise InputError(
                f"{prefix} is not a trusted prefix.{hint or did_you_mean(nearest(prefix, trusted))}"
            )
        graph = project.current().graph
        known = graph.namespaces(*graph.modules)
        if prefix not in known:
            hint = did_you_mean(nearest(prefix, known))
            raise InputError(f"No module, and no name of the project, lies under {prefix}.{hint}")
    with appending(project, author) as log:
        return record_mark(log, project.review.standing(log.logs), TrustMark(prefix=prefix, on=on))


def record_mark(log: LogWriter, standing: Standing, mark: Mark) -> tuple[Mark, bool]:
    # A person who repeats how things stand turns a proposal down.
    is_answer = not log.author.is_agent and subject_of(mark) in map(subject_of, standing.proposals)
    if standing.is_on(mark) == mark.on and not is_answer:
        return mark, False
    return log.append(mark), True


def _marked_target(graph: Graph, name: str) -> str:
    found = name if name in graph.standing.targets else graph.resolve(name)
    if found not in graph.standing.targets:
        raise InputError(f"{found} is not a target. Mark it with `proofpress target`.")
    return found
