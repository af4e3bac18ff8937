"""Results as text for a terminal."""

import os
import re
import sys
import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from proofpress.document.model import OpinionInfo
    from proofpress.graph.records import Author, Judged
    from proofpress.operations.inquiry import Description, Reference
    from proofpress.operations.recording import Answer

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MOST_LISTED = 30


def echo(text: str, err: bool = False, colour: str | None = None, end: str = "\n") -> None:
    """In UTF-8 under any locale. A project's text cannot move the cursor or reorder a line."""
    shown = _CONTROL.sub(lambda control: f"⟨U+{ord(control[0]):04X}⟩", text)
    if colour and sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        shown = click.style(shown, fg=colour, bold=True)
    click.echo((shown + end).encode(errors="replace"), err=err, nl=False)


def echo_json(value: object) -> None:
    import msgspec

    click.echo(msgspec.json.format(msgspec.json.encode(value)))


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


def opinion_text(opinion: "OpinionInfo") -> str:
    from proofpress.document.opinions import summary

    return (
        f"{opinion.by} {summary(opinion)}\n{textwrap.indent(opinion.comment, '│ ', lambda _: True)}".strip()
    )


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


def indented(text: str) -> str:
    return textwrap.indent(text, "    ")


def _listed(names: list[str]) -> str:
    rest = [f"and {len(names) - _MOST_LISTED} more"] if len(names) > _MOST_LISTED else []
    return ", ".join(names[:_MOST_LISTED] + rest)


def field(label: str, text: str) -> str:
    return f"{label + ':':<15}" + text.replace("\n", "\n" + " " * 15)
