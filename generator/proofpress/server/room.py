"""Who is at a desk, and what they point at. None of it is recorded, and none of it moves a view."""

import secrets
import time
from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct

from proofpress.base.clock import now
from proofpress.base.errors import ForbiddenError, InputError, UnavailableError
from proofpress.server.signals import Signal

MOST_PAGES = 256
ASK_SECONDS = 30
RECEIPT_SECONDS = 6
_PAGE_SECONDS = 75
_LEAVING_SECONDS = 3
_AGENT_SECONDS = 180

SignKind = Literal["working", "reveal", "receipt"]
Answer = Literal["waiting", "following", "declined", "already following"]


class Place(Struct, kw_only=True, rename="camel"):
    address: str = "index.html"
    """From the top of the site."""
    view: str | None = None
    targets: list[str] = []
    declaration: str | None = None
    mode: str = "tcb"
    selection: str | None = None
    source: bool = False
    in_words: str = "the front page"


class Sign(Struct, kw_only=True):
    """Where an agent works, what it reveals, or the receipt for what it resolved."""

    id: str
    kind: SignKind
    by: str
    leader: str
    name: str = ""
    address: str = ""
    label: str = ""
    message: str = ""
    after: float = 0
    until: float


@dataclass
class Visitor:
    """An agent, or one page of a person's."""

    key: str
    """The id of what let them in."""
    name: str
    is_agent: bool
    place: Place = field(default_factory=Place)
    is_idle: bool = False
    follows: str = ""
    seen: str = ""
    until: float = 0

    @property
    def leader(self) -> str:
        """By which they are followed."""
        return f"{'agent' if self.is_agent else 'person'}:{self.name.casefold()}"


@dataclass
class Invitation:
    id: str
    by: Visitor
    until: float
    answers: dict[str, tuple[str, Answer]]
    """By page, with its person's name."""


class Room:
    def __init__(self, news: Signal) -> None:
        self.news = news
        self.moves = Signal()
        """Someone came, went or moved."""
        self.visitors: dict[str, Visitor] = {}
        self.signs: list[Sign] = []
        self.invitations: list[Invitation] = []

    def agent(self, key: str, name: str) -> Visitor:
        """Each of its calls keeps it here."""
        return self._enter(f"{key}:{name}", Visitor(key, name, True), _AGENT_SECONDS)

    def page(self, identity: str, key: str, name: str) -> Visitor:
        visitor = self._enter(identity, Visitor(key, name, False), _PAGE_SECONDS)
        self.update(visitor, name=name)
        return visitor

    def update(self, visitor: Visitor, **fields: object) -> None:
        if any(getattr(visitor, name) != value for name, value in fields.items()):
            vars(visitor).update(fields)
            self._moved()

    def leave(self, visitor: Visitor) -> None:
        """A page may only be going to the next."""
        visitor.until = time.monotonic() + _LEAVING_SECONDS * (not visitor.is_agent)
        self.sweep()

    def expel(self, keys: set[str]) -> None:
        for visitor in self.visitors.values():
            visitor.until = 0 if visitor.key in keys else visitor.until
        self.sweep()

    def people(self) -> list[Visitor]:
        """The liveliest page of each."""
        pages = sorted(
            (v for v in self.visitors.values() if not v.is_agent), key=lambda v: (not v.is_idle, v.seen)
        )
        return sorted({page.leader: page for page in pages}.values(), key=lambda page: page.leader)

    def agents(self) -> list[Visitor]:
        return [each for each in self.visitors.values() if each.is_agent]

    def show(self, by: Visitor, kind: SignKind, seconds: float, **fields: str) -> str:
        """Gives its handle. It replaces its author's last, but a receipt waits behind a reveal."""
        own = (each for each in self.signs if each.leader == by.leader)
        held = [each for each in own if kind == "receipt" and each.kind == "reveal"]
        after = max([time.monotonic(), *(each.until for each in held)])
        sign = Sign(
            id=secrets.token_hex(8),
            kind=kind,
            by=by.name,
            leader=by.leader,
            after=after,
            until=after + seconds,
            **fields,
        )
        self.signs = [*(each for each in self.signs if each.leader != by.leader), *held, sign]
        self.news.raise_()
        return sign.id

    def clear(self, by: Visitor, handle: str) -> bool:
        """Only if that handle still owns its mark."""
        before, self.signs = self.signs, [e for e in self.signs if (e.id, e.leader) != (handle, by.leader)]
        self.news.raise_()
        return before != self.signs

    def invite(self, by: Visitor, who: str | None) -> Invitation | None:
        """None if there is nobody to ask."""
        if any(each.by.leader == by.leader for each in self.invitations):
            raise TooSoonError(f"You may ask once in {ASK_SECONDS} s.")
        answers: dict[str, tuple[str, Answer]] = {
            page: (each.name, "already following" if each.follows == by.leader else "waiting")
            for page, each in self.visitors.items()
            if not each.is_agent
            and each.leader != by.leader
            and (who or each.name).casefold() == each.name.casefold()
        }
        if not answers:
            return None
        self.invitations.append(Invitation(secrets.token_hex(6), by, time.monotonic() + ASK_SECONDS, answers))
        self.news.raise_()
        return self.invitations[-1]

    def invitation_to(self, page: str) -> Invitation | None:
        """A newer one replaces an older."""
        newest = next((each for each in reversed(self.invitations) if page in each.answers), None)
        return newest if newest and newest.answers[page][1] == "waiting" else None

    def answer(self, page: str, identity: str, accepts: bool) -> None:
        if (invitation := self.invitation_to(page)) is None or invitation.id != identity:
            raise InputError("That request to follow has run out.")
        visitor = self.visitors[page]
        invitation.answers[page] = visitor.name, "following" if accepts else "declined"
        visitor.follows = invitation.by.leader if accepts else visitor.follows
        self.news.raise_()

    def sweep(self) -> None:
        moment, counts = time.monotonic(), (len(self.visitors), len(self.signs), len(self.invitations))
        self.visitors = {key: each for key, each in self.visitors.items() if each.until > moment}
        here = {each.leader for each in self.visitors.values()}
        self.signs = [
            each
            for each in self.signs
            if each.until > moment and (each.leader in here or each.kind != "working")
        ]
        self.invitations = [each for each in self.invitations if each.until > moment]
        for visitor in self.visitors.values():
            visitor.follows = visitor.follows if visitor.follows in here else ""
        if len(self.visitors) != counts[0]:
            self._moved()
        elif (len(self.signs), len(self.invitations)) != counts[1:]:
            self.news.raise_()

    def _enter(self, identity: str, new: Visitor, seconds: float) -> Visitor:
        if identity not in self.visitors and len(self.visitors) >= MOST_PAGES:
            raise UnavailableError(f"A desk holds {MOST_PAGES} pages and agents.")
        visitor = self.visitors.setdefault(identity, new)
        if visitor.key != new.key:
            raise ForbiddenError("That page is someone else's.")
        visitor.seen, visitor.until = now(), time.monotonic() + seconds
        if visitor is new:
            self._moved()
        return visitor

    def _moved(self) -> None:
        self.moves.raise_()
        self.news.raise_()


class TooSoonError(InputError):
    pass
