"""Marks: which theorems are under review, what to read first, and what is taken on trust."""

from collections.abc import Sequence
from functools import partial

from proofpress.base.errors import InputError, did_you_mean, nearest
from proofpress.graph.names import is_under, prefixes
from proofpress.graph.records import Author, KeyMark, Mark, TargetMark, TrustMark, subject_of
from proofpress.graph.standing import DEFAULT_PREFIXES
from proofpress.operations.project import Project
from proofpress.review.logs import writing


def targets(project: Project, author: Author, names: Sequence[str], on: bool) -> list[tuple[Mark, bool]]:
    """Each mark, and whether it was news. A target that is gone can be taken off."""
    found = map(project.current().graph.reviewable if on else partial(_marked_target, project), names)
    return [_record(project, author, TargetMark(name=name, on=on)) for name in list(found)]


def key(project: Project, author: Author, target: str, name: str, on: bool) -> tuple[Mark, bool]:
    target = _marked_target(project, target)
    if on or name not in project.standing.keys.get(target, ()):
        graph = project.current().graph
        name = graph.resolve(name)
        if on and name not in graph.review_set(graph.resolve(target)):
            raise InputError(f"{name} is not in the review set of {target}. See `proofpress why`.")
    return _record(project, author, KeyMark(target=target, name=name, on=on))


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
        names = (*graph.modules, *(graph[name].plain_name for name in graph.own))
        known = {each for name in names for each in prefixes(name)}
        if prefix not in known:
            hint = did_you_mean(nearest(prefix, known))
            raise InputError(f"No module, and no name of the project, lies under {prefix}.{hint}")
    return _record(project, author, TrustMark(prefix=prefix, on=on))


def _marked_target(project: Project, name: str) -> str:
    targets = project.standing.targets
    found = name if name in targets else project.current().graph.resolve(name)
    if found not in targets:
        raise InputError(f"{found} is not a target. Mark it with `proofpress target`.")
    return found


def _record(project: Project, author: Author, mark: Mark) -> tuple[Mark, bool]:
    with writing(project.review.path, author) as log:
        standing = project.review.standing(log.logs)
        # A person who repeats how things stand turns a proposal down.
        is_answer = not author.is_agent and any(
            subject_of(each) == subject_of(mark) for each in standing.proposals
        )
        if standing.is_on(mark) == mark.on and not is_answer:
            return mark, False
        return log.append(mark), True
