"""The walk through the causes of lapsed approvals, in a terminal."""

from collections import Counter

from proofpress.base.phrases import counted
from proofpress.cli import terminal
from proofpress.graph.records import Author
from proofpress.operations import recording
from proofpress.operations.causes import SharedCause, shared_causes
from proofpress.operations.project import Project


def walk_causes(project: Project, author: Author, target: str | None) -> None:
    """A declaration is approved again once each of its causes is accepted."""
    loaded = project.current()
    causes = shared_causes(loaded, author, target)
    waiting = Counter(name for cause in causes for name in cause.members)
    recorded = 0
    for number, cause in enumerate(causes, 1):
        count = counted(len(cause.members), "declaration")
        terminal.echo(
            f"\n[{number}/{len(causes)}] One cause, beneath {count} that you approved", colour="blue"
        )
        _show(cause)
        if (key := terminal.ask("[a]pprove them  [s]kip  [q]uit", "asq")) == "q":
            break
        if key == "a":
            waiting.subtract(cause.members.keys())
            requests = [recording.Request(name, "approve") for name in cause.members if not waiting[name]]
            recorded += sum(answer.recorded for answer in recording.give(project, loaded, author, requests))
            rest = len(cause.members) - len(requests)
            terminal.echo(f"Approved {len(requests):,}." + f" {rest:,} have another cause too." * bool(rest))
    nothing = f"No approval by {author.name} has lapsed with its text unchanged."
    done = f"\nRecorded {counted(recorded, 'opinion')}." if causes else nothing
    terminal.echo(f"{done} Next: proofpress status")


def _show(cause: SharedCause) -> None:
    for change in cause.library:
        terminal.echo_library_change(change)
    if cause.other_recipe:
        terminal.echo(
            "\nAnother recipe made their versions, so only their texts and references can be compared."
        )
    if cause.left:
        terminal.echo(f"\nThey no longer refer to {', '.join(cause.left)}.")
    for name, text in cause.texts.items():
        opening = "They now refer to" if name in cause.came else "They are written in the notation"
        terminal.echo(f"\n{opening} {name}." + f"\n{terminal.indented(text)}" * bool(text))
    terminal.echo("\nIt bears on these:")
    for name, changes in cause.members.items():
        terminal.echo(f"    {name}")
        terminal.echo_changes(changes, "        ")
