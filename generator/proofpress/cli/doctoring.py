"""The command that says what this machine and this project lack."""

import sys
from pathlib import Path

import click

from proofpress.cli import terminal
from proofpress.cli.options import json_option, with_project_options

_COLOURS = {"ok": "green", "warning": "yellow", "problem": "red"}


@click.command(epilog="Example: proofpress doctor")
@json_option
@with_project_options
def doctor(
    folder: Path | None, reviews: tuple[Path, ...], roots: tuple[str, ...], graph: Path | None, as_json: bool
) -> None:
    """Check Lean, the project, its review and the typesetters. Exits 1 on a problem."""
    from proofpress.operations.doctoring import examine
    from proofpress.operations.project import Project, project_folder

    checks = []
    for check in examine(
        project_folder(folder), lambda: Project(folder, next(iter(reviews), None), roots, graph)
    ):
        checks.append(check)
        if not as_json:
            terminal.echo(f"{check.state:<9}", colour=_COLOURS[check.state], end="")
            terminal.echo(terminal.field(check.what, check.found).replace("\n", "\n" + " " * 9))
    passed = all(check.state != "problem" for check in checks)
    if as_json:
        terminal.echo_json({"passed": passed, "checks": checks})
    sys.exit(0 if passed else 1)


COMMANDS = (doctor,)
