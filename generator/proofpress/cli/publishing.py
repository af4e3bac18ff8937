"""The commands that write a site, a document or a kept build."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from proofpress.cli import terminal
from proofpress.cli.options import settings_of, with_document_options, with_project

if TYPE_CHECKING:
    from proofpress.operations.project import Project
    from proofpress.publish.stamp import Engine

_FORMATS = ("pdf", "html", "md", "json")


@click.command(epilog="Example: lake build && proofpress build")
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Default: _site in the project.",
)
@click.option("--no-pdf", is_flag=True, help="Leave the PDFs out.")
@click.option("--served", is_flag=True, hidden=True)
@with_document_options
@with_project
def build(
    project: "Project",
    output: Path | None,
    no_pdf: bool,
    served: bool,
    engine: "Engine",
    anonymous: bool,
    **settings: Any,
) -> None:
    """Write the site and its PDFs."""
    from proofpress.operations.building import build_site

    folder = output or project.folder / "_site"
    build_site(project, folder, settings_of(project, settings), None if no_pdf else engine, anonymous, served)
    terminal.echo(str(folder / "index.html"))


@click.command(epilog="Example: proofpress export --scope 'tcb(Primes.unbounded)' -o primes.pdf")
@click.argument("view", required=False)
@click.option("--scope", metavar="QUERY", help="Print what this query holds, in place of a view.")
@click.option("--target", metavar="NAME", help="Print the report on this theorem, in place of a view.")
@click.option("--brief", is_flag=True, help="With --target, print the brief for an agent.")
@click.option(
    "--format",
    "form",
    type=click.Choice(_FORMATS, case_sensitive=False),
    help="Default: the ending of the output.",
)
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="A file, or - for standard output.",
)
@click.option("--version", metavar="BUILD", help="Print a kept build, named by the start of its id.")
@with_document_options
@with_project
def export(
    project: "Project",
    view: str | None,
    scope: str | None,
    target: str | None,
    brief: bool,
    form: Any,
    output: Path,
    version: str | None,
    engine: "Engine",
    anonymous: bool,
    **settings: Any,
) -> None:
    """Write one document: that of VIEW, of a scope, of a target, or of the whole project."""
    from proofpress.base.files import write_atomically
    from proofpress.operations import publishing

    form = form or output.suffix.lower().removeprefix(".")
    if form not in _FORMATS:
        raise click.UsageError(f"Say which format with --format: {', '.join(_FORMATS)}.")
    if output.suffix in (".lean", ".toml", ".jsonl") and output.exists():
        raise click.BadParameter(f"{output} is no document, and is not overwritten.", param_hint="-o")
    if str(output) != "-":
        project.refuse_output(output)
    wanted = publishing.Wanted(view=view, scope=scope, target=target, brief=brief, version=version)
    document = publishing.wanted_document(project, settings_of(project, settings), wanted, anonymous)
    data = publishing.export(project, document, form, engine)
    if str(output) == "-":
        sys.stdout.buffer.write(data)
    elif output.exists() and not output.is_file():
        output.write_bytes(data)
    else:
        write_atomically(output.resolve(), data)


@click.command(epilog="Example: proofpress keep && git add review/builds")
@with_project
def keep(project: "Project") -> None:
    """Store this build in the review folder, to be read without Lean."""
    from proofpress.operations import keeping

    identity, is_new = keeping.keep(project)
    terminal.echo(f"Kept in {project.kept.folder}." if is_new else "This build is kept already.", err=True)
    terminal.echo(identity)


COMMANDS = (build, export, keep)
