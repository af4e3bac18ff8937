"""Hashes of what a declaration says with all that lies beneath it, in which no name has a part."""

from collections.abc import Callable, Iterable, Mapping
from typing import Protocol

from proofpress.base.digest import digest_of
from proofpress.graph.walks import cycles, nearest_first


class Node(Protocol):
    shape: str
    names: tuple[str, ...]


def fingerprints(
    roots: Iterable[str], nodes: Mapping[str, Node], beyond: Callable[[str], str]
) -> dict[str, str]:
    """Of the nodes that the roots reach. `beyond` stands in for any other name.

    An empty one is not known, and then neither are those above it.
    """
    found: dict[str, str] = {}

    def within_cycle(name: str, cycle: set[str]) -> str:
        # Its members are numbered as they are met from this one.
        order = nearest_first([name], lambda member: (used for used in nodes[member].names if used in cycle))
        numbers = {member: number for number, member in enumerate(order)}
        references = [
            [
                numbers[used] if used in cycle else found[used] if used in nodes else beyond(used)
                for used in nodes[member].names
            ]
            for member in order
        ]
        if any("" in each for each in references):
            return ""
        return digest_of([nodes[member].shape for member in order], references)[:32]

    inside = (root for root in roots if root in nodes)
    for cycle in cycles(inside, lambda name: (used for used in nodes[name].names if used in nodes)):
        found |= {name: within_cycle(name, cycle) for name in cycle}
    return found
