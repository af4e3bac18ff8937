"""What every request must pass: its host, its origin, its size, and who sent it."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote, urlsplit

import anyio
from starlette.requests import Request

from proofpress.base.errors import ForbiddenError
from proofpress.operations.recording import author_named
from proofpress.server.access import LEVELS, Grant, Level
from proofpress.server.calls import Caller, Host, Tool
from proofpress.server.replies import HttpError
from proofpress.server.routes import json_object

MOST_BYTES = 2 * 2**20
BODY_SECONDS = 10

_NAME = "x-visualproof-name"


@dataclass(frozen=True)
class Gate:
    host: Host
    port: int
    public: str
    """The address that a proxy gives it, if any."""
    agents: Level

    @property
    def cookie(self) -> str:
        """Cookies do not tell ports apart."""
        return f"proofpress-{self.port}"

    def admit(self, request: Request) -> None:
        """Another site's name may lead here, and another site's page may send here."""
        origins = {f"http://{name}:{self.port}" for name in ("127.0.0.1", "localhost")}
        origins |= {"{0.scheme}://{0.netloc}".format(urlsplit(self.public))} if self.public else set()
        if request.headers.get("host", "").lower() not in (each.partition("://")[2] for each in origins):
            raise ForbiddenError(
                "This server does not go by that host. Behind a proxy, give it --public-url."
            )
        if request.headers.get("origin", next(iter(origins))) not in origins:
            raise ForbiddenError("A page of another origin may not call this server.")
        is_elsewhere = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if is_elsewhere and request.headers.get("sec-fetch-mode") != "navigate":
            raise ForbiddenError("A page of another origin may not call this server.")

    def person(self, request: Request) -> Grant | None:
        grant = self.host.access and self.host.access.grant_of(request.cookies.get(self.cookie, ""))
        return grant if grant and not grant.agent else None

    def as_person(self, request: Request, needs_a_name: bool) -> Caller:
        self._needs_a_desk()
        if (grant := self.person(request)) is None:
            raise HttpError(401, "Open the link that the desk printed, or your own.")
        if "origin" not in request.headers:
            raise ForbiddenError("A person's call must say its origin, as a browser does.")
        name = grant.name or self._name(request)
        if not name and needs_a_name:
            raise HttpError(401, "Say who you are.")
        if not grant.name and self.host.access and self.host.access.is_taken(name):
            raise ForbiddenError(f"{name} has a link of their own. Use another name.")
        return self._caller(request, name, "full", grant, is_agent=False)

    def as_agent(self, request: Request, tool: Tool) -> Caller:
        """A cookie counts for nothing here, and a person's key only lets in an agent."""
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        access, secret = self.host.access, secret.strip() if scheme.lower() == "bearer" else ""
        grant = access.grant_of(secret) if access else None
        if tool.needs_a_key:
            self._needs_a_desk()
        if not grant and (tool.needs_a_key or (access and secret)):
            raise HttpError(
                401, "This needs a token that is in force. A person makes one at the desk, under Share."
            )
        name = grant.name if grant and grant.agent else self._name(request)
        if grant and not name:
            raise HttpError(401, "Give the agent's name in X-VisualProof-Name.")
        caller = self._caller(
            request, name, min(grant.level, self.agents, key=LEVELS.index) if grant else "read", grant
        )
        if grant:
            caller.room.agent(grant.id, name)
        return caller

    def _caller(
        self, request: Request, name: str, level: Level, grant: Grant | None, is_agent: bool = True
    ) -> Caller:
        origin = self.public or f"http://{request.headers['host']}"
        return Caller(
            self.host, name, level, is_agent, grant, origin, request.client.host if request.client else ""
        )

    def _needs_a_desk(self) -> None:
        if not self.host.access:
            raise ForbiddenError("This server is read-only. To record, start it with --desk.")

    @staticmethod
    def _name(request: Request) -> str:
        given = unquote(request.headers.get(_NAME, ""))
        return given and author_named(given, True).name


async def body_of(request: Request) -> dict[str, Any]:
    too_large = HttpError(413, f"A body may have {MOST_BYTES // 2**20} MiB.")
    if int(request.headers.get("content-length", 0)) > MOST_BYTES:
        raise too_large
    data = bytearray()
    with anyio.move_on_after(BODY_SECONDS):
        async for piece in request.stream():
            data += piece
            if len(data) > MOST_BYTES:
                raise too_large
        return json_object(bytes(data), "body")
    raise HttpError(408, f"A body must arrive within {BODY_SECONDS} s.")
