"""Puts the readings of modules together into one Build."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import starmap

import msgspec

from proofpress.base.digest import digest_of
from proofpress.graph.model import (
    KERNEL,
    NOTATION,
    PROOF,
    PROOF_NOTATION,
    SORRY,
    STANDARD_AXIOMS,
    Build,
    Declaration,
    Module,
    build_id,
    home_of,
)
from proofpress.graph.standing import Trust
from proofpress.lean import package
from proofpress.lean.assembled import load_modules, store_modules
from proofpress.lean.readings import Declared, Reading, Readings, Target
from proofpress.lean.workspace import Workspace

Key = tuple[str, str]
"""A module and a constant: two modules may declare the same name."""

_COPIED = (
    *("kind", "statement", "elaborated", "doc", "shape", "gaps", "unwritten", "auto_bound"),
    *("line", "span", "value", "decreasing", "namespace", "context"),
)


def read_build(workspace: Workspace, trust: Trust) -> Build:
    places = [(workspace.source(m).package, workspace.relative_file(m)) for m in workspace.order]
    key = digest_of([*map(workspace.key, workspace.order)], places, workspace.project, workspace.roots, trust)
    if cached := load_modules(key):
        digests, modules = cached
    else:
        with Readings(workspace) as readings:
            modules = _Assembly(readings, trust).modules()
        digests = [*map(digest_of, modules)]
        if not readings.unparsed:
            store_modules(key, digests, modules)
    dependencies = workspace.manifest.packages if workspace.manifest and workspace.packages else []
    return Build(
        id=build_id(digests, workspace.libraries),
        project=workspace.project_name,
        roots=workspace.roots,
        modules=modules,
        digests=digests,
        libraries=workspace.libraries,
        toolchain=f"Lean {workspace.version}",
        dependencies={each.name: each.rev for each in dependencies if each.rev},
        commit=package.commit_of(workspace.folder) if workspace.packages else None,
        unreached=workspace.unreached(),
        sources=package.source_files(workspace.folder) if workspace.packages else [],
    )


def _key(target: Target) -> Key:
    return target.module, target.constant


def _distinct_names(targets: Iterable[Target]) -> dict[Key, str]:
    """Written names. Where they clash, a lone public one stays and the others name their module."""
    namesakes = defaultdict(list)
    for target in targets:
        namesakes[target.name].append(target)
    names = {}
    for name, group in namesakes.items():
        public = [target for target in group if target.constant == name]
        seen: Counter[str] = Counter()
        for target in group:
            if len(group) == 1 or public == [target]:
                names[_key(target)] = name
            else:
                seen[target.module] += 1
                count = seen[target.module]
                names[_key(target)] = f"{name}@{target.module}" + (f"#{count}" if count > 1 else "")
    return names


class _Assembly:
    def __init__(self, readings: Readings, trust: Trust) -> None:
        self.readings = readings
        self.workspace = readings.workspace
        self.trust = trust
        self.is_read: dict[str, bool] = {}
        self.declared: dict[Key, Declared] = {}
        # Each declaration that the project reaches, and the reading that describes it.
        self.reached: dict[Key, tuple[Target, Reading]] = {}
        self.names: dict[Key, str] = {}

    def reads(self, module: str) -> bool:
        if module not in self.is_read:
            origin = self.workspace.origin(module)
            self.is_read[module] = origin == "project" or not self.trust.covers_module(module, origin)
        return self.is_read[module]

    def uses(self, declared: Declared, reading: Reading) -> Iterator[tuple[Target, int]]:
        """Leaves out trusted notation, and the parts of Lean that any notation is made of."""
        for index, sites in zip(declared.used, declared.sites, strict=True):
            target = reading.targets[index]
            if not self.reads(target.module):
                is_machinery = declared.kind == "notation" and sites & KERNEL
                sites &= 0 if is_machinery else ~(NOTATION | PROOF_NOTATION)
            if sites:
                yield target, sites

    def fetch(self, modules: list[str]) -> None:
        self.readings.fetch(modules)
        for module in modules:
            reading = self.readings.modules[module]
            for declared in reading.declarations:
                self.declared[module, reading.targets[declared.target].constant] = declared

    def reach(self) -> None:
        """From the project through whatever is untrusted, reading modules as they are met."""
        self.fetch(self.workspace.project)
        own = (self.readings.modules[module] for module in self.workspace.project)
        pending = [
            (reading.targets[each.target], reading) for reading in own for each in reading.declarations
        ]
        while pending:
            waiting = []
            while pending:
                target, reading = pending.pop()
                if _key(target) in self.reached:
                    continue
                if self.reads(target.module) and target.module not in self.readings.modules:
                    waiting.append((target, reading))
                    continue
                if declared := self.declared.get(_key(target)):
                    reading = self.readings.modules[target.module]
                    target = reading.targets[declared.target]
                    pending += [(used, reading) for used, _ in self.uses(declared, reading)]
                pending += [(reading.targets[axiom], reading) for axiom in target.axioms]
                self.reached[_key(target)] = target, reading
            self.fetch(sorted({target.module for target, _ in waiting}))
            pending = waiting

    def modules(self) -> list[Module]:
        self.reach()
        lenders = {
            module for key in self.reached.keys() & self.declared for module, _ in self.declared[key].lenders
        }
        self.readings.fetch(sorted(filter(self.reads, lenders - self.readings.modules.keys())))
        members: dict[str, list[Key]] = {module: [] for module in self.workspace.project}
        in_text_order = {key: index for index, key in enumerate(self.declared)}
        for key in sorted(self.reached, key=lambda key: (key[0], in_text_order.get(key, -1), key[1])):
            members.setdefault(key[0], []).append(key)
        self.names = _distinct_names(self.reached[key][0] for keys in members.values() for key in keys)
        rank = {module: index for index, module in enumerate(self.workspace.order)}
        ordered = sorted(members, key=lambda module: (rank.get(module, -1), module))
        owners = self.owners()
        return [self.module(name, members[name], owners) for name in ordered]

    def owners(self) -> dict[Key, str]:
        """The name of the declaration that each constant is, or is folded into."""
        owners = dict(self.names)
        for module, reading in self.readings.modules.items():
            for folded in reading.folded:
                if owner := self.names.get(_key(reading.targets[folded.owner])):
                    owners[module, folded.constant] = owner
        return owners

    def module(self, name: str, members: list[Key], owners: dict[Key, str]) -> Module:
        declarations = [self.declaration(key) for key in members]
        module = Module(name=name, origin=self.workspace.origin(name), declarations=declarations)
        reading = self.readings.modules.get(name)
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

    def declaration(self, key: Key) -> Declaration:
        target, reading = self.reached[key]
        name = self.names[key]
        axioms = tuple(sorted(self.names[_key(reading.targets[index])] for index in target.axioms))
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
        declared = self.declared.get(key)
        if declared is None:
            is_assumed = name not in (*STANDARD_AXIOMS, SORRY)
            stub.shape, stub.names = (target.shape, target.names) if is_assumed else ("", ())
            stub.flags = ("skips_kernel",) * self.workspace.skips_kernel(target.module)
            return stub
        referred = (reading.targets[index] for index in declared.names)
        home = self.home(target.module)
        shadows = ((reading.targets[index], hidden) for index, hidden in declared.shadows)
        borrows = "skips_kernel" not in declared.flags and any(starmap(self.is_unchecked, declared.lenders))
        return msgspec.structs.replace(
            stub,
            **{field: getattr(declared, field) for field in _COPIED},
            flags=declared.flags + ("skips_kernel",) * borrows,
            uses=dict(
                sorted((self.names[_key(used)], sites) for used, sites in self.uses(declared, reading))
            ),
            names=tuple(self.names.get(_key(each), each.name) for each in referred),
            shadows=tuple(
                (self.names[_key(used)], hidden)
                for used, (hidden, module) in shadows
                if self.reads(used.module) and self.home(module) not in ("", self.home(used.module))
            ),
            about=declared.about
            and tuple(self.names[_key(reading.targets[index])] for index in declared.about),
            takes_over=tuple(symbol for symbol, module in declared.takeovers if self.home(module) != home),
        )

    def home(self, module: str) -> str:
        return home_of(module, self.workspace.origin(module))

    def is_unchecked(self, module: str, owner: str | None) -> bool:
        """Of a helper, by its module and the constant that it was made for."""
        if not self.reads(module):
            return self.workspace.skips_kernel(module)
        reading = self.readings.modules[module]
        maker = self.declared.get((module, owner or ""))
        makers = [maker] if maker else reading.declarations
        return reading.runs_unchecked or any("skips_kernel" in each.flags for each in makers)
