"""The commands for requests."""

import re
from typing import TYPE_CHECKING

import click

from proofpress.cli import terminal
from proofpress.cli.options import author_of, json_option, with_author_options, with_project

if TYPE_CHECKING:
    from proofpress.operations.asking import Done
    from proofpress.operations.project import Project


def _lines(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, int] | None:
    found = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", text or "")
    if text is not None and not found:
        raise click.BadParameter("give a line, or two with a dash between them.")
    return (int(found[1]), int(found[2] or found[1])) if found else None


@click.command(epilog="Example: proofpress request Primes.Prime --lines 2 -m 'Is 1 excluded?'")
@click.argument("name", metavar="NAME[@VERSION]")
@click.option("-m", "--message", required=True, metavar="TEXT", help="What you ask for.")
@click.option("--lines", callback=_lines, metavar="A-B", help="Of the declaration as it is printed, from 1.")
@json_option
@with_author_options
@with_project
def request(
    project: "Project",
    name: str,
    message: str,
    lines: tuple[int, int] | None,
    as_json: bool,
    by: str | None,
    agent: bool,
) -> None:
    """Ask for something about a declaration, and print the request's id. It changes no status."""
    from proofpress.operations import asking

    _echo(asking.ask(project, author_of(project, by, agent), name, message, lines), as_json)


@click.command(epilog="Example: proofpress requests --all")
@click.option("--all", "addressed_too", is_flag=True, help="Include those that are addressed.")
@json_option
@with_project
def requests(project: "Project", addressed_too: bool, as_json: bool) -> None:
    """List the open requests, and the revision to resolve them against."""
    from proofpress.operations import asking

    found = asking.requests(project, addressed_too)
    if as_json:
        terminal.echo_json(found)
        return
    for each in found.requests:
        terminal.echo(f"{each.id}  {each.state}  {each.name}{'  (gone)' * each.gone}", colour="blue")
        lines = [f"{each.by} asked on {each.at[:10]}.", each.quote, terminal.quoted(each.text)]
        for step in each.history:
            who = f"{step.by}{' (agent)' * step.agent}"
            lines += [f"{who} {step.what} it on {step.at[:10]}.", terminal.quoted(step.text)]
        terminal.echo(terminal.indented("\n".join(filter(None, lines))) + "\n")
    terminal.echo("No request is open. " * (not found.requests) + f"Revision: {found.revision}")


@click.command(epilog="Example: proofpress resolve 3f2a… --revision 9c41… -m 'It is.' --as Bot --agent")
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@click.option("--revision", required=True, help="The one that `requests` gave.")
@click.option("-m", "--message", default="", metavar="TEXT", help="What was done.")
@json_option
@with_author_options
@with_project
def resolve(
    project: "Project",
    ids: tuple[str, ...],
    revision: str,
    message: str,
    as_json: bool,
    by: str | None,
    agent: bool,
) -> None:
    """Mark requests as addressed: all of them, or none if any request has changed."""
    from proofpress.operations import asking

    _echo(asking.resolve(project, author_of(project, by, agent), ids, revision, message), as_json)


@click.command(epilog="Example: proofpress reopen 3f2a… -m 'And 0?'")
@click.argument("identity", metavar="ID")
@click.option("-m", "--message", default="", metavar="TEXT", help="What is still wanted.")
@json_option
@with_author_options
@with_project
def reopen(
    project: "Project", identity: str, message: str, as_json: bool, by: str | None, agent: bool
) -> None:
    """Open an addressed request again. Its resolution stays on record."""
    from proofpress.operations import asking

    _echo(asking.reopen(project, author_of(project, by, agent), identity, message), as_json)


def _echo(done: "Done", as_json: bool) -> None:
    terminal.echo_json(done) if as_json else terminal.echo(done.id)


COMMANDS = (request, requests, resolve, reopen)
