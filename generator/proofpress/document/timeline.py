"""What happened to a project and its review over time, as data and as sentences."""

import shlex
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from proofpress.base.phrases import counted, listed, quoted
from proofpress.document.comparison import Diff, TargetChange
from proofpress.document.posts import name_of_kind, names_in, remarks_on, words_of
from proofpress.graph.asks import about
from proofpress.graph.model import Commit
from proofpress.graph.posts import PostInfo
from proofpress.graph.records import (
    ArchiveMark,
    Ask,
    FileMark,
    KeyMark,
    LinkMark,
    Move,
    Opinion,
    Record,
    Reopening,
    Resolution,
    TargetMark,
    TrustMark,
    Verdict,
    is_proposal,
)
from proofpress.graph.renames import Suggestion
from proofpress.graph.standing import Standing

MOST_NAMED = 20


class Moment(Struct, kw_only=True):
    """One build in the history."""

    key: str
    """The name of its record, or `present` if it is not kept."""
    id: str
    at: str | None
    commit: Commit | None
    toolchain: str
    predecessors: list[str]
    damage: str = ""
    diff: Diff | None = None
    """From the build before it."""
    touched: list[str] = []
    """Today's names of the declarations that it added, removed, renamed or changed."""
    targets: dict[str, str] = {}
    """Today's name of each target in `diff`."""


class Look(Struct, kw_only=True):
    """What happened to a target since one reviewer's last opinion on its review set."""

    by: str
    at: str
    build: str
    change: TargetChange | None
    """None if that build is not kept whole."""


class Event(Struct, kw_only=True):
    id: str
    at: str
    kind: str
    """A record's `op`, or `build`."""
    who: Literal["person", "agent", "build"]
    by: str
    text: str
    """What follows the author's name. Backticks mark names."""
    names: list[str]
    """Today's names of what it is about."""
    comment: str = ""
    verdict: Verdict | None = None


class Lost(Struct, kw_only=True):
    """What was said of a declaration that is gone."""

    name: str
    last_build: str | None
    unknown: bool
    """If its module was not read, so that it may still be there."""
    archived: bool
    is_target: bool
    said: list[Event]
    views: list[str]
    """Those that pin it or name it in their scope."""
    notes: list[str]
    text: str = ""
    suggestions: list[Suggestion] = []


def events(standing: Standing, moments: Sequence[Moment], posts: Sequence[PostInfo] = ()) -> list[Event]:
    """Newest first."""
    kept = [
        Event(
            id=m.key,
            at=m.at,
            kind="build",
            who="build",
            by="",
            text=f"Build `{m.id[:12]}` was kept. {moment_words(m)}",
            names=m.touched,
        )
        for m in moments
        if m.at
    ]
    said = [event_of(standing, record) for record in standing.records] + [*map(_posted, posts)]
    return sorted([*kept, *said], key=lambda event: (event.at, event.who != "build", event.id), reverse=True)


def event_of(standing: Standing, record: Record) -> Event:
    written = standing.as_written(record)
    names = [getattr(record, field) for field in ("name", "target", "to") if hasattr(record, field)]
    now = getattr(record, "name", None)
    renamed = f", which is now `{now}`" if now != getattr(written, "name", None) else ""
    text = f"{_deed(written)}{renamed}."
    if isinstance(record, Resolution | Reopening):
        names = [standing.asks[each].ask.name for each in about(record) if each in standing.asks]
        text = f"{text[:-1]} on {quoted([*dict.fromkeys(names)]) or 'a declaration'}."
    return Event(
        id=record.id,
        at=record.at,
        kind=str(record.__struct_config__.tag),
        who="agent" if record.agent else "person",
        by=record.by,
        text=f"proposed this, to no effect: {text}" if is_proposal(record) else text,
        names=[*dict.fromkeys([*names, *(standing.former.get(name, name) for name in names)])],
        comment=next(
            (getattr(record, each) for each in ("comment", "text", "summary") if hasattr(record, each)), ""
        ),
        verdict=record.verdict if isinstance(record, Opinion) else None,
    )


def _posted(post: PostInfo) -> Event:
    about = f" on {quoted(names)}" if (names := names_in(post)) else ""
    return Event(
        id=post.id,
        at=post.at,
        kind="post",
        who="agent" if post.agent else "person",
        by=post.by,
        text=" ".join([f"posted this {name_of_kind(post)}{about}.", *remarks_on(post)]),
        names=names,
        comment=words_of(post),
    )


def _deed(record: Record) -> str:
    match record:
        case Opinion(verdict="approve"):
            return f"{'advised approving' if record.agent else 'approved'} `{record.name}`"
        case Opinion():
            return f"commented on `{record.name}`"
        case TargetMark():
            return f"{'marked' if record.on else 'dropped'} the target `{record.name}`"
        case KeyMark():
            return f"{'marked' if record.on else 'dropped'} for `{record.target}` the key `{record.name}`"
        case TrustMark():
            return f"{'trusted' if record.on else 'stopped trusting'} `{record.prefix}`"
        case ArchiveMark():
            return f"{'archived' if record.on else 'restored'} what was said of `{record.name}`"
        case FileMark():
            return f"{'published' if record.publish else 'shelved'} a file of the library"
        case LinkMark():
            return f"{'linked' if record.on else 'unlinked'} a file of the library and `{record.name}`"
        case Ask():
            return f"opened a request on `{record.name}`"
        case Resolution():
            return f"marked as Addressed {counted(len(record.requests), 'request')}"
        case Reopening():
            return "reopened a request"
        case Move(on=True):
            along = f", and {counted(len(record.renames) - 1, 'rename')} with it" * (len(record.renames) > 1)
            return f"moved what was said of `{record.name}` to `{record.to}`{along}"
        case Move():
            return f"undid the move of `{record.name}` to `{record.to}`"
    return f"withdrew from `{record.name}`"


def moment_words(moment: Moment) -> str:
    if moment.damage:
        return f"It is damaged: {moment.damage}"
    return diff_words(moment.diff) if moment.diff else "There is no earlier build to compare it with."


def diff_words(diff: Diff) -> str:
    counts: dict[str, Sequence[object]] = {
        "added": diff.added,
        "removed": diff.removed,
        "changed": diff.changed,
        "renamed": diff.renamed,
        "reworded": diff.reworded,
        "moved": diff.moved,
        "with other axioms": diff.assumptions,
        "changed only in proofs": diff.proofs,
    }
    parts = [f"{len(names):,} {what}" for what, names in counts.items() if names]
    parts += [f"{counted(len(diff.library), 'library definition')} changed"] * bool(diff.library)
    parts += [f"{counted(len(diff.unknown), 'module')} not read"] * bool(diff.unknown)
    summary = f"{', '.join(parts)}." if parts else "No declaration differs."
    return summary + " Another recipe made its versions, so they are incomparable." * diff.incomparable


def target_sentences(change: TargetChange) -> Iterator[str]:
    if change.is_new:
        yield f"It is new, with {counted(len(change.entered), 'declaration')} in its review set."
        return
    groups = {
        "Changed": change.changed,
        "Entered its review set": change.entered,
        "Left its review set": change.left,
        "Reworded": change.reworded,
        "Changed in a library": change.library,
        "Trusted, and entered its TCB": change.trusted_entered,
        "Trusted, and left its TCB": change.trusted_left,
    }
    if change.renamed:
        yield f"Renamed: {listed([f'`{old}` to `{new}`' for old, new in change.renamed], MOST_NAMED)}."
    yield from (f"{what}: {quoted(names, MOST_NAMED)}." for what, names in groups.items() if names)


def look_sentences(look: Look) -> list[str]:
    """Nothing if nothing has changed."""
    if look.change is None:
        return [f"What changed is not known, since the build {look.build[:12]} is not kept whole."]
    return list(target_sentences(look.change))


def suggestion_words(suggestion: Suggestion) -> str:
    return f"It may now be `{suggestion.name}`, which has {suggestion.why}."


def lost_sentences(lost: Lost) -> Iterator[str]:
    yield (
        f"It was last seen in the build `{lost.last_build[:12]}`."
        if lost.last_build
        else "No kept build has it."
    )
    if lost.unknown:
        yield "This build does not read all of its module, so it may still be there."
    if lost.views:
        yield f"These views name it: {listed(lost.views, MOST_NAMED)}."
    if lost.notes:
        yield f"These notes are on it: {listed(lost.notes, MOST_NAMED)}."
    yield from map(suggestion_words, lost.suggestions)


def remedies(lost: Lost, is_foreign: bool) -> dict[str, str]:
    """Commands, by what they are for. None can change another tool's review."""
    if is_foreign:
        return {}
    heir = lost.suggestions[0].name if lost.suggestions else "NEW"
    commands = {"To attach": ["move", lost.name, heir]}
    commands |= (
        {"To restore": ["lost", "--restore", lost.name]}
        if lost.archived
        else {"To archive": ["lost", "--archive", lost.name]}
    )
    commands |= {"To unmark": ["target", "--off", lost.name]} if lost.is_target else {}
    return {what: shlex.join(["proofpress", *words]) for what, words in commands.items()}
