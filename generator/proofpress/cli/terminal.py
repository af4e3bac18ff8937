"""Results as text for a terminal."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from proofpress.operations.inquiry import Description, Reference

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MOST_LISTED = 30


def echo(text: str, err: bool = False) -> None:
    """In UTF-8 under any locale. A project's text cannot move the cursor or reorder a line."""
    shown = _CONTROL.sub(lambda control: f"⟨U+{ord(control[0]):04X}⟩", text)
    click.echo(shown.encode(errors="replace"), err=err)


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
        yield _field("Elaborated", found.statement)
    if found.version:
        yield _field("Version", found.version)
    yield _field("Axioms", ", ".join(found.axioms) or "none")
    for site in ("statement", "body", "notation", "proof") if found.version else ():
        if names := [reference.name for reference in found.uses if site in reference.sites]:
            yield _field(f"Its {site}", _listed(names))
    if found.used_by:
        yield _field("Used by", _listed(found.used_by))


def _listed(names: list[str]) -> str:
    rest = [f"and {len(names) - _MOST_LISTED} more"] if len(names) > _MOST_LISTED else []
    return ", ".join(names[:_MOST_LISTED] + rest)


def _field(label: str, text: str) -> str:
    return f"{label + ':':<15}" + text.replace("\n", "\n" + " " * 15)
