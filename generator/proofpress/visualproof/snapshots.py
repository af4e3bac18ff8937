"""The builds of a site folder's history, as kept builds."""

import contextlib
import re
from collections.abc import Container, Iterator
from functools import cache as once
from functools import cached_property, lru_cache

from msgspec import Struct
from msgspec.structs import replace

from proofpress.base import cache
from proofpress.base.digest import digest, digest_of
from proofpress.graph.model import FOREIGN_RECIPE, Build, Commit
from proofpress.graph.standing import Trust
from proofpress.review.kept import Inputs, KeptBuilds, Record
from proofpress.visualproof.assemble import assemble
from proofpress.visualproof.files import SiteFiles, UnreadableError, decoded
from proofpress.visualproof.nodes import ExternalsBlob, Extraction, Imports, ModuleBlob, Text

_INDEX = "history/index.jsonl"


class _Commit(Struct):
    hash: str
    dirty: bool = False
    guessed: bool = False


class Entry(Struct, kw_only=True):
    """A line of the index."""

    id: int
    at: str
    fingerprint: str = ""
    commit: _Commit | None = None
    toolchain: str | None = None
    missing: list[str] = []

    @property
    def file(self) -> str:
        return f"history/snapshots/{self.id}.json.gz"


class Source(Struct):
    file: str | None = None
    lake: str | int | None = None
    blob: str | None = None
    check: str | None = None


class Manifest(Struct):
    modules: dict[str, str]
    externals: str
    sources: dict[str, Source] = {}

    @property
    def blobs(self) -> list[str]:
        return [*map(blob_file, (*self.modules.values(), self.externals))]

    @property
    def texts(self) -> list[str]:
        return [f"history/sources/{each.blob}.gz" for each in self.sources.values() if each.blob]


def blob_file(blob: str) -> str:
    return f"history/modules/{blob}.json.gz"


class Snapshots(KeptBuilds):
    def __init__(self, files: SiteFiles, earlier: dict[str, str]) -> None:
        """`earlier` gives the name that each had before a rename."""
        super().__init__(files.path)
        self.files = files
        self.earlier = earlier
        self.manifest = once(lambda number: files.read(self.entries[number].file, Manifest))
        self.module = lru_cache(256)(lambda blob: files.read(blob_file(blob), ModuleBlob))
        self._whole = lru_cache(3)(self._assembled)
        self._seal = once(self._seal_of)

    @cached_property
    def entries(self) -> dict[int, Entry]:
        """By number, oldest first."""
        found = {}
        with contextlib.suppress(UnreadableError):
            for _, line in self.files.lines(_INDEX):
                with contextlib.suppress(ValueError):
                    entry = decoded(line, Entry)
                    found[entry.id] = entry
        return dict(sorted(found.items(), key=lambda each: (each[1].at, each[0])))

    @cached_property
    def _numbered(self) -> dict[int, Record]:
        records: dict[int, Record] = {}
        before: list[str] = []
        for number, entry in self.entries.items():
            try:
                identity = digest_of(self.manifest(number), entry.missing)[:32]
            except UnreadableError:
                identity = digest_of(entry)[:32]
            commit = entry.commit
            records[number] = Record(
                **{part: [] for part in ("roots", "modules", "proofs", "plain", "library", "retired")},  # type: ignore[arg-type]
                id=identity,
                at=entry.at,
                predecessors=before,
                recipe=FOREIGN_RECIPE,
                project="",
                libraries="",
                toolchain=re.sub("^leanprover/lean4:v?", "Lean ", entry.toolchain or "not known"),
                dependencies={},
                commit=Commit(commit.hash, commit.dirty) if commit and not commit.guessed else None,
                trust=Trust(),
                inputs=Inputs([], {}, "", {}),
                files=str(number),
            )
            before = [_key(records[number])]
        return records

    @cached_property
    def _found(self) -> dict[str, Record | None]:
        return {_key(record): record for record in self._numbered.values()}

    def file_of(self, name: str) -> str:
        return self.entries[_number(self.records[name])].file

    def id_at(self, time: str, number: int | None) -> str:
        """Of the build with some number, or else the one that was newest at some time. Empty if none."""
        earlier = (record for record in reversed(self._numbered.values()) if record.at <= time)
        record = self._numbered.get(number or 0) or next(earlier, None)
        return record.id if record else ""

    def find(self, prefix: str) -> Record:
        """A short number is VisualProof's own for it."""
        if not re.fullmatch("[0-9]{1,7}", prefix):
            return super().find(prefix)
        if int(prefix) not in self._numbered:
            raise UnreadableError(_INDEX, f"lists no build {prefix}")
        return self._numbered[int(prefix)]

    def build(self, record: Record, without: Container[str] = ()) -> Build:
        whole = self._whole(_number(record))
        kept = [pair for pair in zip(whole.modules, whole.digests, strict=True) if pair[1] not in without]
        return replace(whole, modules=[module for module, _ in kept], digests=[each for _, each in kept])

    def digests(self, record: Record) -> list[str]:
        return cache.remember("snapshots", self.seal(record), list[str], lambda: self.build(record).digests)

    def seal(self, *records: Record) -> str:
        code = cache.code_digest("visualproof", "review", "document", "graph")
        return digest_of(code, self.earlier, records, [[*self._seals(_number(each))] for each in records])

    def seal_of_part(self, record: Record, without: Container[str]) -> object:
        return self.seal(record)

    def damage(self, record: Record) -> str:
        try:
            self.digests(record)
        except UnreadableError as error:
            return error.cause
        return ""

    def forgery(self, record: Record) -> str:
        manifest = self.manifest(_number(record))
        for file in (*manifest.blobs, *manifest.texts):
            try:
                if not digest(self.files.contents(file)).startswith(file.split("/")[-1].partition(".")[0]):
                    return f"{file} is not what its name says."
            except UnreadableError as error:
                return error.cause
        return ""

    def text(self, source: Source) -> Text:
        kept = Text(source.file, is_by_places=source.check == "places")
        with contextlib.suppress(UnreadableError, UnicodeDecodeError):
            data = self.files.contents(f"history/sources/{source.blob}.gz")
            kept.text = data.decode("utf-8-sig").replace("\r\n", "\n")
        return kept

    def _seals(self, number: int) -> Iterator[str]:
        yield self._seal(self.entries[number].file)
        with contextlib.suppress(UnreadableError):
            yield from map(self._seal, (*self.manifest(number).blobs, *self.manifest(number).texts))

    def _seal_of(self, file: str) -> str:
        try:
            return digest(self.files.stored(file))
        except UnreadableError:
            return ""

    def _assembled(self, number: int) -> Build:
        entry, record, manifest = self.entries[number], self._numbered[number], self.manifest(number)
        externals = self.files.read(blob_file(manifest.externals), ExternalsBlob).externals
        graph = Extraction([], [], externals, {}, missing=entry.missing)
        graph.texts = {name: self.text(source) for name, source in manifest.sources.items()}
        for name, blob in manifest.modules.items():
            module = self.module(blob)
            graph.modules.append(Imports(name, module.imports))
            graph.nodes += module.nodes
            try:
                graph.uses.update(module.uses())
            except (LookupError, ValueError):
                raise UnreadableError(blob_file(blob), "refers to what it does not hold") from None
        build = assemble(graph, self.earlier, f"VisualProof's build {number}, of {record.day}")
        return replace(build, id=record.id, toolchain=record.toolchain, commit=record.commit)


def _number(record: Record) -> int:
    return int(record.files)


def _key(record: Record) -> str:
    return f"{record.id[:12]}-{_number(record)}"
