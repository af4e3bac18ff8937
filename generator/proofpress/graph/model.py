"""A Build: one reading of a compiled project. Modules are stored as they stand here."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Literal

from msgspec import Struct

from proofpress.base.digest import digest, digest_of

RECIPE = 1
"""The number of the rules that make a declaration's shape."""
FOREIGN_RECIPE = 0
"""That of a graph which VisualProof read."""

# The sites of a reference, as bits.
STATEMENT = 1
BODY = 2
PROOF = 4
NOTATION = 8
PROOF_NOTATION = 16
MEANING = STATEMENT | BODY | NOTATION
KERNEL = STATEMENT | BODY | PROOF
ANY_SITE = MEANING | PROOF | PROOF_NOTATION

STANDARD_AXIOMS = ("propext", "Classical.choice", "Quot.sound")
SORRY = "sorryAx"

KINDS = (
    *("theorem", "def", "abbrev", "instance", "structure", "class", "inductive", "opaque", "axiom"),
    *("quot", "constructor", "recursor", "notation", "unknown"),
)

Span = tuple[int, int]
"""Offsets into a module's text, in code points, the end excluded."""

Origin = Literal["project", "package", "outside"]
"""`package` is a file of the project's own package that the roots leave out."""


def shape_of(content: str) -> str:
    """The recipe is part of it, so versions by two recipes are never equal."""
    return digest(f"{RECIPE}\n{content}".encode())


def version_of(shape: str, names: Sequence[str]) -> str:
    return digest_of(shape, names)


def home_of(module: str, origin: Origin) -> str:
    """The library that a module belongs to. Empty for the project's package."""
    return module.partition(".")[0] if origin == "outside" else ""


class Declaration(Struct, omit_defaults=True, kw_only=True, gc=False):
    name: str
    kind: str
    module: str
    written: str = ""
    """Its name in the text, where `name` had to tell it from another."""
    constant: str = ""
    """Lean's name for it, where that is not the written one."""
    flags: tuple[str, ...] = ()
    statement: str = ""
    elaborated: str | None = None
    """As Lean elaborated it, where no text shows what was declared."""
    doc: str | None = None
    line: int | None = None
    span: Span | None = None
    value: Span | None = None
    """From `:=`, `where` or the first `|` to the end."""
    decreasing: tuple[Span, ...] = ()
    """Proofs that are known without elaborating it, such as that of its termination."""
    namespace: str = ""
    context: tuple[Span, ...] = ()
    """The `open`, `variable` and like commands in force."""
    uses: dict[str, int] = {}
    """The sites of each reference. One that was not read lists only the axioms that it reaches."""
    axioms: tuple[str, ...] = ()
    shape: str = ""
    """The SHA-256 of its kernel content without proofs and names. Empty if it was not read.

    Of a trusted module, only the non-standard axioms are read.
    """
    names: tuple[str, ...] = ()
    """The declarations that the shape refers to, in order."""
    gaps: tuple[str, ...] = ()
    unwritten: int = 0
    """How many of its leading binders its text does not show."""
    auto_bound: tuple[str, ...] = ()
    shadows: tuple[tuple[str, str], ...] = ()
    """Each declaration that its text names, with an outside one that the same spelling fits."""
    takes_over: tuple[str, ...] = ()
    """Of a notation, the symbols that have a meaning outside."""
    about: tuple[str, ...] | None = None
    """Of an instance on particular types, those and its class."""
    foreign_version: str = ""
    foreign_kernel: str = ""
    """The two hashes by which VisualProof's opinions name it."""

    @property
    def plain_name(self) -> str:
        return self.written or self.name

    @property
    def is_read(self) -> bool:
        return bool(self.shape)

    @property
    def is_proved(self) -> bool:
        """Whether its whole value is a proof, whatever its keyword."""
        return "proof" in self.flags and self.kind != "axiom"

    @property
    def version(self) -> str | None:
        return (self.foreign_version or version_of(self.shape, self.names)) if self.is_read else None

    @property
    def has_entry(self) -> bool:
        """Whether a report prints it: if it was not read, to say why."""
        return self.is_read or bool(self.gaps)

    @property
    def key(self) -> str:
        """Stands for it among the definitions of the libraries."""
        return f"{self.constant or self.plain_name}@{self.module}"

    @property
    def nonstandard_axioms(self) -> list[str]:
        return [axiom for axiom in self.axioms if axiom not in STANDARD_AXIOMS]

    @property
    def shows_text(self) -> bool:
        """If not, it is printed as Lean elaborated it. A macro's text need not hold a theorem's statement."""
        return self.span is not None and not (self.is_proved and self.value is None)

    @property
    def lacks_data(self) -> bool:
        """Whether it has a `sorry` that is not in a proof."""
        return bool(self.uses.get(SORRY, 0) & (STATEMENT | BODY))

    @property
    def needs_elaboration(self) -> bool:
        """Whether its text may hold a proof that the parser cannot find."""
        return self.span is not None and "holds_proof" in self.flags


class Module(Struct, omit_defaults=True, kw_only=True, weakref=True, dict=True):
    name: str
    origin: Origin
    declarations: list[Declaration]
    """In the order of the text. Outside the project, only those that the project reaches."""
    package: str | None = None
    file: str | None = None
    """Relative to its package."""
    text: str | None = None
    """None for a trusted module, which is not read."""
    imports: tuple[str, ...] = ()
    docs: list[tuple[int, str]] = []
    """Each module docstring with its line."""
    folded: dict[str, str] = {}
    """The owner of each name that Lean generated here."""
    mentions: list[tuple[str, str]] = []
    """The module and name of each constant that `links` points to."""
    links: list[tuple[int, int, int]] = []
    """Each identifier outside theorems' proofs, in order: its span, and an index into `mentions`."""

    @cached_property
    def held(self) -> set[str]:
        return {each.name for each in self.declarations}

    @cached_property
    def needed(self) -> set[str]:
        """From other modules."""
        return {used for each in self.declarations for used in (*each.uses, *each.axioms)} - self.held

    @cached_property
    def is_sound(self) -> bool:
        has_mentions = all(0 <= index < len(self.mentions) for *_, index in self.links)
        return has_mentions and all(each.module == self.name for each in self.declarations)


class Commit(Struct, omit_defaults=True, frozen=True):
    hash: str
    dirty: bool = False


class Build(Struct, kw_only=True):
    id: str
    """A hash of the graph and texts alone, those of the libraries included."""
    recipe: int = RECIPE
    project: str
    roots: list[str]
    modules: list[Module]
    """Each after those that it imports."""
    digests: list[str] = []
    """The hash of each module's JSON."""
    libraries: str = ""
    """A hash of Lean's version and of the texts that the project imports."""
    toolchain: str
    dependencies: dict[str, str] = {}
    """The revision of each package."""
    commit: Commit | None = None
    unreached: list[str] = []
    """Source files that no root reaches."""
    sources: list[str] = []
    """Every source file of the package."""
    provenance: str = ""
    """Where it comes from, if not from our own reader."""
    gaps: list[str] = []
    """Why it may lack declarations that the project has."""

    @property
    def is_foreign(self) -> bool:
        return self.recipe == FOREIGN_RECIPE

    @property
    def is_closed(self) -> bool:
        """Whether it holds all that it points to, as every build that Lean gave does."""
        held = set[str]().union(*(module.held for module in self.modules))
        return all(module.is_sound and module.needed <= held for module in self.modules)


class Proof(Struct, omit_defaults=True, frozen=True):
    span: Span
    claim: str | None = None
    """What it proves, where that decides the value around it."""
    step: bool = False
    """Whether it is one tactic of a block that builds data."""


class ModuleProofs(Struct, omit_defaults=True):
    """What elaborating a module found. These ranges are kept beside a build, not in it."""

    proofs: list[Proof] = []
    failure: str | None = None


def build_id(digests: Iterable[str], libraries: str, recipe: int = RECIPE) -> str:
    return digest_of(recipe, libraries, list(digests))[:32]
