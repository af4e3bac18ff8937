"""Progress and warnings, on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from proofpress.base.phrases import for_a_terminal


def say(message: str) -> None:
    print(for_a_terminal(message), file=sys.stderr, flush=True)


@contextmanager
def step(title: str, total: int | None = None) -> Iterator[Callable[[], None]]:
    """A long step, with a function that counts one unit of it: a bar at a terminal, else a line."""
    if total == 0:
        yield lambda: None
        return
    if not sys.stderr.isatty():
        say(f"{title}..." if total is None else f"{title} ({total})...")
        yield lambda: None
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    label = TextColumn("{task.description}", markup=False)
    columns = (label, BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=total)
        yield lambda: bar.advance(task)
