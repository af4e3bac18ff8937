"""A view's names, carried through renames. Its file is never rewritten."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from msgspec.structs import replace

from proofpress.document.view import View
from proofpress.graph.graph import Graph
from proofpress.graph.lineage import moved_prefix
from proofpress.graph.names import is_under
from proofpress.graph.query import CLOSURES, Call, Chain, Query, Word, parse, unparse

_NAMING = ("decl", "key", *CLOSURES)


def followed(view: View, graph: Graph) -> View:
    """A name that this build has is left as it is."""
    if not graph.standing.former and not graph.standing.former_modules:
        return view

    def declaration(name: str) -> str:
        return name if graph.find(name) else graph.follow(name) or name

    renamers = dict.fromkeys(_NAMING, declaration) | {
        "ns": partial(namespace_now, graph),
        "file": partial(module_now, graph),
    }
    cluster = renamers["file" if view.clustering == "module" else "ns"]
    query = parse(view.scope)
    renamed = _renamed(query, renamers)
    return replace(
        view,
        scope=view.scope if renamed == query else unparse(renamed),
        hide=tuple(map(cluster, view.hide)),
        fold=tuple(map(cluster, view.fold)),
        pins={declaration(name): point for name, point in view.pins.items()},
        cluster_pins={cluster(key): point for key, point in view.cluster_pins.items()},
    )


def named_in(view: View) -> set[str]:
    """The declarations that it pins or that its scope names."""

    def words(query: Query | Word) -> Iterator[str]:
        match query:
            case Word(text):
                yield text
            case Chain(first, steps):
                yield from (word for term in (first, *(term for _, term in steps)) for word in words(term))
            case Call(function, arguments) if function in _NAMING and (function, arguments) != (
                "key",
                (Word("targets"),),
            ):
                yield from (word for each in arguments for word in words(each))

    return {*view.pins, *words(parse(view.scope))}


def namespace_now(graph: Graph, prefix: str) -> str:
    is_there = not graph.standing.former or any(
        is_under(each.plain_name, prefix) for each in graph.declarations.values()
    )
    return prefix if is_there else moved_prefix(prefix, graph.standing.former) or prefix


def module_now(graph: Graph, prefix: str) -> str:
    is_there = any(is_under(name, prefix) for name in graph.modules)
    return prefix if is_there else moved_prefix(prefix, graph.standing.former_modules) or prefix


def _renamed(query: Query, renamers: Mapping[str, Callable[[str], str]]) -> Query:
    if isinstance(query, Chain):
        steps = tuple((word, _renamed(term, renamers)) for word, term in query.steps)
        return Chain(_renamed(query.first, renamers), steps)
    rename = renamers.get(query.function, str)
    arguments = (
        Word(rename(each.text)) if isinstance(each, Word) else _renamed(each, renamers)
        for each in query.arguments
    )
    return Call(query.function, tuple(arguments))
