"""From records to what they say. Their order and their files make no difference."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from proofpress.graph.records import (
    ArchiveMark,
    Asking,
    FileMark,
    KeyMark,
    LinkMark,
    Mark,
    Move,
    Opinion,
    Record,
    TargetMark,
    TrustMark,
    Withdrawal,
    is_proposal,
    subject_of,
)
from proofpress.graph.standing import DEFAULT_PREFIXES, Policy, Standing, Trust


def _oldest_first(records: Iterable[Record]) -> list[Record]:
    return sorted(
        {record.id: record for record in records}.values(), key=lambda record: (record.at, record.id)
    )


def _may_replace(new: Record, old: Record) -> bool:
    if isinstance(new, Asking) or subject_of(new) != subject_of(old):
        return False
    if isinstance(new, Opinion):
        # An opinion on another version stays, so that a revert brings it back.
        return isinstance(old, Withdrawal) or (isinstance(old, Opinion) and old.version == new.version)
    return not is_proposal(new) or (is_proposal(old) and old.author.identity == new.author.identity)


def _retracts(new: Record, old: Record) -> bool:
    """What its author took back under another name stays so, even once the rename is undone or unknown."""
    if not isinstance(old, Opinion) or new.author.identity != old.author.identity:
        return False
    return isinstance(new, Withdrawal) or (isinstance(new, Opinion) and old.verdict == "approve")


def replaced_by(new: Record, current: Iterable[Record]) -> tuple[str, ...]:
    return tuple(old.id for old in current if _may_replace(new, old))


def in_force(records: Iterable[Record]) -> list[Record]:
    """Those that none replaces, oldest first. Several on one subject were made on different branches."""
    by_id = {record.id: record for record in _oldest_first(records)}
    replaced = {
        old
        for new in by_id.values()
        for old in new.replaces
        if old in by_id and (_may_replace(new, by_id[old]) or _retracts(new, by_id[old]))
    }
    return [record for record in by_id.values() if record.id not in replaced]


def replay(records: Sequence[Record], policy: Policy | None = None, damage: Sequence[str] = ()) -> Standing:
    policy = policy or Policy()
    latest: dict[object, Opinion] = {}
    marks: dict[object, Mark] = {}
    proposals: list[Mark] = []
    shelved: dict[object, FileMark | LinkMark] = {}
    # A move can make an approval count again, so it takes someone whose opinions count.
    heeded = (r for r in records if not isinstance(r, Move) or r.agent or policy.counts(r.author))
    for record in in_force(heeded):
        if isinstance(record, Opinion):
            latest[subject_of(record), record.version] = record
        elif isinstance(record, FileMark | LinkMark):
            shelved[subject_of(record)] = record
        elif not isinstance(record, Withdrawal | Asking):
            if is_proposal(record):
                proposals.append(record)
            else:
                marks[subject_of(record)] = record

    opinions = defaultdict(list)
    for opinion in sorted(latest.values(), key=lambda opinion: (opinion.at, opinion.id)):
        opinions[opinion.name].append(opinion)
    keys = defaultdict(set)
    for mark in marks.values():
        if isinstance(mark, KeyMark) and mark.on:
            keys[mark.target].add(mark.name)
    trusts = {mark.prefix: mark.on for mark in marks.values() if isinstance(mark, TrustMark)}
    standing = Standing(
        trust=Trust(
            defaults=tuple(prefix for prefix in DEFAULT_PREFIXES if trusts.get(prefix, True)),
            chosen=tuple(
                sorted(prefix for prefix, on in trusts.items() if on and prefix not in DEFAULT_PREFIXES)
            ),
        ),
        policy=policy,
        targets=tuple(
            sorted(mark.name for mark in marks.values() if isinstance(mark, TargetMark) and mark.on)
        ),
        keys=dict(keys),
        opinions=dict(opinions),
        records=_oldest_first(records),
        damage=damage,
        files={each.sha: each for each in shelved.values() if isinstance(each, FileMark)},
        links=[each for each in shelved.values() if isinstance(each, LinkMark) and each.on],
        archived={mark.name for mark in marks.values() if isinstance(mark, ArchiveMark) and mark.on},
        moves=[mark for mark in marks.values() if isinstance(mark, Move)],
    )
    return replace(standing, proposals=[mark for mark in proposals if mark.on != standing.is_on(mark)])
