"""What the reader says of each module. A reading depends only on the module and its imports."""

import functools
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from proofpress.base import cache
from proofpress.base.files import read_text
from proofpress.base.progress import step
from proofpress.graph.model import Span, shape_of
from proofpress.lean.elaboration import elaborate
from proofpress.lean.links import read_links
from proofpress.lean.offsets import Offsets
from proofpress.lean.process import ReaderProcess, Readers, job
from proofpress.lean.workspace import Workspace

_KEPT_BYTES = 2**32


class Target(msgspec.Struct, gc=False, array_like=True):
    """A declaration that a module holds or refers to. Other fields name it by its index."""

    module: str
    constant: str
    name: str
    kind: str
    axioms: tuple[int, ...]
    # Of an axiom only.
    statement: str = ""
    shape: str = ""
    names: tuple[str, ...] = ()


class Declared(msgspec.Struct, gc=False, array_like=True):
    target: int
    kind: str
    flags: tuple[str, ...]
    statement: str
    elaborated: str | None
    doc: str | None
    line: int | None
    span: Span | None
    value: Span | None
    decreasing: tuple[Span, ...]
    namespace: str
    context: tuple[Span, ...]
    used: tuple[int, ...]
    sites: tuple[int, ...]
    names: tuple[int, ...]
    shape: str
    gaps: tuple[str, ...]
    unwritten: int
    auto_bound: tuple[str, ...]
    shadows: tuple[tuple[int, tuple[str, str]], ...]
    """A target, and the name and module of what it hides."""
    takeovers: tuple[tuple[str, str], ...]
    """A symbol, and the module that gave it a meaning before."""
    about: tuple[int, ...] | None
    lenders: tuple[tuple[str, str | None], ...]
    """The module of each helper that it uses, and the constant that the helper was made for."""


class Folded(msgspec.Struct, gc=False, array_like=True):
    constant: str
    name: str
    owner: int


class Reading(msgspec.Struct):
    targets: list[Target]
    declarations: list[Declared]
    folded: list[Folded]
    docs: list[tuple[int, str]]
    runs_unchecked: bool
    text: str = ""
    links: list[tuple[int, int, str, str]] = []

    @property
    def is_empty(self) -> bool:
        """As that of a module which only imports. What it imports then makes no difference to it."""
        return not (self.targets or self.docs or self.runs_unchecked)


class _Answer(msgspec.Struct):
    reading: Reading | None = None
    unparsed: str = ""


class Readings(Readers):
    """Reads modules through the cache, and starts Lean only for those that it lacks."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.unparsed: dict[str, str] = {}

    def fetch(self, modules: Sequence[str]) -> Iterator[tuple[str, Reading]]:
        """In any order."""
        workspace, missing = self.workspace, []
        for module in modules:
            keys = workspace.key(module), workspace.own_key(module)
            if cached := next(filter(None, (cache.load("readings", key, Reading) for key in keys)), None):
                yield module, cached
            else:
                missing.append(module)
        if missing:
            workspace.toolchain.program("Reader")
            with step("Reading modules", len(missing)) as advance:
                for process, share in self.holding(missing):
                    for module, reading in self._read(process, share):
                        yield module, self._completed(module, reading)
                        advance()
            cache.trim("readings", _KEPT_BYTES)

    def _read(self, process: ReaderProcess, modules: list[str]) -> Iterator[tuple[str, Reading]]:
        jobs = {module: job(self.workspace, module) for module in modules}
        while jobs:
            process.send({"read": {"jobs": list(jobs.values())}})
            unparsed = {}
            for module in jobs:
                answer = process.receive(_Answer)
                if answer.reading is None:
                    unparsed[module] = answer.unparsed
                else:
                    yield module, answer.reading
            jobs = {module: jobs[module] | self._passages(module, why) for module, why in unparsed.items()}

    def _passages(self, module: str, parse_error: str) -> dict[str, object]:
        """Some texts change the grammar in ways that only elaborating them reproduces."""
        elaboration = elaborate(self.workspace, module)
        if elaboration.errors:
            self.unparsed[module] = parse_error.strip().partition("\n")[0]
            return {"passages": []}
        return {"passages": elaboration.passages}

    def _completed(self, module: str, reading: Reading) -> Reading:
        reading.text = read_text(Path(self.workspace.source(module).file))
        offsets = Offsets(reading.text)
        # Unparsed, it is not known which of its commands the switch covers.
        is_unchecked = module in self.unparsed and self.workspace.skips_kernel(module)
        reading.runs_unchecked |= is_unchecked
        shown = []
        # Neighbours mostly have the same.
        context = functools.cache(lambda spans: tuple(map(offsets.of_bytes, spans)))
        for target in reading.targets:
            target.shape = target.shape and shape_of(target.shape)
        for each in reading.declarations:
            each.shape = shape_of(each.shape)
            each.span = each.span and offsets.of_bytes(each.span)
            each.value = each.value and offsets.of_bytes(each.value)
            each.decreasing = tuple(map(offsets.of_bytes, each.decreasing))
            each.context = context(each.context)
            if cause := self.unparsed.get(module):
                each.gaps += (f"its text could not be parsed, so its notation is unknown: {cause}",)
            each.flags += ("skips_kernel",) * is_unchecked
            if each.span:
                shown.append(
                    (each.span[0], each.value[0]) if each.value and "proof" in each.flags else each.span
                )
        reading.links = read_links(self.workspace.ilean(module), offsets, shown)
        # The cause may be passing, such as a lack of memory.
        if module not in self.unparsed:
            key = self.workspace.own_key if reading.is_empty else self.workspace.key
            cache.store("readings", key(module), reading)
        return reading
