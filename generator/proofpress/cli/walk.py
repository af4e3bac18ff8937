"""The walk through what is left of a review, in a terminal."""

import sys

from proofpress.base.phrases import counted
from proofpress.cli import terminal
from proofpress.document.differences import SAME_TEXT
from proofpress.graph.records import Author, Verdict
from proofpress.operations import recording, reviewing
from proofpress.operations.lapses import PLAIN, Lapse
from proofpress.operations.project import Project
from proofpress.operations.reviewing import Card


def walk(project: Project, author: Author, target: str | None, approved_too: bool) -> None:
    """Each opinion is on disk before the next declaration is shown."""
    loaded = project.current()
    count, cards = reviewing.agenda(loaded, author, target, approved_too)
    recorded = 0
    for number, card in enumerate(cards, 1):
        key = ", a key" if card.member.key else ""
        terminal.echo(f"\n[{number}/{count}] {card.kind} {card.member.name}", colour="blue")
        terminal.echo(f"{card.place}; {card.member.status}{key}\n")
        _show(card, whole=False)
        while (decision := _decide(card)) not in ("s", "q"):
            verdict: Verdict = "approve" if decision == "a" else "comment"
            request = recording.Request(card.member.name, verdict, _comment() if decision == "c" else "")
            (answer,) = recording.give(project, loaded, author, [request])
            terminal.echo(answer.error or terminal.answer_line(answer, verdict, author))
            if not answer.error:
                recorded += 1
                break
        if decision == "q":
            break
    done = (
        f"\nRecorded {counted(recorded, 'opinion')}."
        if count
        else f"Nothing is left for {author.name} to read."
    )
    terminal.echo(f"{done} Next: proofpress status")


def _show(card: Card, whole: bool) -> None:
    if whole or card.lapse is None:
        terminal.echo("\n".join([*terminal.judged_lines(card.judged), *card.remarks]))
        if card.plain:
            terminal.echo(terminal.field("No notation", card.plain))
    else:
        _show_lapse(card.lapse)
    if card.path[1:]:
        terminal.echo(terminal.field("Needed by", " → ".join(card.path)))
    for hazard in card.hazards:
        terminal.echo(terminal.field("Hazard", f"{hazard.kind}. {hazard.explanation}"), colour="yellow")
    for opinion in card.opinions:
        terminal.echo(
            terminal.field("Advice" if opinion.agent else "Opinion", terminal.opinion_text(opinion))
        )


def _show_lapse(lapse: Lapse) -> None:
    terminal.echo("What changed since your opinion:")
    has_source = any(change.what == "Source" for change in lapse.changes)
    if not has_source:
        terminal.echo(SAME_TEXT)
    terminal.echo_changes([each for each in lapse.changes if not (has_source and each.what == PLAIN)])
    for change in lapse.library:
        terminal.echo_library_change(change)
    terminal.echo("")


def _decide(card: Card) -> str:
    """One of a, c, s and q."""
    whole = "[w]hole text  " if card.lapse else ""
    while (key := terminal.ask(f"[a]pprove  [c]omment  [s]kip  {whole}[q]uit", "acsqw")) == "w":
        _show(card, whole=True)
    return key


def _comment() -> str:
    terminal.echo("Comment: ", end="")
    line = sys.stdin.readline()
    # Piped input may put the text on the line after its key.
    return line if line.strip() or sys.stdin.isatty() else sys.stdin.readline()
