"""The commands that keep running: the server, its workers, and the agents' server."""

import os
import signal
import sys
from typing import TYPE_CHECKING, Any

import click

from proofpress.cli import terminal
from proofpress.cli.options import Command, with_project, with_projects

if TYPE_CHECKING:
    from proofpress.operations.project import Project

_LEVEL = click.Choice(["read", "advise", "full"], case_sensitive=False)


def _with_limits(command: Command) -> Command:
    positive = click.IntRange(1, 1_000_000)
    seconds = click.option(
        "--job-seconds", default=300, type=positive, metavar="N", help="For one export. Default: 300."
    )
    memory = click.option(
        "--job-memory", default=4096, type=positive, metavar="MB", help="Likewise. Default: 4096."
    )
    return seconds(memory(command))


@click.command(epilog="Example: proofpress serve --desk")
@click.option(
    "--port", default=4100, type=click.IntRange(0, 65_535), metavar="N", help="0 takes any. Default: 4100."
)
@click.option("--desk", is_flag=True, help="Let those with a key review on the pages.")
@click.option(
    "--as",
    "owner",
    metavar="NAME",
    help="Who holds the desk's key. Otherwise git's user.name, or the page asks.",
)
@click.option("--agents", type=_LEVEL, default="full", help="The most that any token may do. Default: full.")
@click.option("--public-url", default="", metavar="ADDRESS", help="Where a proxy publishes it.")
@click.option(
    "--queue", envvar="PROOFPRESS_QUEUE", metavar="redis://…", help="Leave exports to `proofpress worker`."
)
@click.option("--no-pdf", is_flag=True, help="Leave the site's own PDFs out. Exports still work.")
@_with_limits
@with_project
def serve(
    project: "Project", owner: str | None, no_pdf: bool, job_seconds: int, job_memory: int, **rest: Any
) -> None:
    """Host the site on this machine, keep it up to date, and typeset exports."""
    from proofpress.base.git import git
    from proofpress.operations.recording import author_named
    from proofpress.server import serving
    from proofpress.server.orders import Limits

    owner = owner or (git(project.folder, "config", "user.name") if sys.stdin.isatty() else None)
    options = serving.Options(
        owner=author_named(owner, False).name if owner else "",
        limits=Limits(job_seconds, job_memory),
        of_the_build=["--no-pdf"] * no_pdf,
        **rest,
    )
    # So that the worker is ended too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    serving.serve(project, options, terminal.echo)


@click.command(epilog="Example: proofpress worker --queue redis://localhost:6379/0")
@click.option(
    "--queue", "address", envvar="PROOFPRESS_QUEUE", required=True, metavar="redis://…", help="The server's."
)
@_with_limits
def worker(address: str, job_seconds: int, job_memory: int) -> None:
    """Typeset a server's exports, one at a time. It needs no project."""
    from proofpress.server.orders import Limits
    from proofpress.server.queue import Queue

    queue = Queue(address, Limits(job_seconds, job_memory))
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda *_: queue.stop.set())
    terminal.echo("Waiting for exports.", err=True)
    queue.work()


@click.command(epilog="Example: proofpress mcp --as 'Sample agent' --level read")
@click.option(
    "--level", type=_LEVEL, help="What the agent may do. Default: advise, or with --url its token's."
)
@click.option("--as", "by", metavar="NAME", help="The agent's name. Default: the one that its client gives.")
@click.option("--agent", is_flag=True, hidden=True, expose_value=False)
@click.option("--url", metavar="ADDRESS", help="Work at this desk, with the token in PROOFPRESS_TOKEN.")
@with_projects
def mcp(projects: "list[Project]", level: Any, by: str | None, url: str | None) -> None:
    """Serve an AI agent over standard input and output. Its opinions are advice, and never count."""
    from proofpress.server.mcp import serve_stdio

    serve_stdio(projects, level, by, url, os.environ.get("PROOFPRESS_TOKEN", ""))


COMMANDS = (serve, worker, mcp)
