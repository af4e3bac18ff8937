"""The commands that write to a review's logs."""

import sys
from typing import TYPE_CHECKING

import click

from proofpress.cli import terminal
from proofpress.cli.options import author_of, json_option, with_author_options, with_project

if TYPE_CHECKING:
    from proofpress.graph.records import Author
    from proofpress.operations.project import Project
    from proofpress.operations.recording import Request

_off_option = click.option("--off", is_flag=True, help="Take the mark back.")


@click.command(epilog="Example: proofpress init --github")
@click.option(
    "--github", is_flag=True, help="Also write a workflow that builds, checks and publishes to Pages."
)
@click.option(
    "--source", metavar="REQUIREMENT", help="What the workflow is to give to pip to install Proofpress."
)
@with_author_options
@with_project
def init(project: "Project", github: bool, source: str | None, by: str | None, agent: bool) -> None:
    """Make the review folder, and mark the theorems of a comparator.json as targets."""
    from proofpress.operations import marking, starting

    targets = starting.comparator_targets(project)
    if targets:
        for marked in marking.targets(project, author_of(project, by, agent), targets, on=True):
            terminal.echo_mark(*marked)
    source = source or starting.installed_from()
    files = {"configuration": starting.write_configuration(project)}
    files |= {"workflow": starting.write_workflow(project, source)} if github else {}
    for what, file in files.items():
        terminal.echo(f"Wrote {file}." if file else f"There is a {what} already, which is left as it is.")
    if files.get("workflow"):
        variable = (
            "" if source else f", and set the variable {starting.SOURCE_VARIABLE} to what pip should install"
        )
        terminal.echo(f"In the repository's settings, let Pages deploy from GitHub Actions{variable}.")
    terminal.echo(f"Next: proofpress {'status' if targets or project.standing.targets else 'target NAME'}")


@click.command(epilog="Example: proofpress target Primes.unbounded")
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@_off_option
@with_author_options
@with_project
def target(project: "Project", names: tuple[str, ...], off: bool, by: str | None, agent: bool) -> None:
    """Put theorems under review."""
    from proofpress.operations import marking

    for marked in marking.targets(project, author_of(project, by, agent), names, on=not off):
        terminal.echo_mark(*marked)


@click.command(epilog="Example: proofpress key Primes.unbounded Primes.Prime")
@click.argument("target_name", metavar="TARGET")
@click.argument("name")
@_off_option
@with_author_options
@with_project
def key(project: "Project", target_name: str, name: str, off: bool, by: str | None, agent: bool) -> None:
    """Mark a declaration to be read first in the review of a target."""
    from proofpress.operations import marking

    terminal.echo_mark(*marking.key(project, author_of(project, by, agent), target_name, name, on=not off))


@click.command(epilog="Example: proofpress trust MyDependency")
@click.argument("prefix")
@_off_option
@with_author_options
@with_project
def trust(project: "Project", prefix: str, off: bool, by: str | None, agent: bool) -> None:
    """Take the modules, and the project's names, under a prefix without review."""
    from proofpress.operations import marking

    terminal.echo_mark(*marking.trust(project, author_of(project, by, agent), prefix, on=not off))


@click.command(epilog="Example: proofpress approve Primes.Prime -m 'It excludes 0 and 1.'")
@click.argument("names", metavar="NAME[@VERSION]...", nargs=-1, required=True)
@click.option("-m", "--message", default="", metavar="TEXT", help="The reasons.")
@json_option
@with_author_options
@with_project
def approve(
    project: "Project", names: tuple[str, ...], message: str, as_json: bool, by: str | None, agent: bool
) -> None:
    """Record that declarations say what they should. Each is answered on its own."""
    from proofpress.operations.recording import Request

    _give(
        project, author_of(project, by, agent), [Request(name, "approve", message) for name in names], as_json
    )


@click.command(epilog="Example: proofpress comment Primes.Prime -m 'This allows 1.'")
@click.argument("name", metavar="NAME[@VERSION]")
@click.option(
    "-m", "--message", required=True, metavar="TEXT", help="What is wrong or unclear, in light Markdown."
)
@json_option
@with_author_options
@with_project
def comment(project: "Project", name: str, message: str, as_json: bool, by: str | None, agent: bool) -> None:
    """Record an objection. It stands until its author replaces it, or the declaration changes."""
    from proofpress.operations.recording import Request

    _give(project, author_of(project, by, agent), [Request(name, "comment", message)], as_json)


@click.command(epilog="Example: proofpress withdraw Primes.Prime")
@click.argument("name")
@with_author_options
@with_project
def withdraw(project: "Project", name: str, by: str | None, agent: bool) -> None:
    """Take back your opinions on a declaration."""
    from proofpress.operations import recording

    terminal.echo(f"Withdrew from {recording.withdraw(project, author_of(project, by, agent), name)}.")


def _give(project: "Project", author: "Author", requests: "list[Request]", as_json: bool) -> None:
    from proofpress.operations import recording

    answers = recording.give(project, project.current(), author, requests)
    if as_json:
        terminal.echo_json({"results": answers})
    for request, answer in zip(requests, answers, strict=True) if not as_json else ():
        if answer.error:
            terminal.echo(f"Refused {answer.asked}: {answer.error}", err=True)
            continue
        terminal.echo(terminal.answer_line(answer, request.verdict, author))
        # Whoever names a version has seen it.
        if answer.judged and not (answer.version or "").startswith(answer.asked.rpartition("@")[2]):
            terminal.echo(terminal.indented("\n".join(terminal.judged_lines(answer.judged))) + "\n")
    sys.exit(2 if any(answer.error for answer in answers) else 0)


COMMANDS = (init, target, key, trust, approve, comment, withdraw)
