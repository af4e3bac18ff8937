"""How an agent's call reaches an operation, whichever protocol brought it."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeVar, get_args, get_type_hints

import msgspec

from proofpress.base.errors import ForbiddenError, InputError, NotFoundError, did_you_mean, nearest
from proofpress.graph.records import Author
from proofpress.operations.live import Live
from proofpress.operations.project import Project

F = TypeVar("F", bound=Callable[..., object])
Level = Literal["read", "advise", "full"]
LEVELS: tuple[Level, ...] = get_args(Level)


class LevelError(ForbiddenError):
    def __init__(self, what: str, needs: Level, has: Level) -> None:
        self.needs = needs
        super().__init__(f"{what} needs the level {needs}, and yours is {has}. Ask the person whom you help.")


@dataclass(frozen=True)
class Caller:
    """For one call."""

    spaces: Sequence[Live]
    name: str
    level: Level

    @property
    def author(self) -> Author:
        return Author(self.name, is_agent=True)

    @cached_property
    def project(self) -> Project:
        return self.spaces[0].project()

    def may(self, level: Level) -> bool:
        return LEVELS.index(self.level) >= LEVELS.index(level)


@dataclass(frozen=True)
class Tool:
    name: str
    level: Level
    description: str
    arguments: type[msgspec.Struct]
    function: Callable[[Caller, Any], object]

    @property
    def schema(self) -> dict[str, Any]:
        _, shapes = msgspec.json.schema_components([self.arguments])
        return {**shapes.pop(self.arguments.__name__), **({"$defs": shapes} if shapes else {})}

    def __call__(self, caller: Caller, arguments: dict[str, Any], are_texts: bool = False) -> object:
        """With `are_texts`, a number or a flag may be spelt out, as in an address."""
        if not caller.may(self.level):
            raise LevelError(self.name, self.level, caller.level)
        fields = [field.encode_name for field in msgspec.structs.fields(self.arguments)]
        for unknown in arguments.keys() - fields:
            hint = did_you_mean(nearest(unknown, fields)) or f" It takes {', '.join(fields) or 'none'}."
            raise InputError(f"{self.name} has no argument {unknown[:80]}.{hint}")
        try:
            given = msgspec.convert(arguments, self.arguments, strict=not are_texts)
        except msgspec.ValidationError as error:
            raise InputError(f"The arguments of {self.name} are wrong: {error}.") from None
        return self.function(caller, given)


TOOLS: dict[str, Tool] = {}


def tool(level: Level) -> Callable[[F], F]:
    """Its name, docstring and the type of its last parameter describe it."""

    def register(function: F) -> F:
        arguments = get_type_hints(function)[[*inspect.signature(function).parameters][-1]]
        description = " ".join((function.__doc__ or "").split())
        TOOLS[function.__name__] = Tool(function.__name__, level, description, arguments, function)
        return function

    return register


def tool_named(name: str) -> Tool:
    if name not in TOOLS:
        raise NotFoundError(f"There is no tool named {name[:80]}.", nearest(name, TOOLS))
    return TOOLS[name]


def refusal(error: Exception) -> dict[str, object]:
    details = {"did_you_mean": getattr(error, "meant", None), "needs": getattr(error, "needs", None)}
    return {"error": str(error), **{key: value for key, value in details.items() if value}}
