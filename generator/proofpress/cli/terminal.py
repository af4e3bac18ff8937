"""Results as text for a terminal."""

import os
import sys
import textwrap
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import click

from proofpress.base.phrases import CONTROL, for_a_terminal

if TYPE_CHECKING:
    from proofpress.document.differences import Change
    from proofpress.document.model import OpinionInfo
    from proofpress.graph.records import Author, Judged, Mark
    from proofpress.graph.standing import LibraryChange
    from proofpress.operations.inquiry import Description, Reference
    from proofpress.operations.recording import Answer

_MOST_LISTED = 30


def echo(text: str, err: bool = False, colour: str | None = None, end: str = "\n") -> None:
    """In UTF-8 under any locale."""
    shown = for_a_terminal(text)
    if colour and sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        shown = click.style(shown, fg=colour, bold=True)
    click.echo((shown + end).encode(errors="replace"), err=err, nl=False)


def ask(question: str, keys: str) -> str:
    """One of some keys. Input that is not a terminal gives one key a character, and its end gives `q`."""
    while True:
        echo(f"\n{question} ", end="")
        piped = (character for character in iter(lambda: sys.stdin.read(1), "") if character.strip())
        key = click.getchar() if sys.stdin.isatty() else next(piped, "q")
        echo(key if key.isalpha() else "")
        if key.lower() in tuple(keys):
            return key.lower()


def echo_json(value: object) -> None:
    import msgspec

    text = msgspec.json.format(msgspec.json.encode(value)).decode()
    click.echo(CONTROL.sub(lambda control: f"\\u{ord(control[0]):04x}", text).encode())


def path_lines(path: "list[Reference]") -> Iterator[str]:
    yield from (step.name for step in path[:1])
    yield from (f"  → {step.name}  ({', '.join(step.sites)})" for step in path[1:])


def description_lines(found: "Description") -> Iterator[str]:
    traits = [*found.flags, *["outside the project"] * found.external, *["trusted"] * found.trusted]
    yield f"{found.kind} {found.name}" + (f"  ({', '.join(traits)})" if traits else "")
    yield f"{found.file}:{found.line}" if found.file and found.line else found.module
    yield from found.gaps
    for text in filter(None, [found.doc, "\n".join(found.context), found.source]):
        yield "\n" + text.strip()
    yield ""
    if found.statement:
        yield field("Elaborated", found.statement)
    if found.version:
        yield field("Version", found.version)
    yield field("Axioms", ", ".join(found.axioms) or "none")
    for site in ("statement", "body", "notation", "proof") if found.version else ():
        if names := [reference.name for reference in found.uses if site in reference.sites]:
            yield field(f"Its {site}", _listed(names))
    if found.used_by:
        yield field("Used by", _listed(found.used_by))
    if found.version:
        yield field("Status", found.status)
    for opinion in found.opinions:
        yield field("Opinion", f"{opinion_text(opinion)}\n{opinion.address}")
    for identity, text in found.notes.items():
        yield field("Note", f"{identity}\n{quoted(text)}")
    for post in found.posts:
        yield field(
            "Post", f"{post.id}, {post.kind} by {post.by}{' (agent)' * post.agent}\n{quoted(post.title)}"
        )


def quoted(text: str) -> str:
    return textwrap.indent(text, "│ ", lambda _: True)


def opinion_text(opinion: "OpinionInfo") -> str:
    from proofpress.document.opinions import summary

    return f"{opinion.by} {summary(opinion)}\n{quoted(opinion.comment)}".strip()


def judged_lines(judged: "Judged") -> Iterator[str]:
    yield from filter(None, [judged.context, judged.doc and f"/-- {judged.doc.strip()} -/", judged.source])
    yield "\n" + field("Elaborated", judged.statement)


def answer_line(answer: "Answer", verdict: str, author: "Author") -> str:
    what = "approval of" if verdict == "approve" else "comment on"
    owner = f", which {answer.asked} is folded into" if answer.folded else ""
    weight = (
        ""
        if answer.counts
        else " It is advice, and does not count."
        if author.is_agent
        else " The policy does not count it."
    )
    opening = "Recorded" if answer.recorded else "On record already"
    return f"{opening}: {author.name}'s {what} {answer.name}@{(answer.version or '')[:12]}{owner}.{weight}"


def echo_mark(mark: "Mark", is_news: bool) -> None:
    from proofpress.graph.records import KeyMark, Move, TargetMark, TrustMark, is_proposal

    is_ = "is" if mark.on else "is not"
    if isinstance(mark, TargetMark):
        state = f"{mark.name} {is_} a target"
    elif isinstance(mark, KeyMark):
        state = f"{mark.name} {is_} a key of {mark.target}"
    elif isinstance(mark, TrustMark):
        state = f"{mark.prefix} {is_} trusted"
    elif isinstance(mark, Move):
        along = f", and {len(mark.renames) - 1:,} more renames follow from that" * (len(mark.renames) > 1)
        state = f"what was said of {mark.name} {is_} carried to {mark.to}{along}"
    else:
        state = f"what was said of {mark.name} {is_} archived"
    if is_proposal(mark):
        echo(f"Proposed that {state}. It has no effect until a person repeats it.")
    else:
        echo(f"Recorded: {state}." if is_news else f"Nothing to record: {state}.")


def echo_changes(changes: "Sequence[Change]", margin: str = "") -> None:
    from proofpress.document.differences import BRACKETS

    for change in changes:
        echo(f"{margin}{change.what}")
        for line in change.lines:
            echo(f"{margin}    ", end="")
            for kind, text in line:
                shown = BRACKETS.get(kind, "{}").format(text).replace("\n", f"\n{margin}    ")
                echo(shown, colour={"removed": "red", "added": "green"}.get(kind), end="")
            echo("")


def echo_library_change(change: "LibraryChange") -> None:
    from proofpress.document.differences import text_change
    from proofpress.document.dossier import library_words

    what = "changed" if change.comparable else "may have changed"
    echo(f"\n{'library':<10}{change.name}, in {change.module}, {what}", colour="yellow")
    if words := library_words(change):
        echo(indented(f"{words}\n{change.after}".strip()))
    else:
        echo_changes([text_change("Source", change.before, change.after)], "    ")


def indented(text: str) -> str:
    return textwrap.indent(text, "    ")


def _listed(names: list[str]) -> str:
    rest = [f"and {len(names) - _MOST_LISTED} more"] if len(names) > _MOST_LISTED else []
    return ", ".join(names[:_MOST_LISTED] + rest)


def field(label: str, text: str) -> str:
    return f"{label + ':':<15}" + text.replace("\n", "\n" + " " * 15)
