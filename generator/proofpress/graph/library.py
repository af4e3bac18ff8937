"""The definitions of the libraries, and deep versions, which change with anything beneath a declaration.

A library is large, so its definitions are fetched only for what is under review.
"""

from collections.abc import Collection, Iterable, Mapping
from typing import Protocol

from msgspec import Struct

from proofpress.base.digest import digest_of
from proofpress.graph.fingerprints import fingerprints
from proofpress.graph.graph import Graph
from proofpress.graph.model import Declaration
from proofpress.graph.walks import closure


class Definition(Struct, kw_only=True, omit_defaults=True, gc=False):
    name: str
    module: str
    kind: str
    shape: str
    names: tuple[str, ...] = ()
    """The keys of the definitions that the shape refers to."""
    text: str = ""


class Library(Protocol):
    def beneath(self, declarations: Collection[Declaration]) -> Mapping[str, Definition]:
        """By key: those of some outside declarations that are known, and all that they rest on."""

    def retired(self, names: Collection[str]) -> set[str]:
        """Those that the libraries are known to lack, or to have deprecated."""


class KeptLibrary(Struct):
    """As much as was stored, for where there is no Lean to ask."""

    definitions: dict[str, Definition] = {}
    retired_names: list[str] = []

    def beneath(self, declarations: Collection[Declaration]) -> Mapping[str, Definition]:
        return reached(self.definitions, declarations)

    def retired(self, names: Collection[str]) -> set[str]:
        return set(names).intersection(self.retired_names)


def reached(known: Mapping[str, Definition], declarations: Iterable[Declaration]) -> dict[str, Definition]:
    roots = (each.key for each in declarations if each.key in known)
    keys = closure(roots, lambda key: (used for used in known[key].names if used in known))
    return {key: known[key] for key in sorted(keys)}


def versions_in(definitions: Mapping[str, Definition]) -> dict[str, str]:
    return fingerprints(definitions, definitions, lambda _: "")


def outside_beneath(graph: Graph, names: Iterable[str]) -> list[Declaration]:
    """Where what some declarations say leaves the project."""
    inside = closure(names, lambda name: graph[name].names if name in graph.own else ())
    return [graph[name] for name in sorted(inside - graph.own) if name in graph.declarations]


def deep_versions(graph: Graph, library: Library, names: Collection[str]) -> dict[str, str]:
    """Empty where a library's definition is not known."""
    versions = versions_in(library.beneath(outside_beneath(graph, names)))

    def beyond(name: str) -> str:
        # The parts of Lean that notation is made of are not in the graph.
        return versions.get(graph[name].key, "") if name in graph.declarations else digest_of(name)[:32]

    own = fingerprints(names, {name: graph[name] for name in graph.own}, beyond)
    return {name: own[name] if name in own else beyond(name) for name in names}
