"""The commands that follow a review."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from proofpress.base.phrases import counted, listed
from proofpress.cli import terminal
from proofpress.cli.options import author_of, json_option, with_author_options, with_project

if TYPE_CHECKING:
    from proofpress.operations.gate import Check
    from proofpress.operations.project import Project
    from proofpress.operations.reviewing import TargetProgress

_MOST_DETAILS = 20


@click.command(epilog="Example: proofpress review Primes.unbounded")
@click.argument("target", required=False)
@click.option("--all", "approved_too", is_flag=True, help="Include what others have approved.")
@click.option(
    "--cause", "by_cause", is_flag=True, help="Renew your approvals of unchanged texts, one cause at a time."
)
@with_author_options
@with_project
def review(
    project: "Project", target: str | None, approved_too: bool, by_cause: bool, by: str | None, agent: bool
) -> None:
    """Walk through what is left to read, and judge each declaration with one key."""
    from proofpress.cli.causes import walk_causes
    from proofpress.cli.walk import walk

    if by_cause:
        walk_causes(project, author_of(project, by, agent), target)
    else:
        walk(project, author_of(project, by, agent), target, approved_too)


@click.command(epilog="Example: proofpress status Primes.unbounded")
@click.argument("target", required=False)
@json_option
@with_project
def status(project: "Project", target: str | None, as_json: bool) -> None:
    """Show how far each target has come. With TARGET, list its review set and hazards."""
    from proofpress.operations import reviewing

    progress = reviewing.status(project, target)
    if as_json:
        terminal.echo_json(progress)
        return
    for each in progress.targets:
        terminal.echo(each.name, colour="green" if each.complete else "yellow")
        lines = [each.verdict, *_amounts(each), *(_details(each) if target else ())]
        terminal.echo(terminal.indented("\n".join(lines)) + "\n")
    notes = [f"Damaged: {line}." for line in progress.damage] + progress.proposals
    notes += [f"What was said of {listed(progress.lost)} waits in `proofpress lost`."] * bool(progress.lost)
    terminal.echo(
        "\n".join([*["There is no target."] * (not progress.targets), *notes, f"Next: {progress.next}"])
    )


@click.command(epilog="Example: proofpress check --since origin/main")
@click.option("--since", metavar="REF", help="Fail only on what got worse since this commit.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "markdown", "json"], case_sensitive=False),
    default="text",
    help="Markdown is a summary for a pull request.",
)
@with_project
def check(project: "Project", since: str | None, form: str) -> None:
    """Exit 1 unless every target is complete."""
    from proofpress.operations import gate

    if since == "":
        raise click.BadParameter("it is empty.", param_hint="--since")
    result = gate.check(project, since)
    if form == "json":
        terminal.echo_json(result)
    else:
        terminal.echo("\n".join(_markdown(result) if form == "markdown" else _text(result)))
    sys.exit(0 if result.passed else 1)


def _amounts(target: "TargetProgress") -> Iterator[str]:
    from proofpress.graph.assessment import change_words

    if target.lines_left:
        yield f"Left to read: {counted(target.lines_left, 'line')}."
    yield from _few([*map(change_words, target.underneath)])
    if target.overruled:
        yield f"Objected to, and trusted: {listed(target.overruled)}."
    if target.hazards:
        yield f"Hazards: {target.hazard_counts}."


def _details(target: "TargetProgress") -> Iterator[str]:
    from proofpress.document.dossier import member_notes

    yield ""
    for member in target.members:
        is_short = member.approvals and member.status in ("unreviewed", "stale")
        notes = ["key"] * member.key + [f"{counted(member.approvals, 'approval')} so far"] * bool(is_short)
        notes += [member.status] * (not member.read and member.status != "unreviewed")
        shown = "".join(f"  ({note})" for note in notes + member_notes(member))
        yield terminal.field(member.status if member.read else "not read", member.name + shown)
    for hazard in target.hazards:
        yield "\n" + terminal.field(hazard.kind, f"{' → '.join(hazard.path)}\n{hazard.explanation}")


def _headline(result: "Check") -> str:
    from proofpress.graph.assessment import changed_since

    done = sum(each.complete for each in result.targets)
    complete = f"{done:,} of {counted(len(result.targets), 'target')} complete"
    if changed := {cause.name for each in result.targets for cause in each.underneath}:
        complete += f"; {changed_since(len(changed))}"
    if not result.passed:
        return f"Failed: {counted(len(result.failures), 'problem')}."
    return (
        f"Passed: nothing is worse than at {result.since}; {complete}."
        if result.since
        else f"Passed: {complete}."
    )


def _few(details: list[str]) -> list[str]:
    rest = len(details) - _MOST_DETAILS
    return details[:_MOST_DETAILS] + [f"and {rest:,} more"] * (rest > 0)


def _text(result: "Check") -> Iterator[str]:
    for failure in result.failures:
        yield f"{failure.target}: {failure.explanation}" if failure.target else failure.explanation
        yield from (
            f"    {line}"
            for line in _few(failure.details) + [f"Run: {failure.command}"] * bool(failure.command)
        )
    yield _headline(result)


def _markdown(result: "Check") -> Iterator[str]:
    from proofpress.publish.markdown import sentence

    yield f"### Proofpress\n\n**{sentence(_headline(result))}**\n"
    for failure in result.failures:
        yield "- " + sentence(f"`{failure.target}`: " * bool(failure.target) + failure.explanation)
        details = _few(failure.details) + [f"Run `{failure.command}`"] * bool(failure.command)
        yield from (f"  - {sentence(line)}" for line in details)
    if result.targets:
        yield "\n| Target | Verdict | Lines left | Hazards |\n|---|---|--:|---|"
    for each in result.targets:
        name = sentence(f"`{each.name}`").replace("|", "\\|")
        yield f"| {name} | {sentence(each.verdict)} | {each.lines_left:,} | {each.hazard_counts} |"


COMMANDS = (review, status, check)
