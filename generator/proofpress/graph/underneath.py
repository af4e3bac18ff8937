"""Why a deep version differs: the library definitions whose own content changed."""

import functools
from collections.abc import Collection, Mapping

from proofpress.graph.graph import Graph
from proofpress.graph.library import Definition, versions_in
from proofpress.graph.standing import LibraryChange
from proofpress.graph.walks import closure


class Underneath:
    """Compares the definitions of the libraries as they were with those that a graph rests on."""

    def __init__(self, graph: Graph, then: Mapping[str, Definition], now: Mapping[str, Definition]) -> None:
        self.graph = graph
        self.then, self.now = then, now
        self.versions_then, self.versions_now = versions_in(then), versions_in(now)
        self._by_version = {(version, then[key].name): key for key, version in self.versions_then.items()}
        self._by_name = {each.name: key for key, each in then.items()}
        self._causes = functools.cache(self._causes_between)

    def beneath_use(self, name: str, name_then: str, version_then: str) -> Collection[LibraryChange]:
        """For a trusted declaration whose deep version is not the one recorded."""
        if name in self.graph.own:
            return self._beneath_own(name)
        declaration = self.graph[name]
        now = self.now.get(declaration.key)
        if (old := self._by_version.get((version_then, name_then.partition("@")[0]))) and now:
            return self._causes(old, declaration.key)
        text, is_known = now.text if now else "", bool(version_then and now)
        return [LibraryChange(name=name, module=declaration.module, after=text, comparable=is_known)]

    def beneath_name(self, name: str) -> Collection[LibraryChange]:
        """For an outside declaration, against the one that had its name. Nothing if either is not known."""
        old, new = self._by_name.get(self.graph[name].plain_name), self.graph[name].key
        return self._causes(old, new) if old and new in self.now else ()

    def _beneath_own(self, name: str) -> set[LibraryChange]:
        """An edit to a trusted part of the project is no library's doing."""
        graph = self.graph
        reached = closure([name], lambda each: graph[each].names if each in graph.own else ())
        trusted = (reached - graph.own) & graph.trusted
        return {change for each in trusted for change in self.beneath_name(each)}

    def _causes_between(self, old: str, new: str) -> set[LibraryChange]:
        found = set()
        pending, seen = [(old, new)], {(old, new)}
        while pending:
            pair = pending.pop()
            if self._are_equal(*pair):
                continue
            then, now = self.then[pair[0]], self.now[pair[1]]
            if then.shape != now.shape or not all(map(self._is_heir, then.names, now.names)):
                found.add(self._change(then, now))
            by_name = {self.then[key].name: key for key in then.names}
            beneath = {(by_name[name], key) for key in now.names if (name := self.now[key].name) in by_name}
            pending += beneath - seen
            seen |= beneath
        return found or (
            {self._change(self.then[old], self.now[new])} if not self._are_equal(old, new) else found
        )

    def _are_equal(self, old: str, new: str) -> bool:
        return self.versions_then[old] == self.versions_now[new]

    def _is_heir(self, old: str, new: str) -> bool:
        """Whether a reference still leads to the same definition, changed or renamed."""
        return self.then[old].name == self.now[new].name or self._are_equal(old, new)

    @staticmethod
    def _change(then: Definition, now: Definition) -> LibraryChange:
        return LibraryChange(name=now.name, module=now.module, before=then.text, after=now.text)
