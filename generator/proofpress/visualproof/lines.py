"""The lines of VisualProof's logs, in the order in which they apply."""

import heapq
import re
from collections.abc import Iterator
from typing import Any

from msgspec import UNSET, Struct, UnsetType

from proofpress.base.digest import digest
from proofpress.graph.records import FileType, Region, Verdict
from proofpress.visualproof.files import SiteFiles, UnreadableError, decoded

_SERVER = "log/visualproof.server.jsonl"
_INVITED = re.compile(r"log/(\w+)\.person\.jsonl")


class _Line(Struct, kw_only=True, tag_field="op"):
    at: str
    by: str
    agent: bool = False
    person: str | None = None


class Said(_Line, kw_only=True, rename={"for_name": "for", "for_person": "forPerson"}):
    name: str
    for_name: str | None = None
    for_person: str | None = None


class OpinionLine(Said, kw_only=True, tag="opinion"):
    verdict: Verdict
    comment: str | None = None
    hash: str | None = None
    text: str | None = None
    statement: str | None = None


class WithdrawLine(Said, tag="withdraw"):
    pass


class TargetLine(_Line, kw_only=True, tag="target"):
    name: str
    on: bool


class KeyLine(_Line, kw_only=True, tag="key"):
    target: str
    name: str
    on: bool


class TrustLine(_Line, kw_only=True, tag="trust"):
    prefix: str
    on: bool


class MoveLine(_Line, kw_only=True, tag="move", rename={"old": "from", "new": "to"}):
    old: str
    new: str
    on: bool
    rename: bool = False
    auto: Any = None
    snap: int | None = None


class NameLine(_Line, tag="name"):
    pass


class FileLine(_Line, kw_only=True, tag="file"):
    sha: str
    title: str
    type: FileType
    pages: int | None = None
    name: str | None = None
    url: str | None = None


class RetitleLine(_Line, kw_only=True, tag="file-edit"):
    sha: str
    title: str


class ArchiveLine(_Line, kw_only=True, tag="file-archive"):
    sha: str


class RestoreLine(_Line, kw_only=True, tag="file-restore"):
    sha: str


class LinkLine(_Line, kw_only=True, tag="link"):
    id: str
    subject: str
    file: str
    label: str = ""
    page: int | None = None
    region: Region | None = None


class RelinkLine(_Line, kw_only=True, tag="link-edit"):
    id: str
    subject: str | UnsetType = UNSET
    label: str | UnsetType = UNSET
    page: int | UnsetType | None = UNSET
    region: Region | UnsetType | None = UNSET
    auto: Any = None


class UnlinkLine(_Line, kw_only=True, tag="unlink"):
    id: str


class _Operation(Struct):
    op: str


LibraryLine = FileLine | RetitleLine | ArchiveLine | RestoreLine | LinkLine | RelinkLine | UnlinkLine
Line = OpinionLine | WithdrawLine | TargetLine | KeyLine | TrustLine | MoveLine | NameLine | LibraryLine


def read_lines(files: SiteFiles) -> tuple[dict[str, Line], list[str]]:
    """By an id of ours; and each line that is left out, by its place."""
    damage = ["log: this is a file, where the folder of the logs should be"] * (files.path / "log").is_file()

    def of(log: str) -> Iterator[tuple[str, Line]]:
        try:
            numbered = files.lines(log)
        except UnreadableError as error:
            damage.append(error.cause.rstrip("."))
            return
        for number, text in numbered:
            try:
                if line := _parsed(text, log):
                    yield digest(f"{log}:{number}:".encode() + text.strip())[:24], line
            except ValueError as error:
                damage.append(f"{log}:{number}: {error}")

    # A file's own order holds even where its times run backwards.
    logs = [[*of(log)] for log in files.logs()]
    return dict(heapq.merge(*logs, key=lambda each: each[1].at)), damage


def _parsed(text: bytes, log: str) -> Line | None:
    try:
        if decoded(text, _Operation).op in ("explain", "checkpoint"):
            return None
        line: Line = decoded(text, Line)  # type: ignore[arg-type]
    except ValueError:
        raise ValueError("this is no whole line of a kind that VisualProof writes") from None
    invited = _INVITED.fullmatch(log)
    is_automatic = isinstance(line, MoveLine | RelinkLine) and bool(line.auto)
    expected = log.endswith(".agent.jsonl"), invited and invited[1], log == _SERVER
    if (line.agent, line.person, is_automatic) != expected or not line.by.strip():
        raise ValueError("its author cannot write to this log")
    if isinstance(line, Said) and (line.for_name or line.for_person):
        is_own = (line.for_person or line.for_name) == (line.person or line.by)
        if line.agent or is_own:
            raise ValueError("only a person can speak for someone, and only for someone else")
    return line


def renames(lines: dict[str, Line]) -> dict[str, str]:
    """The name that each one had before."""
    earlier: dict[str, str] = {}
    for line in lines.values():
        if isinstance(line, MoveLine) and line.rename:
            if line.on and oldest(line.old, earlier) == line.new:
                earlier.pop(line.old, None)
                earlier.pop(line.new, None)
            elif line.on:
                earlier[line.new] = line.old
            elif earlier.get(line.new) == line.old:
                del earlier[line.new]
    return earlier


def oldest(name: str, earlier: dict[str, str]) -> str:
    seen = set()
    while name in earlier and name not in seen:
        seen.add(name)
        name = earlier[name]
    return name
