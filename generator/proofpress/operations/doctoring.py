"""Tries each thing that Proofpress needs, and says what to do about those that fail."""

import platform
import shutil
import tempfile
from collections.abc import Callable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Literal

from msgspec import Struct

from proofpress.base.cache import cache_folder
from proofpress.base.errors import InputError, explained, some_of
from proofpress.base.git import git, top_level
from proofpress.base.phrases import counted
from proofpress.lean import package
from proofpress.lean.toolchain import TESTED, Toolchain
from proofpress.operations.project import Project
from proofpress.operations.publishing import view_pages
from proofpress.publish.typesetter import typeset
from proofpress.publish.weasyprint_pdf import weasyprint_module

State = Literal["ok", "warning", "problem"]
Found = tuple[State, str]


class Check(Struct):
    what: str
    state: State
    """A warning costs only some feature."""
    found: str


def examine(folder: Path, project: Callable[[], Project]) -> Iterator[Check]:
    def tried(what: str, check: Callable[[], Found], failure: State = "problem") -> Check:
        try:
            return Check(what, *check())
        except (InputError, OSError) as error:
            return Check(what, failure, explained(error))

    yield Check("Proofpress", "ok", f"{version('proofpress')}, on Python {platform.python_version()}")
    yield tried("Cache", _cache)
    yield tried("Typst", _typst)
    yield tried("WeasyPrint", lambda: ("ok", weasyprint_module().__version__), "warning")
    yield tried("Git", lambda: _git(folder))
    yield (review := tried("Review", lambda: _review(project())))
    if review.state == "problem" or not project().is_foreign:
        yield (lean := tried("Lean", lambda: _lean(folder)))
        if lean.state == "problem":
            return
        yield (reader := tried("Reader", lambda: _reader(folder)))
        if "problem" in (review.state, reader.state):
            return
    yield tried("Project", lambda: _project(project()))


def _cache() -> Found:
    cache_folder().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=cache_folder()):
        return "ok", str(cache_folder())


def _typst() -> Found:
    typeset('#text(font: ("Libertinus Serif", "JuliaMono"))[Proofpress ⊢]', {}, "pdf")
    return "ok", version("typst")


def _git(folder: Path) -> Found:
    if not shutil.which("git"):
        return "warning", "It is not installed, so no site names its commit. Install it."
    if not top_level(folder):
        return "warning", f"{folder} is in no repository that git will read, so no site names its commit."
    if git(folder, "rev-parse", "--is-shallow-repository") == "true":
        return "warning", "This clone is shallow. For `check --since`, run `git fetch --unshallow`."
    return "ok", git(folder, "--version") or ""


def _review(project: Project) -> Found:
    review, kept = project.review, project.kept
    if not review.path.is_dir():
        return "ok", "There is none yet. `proofpress init` starts one."
    review.notes, review.views, project.design  # noqa: B018 - each refuses a file that is wrong.
    if damage := [*project.standing.damage, *review.posts()[1], *kept.all_damage()]:
        return "problem", f"Restore these from git:{some_of(damage)}"
    return (
        "ok",
        f"{counted(len(project.standing.records), 'record')} and {counted(len(kept.by_id), 'kept build')}",
    )


def _lean(folder: Path) -> Found:
    found = Toolchain.find(folder).version()
    if found == TESTED:
        return "ok", found
    return "warning", f"This is {found}, and Proofpress is tested only with {TESTED}."


def _reader(folder: Path) -> Found:
    if Toolchain.find(folder).program("Reader").is_interpreted:
        return "warning", "It is interpreted, at half the speed. Install a C compiler, and delete the cache."
    return "ok", "It compiles with this Lean."


def _project(project: Project) -> Found:
    if not (project.is_foreign or project.roots or package.is_package(project.folder)):
        return "warning", f"There is no lakefile in {project.folder} or above it. Name one with --project."
    graph = project.compiled().graph
    view_pages(project, graph)
    unread = [f"{each.name}: {each.gaps[0]}" for each in graph.declarations.values() if each.gaps]
    if gaps := [*graph.build.gaps, *unread]:
        return "warning", f"Some of it cannot be read:{some_of(gaps)}"
    return "ok", f"{graph.build.project} is up to date, with {counted(len(graph.own), 'declaration')}."
