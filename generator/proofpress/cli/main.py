"""The commands. Exit 0: done. 1: a check failed. 2: bad input."""

import atexit
import gc
from typing import Any

import click

from proofpress.base.errors import InputError, explained
from proofpress.cli import (
    annotating,
    asking,
    doctoring,
    history,
    inquiry,
    posting,
    publishing,
    recording,
    reviewing,
    serving,
    terminal,
    verifying,
)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (InputError, OSError) as error:
            terminal.echo(f"Error: {explained(error)}", err=True)
            ctx.exit(2)


def collect_seldom() -> None:
    """A large graph is millions of objects with no cycles, which the default would walk again and again."""
    gc.set_threshold(200_000, 20, 20)
    # Freeing it at the end serves nobody.
    atexit.register(gc.freeze)


@click.group(
    cls=_Commands,
    epilog="Example: lake build && proofpress build",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="proofpress", message="%(prog)s %(version)s")
def main() -> None:
    """Find the definitions that a Lean theorem rests on, and publish them."""
    collect_seldom()


for _group in (
    publishing,
    inquiry,
    recording,
    reviewing,
    annotating,
    history,
    verifying,
    posting,
    asking,
    serving,
    doctoring,
):
    for _command in _group.COMMANDS:
        main.add_command(_command)
