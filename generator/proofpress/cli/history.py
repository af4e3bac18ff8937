"""The commands about builds over time."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from proofpress.cli import terminal
from proofpress.cli.options import author_of, json_option, with_author_options, with_project

if TYPE_CHECKING:
    from proofpress.document.comparison import Diff
    from proofpress.document.timeline import Event, Lost, Moment
    from proofpress.operations.project import Project


@click.command(epilog="Example: proofpress history")
@json_option
@with_project
def history(project: "Project", as_json: bool) -> None:
    """List the builds, newest first, with what changed in each."""
    from proofpress.operations.history import history as moments_of

    moments = moments_of(project)
    if as_json:
        terminal.echo_json({"builds": moments})
        return
    for moment in moments:
        commit = f"  commit {moment.commit.hash[:12]}{'+' * moment.commit.dirty}" if moment.commit else ""
        when = f"{moment.at[:10]} {moment.at[11:16]} UTC" if moment.at else "not kept"
        terminal.echo(
            f"{moment.id[:12]}  {when}{commit}",
            colour="blue",
        )
        terminal.echo(terminal.indented("\n".join(_moment_lines(moment))) + "\n")
    if not moments:
        terminal.echo("No build is kept. Run `proofpress keep`.")


@click.command(epilog="Example: proofpress diff --target Primes.fundamental --reviewer 'Sample A'")
@click.argument("before", metavar="[FROM]", required=False)
@click.argument("after", metavar="[TO]", required=False)
@click.option("--target", metavar="NAME", help="Only what this theorem rests on.")
@click.option("--reviewer", metavar="NAME", help="Since this reviewer last looked, in place of FROM.")
@click.option("--proofs", is_flag=True, help="Name the declarations whose proofs alone changed.")
@json_option
@with_project
def diff(
    project: "Project",
    before: str | None,
    after: str | None,
    target: str | None,
    reviewer: str | None,
    proofs: bool,
    as_json: bool,
) -> None:
    """Show what differs between two builds. By default: from the newest other kept build to the project."""
    from proofpress.operations import history

    if reviewer is not None and before is not None:
        raise click.UsageError("Give either builds or --reviewer.")
    found = history.diff(project, before, after, target=target, reviewer=reviewer)
    if as_json:
        terminal.echo_json(found)
    else:
        _echo_diff(found, proofs)


@click.command(epilog="Example: proofpress activity Primes.Prime --by people")
@click.argument("name", required=False)
@click.option(
    "--by", type=click.Choice(["people", "agents"], case_sensitive=False), help="Only their records."
)
@json_option
@with_project
def activity(project: "Project", name: str | None, by: str | None, as_json: bool) -> None:
    """List what was recorded and kept, newest first. With NAME, only what is about that declaration."""
    from proofpress.operations import history

    who = {"people": "person", "agents": "agent"}.get(by or "")
    events = [event for event in history.activity(project, name) if who in (None, event.who)]
    if as_json:
        terminal.echo_json({"events": events})
    elif events:
        terminal.echo("\n".join(map(_event_text, events)))


@click.command(epilog="Example: proofpress lost --archive Primes.oldLemma")
@click.option("--all", "archived_too", is_flag=True, help="Include what is archived.")
@click.option("--archive", metavar="NAME", help="Hide what was said of it. Nothing is deleted.")
@click.option("--restore", metavar="NAME", help="Take it out of the archive.")
@json_option
@with_author_options
@with_project
def lost(
    project: "Project",
    archived_too: bool,
    archive: str | None,
    restore: str | None,
    as_json: bool,
    by: str | None,
    agent: bool,
) -> None:
    """List what was said of declarations that are gone, and what they may have become."""
    from proofpress.operations import moving
    from proofpress.operations.lost import lost as lost_of

    if archive is not None or restore is not None:
        for name, on in ((archive, True), (restore, False)):
            if name is not None:
                terminal.echo_mark(*moving.archive(project, author_of(project, by, agent), name, on))
        return
    found = lost_of(project)
    shown = [each for each in found if archived_too or not each.archived]
    if as_json:
        terminal.echo_json({"lost": shown})
        return
    for each in shown:
        terminal.echo(each.name + "  (archived)" * each.archived, colour="yellow")
        terminal.echo(terminal.indented("\n".join(_lost_lines(each, project.is_foreign))) + "\n")
    notes = ["Nothing is lost."] * (not shown) + [f"Archived: {len(found) - len(shown):,}; see --all."] * (
        found != shown
    )
    if notes:
        terminal.echo(" ".join(notes))


@click.command(epilog="Example: proofpress move Primes.oldName Primes.newName")
@click.argument("name", metavar="OLD")
@click.argument("to", metavar="[NEW]", required=False)
@click.option("--undo", "--off", "undo", is_flag=True, help="Take back the move or rename from or to OLD.")
@with_author_options
@with_project
def move(project: "Project", name: str, to: str | None, undo: bool, by: str | None, agent: bool) -> None:
    """Carry what was said of a declaration that is gone to another."""
    from proofpress.operations import moving

    if undo:
        terminal.echo_mark(*moving.undo(project, author_of(project, by, agent), name, to))
    elif to is None:
        raise click.UsageError("Name the declaration to move it to, or add --undo.")
    else:
        terminal.echo_mark(*moving.move(project, author_of(project, by, agent), name, to))


def _moment_lines(moment: "Moment") -> Iterator[str]:
    from proofpress.base.phrases import listed
    from proofpress.document.timeline import moment_words, target_sentences

    yield moment_words(moment)
    if found := moment.diff:
        renamed = [f"{old} → {new}" for old, new in found.renamed]
        groups = {
            "Added": found.added,
            "Removed": found.removed,
            "Changed": found.changed,
            "Renamed": renamed,
        }
        yield from (terminal.field(what, listed(names, 8)) for what, names in groups.items() if names)
        for change in found.targets:
            yield terminal.field("Target", "\n".join([change.name, *target_sentences(change)]))


def _echo_diff(found: "Diff", proofs: bool) -> None:
    from proofpress.document.differences import SAME_TEXT, telling
    from proofpress.document.timeline import diff_words, target_sentences

    terminal.echo(f"From {found.before[:12]} to {found.after[:12]}: {diff_words(found)}")
    for change in found.targets:
        terminal.echo(f"\ntarget    {change.name}", colour="blue")
        terminal.echo(terminal.indented("\n".join(target_sentences(change))))
    kinds = dict.fromkeys(found.assumptions, "axioms") | dict.fromkeys(found.reworded, "reworded")
    kinds |= dict.fromkeys(found.changed, "changed")
    for name in sorted(kinds, key=lambda name: kinds[name] != "changed"):
        terminal.echo(f"\n{kinds[name]:<10}{name}", colour="yellow")
        terminal.echo_changes(telling(found.details[name]), "    ")
        if not found.details[name] and kinds[name] == "changed":
            terminal.echo(f"    {SAME_TEXT}")
    for each in found.library:
        terminal.echo_library_change(each)
    guesses = {
        name: f"  (perhaps now {' or '.join(s.name for s in each)})" for name, each in found.likely.items()
    }
    groups = {
        "renamed": [f"{old} → {new}" for old, new in found.renamed],
        "added": found.added,
        "removed": [name + guesses.get(name, "") for name in found.removed],
        "unknown": [f"the module {name}, which was not read" for name in found.unknown],
        "moved": [f"{name}, from {old} to {new}" for name, old, new in found.moved],
        "proof": found.proofs if proofs else [],
    }
    for what, lines in groups.items():
        if lines:
            terminal.echo("".join(f"\n{what:<10}{line}" for line in lines))


def _event_text(event: "Event") -> str:
    author = f"{event.by}{' (agent)' * (event.who == 'agent')} " * bool(event.by)
    comment = "".join(f"\n    │ {line}" for line in event.comment.splitlines())
    return f"{event.at[:10]}  {author}{event.text}{comment}"


def _lost_lines(each: "Lost", is_foreign: bool) -> Iterator[str]:
    from proofpress.document.timeline import lost_sentences, remedies

    yield from lost_sentences(each)
    yield from map(_event_text, each.said)
    yield from (terminal.field(what, command) for what, command in remedies(each, is_foreign).items())


COMMANDS = (history, diff, activity, lost, move)
