"""Keeping a build, which happens before any record names it."""

import contextlib
from collections.abc import Collection, Iterator

from proofpress.graph.assessment import Assessor
from proofpress.graph.library import outside_beneath
from proofpress.graph.records import Author, Opinion
from proofpress.graph.standing import Standing
from proofpress.operations.project import Loaded, Project
from proofpress.operations.publishing import view_pages
from proofpress.review.binding import Binding
from proofpress.review.blobs import DamagedError
from proofpress.review.kept import Details, KeptBuilds
from proofpress.review.logs import LogWriter, locked, writing


def keep(project: Project) -> tuple[str, bool]:
    """The id of the compiled build, and whether it was new."""
    project.refuse_writing()
    loaded = project.compiled()
    with locked(project.review.path):
        judged = _judged_on(loaded, loaded.graph.standing)
        return loaded.graph.build.id, _keep(project, KeptBuilds(project.review.path), loaded, judged, ())


def appending(project: Project, author: Author) -> contextlib.AbstractContextManager[LogWriter]:
    """The author's log, for records that name no build."""
    project.refuse_writing()
    return writing(project.review.path, author)


@contextlib.contextmanager
def recording(
    project: Project,
    loaded: Loaded,
    author: Author,
    judged: Collection[str] = (),
    targets: Collection[str] = (),
) -> Iterator[tuple[LogWriter, Standing]]:
    """The author's log, and how the review stands under its lock.

    The build is kept with what is needed to show some declarations again, and to report on some new targets.
    """
    build = loaded.graph.build
    with appending(project, author) as log:
        kept = KeptBuilds(project.review.path)
        unbound = project.review.standing(log.logs)
        standing = Binding(build, unbound, kept, loaded.library).graph.standing
        if targets or not _is_kept(project, kept, loaded, judged):
            _keep(project, kept, loaded, {*_judged_on(loaded, standing), *judged}, targets)
        log.speak_of(build.id, standing.records)
        yield log, standing


def _judged_on(loaded: Loaded, standing: Standing) -> set[str]:
    graph = loaded.graph
    opinions = (
        each for each in standing.records if isinstance(each, Opinion) and each.build == graph.build.id
    )
    return graph.declarations.keys() & {each.name for each in opinions}


def _is_kept(project: Project, kept: KeptBuilds, loaded: Loaded, judged: Collection[str]) -> bool:
    graph = loaded.graph
    if not (record := kept.last(graph.build, project.inputs())):
        return False
    modules = {graph[name].module for name in judged if graph[name].needs_elaboration}
    outside = outside_beneath(graph, {used for name in judged for used in graph[name].names})
    with contextlib.suppress(DamagedError):
        known = kept.library(record).definitions
        return modules <= kept.blobs.listed(record.proofs).keys() and all(d.key in known for d in outside)
    return False


def _keep(
    project: Project, kept: KeptBuilds, loaded: Loaded, judged: Collection[str], targets: Collection[str]
) -> bool:
    graph = loaded.graph
    scopes = [page.scope for page in view_pages(project, graph) if not page.absence]
    assessed = [*map(Assessor(graph).assess, sorted({*graph.standing.targets, *targets}))]
    proofs, plain = loaded.details(scopes, assessed)
    members = {member.name for target in assessed for member in target.members}
    found = {**proofs, **loaded.proofs_for(judged)}
    details = Details(dict(sorted(found.items())), plain, loaded.library_for(members.union(judged)))
    return kept.keep(graph.build, details, project.inputs(), graph.standing.trust)
