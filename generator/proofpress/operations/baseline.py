"""The project and its review as they were at an earlier commit."""

import contextlib
import os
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
from proofpress.graph.model import Build
from proofpress.lean import package
from proofpress.lean.toolchain import Toolchain
from proofpress.operations.project import Project


def graph_at(project: Project, reference: str) -> Graph:
    """At the commit where this branch left the reference, since what came later is not its doing."""
    top = top_level(project.folder)
    if top is None or not project.review.path.resolve().is_relative_to(top):
        raise InputError("--since needs the project and its review folder to be in one git repository.")
    commit = git(top, "rev-parse", "--verify", "--end-of-options", f"{reference}^{{commit}}")
    if commit is None:
        raise InputError(f"git knows no commit {reference}. In a shallow clone, fetch it first.")
    commit = git(top, "merge-base", commit, "HEAD") or commit
    with tempfile.TemporaryDirectory() as scratch:

        def then(path: Path) -> Path:
            """The copy keeps the whole path, so that `../dependency` has a place in it."""
            return Path(scratch, "tree", *path.resolve().parts[1:])

        index = Path(scratch, "index")
        git(top, "read-tree", commit, index=index)
        if (
            not index.exists()
            or git(top, "checkout-index", "--all", f"--prefix={then(top)}/", index=index) is None
        ):
            raise InputError(f"git cannot check out {reference}. Fetch it in full.")
        review = then(project.review.path)
        if _has_the_same_sources(top, commit):
            return Project(project.folder, review, project.chosen_roots).compiled().graph
        earlier = Project(then(project.folder), review, project.chosen_roots)
        if not package.is_package(earlier.folder):
            return Graph(Build(id="", project="", roots=[], modules=[], toolchain=""), earlier.standing)
        with contextlib.suppress(InputError):
            return earlier.current(quietly=True).graph
        place = project.folder.relative_to(top).as_posix()
        key = digest_of(
            cache.code_digest("lean", "graph"), commit, place, earlier.roots, earlier.standing.trust
        )
        build = cache.remember("baselines", key, Build, lambda: _compiled(earlier, project, reference))
        return Graph(build, earlier.standing)


def _has_the_same_sources(top: Path, commit: str) -> bool:
    watched = [*(f":(glob)**/{pattern}" for pattern in package.SOURCES), ":(exclude,glob)**/.lake/**"]
    untracked = git(top, "ls-files", "--others", "--exclude-standard", "--", *watched)
    return untracked == "" and git(top, "diff", "--quiet", commit, "--", *watched) is not None


def _compiled(earlier: Project, present: Project, reference: str) -> Build:
    """From a copy of what is compiled now, so that Lake compiles only what differs."""
    manifest = package.read_manifest(present.folder) or package.Manifest()
    # Lake would move a shared dependency to another revision.
    shares = manifest == package.read_manifest(earlier.folder)
    for dependency in manifest.packages:
        place = (
            Path(manifest.packages_dir, dependency.name.strip("«»"))
            if dependency.rev
            else manifest.folder(dependency)
        )
        link = Path(os.path.normpath(earlier.folder / place))
        if (shares or not dependency.rev) and not link.exists():
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to((present.folder / place).resolve())
    if (output := present.folder / ".lake" / "build").is_dir():
        shutil.copytree(output, earlier.folder / ".lake" / "build", dirs_exist_ok=True)
    command = [Toolchain.find(earlier.folder).tool("lake"), "build", *(f"+{root}" for root in earlier.roots)]
    with step(f"Compiling the project as it was at {reference}"):
        result = subprocess.run(command, cwd=earlier.folder, capture_output=True, encoding="utf-8")
    if result.returncode:
        raise InputError(
            f"The project does not compile at {reference}:\n{(result.stdout + result.stderr)[-2000:]}"
        )
    return earlier.compiled().graph.build
