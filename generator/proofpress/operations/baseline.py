"""The project and its review as they were at an earlier commit."""

import contextlib
import shutil
import subprocess
import tempfile
from pathlib import Path

from proofpress.base import cache
from proofpress.base.digest import digest_of
from proofpress.base.errors import InputError
from proofpress.base.git import git, top_level
from proofpress.base.progress import step
from proofpress.graph.graph import Graph
from proofpress.graph.library import KeptLibrary
from proofpress.graph.model import Build
from proofpress.lean import package
from proofpress.lean.toolchain import NotCompiledError, Toolchain
from proofpress.operations.project import Loaded, Project
from proofpress.review.binding import Binding


def graph_at(project: Project, reference: str) -> tuple[Graph, list[str]]:
    """At the commit where this branch left the reference, since what came later is not its doing.

    With it come the records of the kept builds that were newest then.
    """
    top = top_level(project.folder)
    if top is None or not project.review.path.resolve().is_relative_to(top):
        raise InputError("--since needs the project and its review folder to be in one git repository.")
    tip = git(top, "rev-parse", "--verify", "--end-of-options", f"{reference}^{{commit}}")
    commit = tip and git(top, "merge-base", tip, "HEAD")
    if not commit:
        problem = (
            f"git cannot tell where this branch left {reference}"
            if tip
            else f"git knows no commit {reference}"
        )
        raise InputError(f"{problem}. In a shallow clone, run `git fetch --unshallow` first.")
    with tempfile.TemporaryDirectory() as scratch:
        # The copy keeps the whole path, so that `../dependency` leads to nothing of anyone else's.
        copy, index = Path(scratch, "tree", *top.parts[1:]).resolve(), Path(scratch, "index")
        git(top, "read-tree", commit, index=index)
        if (
            not index.exists()
            or git(top, "checkout-index", "--all", f"--prefix={copy}/", index=index) is None
        ):
            raise InputError(f"git cannot check out {reference}. Fetch it in full.")
        try:
            binding = _read(project, top, copy, commit)
            return binding.graph, binding.kept.newest
        except InputError as error:
            cause = str(error).replace(str(copy), ".")
            remedy = "Give --since another commit, or check without it."
            raise InputError(
                f"The earlier state, at {commit[:12]}, cannot be read:\n{cause}\n{remedy}"
            ) from None


def _read(present: Project, top: Path, copy: Path, commit: str) -> Binding:
    place = present.folder.relative_to(top)
    review = copy / present.review.path.resolve().relative_to(top)
    earlier = Project(copy / place, review, present.chosen_roots)
    if not package.is_package(earlier.folder):
        return earlier.bound(Build(id="", project="", roots=[], modules=[], toolchain=""), KeptLibrary())
    manifest = package.read_manifest(earlier.folder) or package.Manifest()
    beyond = [
        each.name
        for each in manifest.packages
        if each.dir and not package.is_package(earlier.folder / each.dir)
    ]
    if not beyond and package.has_sources_of(top, commit):
        return Project(present.folder, review, present.chosen_roots).compiled().binding
    with contextlib.suppress(InputError):
        return earlier.current(quietly=True).binding
    if beyond:
        raise InputError(
            f"The dependency {beyond[0]} lies outside the repository, so only a build kept with "
            "`proofpress keep` can say what it held, and that commit has none of its files."
        )
    key = digest_of(
        cache.code_digest("lean", "graph"), commit, str(place), str(review.relative_to(copy)), earlier.roots
    )

    def read() -> tuple[Build, KeptLibrary]:
        loaded = _compiled(earlier, present)
        return loaded.graph.build, loaded.library_for(())

    return earlier.bound(*cache.remember("baselines", key, tuple[Build, KeptLibrary], read))


def _compiled(earlier: Project, present: Project) -> Loaded:
    """From a copy of what is compiled now, so that Lake compiles only what differs."""
    if (output := present.folder / ".lake" / "build").is_dir():
        shutil.copytree(output, earlier.folder / ".lake" / "build", dirs_exist_ok=True)
    manifest = package.read_manifest(present.folder)
    # Under another manifest, Lake would move the shared dependencies to other revisions.
    if manifest and manifest == package.read_manifest(earlier.folder):
        shared, link = present.folder / manifest.packages_dir, earlier.folder / manifest.packages_dir
        if shared.is_dir() and not link.exists():
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(shared)
    _lake_build(earlier.folder, [f"+{root}" for root in earlier.roots])
    try:
        return earlier.compiled()
    except NotCompiledError as error:
        # Only now is it known what a lakefile with no default target needs.
        _lake_build(earlier.folder, error.targets)
    return earlier.compiled()


def _lake_build(folder: Path, targets: list[str]) -> None:
    command = [Toolchain.find(folder).tool("lake"), "build", *targets]
    with step("Compiling the project as it was"):
        result = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    if result.returncode:
        raise InputError(f"It does not compile.\n{(result.stdout + result.stderr).strip()[-2000:]}")
