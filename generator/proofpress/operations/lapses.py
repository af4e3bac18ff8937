"""What has changed since an opinion, for its author to read before giving another."""

import contextlib
from collections.abc import Collection
from typing import NamedTuple

from msgspec.structs import astuple

from proofpress.document.differences import Change, changes, text_change
from proofpress.document.entries import Entries
from proofpress.graph.graph import Graph
from proofpress.graph.records import Author, Opinion
from proofpress.graph.standing import LibraryChange
from proofpress.operations.project import Loaded
from proofpress.review.blobs import DamagedError

PLAIN = "Without notation"


class Lapse(NamedTuple):
    changes: list[Change]
    library: list[LibraryChange]

    @property
    def is_reworded(self) -> bool:
        return any(change.what in ("Source", "Docstring", "Context") for change in self.changes)


def last_opinion(graph: Graph, author: Author, name: str) -> Opinion | None:
    """On the present version if there is one."""
    own = [each for each in graph.standing.opinions.get(name, ()) if each.author.identity == author.identity]
    return max(reversed(own), key=lambda each: each.version == graph[name].version, default=None)


def lapses(loaded: Loaded, opinions: Collection[Opinion]) -> dict[str, Lapse]:
    """By name."""
    graph, kept = loaded.graph, loaded.binding.kept
    names = [opinion.name for opinion in opinions]
    entries, plain = Entries(graph, loaded.proofs_for(names), {}), loaded.plain_for(names)
    plain_then: dict[str, dict[str, str]] = {opinion.build: {} for opinion in opinions}
    for build, forms in plain_then.items():
        with contextlib.suppress(DamagedError):
            for record in kept.by_id.get(build, ()):
                forms |= kept.plain_forms(record)
    found = {}
    for opinion in opinions:
        name = opinion.name
        differences = changes(opinion.judged, entries.judged(name), graph.standing.former)
        then = plain_then[opinion.build].get(graph.standing.as_written(opinion).name)
        # Only this shows what a macro or a default value now stands for.
        if then and name in plain and opinion.version != graph[name].version:
            differences += [each for each in [text_change(PLAIN, then, plain[name])] if each.lines]
        found[name] = Lapse(differences, sorted(graph.standing.underneath.get(opinion.id, ()), key=astuple))
    return found
