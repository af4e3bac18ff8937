"""The command that checks receipts."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from proofpress.cli import terminal
from proofpress.cli.options import json_option, with_project

if TYPE_CHECKING:
    from proofpress.operations.project import Project


@click.command(epilog="Example: lake build && proofpress verify --site ../downloaded")
@click.option(
    "--site",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Also check this site against the compiled project, read afresh.",
)
@click.option(
    "--document",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Also check this exported document.",
)
@click.option("--all", "everything", is_flag=True, help="List every field, and not only those in doubt.")
@json_option
@with_project
def verify(
    project: "Project", site: Path | None, document: Path | None, everything: bool, as_json: bool
) -> None:
    """Rebuild what each receipt commits to. Exits 1 if anything is damaged."""
    from proofpress.document.receipts import BADGES
    from proofpress.operations import verifying

    if site and document:
        raise click.UsageError("Give only one of --site and --document.")
    if site:
        result = verifying.verify_site(project, site)
    else:
        result = verifying.verify_document(project, document) if document else verifying.verify(project)
    if as_json:
        terminal.echo_json(result)
    else:
        for item in (each for each in result.items if everything or each.why):
            text = terminal.field(BADGES[item.badge], f"{item.what}\n{item.why}".strip())
            terminal.echo(text, colour="red" if item.badge == "damaged" else None)
        counts = Counter(item.badge for item in result.items)
        totals = ", ".join(f"{counts[badge]:,} {words.lower()}" for badge, words in BADGES.items())
        terminal.echo(f"{'Passed' if result.passed else 'Failed'}: {totals}.")
    sys.exit(0 if result.passed else 1)


COMMANDS = (verify,)
