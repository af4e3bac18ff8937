"""Puts the readings of modules together into the modules of one Build."""

import functools
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import starmap

import msgspec

from proofpress.graph.model import (
    KERNEL,
    NOTATION,
    PROOF,
    PROOF_NOTATION,
    SORRY,
    STANDARD_AXIOMS,
    Declaration,
    Module,
    home_of,
)
from proofpress.graph.standing import Trust
from proofpress.lean.readings import Declared, Reading, Readings, Target

Key = tuple[str, str]
"""A module and a constant: two modules may declare the same name."""

_COPIED = (
    *("kind", "statement", "elaborated", "doc", "shape", "gaps", "unwritten", "auto_bound"),
    *("line", "span", "value", "decreasing", "namespace", "context"),
)


@dataclass(slots=True, eq=False)
class _Node:
    """One declaration, for all the readings that refer to it."""

    target: Target
    is_read: bool
    describer: str | None = None
    """The module whose reading gave `target`, and empty if that declares it."""
    axioms: "Sequence[_Node]" = ()
    declared: Declared | None = None
    uses: "dict[_Node, int]" = field(default_factory=dict)
    position: int = -1
    """In its module's text."""
    name: str = ""
    """Empty unless the project reaches it."""


def _name_apart(nodes: Iterable[_Node]) -> None:
    """Written names. Where they clash, a lone public one stays and the others name their module."""
    namesakes = defaultdict(list)
    for node in nodes:
        namesakes[node.target.name].append(node)
    for name, group in namesakes.items():
        public = [node for node in group if node.target.constant == name]
        seen: Counter[str] = Counter()
        for node in group:
            if len(group) == 1 or public == [node]:
                node.name = name
            else:
                seen[module := node.target.module] += 1
                node.name = f"{name}@{module}" + (f"#{seen[module]}" if seen[module] > 1 else "")


def _uses(declared: Declared, nodes: list[_Node]) -> dict[_Node, int]:
    """Leaves out trusted notation, and the parts of Lean that any notation is made of."""
    references = [*zip(map(nodes.__getitem__, declared.used), declared.sites, strict=True)]
    if declared.kind == "notation":
        references = [(node, sites) for node, sites in references if node.is_read or not sites & KERNEL]
    if_trusted = ~(NOTATION | PROOF_NOTATION)
    return {
        node: kept for node, sites in references if (kept := sites if node.is_read else sites & if_trusted)
    }


class Assembly:
    def __init__(self, readings: Readings, trust: Trust) -> None:
        self.source = readings
        self.workspace = readings.workspace
        self.trust = trust
        self.origin = functools.cache(self.workspace.origin)
        self.reads = functools.cache(self._reads)
        self.nodes: dict[Key, _Node] = {}
        self.readings: dict[str, Reading] = {}
        self.targets: dict[str, list[_Node]] = {}
        """What the indices of each reading stand for."""

    def modules(self) -> list[Module]:
        reached = self.reach()
        lenders = {module for node in reached if node.declared for module, _ in node.declared.lenders}
        self.fetch(sorted(filter(self.reads, lenders)))
        members: dict[str, list[_Node]] = {module: [] for module in self.workspace.project}
        for node in sorted(
            reached, key=lambda node: (node.target.module, node.position, node.target.constant)
        ):
            members.setdefault(node.target.module, []).append(node)
        _name_apart(node for nodes in members.values() for node in nodes)
        rank = {module: index for index, module in enumerate(self.workspace.order)}
        ordered = sorted(members, key=lambda module: (rank.get(module, -1), module))
        owners = self.owners()
        return [self.module(name, members[name], owners) for name in ordered]

    def _reads(self, module: str) -> bool:
        return self.origin(module) == "project" or not self.trust.covers_module(module, self.origin(module))

    def fetch(self, modules: Iterable[str]) -> None:
        for module, reading in self.source.fetch([each for each in modules if each not in self.readings]):
            self.take(module, reading)

    def take(self, module: str, reading: Reading) -> None:
        """Its references are most of a reading's size, and become the nodes'."""
        nodes = [self.nodes.get((each.module, each.constant)) or self.add(each) for each in reading.targets]
        own = {each.target for each in reading.declarations if reading.targets[each.target].module == module}
        for index, (node, target) in enumerate(zip(nodes, reading.targets, strict=True)):
            # Readings come in any order, and each prints an axiom with the notation that it sees.
            describer = "" if index in own else module
            if node.describer is None or describer < node.describer:
                node.target, node.describer = target, describer
                node.axioms = [nodes[axiom] for axiom in target.axioms]
        for position, declared in enumerate(reading.declarations):
            if declared.target in own:
                node = nodes[declared.target]
                node.declared, node.position, node.uses = declared, position, _uses(declared, nodes)
            declared.used = declared.sites = ()
        reading.targets = []
        self.readings[module], self.targets[module] = reading, nodes

    def add(self, target: Target) -> _Node:
        node = self.nodes[target.module, target.constant] = _Node(target, self.reads(target.module))
        return node

    def reach(self) -> set[_Node]:
        """From the project through whatever is untrusted, reading modules as they are met."""
        self.fetch(project := self.workspace.project)
        reached = {self.targets[m][each.target] for m in project for each in self.readings[m].declarations}
        pending = list(reached)
        while pending:
            waiting = []
            while pending:
                node = pending.pop()
                if node.is_read and node.target.module not in self.readings:
                    waiting.append(node)
                else:
                    reached |= (met := {*node.uses, *node.axioms} - reached)
                    pending += met
            self.fetch(sorted({node.target.module for node in waiting}))
            pending = waiting
        return reached

    def owners(self) -> dict[Key, str]:
        """The name of the declaration that each constant is, or is folded into."""
        owners = {key: node.name for key, node in self.nodes.items() if node.name}
        for module, reading in self.readings.items():
            for folded in reading.folded:
                if owner := self.targets[module][folded.owner].name:
                    owners[module, folded.constant] = owner
        return owners

    def module(self, name: str, members: list[_Node], owners: dict[Key, str]) -> Module:
        declarations = [*map(self.declaration, members)]
        module = Module(name=name, origin=self.origin(name), declarations=declarations)
        reading = self.readings.get(name)
        if reading is None:
            return module
        mentions: dict[tuple[str, str], int] = {}
        links = []
        for start, end, home, constant in reading.links:
            # Outside what was read, a folded name has an anchor of its own in its library's docs.
            mention = home, owners.get((home, constant), constant)
            if not mention[1].startswith("_private."):
                links.append((start, end, mentions.setdefault(mention, len(mentions))))
        source = self.workspace.source(name)
        return msgspec.structs.replace(
            module,
            package=source.package,
            file=self.workspace.relative_file(name),
            text=reading.text,
            imports=tuple(dict.fromkeys(source.imports)),
            docs=sorted(reading.docs),
            folded={f.name: owners[name, f.constant] for f in reading.folded if (name, f.constant) in owners},
            mentions=list(mentions),
            links=links,
        )

    def declaration(self, node: _Node) -> Declaration:
        target, name, declared = node.target, node.name, node.declared
        axioms = tuple(sorted(axiom.name for axiom in node.axioms))
        stub = Declaration(
            name=name,
            written="" if name == target.name else target.name,
            constant="" if target.constant == target.name else target.constant,
            kind=target.kind,
            module=target.module,
            statement=target.statement,
            axioms=axioms,
            uses={axiom: PROOF for axiom in axioms if axiom != name},
        )
        if declared is None:
            is_assumed = name not in (*STANDARD_AXIOMS, SORRY)
            stub.shape, stub.names = (target.shape, target.names) if is_assumed else ("", ())
            stub.flags = ("skips_kernel",) * self.workspace.skips_kernel(target.module)
            return stub
        nodes, home = self.targets[target.module], self.home(target.module)
        uses, node.uses = {used.name: sites for used, sites in node.uses.items()}, {}
        shadows = ((nodes[index], hidden) for index, hidden in declared.shadows)
        borrows = "skips_kernel" not in declared.flags and any(starmap(self.is_unchecked, declared.lenders))
        return msgspec.structs.replace(
            stub,
            **{field: getattr(declared, field) for field in _COPIED},
            flags=declared.flags + ("skips_kernel",) * borrows,
            uses={used: uses[used] for used in sorted(uses)},
            names=tuple(nodes[index].name or nodes[index].target.name for index in declared.names),
            shadows=tuple(
                (used.name, hidden)
                for used, (hidden, module) in shadows
                if used.is_read and self.home(module) not in ("", self.home(used.target.module))
            ),
            about=declared.about and tuple(nodes[index].name for index in declared.about),
            takes_over=tuple(symbol for symbol, module in declared.takeovers if self.home(module) != home),
        )

    def home(self, module: str) -> str:
        return home_of(module, self.origin(module))

    def is_unchecked(self, module: str, owner: str | None) -> bool:
        """Of a helper, by its module and the constant that it was made for."""
        if not self.reads(module):
            return self.workspace.skips_kernel(module)
        reading = self.readings[module]
        maker = self.nodes.get((module, owner or ""))
        makers = [maker.declared] if maker and maker.declared else reading.declarations
        return reading.runs_unchecked or any("skips_kernel" in each.flags for each in makers)
