"""Bringing a site up to date. One whose inputs and files are all as they were is left alone, unread."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from proofpress.base import cache
from proofpress.base.digest import digest_of
from proofpress.base.git import git, has_changes
from proofpress.base.phrases import counted
from proofpress.base.progress import say
from proofpress.base.stamps import stamp_of
from proofpress.document.view import Settings
from proofpress.lean.build import Compiled
from proofpress.lean.toolchain import NoLeanError
from proofpress.operations.project import Loaded, Project
from proofpress.publish.output import stamp_of_folder, update_folder
from proofpress.publish.receipt import Options
from proofpress.publish.resources import design_digest
from proofpress.publish.stamp import Engine

if TYPE_CHECKING:
    from proofpress.publish.site import Site


class _Built(Struct):
    inputs: str
    paths: list[str]
    stamp: str
    gaps: list[str]
    names_commit: bool


def build_site(
    project: Project,
    folder: Path,
    settings: Settings,
    engine: Engine | None = "typst",
    anonymous: bool = False,
    served: bool = False,
) -> None:
    """With no engine there are no PDFs. A `served` site has the scripts that need `serve`."""
    project.refuse_output(folder)
    folder, place = folder.resolve(), digest_of(bytes(folder.resolve()))
    options = Options(settings=settings, engine=engine, anonymous=anonymous, served=served)
    review = stamp_of(project.review.entries())
    project.review.views, project.review.notes  # noqa: B018 - a mistake in one is reported before Lean is started.
    compiled = None
    with contextlib.suppress(NoLeanError):
        compiled = None if project.is_foreign else project.unread()
    # What an anonymous site withholds depends on all of git's history.
    inputs = _inputs(project, compiled, review, options) if compiled and not anonymous else ""
    built = cache.load("sites", place, _Built) if inputs else None
    if not built or built.inputs != inputs or built.stamp != stamp_of_folder(folder, built.paths):
        built = _build(
            project, project.read(compiled) if compiled else project.current(), folder, options, inputs
        )
        cache.store("sites", place, built)
    for gap in built.gaps:
        say(f"Gap: {gap}")
    if built.names_commit and not project.is_foreign and has_changes(project.review.path):
        say("The review has uncommitted changes, so the commit that the site names will not verify it.")


def _inputs(project: Project, compiled: Compiled, review: str, options: Options) -> str:
    about = project.review.configuration
    within = git(project.folder, "rev-parse", "--show-prefix") if about.source_url else ""
    return digest_of(cache.code_digest(""), design_digest(), compiled.key, review, about, within, options)


def _build(project: Project, loaded: Loaded, folder: Path, options: Options, inputs: str) -> _Built:
    from proofpress.operations.publishing import origin_of, site_of

    site = site_of(project, loaded, origin_of(project, loaded, options))
    files = site.files()
    stamp = update_folder(folder, files)
    # Lean may have failed for a passing cause, such as a lack of memory.
    has_failures = any(each.failure for each in site.composer.proofs.values())
    has_failures |= any(each.gaps for each in loaded.graph.declarations.values())
    gaps = [*_gaps(project, loaded, site)]
    return _Built("" if has_failures else inputs, [*files], stamp, gaps, bool(site.origin.commit))


def _gaps(project: Project, loaded: Loaded, site: "Site") -> Iterator[str]:
    if unreached := loaded.graph.build.unreached:
        more = f", or {counted(len(unreached) - 1, 'other source file')}" if unreached[1:] else ""
        yield f"no root imports {unreached[0]}{more}."
    yield from (*site.gaps, *project.standing.damage, *project.review.posts()[1], *site.history.gaps)
    for note_id, note in project.review.notes.items():
        if note.view and note.view not in project.review.views:
            yield f"the note {note_id} is not shown, since there is no view named {note.view}."
