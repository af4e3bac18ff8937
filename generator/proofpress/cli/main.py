"""The commands. Exit 0: done. 1: a check failed. 2: bad input."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from proofpress.base.errors import InputError
from proofpress.cli import terminal
from proofpress.cli.options import settings_of, with_document_options, with_project

if TYPE_CHECKING:
    from proofpress.operations.project import Project
    from proofpress.publish.formats import Engine

_FORMATS = ("pdf", "html", "md", "json")
_json_option = click.option("--json", "as_json", is_flag=True, help="Answer in JSON.")


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (InputError, OSError) as error:
            terminal.echo(f"Error: {error}", err=True)
            ctx.exit(2)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="proofpress", message="%(prog)s %(version)s")
def main() -> None:
    """Find the definitions that a Lean theorem rests on, and publish them."""


@main.command(epilog="Example: lake build && proofpress build")
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Default: _site in the project.",
)
@click.option("--no-pdf", is_flag=True, help="Leave the PDFs out.")
@with_document_options
@with_project
def build(project: "Project", output: Path | None, no_pdf: bool, engine: "Engine", **settings: Any) -> None:
    """Write the site and its PDFs."""
    from proofpress.operations.publishing import build_site

    folder = output or project.folder / "_site"
    build_site(project, folder, settings_of(project, settings), None if no_pdf else engine)
    terminal.echo(str(folder / "index.html"))


@main.command(epilog="Example: proofpress export --scope 'tcb(Primes.unbounded)' -o primes.pdf")
@click.argument("view", required=False)
@click.option("--scope", metavar="QUERY", help="Print what this query holds, in place of a view.")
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
    form: Any,
    output: Path,
    version: str | None,
    engine: "Engine",
    **settings: Any,
) -> None:
    """Write one document: that of VIEW, of a scope, or of the whole project."""
    from proofpress.base.files import write_atomically
    from proofpress.operations import publishing

    if view is not None and scope is not None:
        raise click.UsageError("Give a view or --scope, not both.")
    form = form or output.suffix.lower().removeprefix(".")
    if form not in _FORMATS:
        raise click.UsageError(f"Say which format with --format: {', '.join(_FORMATS)}.")
    chosen = settings_of(project, settings)
    data = publishing.export(
        project, form, chosen, view_id=view or "project", scope=scope, version=version, engine=engine
    )
    if str(output) == "-":
        sys.stdout.buffer.write(data)
    elif output.exists() and not output.is_file():
        output.write_bytes(data)
    else:
        write_atomically(output.resolve(), data)


@main.command(epilog="Example: proofpress query 'tcb(Primes.unbounded) except trusted'")
@click.argument("text", metavar="QUERY")
@with_project
def query(project: "Project", text: str) -> None:
    """List what a query holds, what is used before its users."""
    from proofpress.operations import inquiry

    if names := inquiry.query(project, text):
        terminal.echo("\n".join(names))


@main.command(epilog="Example: proofpress show Primes.Prime")
@click.argument("name")
@_json_option
@with_project
def show(project: "Project", name: str, as_json: bool) -> None:
    """Describe one declaration."""
    from proofpress.operations import inquiry

    found = inquiry.show(project, name)
    if as_json:
        terminal.echo_json(found)
    else:
        terminal.echo("\n".join(terminal.description_lines(found)))


@main.command(epilog="Example: proofpress why Primes.fundamental Primes.Prime")
@click.argument("target")
@click.argument("name")
@_json_option
@with_project
def why(project: "Project", target: str, name: str, as_json: bool) -> None:
    """Give the path that puts NAME in the TCB of TARGET. Exits 1 if there is none."""
    from proofpress.operations import inquiry

    rests_on, path = inquiry.why(project, target, name)
    if as_json:
        terminal.echo_json({"rests_on": rests_on, "path": path})
    else:
        verdict = f"{name} is not in the TCB of {target}." + " It is used through a proof:" * bool(path)
        terminal.echo("\n".join([verdict] * (not rests_on) + [*terminal.path_lines(path)]))
    sys.exit(0 if rests_on else 1)


@main.command(epilog="Example: proofpress keep && git add review/builds")
@with_project
def keep(project: "Project") -> None:
    """Store this build in the review folder, to be read without Lean."""
    from proofpress.operations import publishing

    identity, is_new = publishing.keep(project)
    terminal.echo(f"Kept in {project.kept.folder}." if is_new else "This build is kept already.", err=True)
    terminal.echo(identity)
