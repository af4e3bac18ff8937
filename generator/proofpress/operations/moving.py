"""Attaching what was said of a declaration that is gone to another, and archiving it."""

from collections.abc import Iterator

from msgspec.structs import replace

from proofpress.base.errors import InputError, did_you_mean, nearest
from proofpress.graph.records import ArchiveMark, Author, Mark, Move, subject_of
from proofpress.graph.renames import read_in, step_between
from proofpress.operations.keeping import recording
from proofpress.operations.lost import lost_in
from proofpress.operations.marking import record_mark
from proofpress.operations.project import Loaded, Project
from proofpress.review.succession import Vanished


def move(project: Project, author: Author, name: str, to: str) -> tuple[Mark, bool]:
    """The mark, and whether it was news. If `to` is new since `name` vanished, this is a rename."""
    loaded = project.current()
    graph, succession = loaded.graph, loaded.binding.succession
    to = graph.reviewable(to)
    if name in graph.declarations:
        raise InputError(f"{name} is still there, so what was said of it stays with it.")
    if heir := graph.standing.former.get(name):
        if heir == to:
            return _confirm(project, loaded, author, name, to)
        raise InputError(f"What was said of {name} is with {heir}. First run `proofpress move --undo` on it.")
    if name not in succession.vanished:
        _find(project, loaded, name)
    last = succession.vanished.get(name)
    return _record(
        project, loaded, author, Move(name=name, to=to, on=True, renames=_renames(loaded, name, last, to))
    )


def undo(project: Project, author: Author, name: str, to: str | None = None) -> tuple[Mark, bool]:
    """The latest move or sure rename from or to a name. What was said since stays where it is."""
    loaded = project.current()
    for old, new, build in _carried(loaded):
        ends = (new, loaded.binding.succession.since(build).get(new))
        if name in (old, *ends) and to in (None, *[each for each in ends if each]):
            return _record(project, loaded, author, Move(name=old, to=new, on=False))
    raise InputError(
        f"Nothing was moved from {name} to {to}." if to else f"Nothing was moved from or to {name}."
    )


def archive(project: Project, author: Author, name: str, on: bool = True) -> tuple[Mark, bool]:
    """It only hides: a target that is gone still fails `check`."""
    loaded = project.current()
    _find(project, loaded, name)
    with recording(project, loaded, author) as (log, standing):
        return record_mark(log, standing, ArchiveMark(name=name, on=on))


def _confirm(project: Project, loaded: Loaded, author: Author, name: str, to: str) -> tuple[Mark, bool]:
    """Repeating a move turns down a proposal to undo it."""
    standing, mark = loaded.graph.standing, Move(name=name, to=to, on=True)
    if author.is_agent or subject_of(mark) not in map(subject_of, standing.proposals):
        return mark, False
    earlier = next((each for each in standing.moves if subject_of(each) == subject_of(mark)), mark)
    return _record(project, loaded, author, replace(mark, renames=earlier.renames))


def _record(project: Project, loaded: Loaded, author: Author, mark: Move) -> tuple[Mark, bool]:
    if not author.is_agent and not loaded.graph.standing.policy.counts(author):
        raise InputError(f"A move can make an approval count, and the policy does not count {author.name}.")
    with recording(project, loaded, author) as (log, _):
        return log.append(mark), True


def _find(project: Project, loaded: Loaded, name: str) -> None:
    if name not in (names := [each.name for each in lost_in(project, loaded)]):
        raise InputError(
            f"Nothing said of {name} is lost.{did_you_mean(nearest(name, names))} See `proofpress lost`."
        )


def _renames(loaded: Loaded, name: str, last: Vanished | None, to: str) -> dict[str, str]:
    if last is None or loaded.binding.kept.damage(last.record):
        return {}
    before, since = loaded.binding.kept.build(last.record), loaded.binding.succession.since(last.record.id)
    if to in {*since.values(), *(since.get(each, each) for each in read_in(before))}:
        return {}
    along = step_between(before, loaded.graph.build, {**since, last.name: to}).names
    return {name: to} | {old: new for old, new in along.items() if old not in loaded.graph.declarations}


def _carried(loaded: Loaded) -> Iterator[tuple[str, str, str]]:
    """Each pair of names that is proposed or in force, with a build that knows the second."""
    standing = loaded.graph.standing
    moves = [*standing.moves, *(each for each in standing.proposals if isinstance(each, Move) and each.on)]
    forbidden = {(each.name, each.to) for each in moves if not each.on}
    for each in reversed([each for each in moves if each.on]):
        pairs = (each.renames or {each.name: each.to}).items()
        yield from ((old, new, each.build) for old, new in pairs if (old, new) not in forbidden)
    for _, step, after in loaded.binding.succession.steps:
        yield from ((old, new, after) for old, new in step.names.items())
