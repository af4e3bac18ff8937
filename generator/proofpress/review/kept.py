"""Kept builds, which need no Lean to be read.

Every file is named by its content, so two branches that each keep builds merge without a conflict.

    builds/<id>-<hash>.json        one record for each time that a build is kept
    builds/blobs/<hash>.json.bz2   a module, its proof ranges, its plain forms, or a run of a list of those
"""

import bz2
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import msgspec

from proofpress.base.digest import digest
from proofpress.base.errors import InputError, some_of
from proofpress.base.files import read_text, write_atomically
from proofpress.graph.model import Build, Commit, Module, ModuleProofs, build_id
from proofpress.graph.walks import used_first
from proofpress.review.typed_toml import FORMAT_VERSION, check_version

T = TypeVar("T")

MAX_BLOB = 256 * 2**20


class Inputs(msgspec.Struct):
    """What, besides the modules' texts, must be unchanged for a kept build to stand for the files."""

    roots: list[str]
    """Those that were asked for; empty for the default targets."""
    settings: dict[str, str]
    """A hash of the lakefile, the manifest and `lean-toolchain`."""
    sources: str
    """A hash of the names of the source files."""


class Record(msgspec.Struct, kw_only=True):
    version: int = FORMAT_VERSION
    id: str
    at: str
    predecessors: list[str]
    """The records that were newest when this one was made."""
    recipe: int
    project: str
    roots: list[str]
    toolchain: str
    dependencies: dict[str, str]
    commit: Commit | None
    unreached: list[str]
    inputs: Inputs
    modules: list[str]
    proofs: list[str]
    plain: list[str]


class _Versioned(msgspec.Struct):
    version: int


class KeptBuilds:
    def __init__(self, review: Path) -> None:
        self.folder = review / "builds"

    @cached_property
    def records(self) -> dict[str, Record]:
        """By file name, newest first: each before its predecessors, and otherwise by its time."""
        found = {file.stem: _read_record(file) for file in self.folder.glob("[!.]*.json")}
        by_time = sorted(found, key=lambda name: (found[name].at, name))
        oldest_first = used_first(by_time, lambda name: (p for p in found[name].predecessors if p in found))
        return {name: found[name] for name in reversed(oldest_first)}

    def find(self, prefix: str) -> Record:
        matches = [record for record in self.records.values() if prefix and record.id.startswith(prefix)]
        if len({record.id for record in matches}) == 1:
            return matches[0]
        listed = some_of(f"{record.id[:12]}  {record.at}" for record in matches or self.records.values())
        problem = f"{prefix} begins several kept builds" if matches else f"No kept build begins with {prefix}"
        raise InputError(f"{problem}. " + (f"Choose from:{listed}" if listed else "Run `proofpress keep`."))

    def holds(self, build: Build, inputs: Inputs) -> bool:
        return any((record.id, record.inputs) == (build.id, inputs) for record in self.records.values())

    def keep(
        self, build: Build, proofs: Mapping[str, ModuleProofs], plain: Mapping[str, str], inputs: Inputs
    ) -> bool:
        """False if the newest record says the same already."""
        forms = {
            m.name: {d.name: plain[d.name] for d in m.declarations if d.name in plain} for m in build.modules
        }
        superseded = {name for record in self.records.values() for name in record.predecessors}
        newest = sorted(self.records.keys() - superseded)
        record = Record(
            id=build.id,
            at=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
            predecessors=newest,
            recipe=build.recipe,
            project=build.project,
            roots=build.roots,
            toolchain=build.toolchain,
            dependencies=build.dependencies,
            commit=build.commit,
            unreached=build.unreached,
            inputs=inputs,
            modules=self._put_list({module.name: module for module in build.modules}),
            proofs=self._put_list({name: found for name, found in proofs.items() if not found.failure}),
            plain=self._put_list({name: texts for name, texts in forms.items() if texts}),
        )
        if len(newest) == 1 and _repeats(record, self.records[newest[0]]):
            return False
        data = msgspec.json.format(msgspec.json.encode(record)) + b"\n"
        write_atomically(self.folder / f"{build.id[:12]}-{digest(data)[:12]}.json", data)
        del self.records
        return True

    def build(self, record: Record) -> Build:
        blobs = [blob for _, blob in self._list(record.modules)]
        if build_id(blobs, record.recipe) != record.id:
            raise InputError(
                f"The record of the kept build {record.id[:12]} is damaged. Restore it from git."
            )
        shared = {field: getattr(record, field) for field in Build.__struct_fields__ if field != "modules"}
        return Build(modules=[self._get(blob, Module) for blob in blobs], **shared)

    def proofs(self, record: Record, modules: list[str]) -> dict[str, ModuleProofs]:
        blobs = dict(self._list(record.proofs))
        return {name: self._get(blobs[name], ModuleProofs) for name in modules if name in blobs}

    def plain_forms(self, record: Record) -> dict[str, str]:
        modules = (self._get(blob, dict[str, str]) for _, blob in self._list(record.plain))
        return {name: text for forms in modules for name, text in forms.items()}

    def _put_list(self, values: Mapping[str, object]) -> list[str]:
        """In runs whose ends depend on names alone, so that one changed module changes one run."""
        runs: list[list[tuple[str, str]]] = [[]]
        for name, value in values.items():
            runs[-1].append((name, self._put(value)))
            if int(digest(name.encode())[:2], 16) % 32 == 0:
                runs.append([])
        return [self._put(run) for run in runs if run]

    def _list(self, runs: list[str]) -> Iterator[tuple[str, str]]:
        for run in runs:
            yield from self._get(run, list[tuple[str, str]])

    def _blob(self, name: str) -> Path:
        return self.folder / "blobs" / f"{name}.json.bz2"

    def _put(self, value: object) -> str:
        data = msgspec.json.encode(value)
        if self._contents(digest(data)) is None:
            # Unlike gzip, bzip2 gives the same bytes on every machine.
            write_atomically(self._blob(digest(data)), bz2.compress(data))
        return digest(data)

    def _contents(self, name: str) -> bytes | None:
        if not name.isalnum():
            return None
        try:
            data = bz2.BZ2Decompressor().decompress(self._blob(name).read_bytes(), MAX_BLOB)
        except OSError:
            return None
        return data if digest(data) == name else None

    def _get(self, name: str, shape: type[T]) -> T:
        if (data := self._contents(name)) is None:
            remedy = "Restore it from git, or fetch it if Git LFS holds it."
            raise InputError(f"{self._blob(name)} is missing or damaged. {remedy}")
        try:
            return msgspec.json.decode(data, type=shape)
        except msgspec.DecodeError as error:
            raise InputError(f"{self._blob(name)} is not part of a kept build: {error}.") from None


def _repeats(record: Record, earlier: Record) -> bool:
    """A later commit is no news, unless the earlier record had none to name its files by."""
    gains_commit = record.commit and not record.commit.dirty and (not earlier.commit or earlier.commit.dirty)
    same = msgspec.structs.replace(
        record, at=earlier.at, predecessors=earlier.predecessors, commit=earlier.commit
    )
    return same == earlier and not gains_commit


def _read_record(file: Path) -> Record:
    text = read_text(file)
    try:
        check_version(msgspec.json.decode(text, type=_Versioned).version, str(file))
        return msgspec.json.decode(text, type=Record)
    except msgspec.DecodeError as error:
        raise InputError(f"{file} is damaged: {error}. Restore it from git.") from None
