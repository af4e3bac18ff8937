"""The commands that ask about the graph."""

import sys
from typing import TYPE_CHECKING

import click

from proofpress.cli import terminal
from proofpress.cli.options import json_option, with_project

if TYPE_CHECKING:
    from proofpress.operations.project import Project


@click.command(epilog="Example: proofpress query 'tcb(Primes.unbounded) except trusted'")
@click.argument("text", metavar="QUERY")
@with_project
def query(project: "Project", text: str) -> None:
    """List what a query holds, what is used before its users."""
    from proofpress.operations import inquiry

    if names := inquiry.query(project, text):
        terminal.echo("\n".join(names))


@click.command(epilog="Example: proofpress show Primes.Prime")
@click.argument("name")
@json_option
@with_project
def show(project: "Project", name: str, as_json: bool) -> None:
    """Describe one declaration."""
    from proofpress.operations import inquiry

    found = inquiry.show(project, name)
    if as_json:
        terminal.echo_json(found)
    else:
        terminal.echo("\n".join(terminal.description_lines(found)))


@click.command(epilog="Example: proofpress why Primes.fundamental Primes.Prime")
@click.argument("target")
@click.argument("name")
@json_option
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


COMMANDS = (query, show, why)
