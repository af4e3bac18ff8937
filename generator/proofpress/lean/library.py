"""The definitions of the libraries that a project imports, asked of Lean as they are needed."""

import functools
from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path

import msgspec

from proofpress.base import cache
from proofpress.base.digest import digest_of
from proofpress.base.files import read_text
from proofpress.base.progress import step
from proofpress.graph.library import Definition, reached
from proofpress.graph.model import Declaration, shape_of
from proofpress.lean.process import Readers
from proofpress.lean.workspace import Workspace

LONGEST_TEXT = 2_000


class _Described(msgspec.Struct, gc=False):
    key: str
    name: str
    module: str
    kind: str
    shape: str
    names: tuple[str, ...]
    lines: tuple[int, int] | None


class CompiledLibrary:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._lines = functools.lru_cache(64)(self._lines_of)

    @functools.cached_property
    def _key(self) -> str:
        return digest_of(cache.code_digest("lean", "graph"), self.workspace.githash, self.workspace.libraries)

    @functools.cached_property
    def _known(self) -> dict[str, Definition]:
        return cache.load("libraries", self._key, dict[str, Definition]) or {}

    def beneath(self, declarations: Collection[Declaration]) -> Mapping[str, Definition]:
        missing = defaultdict(list)
        for each in declarations:
            if each.key not in self._known:
                missing[each.module].append(each.constant or each.plain_name)
        if missing:
            with step("Reading what lies beneath in the libraries"), Readers(self.workspace) as readers:
                for process, share in readers.holding(list(missing)):
                    roots = [(module, missing[module]) for module in share]
                    process.send({"beneath": {"roots": roots, "known": list(self._known)}})
                    described = sorted(process.receive(list[_Described]), key=lambda each: each.module)
                    self._known |= {each.key: self._definition(each) for each in described}
            cache.store("libraries", self._key, self._known)
        return reached(self._known, declarations) if declarations else {}

    def retired(self, names: Collection[str]) -> set[str]:
        known = cache.load("retired", self._key, dict[str, bool]) or {} if names else {}
        if missing := sorted(set(names) - known.keys()):
            known |= dict.fromkeys(missing, True)
            with Readers(self.workspace) as readers:
                for process, _ in readers.holding(self.workspace.project):
                    process.send({"offered": {"names": missing}})
                    known |= dict.fromkeys(process.receive(list[str]), False)
            cache.store("retired", self._key, known)
        return {name for name in names if known[name]}

    def _definition(self, described: _Described) -> Definition:
        first, last = described.lines or (1, 0)
        text = "\n".join(self._lines(described.module)[first - 1 : last])
        # Nothing but its name tells such a constant from another of its type.
        identity = described.name if described.kind in ("axiom", "opaque") else ""
        return Definition(
            name=described.name,
            module=described.module,
            kind=described.kind,
            shape=shape_of(described.shape + identity),
            names=described.names,
            text=text if len(text) <= LONGEST_TEXT else "",
        )

    def _lines_of(self, module: str) -> list[str]:
        return read_text(Path(self.workspace.source(module).file)).split("\n")
