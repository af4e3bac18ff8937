"""The history over HTTP, at VisualProof's paths. A build goes by its id, or by its number from the oldest."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, structs

from proofpress.base.clock import now
from proofpress.base.errors import InputError, NotFoundError
from proofpress.document.timeline import Event, Lost, Moment
from proofpress.graph import model
from proofpress.graph.graph import Graph
from proofpress.operations import history, moving
from proofpress.operations.lost import lost
from proofpress.operations.project import Project
from proofpress.server.calls import Caller, Nothing, endpoint

Build = int | str | None


def _numbered(project: Project) -> dict[int, Moment]:
    return dict(enumerate(reversed(history.history(project)), 1))


def build_named(project: Project, given: Build) -> str:
    """The start of its id, or `present`, which 0 and null mean."""
    if not given or given in ("0", "null"):
        return history.PRESENT
    if not (str(given).isascii() and str(given).isdigit() and len(str(given)) < 8):
        return str(given)
    if (moment := _numbered(project).get(int(given))) is None:
        raise NotFoundError(f"There is no build {given}.")
    return moment.id if moment.at else history.PRESENT


def _snapshot(number: int, moment: Moment) -> dict[str, Any]:
    commit = moment.commit and {"hash": moment.commit.hash, "branch": None, "dirty": moment.commit.dirty}
    found = moment.diff
    return {
        "id": number,
        "at": moment.at,
        "fingerprint": moment.id,
        "toolchain": moment.toolchain,
        "commit": commit,
        "missing": found.unknown if found else [],
        "renames": {"high": len(found.renamed) if found else 0, "medium": len(found.likely) if found else 0},
    }


@endpoint("GET", "history")
def snapshots(caller: Caller, _: Nothing) -> object:
    """The builds, oldest first."""
    numbered, present = _numbered(caller.project), caller.project.current_or_newest().graph.build.id
    current = max((number for number, each in numbered.items() if each.id == present), default=None)
    return {"snapshots": [_snapshot(*each) for each in numbered.items()], "current": current}


class Between(Struct, rename={"before": "from", "after": "to"}):
    before: int | str
    after: Build = None
    most: Annotated[int, Meta(ge=1, le=20_000)] = 2_000


@endpoint("GET", "history/diff")
def diff(caller: Caller, given: Between) -> object:
    """What was added, removed, changed and renamed from one build to another, by default the present."""
    project = caller.project
    before, after = (build_named(project, each) for each in (given.before, given.after))
    if before == history.PRESENT:
        raise InputError("from must be a kept build.")
    found = history.diff(project, before, None if after == history.PRESENT else after)
    lists = {field: sorted(getattr(found, field)) for field in ("added", "removed", "changed", "renamed")}
    counts = {field: len(names) for field, names in lists.items()}
    return {
        "from": given.before,
        "to": given.after,
        "counts": counts,
        **{f: lists[f][: given.most] for f in lists},
    }


class Part(Struct):
    id: Build = None
    part: Literal["nodes"] | None = None


@endpoint("GET", "history/graph")
def graph(caller: Caller, given: Part) -> object:
    """A build's whole graph. Sites are bits: 1 statement or notation, 2 body, 4 proof."""
    build = build_named(caller.project, given.id)
    found = (caller.project.current() if build == history.PRESENT else caller.project.past(build)).graph
    names = sorted(found.declarations, key=lambda name: name not in found.own)
    index = {name: number for number, name in enumerate(names)}
    sets = {held: n for n, held in enumerate(dict.fromkeys(found[name].axioms for name in names))}
    axioms = sorted({axiom for held in sets for axiom in held})
    edges = [
        number
        for name in names[: len(found.own)]
        for used, sites in found[name].uses.items()
        for number in (index[name], index[used], _their_sites(sites))
    ]
    return {
        "snapshot": {"fingerprint": found.build.id},
        "modules": [
            {"name": m.name, "imports": m.imports} for m in found.build.modules if m.origin == "project"
        ],
        "nodes": [_node(found, name) | {"ax": sets[found[name].axioms]} for name in names],
        "projectCount": len(found.own),
        "axioms": axioms,
        "axiomSets": [[*map(axioms.index, held)] for held in sets],
        **({"edgeCount": len(edges) // 3} if given.part else {"edges": edges}),
    }


def _their_sites(sites: int) -> int:
    return (
        sites & model.KERNEL
        | model.STATEMENT * bool(sites & model.NOTATION)
        | model.PROOF * bool(sites & model.PROOF_NOTATION)
    )


def _node(graph: Graph, name: str) -> dict[str, Any]:
    each = graph[name]
    node = {"name": name, "kind": each.kind, "module": each.module}
    own = {
        "type": each.statement.removeprefix(each.plain_name).removeprefix(" : "),
        "doc": each.doc,
        "hash": each.version,
    }
    return node | (own if name in graph.own else {"ext": True})


class Since(Struct):
    since: Annotated[str, Meta(description="A time, or the id of an event.")] = ""
    limit: Annotated[int, Meta(ge=1, le=1_000)] = 100
    name: str | None = None


@endpoint("GET", "activity")
def activity(caller: Caller, given: Since) -> object:
    """What was recorded and kept, oldest first. The limit keeps the newest."""
    moment, events = now(), history.activity(caller.project, given.name)[::-1]
    ids = [each.id for each in events]
    if given.since in ids:
        events = events[ids.index(given.since) + 1 :]
    elif given.since:
        try:
            time = datetime.fromisoformat(given.since)
        except ValueError:
            raise InputError("since must be a time such as 2027-01-31T12:00:00Z, or an event's id.") from None
        start = (
            time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC).isoformat(timespec="milliseconds")[:23]
        )
        events = [each for each in events if each.at[:23] > start]
    return {
        "now": moment,
        "more": max(0, len(events) - given.limit),
        "events": [*map(_event, events[-given.limit :])],
    }


def _event(event: Event) -> dict[str, Any]:
    return structs.asdict(event) | {"agent": event.who == "agent", "name": next(iter(event.names), None)}


def _lost(each: Lost, numbers: dict[str, int]) -> dict[str, Any]:
    return {
        "name": each.name,
        "last": each.last_build
        and {"snapshot": numbers.get(each.last_build), "fingerprint": each.last_build},
        "suggestions": [
            {"from": each.name, "to": s.name, "confidence": "medium", "why": s.why} for s in each.suggestions
        ],
        "entries": [_event(event) | {"key": f"{event.kind}:{each.name}"} for event in each.said],
    }


@endpoint("GET", "history/lost")
def lost_and_found(caller: Caller, _: Nothing) -> dict[str, Any]:
    """What was said of declarations that are gone."""
    found, numbers = lost(caller.project), {each.id: n for n, each in _numbered(caller.project).items()}
    waiting = [_lost(each, numbers) for each in found if not each.archived and not each.unknown]
    return {
        "lost": waiting,
        "migrations": _migrations(caller.project),
        "archived": [_lost(each, numbers) for each in found if each.archived],
        "aside": {"entries": sum(len(each.said) for each in found if each.unknown)},
        "count": sum(len(each["entries"]) for each in waiting),
    }


def _migrations(project: Project) -> list[dict[str, Any]]:
    return [
        {"id": old, "from": old, "to": new}
        for old, new in sorted(project.current().graph.standing.former.items())
    ]


@endpoint("GET", "history/moves")
def moves(caller: Caller, given: Nothing) -> object:
    """The renames and moves in force, and the likely ones."""
    found = lost_and_found(caller, given)
    return {
        "migrations": found["migrations"],
        "suggestions": [s for each in found["lost"] for s in each["suggestions"]],
    }


class Name(Struct):
    name: str


@endpoint("GET", "history/last")
def last(caller: Caller, given: Name) -> object:
    """The newest build that had a name."""
    project = caller.project
    for number, moment in reversed(_numbered(project).items()):
        if not moment.damage and (found := _graph_at(project, moment).declarations.get(given.name)):
            at = _snapshot(number, moment)
            return {
                "name": found.name,
                "module": found.module,
                "snapshot": number,
                "at": at["at"],
                "commit": at["commit"],
            }
    raise NotFoundError(f"No kept build has {given.name[:200]}.")


def _graph_at(project: Project, moment: Moment) -> Graph:
    return Graph(project.kept.build(project.kept.find(moment.id))) if moment.at else project.current().graph


@endpoint("GET", "history/archive")
def archived(caller: Caller, _: Nothing) -> object:
    """The names whose entries are archived."""
    return {
        "archived": [
            {"key": f"name:{name}", "on": True}
            for name in sorted(caller.project.current().graph.standing.archived)
        ]
    }


class Archive(Struct):
    key: str = ""
    keys: Annotated[tuple[str, ...], Meta(max_length=500)] = ()
    on: bool = True


@endpoint("POST", "history/archive", "full")
def archive(caller: Caller, given: Archive) -> object:
    """Hides all that was said of each key's name, or shows it again."""
    names = dict.fromkeys(key.partition(":")[2] for key in (given.key, *given.keys) if key)
    for name in names.keys() - {each.name for each in lost(caller.project)}:
        raise NotFoundError(f"Nothing said of {name[:200]} is lost.")
    changes = [moving.archive(caller.project, caller.author, name, given.on)[1] for name in names]
    return {"ok": True, "changed": any(changes)}


class Pair(Struct, rename={"old": "from", "new": "to"}):
    old: str
    new: str


@endpoint("POST", "history/move", "full")
def move(caller: Caller, given: Pair) -> object:
    """Proposes that what was said of a declaration that is gone pass to another."""
    return {
        "ok": True,
        "changed": False,
        "proposed": moving.move(caller.project, caller.author, given.old, given.new)[1],
    }


class Migration(Struct):
    id: str


@endpoint("POST", "history/unmove", "full")
def unmove(caller: Caller, given: Migration) -> object:
    """Proposes that a move or a rename be undone."""
    return {"ok": True, "changed": False, "proposed": moving.undo(caller.project, caller.author, given.id)[1]}
