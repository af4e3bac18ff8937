"""The paths that lead from a target to what it rests on and uses."""

from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from proofpress.graph.graph import Graph
from proofpress.graph.model import KERNEL, MEANING
from proofpress.graph.walks import nearest_first, path_to


class Step(NamedTuple):
    """One declaration on a path, and the sites from which the one before refers to it."""

    name: str
    sites: int


class Reasons:
    """Each mapping gives what comes before a declaration on a shortest path."""

    def __init__(self, graph: Graph, target: str) -> None:
        self.graph = graph
        self.target = target
        self.meaning = nearest_first([target], graph.rests_on)

    @cached_property
    def kernel(self) -> dict[str, str]:
        return nearest_first([self.target], lambda name: self.graph.references(name, KERNEL))

    @cached_property
    def usage(self) -> dict[str, str]:
        return nearest_first([self.target], self.graph.references)

    @cached_property
    def assumptions(self) -> dict[str, str]:
        return nearest_first(self.graph.in_source_order(self.graph.assumed(self.target)), self.graph.rests_on)

    def rests_on(self, name: str) -> bool:
        """Whether it is in the target's TCB or review set."""
        return name in self.meaning or name in self.assumptions

    def path(self, name: str) -> list[str]:
        """By statements and bodies if there is one, else through an axiom, else any. Empty if none."""
        if name in self.meaning:
            return path_to(name, self.meaning)
        if beneath := path_to(name, self.assumptions):
            return (path_to(beneath[0], self.kernel) or [self.target, beneath[0]]) + beneath[1:]
        return path_to(name, self.kernel) or path_to(name, self.usage)

    def steps(self, name: str) -> list[Step]:
        path = self.path(name)
        sites = (self.graph[user].uses.get(used, 0) for user, used in pairwise(path))
        return [*map(Step, path, [0, *(each & MEANING or each for each in sites)])]
