"""How an agent's call reaches an operation, whichever protocol brought it."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar, get_type_hints

import anyio
import anyio.to_thread
import msgspec

from proofpress.base.errors import ForbiddenError, InputError, NotFoundError, did_you_mean, nearest
from proofpress.graph.records import Author
from proofpress.operations.live import Live
from proofpress.operations.project import Project
from proofpress.server.access import Access, Grant, Level, reaches
from proofpress.server.room import Room

if TYPE_CHECKING:
    from proofpress.server.hosting import Hosted
    from proofpress.server.jobs import Jobs

F = TypeVar("F", bound=Callable[..., object])
T = TypeVar("T")


class LevelError(ForbiddenError):
    def __init__(self, what: str, needs: Level, has: Level) -> None:
        self.needs = needs
        super().__init__(f"{what} needs the level {needs}, and yours is {has}. Ask the person whom you help.")


@dataclass(frozen=True)
class Host:
    """What the calls share. Only `serve` has more than the project."""

    spaces: Sequence[Live]
    site: "Hosted | None" = None
    jobs: "Jobs | None" = None
    room: Room | None = None
    access: Access | None = None
    turn: anyio.Lock = field(default_factory=anyio.Lock)


@dataclass(frozen=True)
class Caller:
    """For one call."""

    host: Host
    name: str
    level: Level
    is_agent: bool = True
    grant: Grant | None = None
    origin: str = ""
    """The server's address, as they reach it."""
    peer: str = ""

    @property
    def author(self) -> Author:
        return Author(self.name, self.is_agent)

    @cached_property
    def project(self) -> Project:
        return self.host.spaces[0].project()

    @property
    def is_stranger(self) -> bool:
        """Such a caller gets only what a site publishes."""
        return self.host.site is not None and self.grant is None

    @property
    def room(self) -> Room:
        assert self.host.room
        return self.host.room

    def may(self, level: Level) -> bool:
        return reaches(self.level, level)

    async def run(self, function: Callable[[], T]) -> T:
        """What touches the project, one at a time."""
        async with self.host.turn:
            return await anyio.to_thread.run_sync(function)


@dataclass(frozen=True)
class Tool:
    name: str
    level: Level
    is_of_the_desk: bool
    description: str
    arguments: type[msgspec.Struct]
    function: Callable[[Caller, Any], Any]

    @property
    def schema(self) -> dict[str, Any]:
        _, shapes = msgspec.json.schema_components([self.arguments])
        return {**shapes.pop(self.arguments.__name__), **({"$defs": shapes} if shapes else {})}

    @property
    def needs_a_key(self) -> bool:
        return self.is_of_the_desk or self.level != "read"

    def demand(self, level: Level) -> None:
        if not reaches(level, self.level):
            raise LevelError(self.name, self.level, level)

    async def __call__(self, caller: Caller, arguments: dict[str, Any], are_texts: bool = False) -> Any:
        """With `are_texts`, a number or a flag may be spelt out, as in an address."""
        if self.is_of_the_desk and not caller.host.room:
            raise ForbiddenError(
                f"{self.name} needs a running desk: `proofpress serve --desk`, and `mcp --url`."
            )
        self.demand(caller.level)
        fields = [each.encode_name for each in msgspec.structs.fields(self.arguments)]
        for unknown in arguments.keys() - fields:
            hint = did_you_mean(nearest(unknown, fields)) or f" It takes {', '.join(fields) or 'none'}."
            raise InputError(f"{self.name} has no argument {unknown[:80]}.{hint}")
        try:
            given = msgspec.convert(arguments, self.arguments, strict=not are_texts)
        except msgspec.ValidationError as error:
            raise InputError(f"The arguments of {self.name} are wrong: {error}.") from None
        if inspect.iscoroutinefunction(self.function):
            return await self.function(caller, given)
        return await caller.run(lambda: self.function(caller, given))


TOOLS: dict[str, Tool] = {}
"""For agents, by MCP and HTTP, and for people at a desk."""
ENDPOINTS: dict[tuple[str, str], Tool] = {}
"""By method and path, what HTTP offers in VisualProof's form."""
FOR_PEOPLE: dict[str, Tool] = {}


def _described(function: Callable[..., object], name: str, level: Level, desk: bool) -> Tool:
    """By its docstring, and the type of its last parameter."""
    arguments = get_type_hints(function)[[*inspect.signature(function).parameters][-1]]
    return Tool(name, level, desk, " ".join((function.__doc__ or "").split()), arguments, function)


def tool(level: Level, desk: bool = False) -> Callable[[F], F]:
    def register(function: F) -> F:
        TOOLS[function.__name__] = _described(function, function.__name__, level, desk)
        return function

    return register


def endpoint(method: str, path: str, level: Level = "read", desk: bool = False) -> Callable[[F], F]:
    def register(function: F) -> F:
        ENDPOINTS[method, path] = _described(function, path or "the entry", level, desk)
        return function

    return register


def for_people(function: F) -> F:
    FOR_PEOPLE[function.__name__] = _described(function, function.__name__, "read", desk=True)
    return function


def tool_named(name: str) -> Tool:
    if name not in TOOLS:
        raise NotFoundError(f"There is no tool named {name[:80]}.", nearest(name, TOOLS))
    return TOOLS[name]


def refusal(error: Exception) -> dict[str, Any]:
    details = {"did_you_mean": getattr(error, "meant", None), "needs": getattr(error, "needs", None)}
    return {"error": str(error), **{key: value for key, value in details.items() if value}}


class Nothing(msgspec.Struct):
    pass
