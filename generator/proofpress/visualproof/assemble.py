"""From VisualProof's graph to the modules of a Build."""

from collections import defaultdict
from functools import partial

from msgspec.structs import replace

from proofpress.base import cache
from proofpress.base.digest import digest_of
from proofpress.base.phrases import counted, listed
from proofpress.graph import model
from proofpress.graph.model import Build, Declaration, Module
from proofpress.graph.names import components
from proofpress.graph.walks import used_first
from proofpress.visualproof.nodes import Extraction, Named, Text, version_of
from proofpress.visualproof.sources import Ranges, with_text

_GRAMMAR = 8
_SHARED_FLAGS = ("unsafe", "partial", "private", "noncomputable", "extern", "implemented_by", "meta")
_HOMES = {"propext": "Init.Core", "Quot.sound": "Init.Core", "Classical.choice": "Init.Prelude"}
_HOMES |= {model.SORRY: "Init.Prelude"}
_NO_MODULE = "⟨unknown⟩"
_OUTSIDE = "VisualProof keeps only the name of an outside declaration, and not what it says or rests on"
_NO_USAGE = "VisualProof's usage pass had not read it, so the notation that it is written in is not known"

BY_NAME = "by_name"
"""The flag of an axiom that has no node there."""


def assemble(graph: Extraction, earlier: dict[str, str], provenance: str) -> Build:
    """`earlier` gives the name that each had before a rename."""
    modules = _Assembly(graph, earlier).modules()
    digests = [*map(digest_of, modules)]
    own = [module for module in modules if module.origin == "project"]
    roots = graph.roots or sorted({components(module.name)[0] for module in own})
    unread = f"VisualProof could not read {counted(len(graph.missing), 'module')}: {listed(graph.missing)}."
    return Build(
        id=model.build_id(digests, "", model.FOREIGN_RECIPE),
        recipe=model.FOREIGN_RECIPE,
        project=components(roots[0])[0] if roots else "A VisualProof review",
        roots=roots,
        modules=modules,
        digests=digests,
        toolchain="not known",
        sources=sorted(module.file for module in own if module.file),
        provenance=provenance,
        gaps=[f"{unread} What that held is unknown, not gone."] * bool(graph.missing),
    )


class _Assembly:
    def __init__(self, graph: Extraction, earlier: dict[str, str]) -> None:
        self.graph = graph
        self.earlier = earlier
        self.nodes = {node.name: node for node in (*graph.externals, *graph.nodes)}
        self.imports = {node.module: () for node in graph.nodes} | {m.name: m.imports for m in graph.modules}
        self.notation = {node.name for node in graph.nodes if node.kind == "notation"}
        self.passed = graph.passed
        if self.passed is None:
            # Only that pass makes an edge to a notation from outside another.
            users = (name for name, used in graph.uses.items() if not self.notation.isdisjoint(used))
            self.passed = set(self.nodes) if any(name not in self.notation for name in users) else set()

    def modules(self) -> list[Module]:
        members: dict[str, list[Named]] = defaultdict(list)
        for node in sorted(self.graph.nodes, key=lambda node: (node.range or (2**31,))[:2]):
            members[node.module].append(node)
        order = used_first(
            sorted(self.imports), lambda name: filter(self.imports.__contains__, self.imports[name])
        )
        with_notation = {self.nodes[name].module for name in self.notation}
        for name in order:
            with_notation |= {name} if with_notation.intersection(self.imports[name]) else set()
        outside = self._outside()
        self.homes = {each.name: each.module for module in outside for each in module.declarations}
        self.homes |= {node.name: node.module for node in self.graph.nodes}
        missing = set(self.graph.missing) - members.keys() - {module.name for module in outside}
        return [
            *outside,
            *(Module(name=name, origin="package", declarations=[]) for name in sorted(missing)),
            *(self._own(name, members[name], name in with_notation) for name in order if name not in missing),
        ]

    def _outside(self) -> list[Module]:
        own = {node.name for node in self.graph.nodes}
        stubs = [self._stub(node) for node in self.graph.externals if node.name not in own]
        for name in {axiom for node in self.nodes.values() for axiom in node.ax} - self.nodes.keys():
            axiom = Named(name=name, kind="axiom", module=_HOMES.get(name, _NO_MODULE), ax=[name])
            stubs.append(replace(self._stub(axiom), flags=(BY_NAME,)))
        members = defaultdict(list)
        for each in sorted(stubs, key=lambda each: (each.module, each.name)):
            # A module of the project may hold a constant that has no node, and that no prefix should trust.
            each.module = _NO_MODULE if each.module in self.imports else each.module
            members[each.module].append(each)
        return [Module(name=name, origin="outside", declarations=inside) for name, inside in members.items()]

    def _stub(self, node: Named) -> Declaration:
        axioms = sorted({*node.ax, *[node.name] * (node.kind == "axiom")})
        is_known = node.name in (model.SORRY, *model.STANDARD_AXIOMS)
        return Declaration(
            name=node.name,
            kind=node.kind if node.kind in model.KINDS else "unknown",
            module=node.module,
            doc=node.doc,
            axioms=tuple(axioms),
            uses={
                axiom: model.PROOF
                for axiom in axioms
                if axiom != node.name and axiom not in model.STANDARD_AXIOMS
            },
            gaps=() if is_known else (_OUTSIDE,),
        )

    def _own(self, name: str, nodes: list[Named], sees_notation: bool) -> Module:
        kept = self.graph.texts.get(name, Text())
        flags = ("not_kept",) if kept.text is None else ("by_places",) * kept.is_by_places
        module = Module(
            name=name,
            origin="project",
            declarations=[self._declaration(node, flags, sees_notation) for node in nodes],
            file=kept.file,
            text="",
            imports=self.imports[name],
            folded={each: node.name for node in nodes for each in node.also if each not in self.homes},
        )
        if kept.text is None:
            return module
        ranges = {
            node.name: Ranges(
                node.range, node.proofs or [] if kept.has_proofs and self._is_passed(node) else None
            )
            for node in nodes
        }
        homes = {used: self.homes[used] for each in module.declarations for used in each.uses}
        key = digest_of(cache.code_digest("visualproof", "graph"), module, kept.text, ranges, homes)
        return cache.remember(
            "visualproof", key, Module, partial(with_text, module, kept.text, ranges, homes)
        )

    def _is_passed(self, node: Named) -> bool:
        return node.name in (self.passed or ())

    def _declaration(self, node: Named, flags: tuple[str, ...], sees_notation: bool) -> Declaration:
        edges = self.graph.uses.get(node.name, {})
        uses = {used: self._sites(used, edges[used]) for used in sorted(edges) if used in self.homes}
        lost = [
            used for used in edges if used not in self.homes and edges[used] & (model.STATEMENT | model.BODY)
        ]
        gaps = [f"it rests on {listed(lost)}, which this graph does not hold"] * bool(lost)
        gaps += [_NO_USAGE] * (sees_notation and node.kind != "notation" and not self._is_passed(node))
        references = [reference.partition(" ") for reference in node.refs or ()]
        version = version_of(node, self.earlier)
        gaps += ["VisualProof gave it no version"] * (not version)
        return replace(
            self._stub(node),
            constant=node.lean_name,
            flags=(
                *(f for f in node.flags if f in _SHARED_FLAGS),
                *["proof"] * (node.kind == "theorem"),
                *flags,
            ),
            statement=f"{node.name} : {node.type}",
            elaborated=f'notation "{node.display}"' if node.display and "not_kept" in flags else None,
            line=node.range and node.range[0],
            uses={used: sites for used, sites in uses.items() if used != node.name},
            shape=digest_of(node.shape or version or node.name, [part for *_, part in references]),
            names=tuple(name for name, *_ in references),
            gaps=tuple(gaps),
            foreign_version=version,
            foreign_kernel=node.kernel or node.hash,
        )

    def _sites(self, used: str, sites: int) -> int:
        """The grammar that a notation is parsed with is no part of a TCB there."""
        grammar = model.PROOF_NOTATION * bool(sites & _GRAMMAR)
        if used not in self.notation:
            return sites & model.KERNEL | grammar
        is_meant = bool(sites & (model.STATEMENT | model.BODY))
        return model.NOTATION * is_meant | model.PROOF_NOTATION * bool(sites & model.PROOF) | grammar
