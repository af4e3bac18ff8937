"""What only people do at a desk. No agent's token reaches these."""

import time
from typing import Annotated

from msgspec import Meta, Struct, structs

from proofpress.base.errors import InputError
from proofpress.operations import asking
from proofpress.operations.recording import author_named
from proofpress.server.access import Access, Grant, Level
from proofpress.server.calls import Caller, Nothing, for_people
from proofpress.server.room import Place, Room, Visitor

PageId = Annotated[str, Meta(pattern="^[0-9a-f]{16,64}$")]
Short = Annotated[str, Meta(max_length=2_000)]


class Ask(Struct):
    name: str
    version: str
    text: str
    lines: tuple[int, int] | None = None


@for_people
def request(caller: Caller, given: Ask) -> object:
    return asking.ask(caller.project, caller.author, f"{given.name}@{given.version}", given.text, given.lines)


class Reopen(Struct):
    id: str
    text: str = ""


@for_people
def reopen(caller: Caller, given: Reopen) -> object:
    return asking.reopen(caller.project, caller.author, given.id, given.text)


class Here(Struct, kw_only=True):
    page: PageId
    address: Short
    view: Short | None = None
    target: Short | None = None
    declaration: Short | None = None
    mode: Short = "tcb"
    title: Short = ""
    idle: bool = False
    leave: bool = False


def _page(caller: Caller, page: str) -> Visitor:
    assert caller.grant
    return caller.room.page(page, caller.grant.id, caller.name)


@for_people
async def here(caller: Caller, given: Here) -> object:
    """A follower goes to this address, so it must be a page of the site."""
    if not (caller.host.site and given.address.partition("#")[0] in caller.host.site.files):
        raise InputError("That is no page of this site.")
    visitor = _page(caller, given.page)
    same = {field: getattr(given, field) for field in ("address", "view", "declaration", "mode")}
    place = Place(**same, targets=[given.target] if given.target else [], in_words=given.title)
    caller.room.leave(visitor) if given.leave else caller.room.update(
        visitor, place=place, is_idle=given.idle
    )
    return {}


class Follow(Struct):
    page: PageId
    leader: Short = ""
    invitation: Short = ""
    """With one, an empty leader declines it."""


@for_people
async def follow(caller: Caller, given: Follow) -> object:
    visitor = _page(caller, given.page)
    if given.invitation:
        caller.room.answer(given.page, given.invitation, bool(given.leader))
    else:
        caller.room.update(visitor, follows=given.leader)
    return {}


def seen_from(room: Room, page: str, key: str) -> dict[str, object]:
    moment, visitor = time.monotonic(), room.visitors.get(page)
    visitor = visitor if visitor and visitor.key == key else None
    invitation = visitor and room.invitation_to(page)
    return {
        "present": [
            {"leader": e.leader, "name": e.name, "agent": e.is_agent, "idle": e.is_idle, "place": e.place}
            for e in (*room.people(), *room.agents())
            if not visitor or e.leader != visitor.leader
        ],
        "follows": visitor.follows if visitor else "",
        "signs": [
            structs.replace(each, after=each.after - moment, until=each.until - moment) for each in room.signs
        ],
        "invitation": invitation
        and {
            "id": invitation.id,
            "by": invitation.by.name,
            "leader": invitation.by.leader,
            "seconds": invitation.until - moment,
        },
    }


def _desk(caller: Caller) -> tuple[Access, Grant]:
    assert caller.host.access and caller.grant
    return caller.host.access, caller.grant


@for_people
async def shared(caller: Caller, _: Nothing) -> object:
    access, grant = _desk(caller)
    return {"grants": access.seen_by(grant)}


class Share(Struct):
    name: str
    agent: bool
    level: Level = "advise"


@for_people
async def share(caller: Caller, given: Share) -> object:
    access, maker = _desk(caller)
    made, secret = access.grant(
        maker, author_named(given.name, given.agent), given.level if given.agent else "full"
    )
    return {
        "id": made.id,
        **({"token": secret} if given.agent else {"link": f"{caller.origin}/?key={secret}"}),
    }


class Revoke(Struct):
    id: str


@for_people
async def revoke(caller: Caller, given: Revoke) -> object:
    access, maker = _desk(caller)
    caller.room.expel(access.revoke(maker, given.id))
    return {}
