"""The commands for notes and the library."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from proofpress.cli import terminal
from proofpress.cli.options import author_of, json_option, with_author_options, with_project

if TYPE_CHECKING:
    from proofpress.graph.records import LinkMark
    from proofpress.operations.project import Project


def _numbers(count: int) -> Any:
    def parse(_: click.Context, __: click.Parameter, text: str | None) -> tuple[float, ...] | None:
        with contextlib.suppress(ValueError):
            if text is None or len(numbers := tuple(map(float, text.split(",")))) == count:
                return None if text is None else numbers
        raise click.BadParameter(f"give {count} numbers, with commas between them.")

    return parse


@contextlib.contextmanager
def _as_usage() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise click.UsageError(f"{str(error).capitalize()}.") from None


_page_option = click.option("--page", type=int, metavar="N", help="A page of the paper, from 1.")
_region_option = click.option(
    "--region", callback=_numbers(4), metavar="L,T,R,B", help="A part of it, from 0 to 1 each way."
)
_label_option = click.option(
    "--label", metavar="TEXT", help="What the paper calls it, such as 'Theorem 1.2'."
)
_namespace_option = click.option(
    "--namespace", "is_namespace", is_flag=True, help="NAME is the namespace, not the declaration."
)


@click.command(epilog="Example: proofpress note Primes.Prime -m 'Compare `Primes.unbounded`.'")
@click.argument("name", required=False)
@click.option("-m", "--message", default="", metavar="TEXT", help="Its text, in Markdown.")
@click.option("--cluster", default="", metavar="KEY", help="Put it in this namespace or module.")
@click.option(
    "--at", callback=_numbers(2), metavar="X,Y", help="From the centre of its cluster; y grows downwards."
)
@click.option("--view", default="", metavar="ID", help="Show it in this view alone.")
@click.option("--file", metavar="FILE", help="Show or cite this file of the library.")
@_page_option
@_region_option
@click.option("--id", "note_id", metavar="ID", help="The name of its file.")
@with_author_options
@with_project
def note(
    project: "Project",
    name: str | None,
    message: str,
    file: str | None,
    page: int | None,
    region: Any,
    note_id: str | None,
    by: str | None,
    agent: bool,
    **place: Any,
) -> None:
    """Write a note that follows NAME, stands in a cluster, or opens the document."""
    from proofpress.document.view import Carried, Prose
    from proofpress.operations import annotating

    if file is None and (page is not None or region):
        raise click.UsageError("--page and --region need --file.")
    with _as_usage():
        files = () if file is None else (Carried(file=file, page=page, region=region),)
        prose = Prose(
            declaration=name or "", text=message.replace("\r\n", "\n").strip("\n"), files=files, **place
        )
    terminal.echo(str(annotating.write_note(project, author_of(project, by, agent), prose, note_id)))


@click.group(epilog="Example: proofpress library add paper.pdf --link Primes.unbounded --label 'Theorem 1.2'")
def library() -> None:
    """Store papers and images, and link declarations to places in them."""


@library.command(epilog="Example: proofpress library add paper.pdf --title 'On primes' --publish")
@click.argument("path", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--title", metavar="TEXT", help="Default: the name of the file.")
@click.option("--url", metavar="ADDRESS", help="Where it is published.")
@click.option("--publish/--no-publish", default=None, help="Whether a site holds a copy. Default: no.")
@click.option("--link", "name", metavar="NAME", help="Link this declaration or namespace to it.")
@_label_option
@_page_option
@_region_option
@_namespace_option
@with_author_options
@with_project
def add(
    project: "Project",
    path: Path,
    title: str | None,
    url: str | None,
    publish: bool | None,
    name: str | None,
    by: str | None,
    agent: bool,
    **place: Any,
) -> None:
    """Store a PDF or an image by its hash, and print that."""
    from proofpress.operations import annotating

    if name is None and any(place.values()):
        raise click.UsageError("--label, --page, --region and --namespace need --link.")
    stored = annotating.add(project, author_of(project, by, agent), path, title, url, publish)
    terminal.echo(stored.sha)
    if name is not None:
        _link(project.afresh(), stored.sha, name, by, agent, **place)


@library.command(
    epilog="Example: proofpress library link 'On primes' Primes.Prime --label 'Definition 1' --page 2"
)
@click.argument("file")
@click.argument("name")
@_label_option
@_page_option
@_region_option
@_namespace_option
@click.option("--off", is_flag=True, help="Take the link back.")
@with_author_options
@with_project
def link(
    project: "Project", file: str, name: str, off: bool, by: str | None, agent: bool, **place: Any
) -> None:
    """Link a declaration or namespace to a file, named by its title or the start of its hash."""
    from proofpress.operations import annotating

    if not off:
        _link(project, file, name, by, agent, **place)
    for each in (
        annotating.unlink(project, author_of(project, by, agent), file, name, place["label"]) if off else ()
    ):
        terminal.echo(f"Unlinked {_words(each)}.", err=True)


@library.command("list", epilog="Example: proofpress library list")
@json_option
@with_project
def listing(project: "Project", as_json: bool) -> None:
    """List the files, each with its links."""
    standing = project.current().graph.standing
    if as_json:
        terminal.echo_json({"files": list(standing.files.values()), "links": standing.links})
    for file in () if as_json else standing.files.values():
        terminal.echo(f"{file.sha[:12]}  {file.title}  ({file.type}{', published' * file.publish})")
        for each in (each for each in standing.links if each.sha == file.sha):
            terminal.echo(terminal.indented(_words(each)))


def _link(
    project: "Project",
    file: str,
    name: str,
    by: str | None,
    agent: bool,
    label: str | None,
    is_namespace: bool,
    **place: Any,
) -> None:
    from proofpress.document.view import Carried
    from proofpress.operations import annotating

    with _as_usage():
        spot = Carried(file=file, **place)
    made = annotating.link(project, author_of(project, by, agent), name, spot, label or "", is_namespace)
    terminal.echo(f"Linked {_words(made)}.", err=True)


def _words(link: "LinkMark") -> str:
    name = f"the namespace {link.name}" if link.is_namespace else link.name
    return ", ".join(filter(None, [name, link.label, f"page {link.page}" * bool(link.page)]))


COMMANDS = (note, library)
