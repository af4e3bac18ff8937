"""Replays VisualProof's logs by its own rules, into records and a Standing of ours."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar
from urllib.parse import unquote

from msgspec import UNSET, structs

from proofpress.document.opinions import address_of
from proofpress.graph.model import FOREIGN_RECIPE
from proofpress.graph.records import (
    FileMark,
    Judged,
    KeyMark,
    LinkMark,
    Move,
    Opinion,
    Record,
    TargetMark,
    TrustMark,
    Withdrawal,
    is_proposal,
    subject_of,
)
from proofpress.graph.standing import Policy, Standing
from proofpress.review.replay import replaced_by, replay
from proofpress.visualproof import lines as log
from proofpress.visualproof.authors import Authors
from proofpress.visualproof.lines import Line
from proofpress.visualproof.places import place_in
from proofpress.visualproof.sources import judged_in

_SUBJECT = re.compile(r"(decl|ns|file)\((.*)\)", re.DOTALL)
_QUOTE = re.compile(r"(?<=\]\()opinion:([^#\s]+)#([^@\s]+)@([^)\s]+)")

BuildAt = Callable[[str, int | None], str]
"""The id of the build of some number, or else of some time. Empty if there is none."""


class _Move(Move, frozen=True):
    """An agent's changes statuses there, and those are kept."""

    needs_a_person: ClassVar[bool] = False


class _Distrust(TrustMark, frozen=True):
    """An agent's widens review sets there, so ignoring it could complete what is open."""

    needs_a_person: ClassVar[bool] = False


@dataclass(eq=False)
class _Item:
    """An opinion, a mark or a link, which a move can carry."""

    record: Any
    is_withdrawn: bool = False
    was: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """For each field that holds a name, the earlier ones."""


class Ledger:
    def __init__(self, lines: Mapping[str, Line], build_at: BuildAt) -> None:
        self._authors = Authors(lines.values())
        self._build_at = build_at
        self._written: dict[str, Record] = {}
        self._opinions: dict[str, list[_Item]] = defaultdict(list)
        self._marks: dict[object, _Item] = {}
        self._links: dict[str, _Item] = {}
        self._files: dict[str, FileMark] = {}
        self._hidden: set[str] = set()
        self._addresses: dict[tuple[str, ...], str] = {}
        self._in_force: dict[object, list[Record]] = defaultdict(list)
        self.upload_names: dict[str, str] = {}
        for identity, line in lines.items():
            self._apply(identity, line)

    def standing(self, policy: Policy, damage: Sequence[str]) -> Standing:
        """An opinion's version is the hash that its line has, if any."""
        given = [item for items in self._opinions.values() for item in items]
        carried = {
            item.record.id: item.record for item in (*given, *self._marks.values(), *self._links.values())
        }
        current = {(item.record.name, item.record.author): item for item in given}
        opinions: dict[str, list[Opinion]] = defaultdict(list)
        for item in sorted(current.values(), key=lambda item: item.record.at):
            opinions[item.record.name] += [item.record] * (not item.is_withdrawn)
        marks = [item.record for item in self._marks.values()]
        in_force = [each for rivals in self._in_force.values() for each in rivals]
        # Trust, and what an agent merely proposes, follow our own rules.
        others = [each for each in in_force if isinstance(each, TrustMark) or is_proposal(each)]
        files = {sha: file for sha, file in self._files.items() if sha not in self._hidden}
        return replace(
            replay([*marks, *others], policy, damage),
            opinions={name: each for name, each in opinions.items() if each},
            records=[carried.get(identity, record) for identity, record in self._written.items()],
            written={key: self._written[key] for key, now in carried.items() if now != self._written[key]},
            files=files,
            links=[item.record for item in self._links.values() if item.record.sha in files],
            moves=[each for each in in_force if isinstance(each, Move)],
        )

    def _record(self, identity: str, line: Line, draft: Any) -> Any:
        record = structs.replace(
            draft,
            id=identity,
            at=line.at,
            by=self._authors.of(line).name,
            agent=line.agent,
            build=self._build_at(line.at, getattr(line, "snap", None)),
        )
        rivals = self._in_force[subject_of(record)]
        record = structs.replace(record, replaces=replaced_by(record, rivals))
        rivals[:] = [*(each for each in rivals if each.id not in record.replaces), record]
        self._written[identity] = record
        return record

    def _apply(self, identity: str, line: Line) -> None:
        def record(draft: Any) -> Any:
            return self._record(identity, line, draft)

        match line:
            case log.OpinionLine():
                opinion = record(self._opinion(line))
                self._opinions[line.name].append(_Item(opinion))
                self._addresses |= {
                    (line.name, by, line.at): address_of(opinion)
                    for by in (line.by, line.for_name or "", opinion.by)
                }
            case log.WithdrawLine():
                if latest := self._latest(line):
                    latest.is_withdrawn = True
                    record(Withdrawal(name=line.name))
            case log.TargetLine():
                self._mark(record(TargetMark(name=line.name, on=line.on)))
            case log.KeyLine():
                self._mark(record(KeyMark(target=line.target, name=line.name, on=line.on)))
            case log.TrustLine():
                record((TrustMark if line.on else _Distrust)(prefix=line.prefix, on=line.on))
            case log.MoveLine():
                pairs = {line.old: line.new} if line.rename and line.on else {}
                record(_Move(name=line.old, to=line.new, on=line.on, renames=pairs))
                self._move(line)
            case log.NameLine():
                pass
            case _:
                self._shelve(line, record)

    def _latest(self, line: log.OpinionLine | log.WithdrawLine) -> _Item | None:
        author = self._authors.of(line)
        return next(
            (each for each in reversed(self._opinions[line.name]) if each.record.author == author), None
        )

    def _opinion(self, line: log.OpinionLine) -> Opinion:
        judged = Judged(source="", statement=line.statement or "", shape="", names=())
        if line.text:
            judged = judged_in(line.text)
        elif not line.statement and (last := self._latest(line)) and last.record.version == line.hash:
            judged = last.record.judged
        return Opinion(
            name=line.name,
            verdict=line.verdict,
            version=line.hash or "",
            recipe=FOREIGN_RECIPE,
            judged=judged,
            # A quote may name an author otherwise than we do.
            comment=_QUOTE.sub(
                lambda found: self._addresses.get(tuple(map(unquote, found.groups())), found[0]),
                line.comment or "",
            ),
            entered_by=self._authors.typist_of(line),
        )

    def _mark(self, mark: TargetMark | KeyMark) -> None:
        if mark.on:
            self._marks.setdefault(subject_of(mark), _Item(mark))
        elif not is_proposal(mark):
            self._marks.pop(subject_of(mark), None)

    def _move(self, line: log.MoveLine) -> None:
        source, goal = (line.old, line.new) if line.on else (line.new, line.old)

        def carry(item: _Item, part: str = "name") -> bool:
            if getattr(item.record, part, None) != source or source == goal:
                return False
            if line.on:
                item.was[part].append(source)
            elif item.was[part][-1:] == [goal]:
                item.was[part].pop()
            else:
                return False
            item.record = structs.replace(item.record, **{part: goal})
            return True

        if moved := [*filter(carry, self._opinions[source])]:
            self._opinions[source] = [each for each in self._opinions[source] if each not in moved]
            self._opinions[goal] = sorted([*self._opinions[goal], *moved], key=lambda item: item.record.at)
        for subject, item in list(self._marks.items()):
            if any([carry(item), carry(item, "target")]):
                del self._marks[subject]
                self._marks.setdefault(subject_of(item.record), item)
        for item in self._links.values():
            if not item.record.is_namespace:
                carry(item)

    def _shelve(self, line: log.LibraryLine, record: Callable[[Any], Any]) -> None:
        match line:
            case log.FileLine() if line.sha not in self._files:
                pages = line.pages or int(line.type != "pdf")
                file = FileMark(
                    sha=line.sha, title=line.title, type=line.type, pages=pages, url=line.url or ""
                )
                self._files[line.sha], self.upload_names[line.sha] = record(file), line.name or ""
            case log.RetitleLine() if line.sha in self._files:
                self._files[line.sha] = structs.replace(self._files[line.sha], title=line.title)
            case log.ArchiveLine() if line.sha in self._files:
                self._hidden.add(line.sha)
            case log.RestoreLine():
                self._hidden.discard(line.sha)
            case log.LinkLine() if line.id not in self._links and _SUBJECT.fullmatch(line.subject):
                self._links[line.id] = _Item(record(_edited(LinkMark(name="", sha=line.file, on=True), line)))
            case log.RelinkLine() if item := self._links.get(line.id):
                item.record = _edited(item.record, line)
            case log.UnlinkLine() if item := self._links.pop(line.id, None):
                record(structs.replace(item.record, on=False))


def _edited(link: LinkMark, line: log.LinkLine | log.RelinkLine) -> LinkMark:
    parts = {
        part: value for part in ("label", "page", "region") if (value := getattr(line, part)) is not UNSET
    }
    if found := _SUBJECT.fullmatch(line.subject or ""):
        parts |= {"name": found[2], "is_namespace": found[1] != "decl", "is_module": found[1] == "file"}
    link = structs.replace(link, **parts)
    page, region = place_in(link.page, link.region)
    return structs.replace(link, page=page, region=region)
