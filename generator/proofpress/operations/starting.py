"""Starting a review: its folder, its first targets and a workflow. No file is overwritten."""

import json
import os
import shlex
from importlib.metadata import distribution
from pathlib import Path
from string import Template

import msgspec

from proofpress.base.errors import InputError
from proofpress.base.files import read_text, write_atomically
from proofpress.base.git import top_level
from proofpress.lean import package
from proofpress.operations.project import Project
from proofpress.publish.resources import TEMPLATES
from proofpress.review.folder import CONFIGURATION

COMPARATOR = "comparator.json"
SOURCE_VARIABLE = "PROOFPRESS_SOURCE"


class _Comparator(msgspec.Struct):
    theorem_names: list[str]
    solution_module: str = ""


def comparator_targets(project: Project) -> list[str]:
    """Where the challenge and the solution both state a theorem, the solution's."""
    file = project.folder / COMPARATOR
    if not file.is_file():
        return []
    try:
        listed = msgspec.json.decode(read_text(file), type=_Comparator)
    except msgspec.DecodeError as error:
        raise InputError(f"{file}: {error}.") from None
    graph = project.current().graph
    try:
        return [
            graph.reviewable(graph.find(f"{n}@{listed.solution_module}") or n) for n in listed.theorem_names
        ]
    except InputError as error:
        hint = "If no default target holds it, name its module with --root."
        raise InputError(f"{file}: {error} {hint}") from None


def write_configuration(project: Project) -> Path | None:
    """None if there is one already. Roots that were named are written down."""
    project.refuse_writing()
    if not package.is_package(project.folder) and not project.roots:
        raise InputError(
            f"There is no lakefile in {project.folder} or above it. Name a project with --project."
        )
    roots = f"roots = {json.dumps(project.roots, ensure_ascii=False)}\n" if project.roots else ""
    file = next(iter(project.review.configurations()), project.review.path / CONFIGURATION)
    return _write_new(file, _filled(CONFIGURATION, roots=roots))


def write_workflow(project: Project, source: str | None) -> Path | None:
    """`source` is what pip is to install; without it, a variable of the repository says."""
    top = top_level(project.folder) or project.folder
    folder = project.folder.relative_to(top)
    review = os.path.relpath(project.review.path, project.folder)
    text = _filled(
        "workflow.yml",
        project=json.dumps(folder.as_posix()),
        site=json.dumps((folder / "_site").as_posix()),
        source=json.dumps(source) if source else f"${{{{ vars.{SOURCE_VARIABLE} }}}}",
        options="" if review == "review" else f" --review {shlex.quote(review)}",
    )
    return _write_new(top / ".github" / "workflows" / "proofpress.yml", text)


def installed_from() -> str | None:
    """The git address and commit that this copy was installed from, if it was."""
    origin = json.loads(distribution("proofpress").read_text("direct_url.json") or "{}")
    commit = origin.get("vcs_info", {}).get("commit_id")
    return f"git+{origin['url']}@{commit}" if commit and origin["url"].startswith("https://") else None


def _filled(template: str, **values: str) -> str:
    return Template(read_text(TEMPLATES / template)).safe_substitute(values)


def _write_new(file: Path, text: str) -> Path | None:
    if file.exists():
        return None
    write_atomically(file, text.encode())
    return file
