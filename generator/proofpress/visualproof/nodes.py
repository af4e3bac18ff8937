"""VisualProof's three forms of a graph, brought to one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from msgspec import Struct

from proofpress.base.digest import digest
from proofpress.visualproof.lines import oldest
from proofpress.visualproof.sources import Range

Axioms = TypeVar("Axioms")
Reference = TypeVar("Reference")


class Node(Struct, Generic[Axioms, Reference], kw_only=True, rename="camel", gc=False):
    """A saved graph numbers its axioms and references, and a snapshot names them."""

    name: str
    kind: str
    module: str
    ax: Axioms
    type: str = ""
    hash: str = ""
    kernel: str = ""
    shape: str = ""
    refs: list[Reference] | None = None
    doc: str | None = None
    range: Range | None = None
    flags: tuple[str, ...] = ()
    also: tuple[str, ...] = ()
    lean_name: str = ""
    display: str = ""
    proofs: list[Range] | None = None


Named = Node[list[str], str]


class Imports(Struct):
    name: str
    imports: tuple[str, ...] = ()


@dataclass
class Text:
    """What is kept of a module's source."""

    file: str | None = None
    text: str | None = None
    is_by_places: bool = False
    has_proofs: bool = False
    """Whether the graph's proof ranges are of this very text."""


@dataclass
class Extraction:
    modules: list[Imports]
    nodes: list[Named]
    externals: list[Named]
    uses: dict[str, dict[str, int]]
    roots: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    passed: set[str] | None = None
    """The declarations that the usage pass read, if that is known."""
    texts: dict[str, Text] = field(default_factory=dict)


def version_of(node: Named, earlier: dict[str, str]) -> str:
    """A graph that the server gave holds it already."""
    if not node.shape or node.refs is None:
        return node.hash
    parts = (reference.partition(" ") for reference in node.refs)
    references = (oldest(name, earlier) + space + rest for name, space, rest in parts)
    return digest("\0".join([node.shape, *references]).encode())[:16]


class _Contexts(Struct):
    hash: Any = None
    decls: dict[str, Any] = {}


class _Usage(Struct):
    contexts: dict[str, _Contexts] = {}


class Saved(Struct, kw_only=True, rename="camel"):
    """An extraction, or the answer of `history/graph`, whose nodes end with the outside ones."""

    schema: int = 1
    roots: list[str] = []
    modules: list[Imports]
    nodes: list[Node[int, int]]
    externals: list[Node[int, int]] = []
    project_count: int | None = None
    edges: list[tuple[int, int, int] | int]
    axioms: list[str]
    axiom_sets: list[list[int]]
    ref_names: list[str] = []
    usage: _Usage | None = None
    snapshot: Any = None

    def extraction(self) -> Extraction:
        """Raises LookupError or ValueError if it points to what it does not hold."""
        axioms, references = dict(enumerate(self.axioms)), dict(enumerate(self.ref_names))
        sets = {index: [axioms[each] for each in held] for index, held in enumerate(self.axiom_sets)}
        nodes: list[Any] = [*self.nodes, *self.externals]
        for node in nodes:
            node.ax, node.refs = sets[node.ax], node.refs and [references[each] for each in node.refs]
        names = {index: node.name for index, node in enumerate(nodes)}
        count = len(self.nodes) if self.project_count is None else self.project_count
        uses: dict[str, dict[str, int]] = {name: {} for name in names.values()}
        for user, used, sites in self._edges():
            uses[names[user]][names[used]] = uses[names[user]].get(names[used], 0) | sites
        passed = (
            {name for each in self.usage.contexts.values() for name in each.decls} if self.usage else set()
        )
        missing = self.snapshot.get("missing", []) if isinstance(self.snapshot, dict) else []
        is_answer = self.project_count is not None
        return Extraction(
            self.modules,
            nodes[:count],
            nodes[count:],
            uses,
            self.roots,
            [*map(str, missing)],
            None if is_answer else passed,
        )

    def _edges(self) -> Iterator[tuple[int, int, int]]:
        flat = [number for each in self.edges for number in ((each,) if isinstance(each, int) else each)]
        return zip(flat[::3], flat[1::3], flat[2::3], strict=True)


class ModuleBlob(Struct):
    module: str
    nodes: list[Named]
    targets: list[str]
    out: list[list[int]]
    imports: tuple[str, ...] = ()

    def uses(self) -> Iterable[tuple[str, dict[str, int]]]:
        """Raises LookupError or ValueError if it points to what it does not hold."""
        nodes, targets = dict(enumerate(self.nodes)), dict(enumerate(self.targets))
        for user, *row in self.out:
            yield nodes[user].name, dict(zip(map(targets.__getitem__, row[::2]), row[1::2], strict=True))


class ExternalsBlob(Struct):
    externals: list[Named]


def placing(nodes: Sequence[Named]) -> set[tuple[object, ...]]:
    """Two readings of a module that agree in this compiled the same code at the same places."""
    return {(node.name, node.range, node.kernel or node.hash) for node in nodes}
