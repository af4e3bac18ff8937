"""Why a deep version differs: the library definitions whose own content changed."""

import functools
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple

from proofpress.graph.graph import Graph
from proofpress.graph.library import Definition, Library, deep_versions, outside_beneath, versions_in
from proofpress.graph.standing import LibraryChange
from proofpress.graph.walks import closure


class Use(NamedTuple):
    """A reference as it was, and the trusted declaration that stands in its place."""

    old: str
    version: str
    """The deep one. Empty if it is not on record."""
    new: str


class Present:
    """What lies beneath some declarations now."""

    def __init__(self, graph: Graph, library: Library, names: Collection[str]) -> None:
        self.graph = graph
        self.definitions = library.beneath(outside_beneath(graph, names))
        self.deep = deep_versions(graph, library, names)

    @functools.cached_property
    def versions(self) -> Mapping[str, str]:
        return versions_in(self.definitions)

    def is_unchanged(self, use: Use) -> bool:
        return bool(use.version) and use.version == self.deep[use.new]


class Underneath:
    """Compares the present with the libraries of one earlier build, which are loaded only if they differ."""

    def __init__(self, present: Present, earlier: Callable[[], Mapping[str, Definition]]) -> None:
        self.present = present
        self.graph, self.now = present.graph, present.definitions
        self._earlier = earlier
        self._causes = functools.cache(self._causes_between)

    def has_same_content(self, use: Use) -> bool:
        """Whatever may have changed further down."""
        if self.present.is_unchanged(use):
            return True
        old, new = self._key_then(use), self.graph[use.new].key
        return old is not None and new in self.now and self._says_the_same(old, new)

    def beneath_use(self, use: Use) -> Collection[LibraryChange]:
        if self.present.is_unchanged(use):
            return ()
        if use.new in self.graph.own:
            return self._beneath_own(use.new)
        declaration = self.graph[use.new]
        now = self.now.get(declaration.key)
        if (old := self._key_then(use)) and now:
            return self._causes(old, declaration.key)
        text, is_known = now.text if now else "", bool(use.version and now)
        return [LibraryChange(name=use.new, module=declaration.module, after=text, comparable=is_known)]

    def beneath_name(self, name: str) -> Collection[LibraryChange]:
        """For an outside declaration, against its earlier self. Nothing if either is not known."""
        new = self.graph[name].key
        old = self._counterpart(new, self._namesakes[self.now[new].name]) if new in self.now else None
        return self._causes(old, new) if old else ()

    @functools.cached_property
    def _then(self) -> Mapping[str, Definition]:
        return self._earlier()

    @functools.cached_property
    def _versions_then(self) -> Mapping[str, str]:
        return versions_in(self._then)

    @functools.cached_property
    def _namesakes(self) -> Mapping[str, list[str]]:
        """Private definitions may share a name."""
        keys = defaultdict(list)
        for key, definition in self._then.items():
            keys[definition.name].append(key)
        return keys

    def _key_then(self, use: Use) -> str | None:
        keys = self._namesakes[use.old] or self._namesakes[use.old.rpartition("@")[0]]
        return next((key for key in keys if use.version and self._versions_then[key] == use.version), None)

    def _counterpart(self, new: str, among: Collection[str]) -> str | None:
        """The same constant, in whichever module. A private one has its module in its name."""
        if new in among:
            return new
        kin = (key for key in among if self._then[key].name == self.now[new].name and key not in self.now)
        return next((key for key in kin if _is_private(key) == _is_private(new)), None)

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
            then, now = pending.pop()
            if self._are_equal(then, now):
                continue
            if not self._says_the_same(then, now):
                found.add(self._change(then, now))
            pairs = ((self._counterpart(key, self._then[then].names), key) for key in self.now[now].names)
            beneath = {(before, after) for before, after in pairs if before}
            pending += beneath - seen
            seen |= beneath
        return found if found or self._are_equal(old, new) else {self._change(old, new)}

    def _are_equal(self, old: str, new: str) -> bool:
        return self._versions_then[old] == self.present.versions[new]

    def _says_the_same(self, old: str, new: str) -> bool:
        """Each reference must still lead to the same definition, changed or renamed."""
        then, now = self._then[old], self.now[new]
        pairs = zip(then.names, now.names, strict=False)
        return then.shape == now.shape and all(
            self._counterpart(b, [a]) or self._are_equal(a, b) for a, b in pairs
        )

    def _change(self, old: str, new: str) -> LibraryChange:
        now = self.now[new]
        return LibraryChange(name=now.name, module=now.module, before=self._then[old].text, after=now.text)


def _is_private(key: str) -> bool:
    return key.startswith("_private.")


def retired_among(graph: Graph, library: Library, uses: Iterable[Use]) -> set[str]:
    """The old names that neither the project nor a library still offers."""
    return library.retired({use.old for use in uses} - graph.own)
