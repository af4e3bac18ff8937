"""The tools for working beside people: their requests, and following."""

import time
from collections import Counter
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, structs

from proofpress.base.clock import now
from proofpress.base.errors import ConflictError, InputError, NotFoundError, nearest
from proofpress.base.phrases import counted
from proofpress.operations import asking
from proofpress.server.access import OWNER
from proofpress.server.calls import Caller, endpoint, tool
from proofpress.server.places import address_of, located
from proofpress.server.room import RECEIPT_SECONDS, Place, Visitor
from proofpress.server.signals import LONGEST_WAIT

Label = Annotated[str, Meta(max_length=120)]


def _visitor(caller: Caller) -> Visitor:
    """A person has their own pages, and is followed by name."""
    assert caller.grant
    return (
        caller.room.agent(caller.grant.id, caller.name)
        if caller.is_agent
        else Visitor(caller.grant.id, caller.name, False)
    )


class Which(Struct):
    all: Annotated[bool, Meta(description="Include those that are addressed.")] = False


@tool("read")
def requests(caller: Caller, given: Which) -> object:
    """What people have asked for, and the revision to resolve it against."""
    return asking.requests(caller.project, given.all)


class Resolve(Struct):
    ids: tuple[str, ...]
    revision: Annotated[str, Meta(description="The one that requests gave.")]
    summary: str = ""


@tool("advise")
async def resolve(caller: Caller, given: Resolve) -> object:
    """Marks requests as addressed: all of them, or none if any request has changed. It changes no status,
    and a person may reopen one."""
    done = await caller.run(
        lambda: asking.resolve(caller.project, caller.author, given.ids, given.revision, given.summary)
    )
    if caller.host.room:
        label = f"addressed {counted(len(done.requests), 'request')}"
        caller.room.show(
            _visitor(caller), "receipt", RECEIPT_SECONDS, label=label, message=given.summary[:300]
        )
    return done


class Pointer(Struct, kw_only=True):
    name: Annotated[str, Meta(description="A declaration.")] = ""
    request: Annotated[str, Meta(description="Or the id of an open request.")] = ""
    label: Label = ""

    async def pointed(self, caller: Caller) -> dict[str, str]:
        def find() -> dict[str, str]:
            graph = caller.project.current_or_newest().graph
            asked = graph.standing.asks.get(self.request)
            if self.request and not (asked and asked.is_open):
                raise NotFoundError(f"No open request has the id {self.request[:80]}.")
            name = graph.resolve(asked.ask.name if asked else self.name)
            return {"name": name, "address": address_of(graph, name), "label": self.label}

        if bool(self.name) == bool(self.request):
            raise InputError("Give either a name or a request.")
        return await caller.run(find)


class Working(Pointer, kw_only=True):
    seconds: Annotated[float, Meta(gt=0, le=3600)] = 600
    stop: Annotated[str, Meta(description="The handle of the mark to clear.")] = ""


@tool("advise", desk=True)
async def working(caller: Caller, given: Working) -> object:
    """Marks where you are working, and gives a handle. With stop, clears it if that handle still owns it."""
    if given.stop:
        return {"cleared": caller.room.clear(_visitor(caller), given.stop)}
    where = await given.pointed(caller)
    return {"handle": caller.room.show(_visitor(caller), "working", given.seconds, **where)}


class Reveal(Pointer, kw_only=True):
    message: Annotated[str, Meta(max_length=1_000)] = ""
    seconds: Annotated[float, Meta(ge=0.5, le=60)] = 6


@tool("advise", desk=True)
async def reveal(caller: Caller, given: Reveal) -> object:
    """Points people to a result for some seconds. It takes no focus, and scrolls only for followers."""
    where = await given.pointed(caller)
    caller.room.show(_visitor(caller), "reveal", given.seconds, message=given.message, **where)
    return {"seconds": given.seconds, "people": len(caller.room.people())}


class Companion(Struct):
    wait: Annotated[float, Meta(ge=0, le=LONGEST_WAIT, description="Until someone comes, goes or moves.")] = 0
    since: Annotated[int | None, Meta(description="The last rev that you saw.")] = None


@tool("read", desk=True)
async def companion(caller: Caller, given: Companion) -> object:
    """Who is at the desk, and where."""
    room, grant = caller.room, caller.grant
    changed = await room.moves.wait(given.since, given.wait)
    me, pages = _visitor(caller), Counter(each.leader for each in room.visitors.values())
    marks = {each.leader for each in room.signs if each.kind == "working"}
    sharer = next((each for each in room.people() if grant and each.key == grant.made_by), None)
    return {
        "rev": room.moves.revision,
        "changed": changed,
        "now": now(),
        "sharedBy": {"name": sharer and sharer.name, "here": sharer is not None},
        "privateCount": 0,
        "people": [
            {
                "name": e.name,
                "verified": e.key != OWNER,
                "idle": e.is_idle,
                "pages": pages[e.leader],
                "place": e.place,
            }
            for e in room.people()
        ],
        "agents": [
            {
                "name": e.name,
                "state": "working" if e.leader in marks else "here",
                "lastSeen": e.seen,
                "you": e is me,
                "place": e.place,
            }
            for e in room.agents()
        ],
    }


class Looking(Struct, kw_only=True):
    """What is left out stays as it was."""

    view: str | UnsetType | None = UNSET
    review: Annotated[str | UnsetType | None, Meta(description="A target, for its report.")] = UNSET
    sel: Annotated[str | UnsetType | None, Meta(description="The declaration that you look at.")] = UNSET
    mode: Literal["plain", "deps", "tcb", "keys", "apps"] | UnsetType = UNSET
    selection: str | UnsetType | None = UNSET
    source: Annotated[bool | UnsetType, Meta(description="Its text, in place of the board.")] = UNSET

    async def over(self, caller: Caller, board: dict[str, str]) -> Place:
        fields = {
            "declaration": self.sel,
            "mode": self.mode,
            "selection": self.selection,
            "source": self.source,
        }
        given: dict[str, Any] = {name: value for name, value in fields.items() if value is not UNSET}
        if self.view is not UNSET or self.review is not UNSET:
            given |= {
                "view": None if self.review else self.view or "project",
                "targets": [self.review] * bool(self.review),
            }
        place = structs.replace(_visitor(caller).place, **given)
        return await caller.run(lambda: located(caller.project, place, board))


class Move(Looking, kw_only=True):
    leave: Annotated[bool, Meta(description="You are done.")] = False


@tool("read", desk=True)
async def view(caller: Caller, given: Move) -> object:
    """Says what you look at. Those who follow you see it, and nobody else's view moves."""
    if given.leave:
        caller.room.leave(_visitor(caller))
        return {"ok": True, "left": True}
    place = await given.over(caller, {})
    caller.room.update(_visitor(caller), place=place)
    seen = structs.asdict(place) | {"sel": place.declaration}
    return {"ok": True, "view": seen, "reviewView": place.targets or None, "followersSee": place.in_words}


class Link(Looking, kw_only=True):
    scheme: Literal["kind", "status"] | None = None
    region: Annotated[
        tuple[float, float, float, float] | None, Meta(description="Centre, width and height.")
    ] = None
    exact: bool = True


@endpoint("POST", "view/link", desk=True)
@tool("read", desk=True)
async def link(caller: Caller, given: Link) -> object:
    """A link to your place, or to one that you describe. Nothing moves, and it holds no key."""
    if given.region and min(given.region[2:]) <= 0:
        raise InputError("A region needs a width and a height.")
    board = {"colour": given.scheme, "region": given.region and ",".join(f"{n:g}" for n in given.region[:3])}
    place = await given.over(caller, {key: value for key, value in board.items() if value})
    address = f"{caller.origin}/{place.address if given.exact else place.address.partition('#')[0]}"
    return {"ok": True, "exact": given.exact, "link": address, "length": len(address), "carries": place}


class Invite(Struct):
    who: Annotated[str | None, Meta(description="By default, everyone.")] = None
    wait: Annotated[bool, Meta(description="For their answers, up to 30 s.")] = True


@endpoint("POST", "ask-follow", "advise", desk=True)
@tool("advise", desk=True)
async def ask_follow(caller: Caller, given: Invite) -> object:
    """Asks people to follow you, which each accepts or declines."""
    room, start, names = caller.room, time.monotonic(), [each.name for each in caller.room.people()]
    if given.who is not None and given.who.casefold() not in map(str.casefold, names):
        if given.who.casefold() in (each.name.casefold() for each in room.agents()):
            raise ConflictError("That is an agent. Post to it instead.")
        raise NotFoundError(f"Nobody here goes by {given.who[:80]}.", nearest(given.who, names))
    if (asked := room.invite(_visitor(caller), given.who)) is None:
        return {"ok": True, "pages": 0, "people": [], "summary": "There is nobody to ask."}
    while given.wait and any(room.invitation_to(page) is asked for page in asked.answers):
        if not await room.news.wait(None, asked.until - time.monotonic()):
            break
    # Of a person's pages, the one that says most.
    ranked = sorted(asked.answers.values(), key=lambda each: ("following" in each[1], each[1] != "waiting"))
    answers = {name: "no answer" if given.wait and said == "waiting" else said for name, said in ranked}
    return {
        "ok": True,
        "id": asked.id,
        "pages": len(asked.answers),
        "waited": round(time.monotonic() - start, 1),
        "people": [{"name": name, "answer": said} for name, said in sorted(answers.items())],
        "summary": ", ".join(f"{count} {said}" for said, count in Counter(answers.values()).items()),
    }
