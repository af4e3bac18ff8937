"""What a site holds, and exporting one document."""

from dataclasses import replace
from typing import Any

from msgspec import Struct

from proofpress.base.digest import digest_of
from proofpress.base.errors import InputError, NotFoundError, nearest
from proofpress.base.phrases import counted
from proofpress.base.progress import say, step
from proofpress.document.model import Document
from proofpress.document.scope import MAX_DECLARATIONS, SCOPE, Scope, refusal, scope_of
from proofpress.document.timeline import events
from proofpress.document.view import Settings, View
from proofpress.graph.assessment import Assessor
from proofpress.graph.graph import Graph
from proofpress.graph.query import parse
from proofpress.operations.composing import composer_for
from proofpress.operations.history import PRESENT, Historian
from proofpress.operations.lost import lost_in
from proofpress.operations.project import Loaded, Project
from proofpress.publish import formats
from proofpress.publish.document_files import ViewPage
from proofpress.publish.guide import guide
from proofpress.publish.receipt import Options, Origin
from proofpress.publish.resources import design_digest
from proofpress.publish.site import History, Site
from proofpress.publish.stamp import Engine, Format
from proofpress.review.folder import PROJECT_VIEW

PROJECT_DOCUMENT_LIMIT = 500


class Wanted(Struct, kw_only=True, forbid_unknown_fields=True):
    """One document. By default, that of the whole project."""

    view: str | None = None
    scope: str | None = None
    target: str | None = None
    brief: bool = False
    version: str | None = None


def view_pages(project: Project, graph: Graph) -> list[ViewPage]:
    """Of the views that follow the project."""
    return [
        view_page(graph, view_id, view) for view_id, view in project.review.views.items() if not view.build
    ]


def view_page(graph: Graph, view_id: str, view: View) -> ViewPage:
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
    return ViewPage(scope, absence)


def _past_page(project: Project, view_id: str, view: View, options: Options) -> ViewPage:
    """A build that is missing costs its view, and not the site."""
    try:
        loaded = project.past(view.build)
        page = view_page(loaded.graph, view_id, view)
        scopes = [] if page.absence else [page.scope]
        return replace(
            page, composer=composer_for(project, loaded, scopes, [], options.settings, options.anonymous)
        )
    except InputError as error:
        absence = (
            f"It is kept at the build {view.build}, which cannot be read. {' '.join(str(error).split())}"
        )
        return ViewPage(Scope(view_id, view, set(), set(), []), absence)


def origin_of(project: Project, loaded: Loaded, options: Options) -> Origin:
    review, standing = project.review, project.standing
    inputs = {"build": loaded.graph.build.id, "roots": digest_of(loaded.graph.build.roots)}
    inputs |= {"templates and styles": project.design.overrides} if project.design.overrides else {}
    # A guess at a name could be checked against a hash of anything that holds it.
    if not options.anonymous:
        inputs |= {
            "review": digest_of([record.id for record in standing.records], standing.damage),
            "configuration": digest_of(review.configuration),
            "views": digest_of(review.views),
            "notes": digest_of(review.notes),
            "posts": digest_of([*review.posts()[0].posts]),
            "kept builds": digest_of(sorted(project.kept.records)),
        }
    commit = None if options.anonymous else loaded.graph.build.commit
    return Origin(
        options=options, tool=design_digest(), commit=commit, from_kept=bool(loaded.notice), inputs=inputs
    )


def site_of(project: Project, loaded: Loaded, origin: Origin) -> Site:
    graph, options = loaded.graph, origin.options
    present = {page.scope.view_id: page for page in view_pages(project, graph)}
    pages = [
        present.get(key) or _past_page(project, key, view, options)
        for key, view in project.review.views.items()
    ]
    targets = Assessor(graph).targets()
    scopes = [page.scope for page in present.values() if not page.absence]
    composer = composer_for(project, loaded, scopes, targets, options.settings, options.anonymous)
    composer = replace(composer, library=loaded.library_texts(targets))
    historian = Historian(loaded)
    moments = historian.moments()
    history = History(
        moments, events(graph.standing, moments, composer.posts), lost_in(project, loaded), historian.gaps()
    )
    return Site(
        composer, pages, targets, history, origin, project.design, [loaded.notice] if loaded.notice else []
    )


def agent_docs(project: Project) -> dict[str, str]:
    """By topic, as a site has them."""
    graph = project.current().graph
    views = (page.scope.view_id for page in view_pages(project, graph) if not page.absence)
    title, others = (
        project.review.configuration.title or graph.build.project,
        project.kept.by_id.keys() - {graph.build.id},
    )
    return guide(project.design, title, graph, Assessor(graph).targets(), views, len(others))


def view_document(
    project: Project,
    settings: Settings,
    *,
    view_id: str = PROJECT_VIEW,
    scope: str | None = None,
    version: str | None = None,
    anonymous: bool = False,
    loaded: Loaded | None = None,
    most: int = MAX_DECLARATIONS,
) -> Document:
    """Of a view, or of a scope if one is given; on a kept build if `version` or the view names one."""
    if scope is not None:
        parse(scope)
        view_id, view = SCOPE, View(scope=scope)
    elif view_id in (views := project.review.views):
        view = views[view_id]
    else:
        meant = nearest(view_id, views)
        hints = [*views[PROJECT_VIEW].flaws, *[f"The views are {', '.join(views)}."] * (not meant)]
        raise NotFoundError(" ".join([f"There is no view named {view_id}.", *hints]), meant)
    loaded = loaded or _at(project, version or view.build)
    held = scope_of(loaded.graph, view_id, view, lenient=scope is None)
    if reason := refusal(held, most):
        raise InputError(" ".join([*held.gaps, reason]))
    return composer_for(project, loaded, [held], [], settings, anonymous, has_review=False).view_document(
        held
    )


def report_document(
    project: Project,
    settings: Settings,
    target: str,
    *,
    version: str | None = None,
    anonymous: bool = False,
    loaded: Loaded | None = None,
    as_brief: bool = False,
    most: int | None = None,
) -> Document:
    """Of any declaration that was read, whether or not it is marked as a target."""
    loaded = loaded or _at(project, version)
    graph = loaded.graph
    name = target if target in graph.standing.targets else graph.reviewable(graph.follow(target) or target)
    assessment = Assessor(graph).assess(name)
    if most is not None and len(assessment.members) > most:
        raise InputError(
            f"The review set holds {len(assessment.members):,} declarations, and at most {most:,} are set."
        )
    composer = composer_for(project, loaded, [], [assessment], settings, anonymous)
    return composer.brief_document(assessment) if as_brief else composer.report_document(assessment)


def wanted_document(
    project: Project, settings: Settings, wanted: Wanted, anonymous: bool = False, most: int | None = None
) -> Document:
    """With more than `most` declarations, it is refused."""
    view, scope, target = wanted.view, wanted.scope, wanted.target
    if [view, scope, target].count(None) < 2:
        raise InputError("Give only one of a view, a scope and a target.")
    common: dict[str, Any] = {"version": wanted.version, "anonymous": anonymous}
    if target is not None:
        return report_document(project, settings, target, as_brief=wanted.brief, most=most, **common)
    if wanted.brief:
        raise InputError("A brief needs a target.")
    most = most or MAX_DECLARATIONS
    return view_document(project, settings, view_id=view or PROJECT_VIEW, scope=scope, most=most, **common)


def _at(project: Project, version: str | None) -> Loaded:
    return project.past(version) if version and version != PRESENT else project.current()


def export(project: Project, document: Document, form: Format, engine: Engine = "typst") -> bytes:
    for gap in document.gaps:
        say(f"Gap: {gap}")
    with step(f"Writing {counted(document.count.declarations, 'declaration')}"):
        return formats.write(document, form, engine, project.design)
