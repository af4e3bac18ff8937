"""Building the site, exporting one document, and keeping a build."""

from pathlib import Path

from proofpress.base.errors import InputError, did_you_mean, nearest
from proofpress.base.phrases import counted
from proofpress.base.progress import say, step
from proofpress.document.compose import refusal, scope_of
from proofpress.document.model import Document
from proofpress.document.view import Settings, View
from proofpress.graph.assessment import Assessor
from proofpress.graph.graph import Graph
from proofpress.graph.query import parse
from proofpress.operations.project import Loaded, Project
from proofpress.publish import formats
from proofpress.publish.formats import Engine, Format
from proofpress.publish.output import update_folder
from proofpress.publish.site import Site, ViewPage
from proofpress.review.folder import PROJECT_VIEW
from proofpress.review.kept import KeptBuilds
from proofpress.review.logs import locked

PROJECT_DOCUMENT_LIMIT = 500


def view_pages(project: Project, graph: Graph) -> list[ViewPage]:
    pages = []
    for view_id, view in project.review.views.items():
        try:
            scope = scope_of(graph, view_id, view, lenient=True)
        except InputError as error:
            raise InputError(f"In the view {view_id}: {error}") from None
        absence = refusal(scope)
        if view_id == PROJECT_VIEW and len(scope.printed) > PROJECT_DOCUMENT_LIMIT:
            absence = (
                f"This would print {len(scope.printed):,} declarations, and a site sets it only up to "
                f"{PROJECT_DOCUMENT_LIMIT}. Read the module pages, or write a narrower view."
            )
        pages.append(ViewPage(scope, absence))
    return pages


def build_site(
    project: Project,
    folder: Path,
    settings: Settings,
    engine: Engine | None = "typst",
    anonymous: bool = False,
) -> None:
    """With no engine there are no PDFs."""
    project.review.views  # noqa: B018 - a mistake in a view is reported before Lean is started.
    loaded = project.current()
    pages = view_pages(project, loaded.graph)
    targets = Assessor(loaded.graph).targets()
    scopes = [page.scope for page in pages if not page.absence]
    composer = project.composer(loaded, scopes, targets, settings, anonymous)
    site = Site(composer, pages, targets, engine, [loaded.notice] if loaded.notice else [])
    update_folder(folder, site.files())
    if unreached := loaded.graph.build.unreached:
        more = f", or {counted(len(unreached) - 1, 'other source file')}" if unreached[1:] else ""
        say(f"Gap: no root imports {unreached[0]}{more}.")
    for gap in (*site.gaps, *project.standing.damage):
        say(f"Gap: {gap}")


def view_document(
    project: Project,
    settings: Settings,
    *,
    view_id: str = PROJECT_VIEW,
    scope: str | None = None,
    version: str | None = None,
    anonymous: bool = False,
) -> Document:
    """Of a view, or of a scope if one is given; on a kept build if `version` names one."""
    if scope is not None:
        parse(scope)
        view_id, view = "scope", View(scope=scope)
    elif view_id in (views := project.review.views):
        view = views[view_id]
    else:
        hint = did_you_mean(nearest(view_id, views)) or f" The views are {', '.join(views)}."
        raise InputError(f"There is no view named {view_id}.{hint}")
    loaded = project.past(version) if version else project.current()
    held = scope_of(loaded.graph, view_id, view, lenient=scope is None)
    if reason := refusal(held):
        raise InputError(" ".join([*held.gaps, reason]))
    return project.composer(loaded, [held], [], settings, anonymous).view_document(held)


def report_document(
    project: Project, settings: Settings, target: str, *, version: str | None = None, anonymous: bool = False
) -> Document:
    """Of any declaration that was read, whether or not it is marked as a target."""
    loaded = project.past(version) if version else project.current()
    assessment = Assessor(loaded.graph).assess(loaded.graph.reviewable(target))
    return project.composer(loaded, [], [assessment], settings, anonymous).report_document(assessment)


def export(document: Document, form: Format, engine: Engine = "typst") -> bytes:
    for gap in document.gaps:
        say(f"Gap: {gap}")
    with step(f"Writing {counted(document.count.declarations, 'declaration')}"):
        return formats.write(document, form, engine)


def keep(project: Project, loaded: Loaded) -> bool:
    """Whether the build was new. It holds all that the views and reports print. The caller holds the lock."""
    scopes = [page.scope for page in view_pages(project, loaded.graph) if not page.absence]
    proofs, plain = loaded.details(scopes, Assessor(loaded.graph).targets())
    return KeptBuilds(project.review.path).keep(loaded.graph.build, proofs, plain, project.inputs())


def keep_compiled(project: Project) -> tuple[str, bool]:
    """The build's id, and whether it was new."""
    loaded = project.compiled()
    with locked(project.review.path):
        return loaded.graph.build.id, keep(project, loaded)
