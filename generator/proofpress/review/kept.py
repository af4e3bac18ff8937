"""Kept builds, which need no Lean to be read.

Every file is named by its content, so two branches that each keep builds merge without a conflict.

    builds/<id>-<hash>.json        one record for each time that a build is kept
    builds/blobs/<hash>.json.bz2   one module's part of a build, or a run of a list of those
"""

import contextlib
from collections import defaultdict
from collections.abc import Container, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import msgspec

from proofpress.base import cache
from proofpress.base.clock import now
from proofpress.base.digest import digest_of
from proofpress.base.errors import InputError, some_of
from proofpress.base.files import write_atomically
from proofpress.graph.library import Definition, KeptLibrary
from proofpress.graph.model import Build, Commit, Module, ModuleProofs, build_id
from proofpress.graph.standing import Trust
from proofpress.graph.walks import used_first
from proofpress.review.blobs import Blobs, DamagedError
from proofpress.review.typed_toml import FORMAT_VERSION, check_version

_SHARED = ("id", "recipe", "project", "roots", "libraries", "toolchain", "dependencies", "commit")


class Inputs(msgspec.Struct):
    """What, besides the modules' texts, must be unchanged for a kept build to stand for the files."""

    roots: list[str]
    """Those that were asked for; empty for the default targets."""
    settings: dict[str, str]
    """A hash of the lakefile, the manifest and `lean-toolchain`."""
    sources: str
    """A hash of the names of the source files."""
    folders: dict[str, str]
    """A hash of the sources of each dependency that has a path and no revision."""


class Record(msgspec.Struct, kw_only=True):
    version: int = FORMAT_VERSION
    id: str
    at: str
    predecessors: list[str]
    """The records that were newest when this one was made."""
    recipe: int
    project: str
    roots: list[str]
    libraries: str
    toolchain: str
    dependencies: dict[str, str]
    commit: Commit | None
    trust: Trust
    inputs: Inputs
    files: str
    modules: list[str]
    proofs: list[str]
    plain: list[str]
    library: list[str]
    retired: list[str]

    @property
    def day(self) -> str:
        return self.at[:10]

    @property
    def runs(self) -> list[str]:
        return [*self.modules, *self.proofs, *self.plain, *self.library]


class _Files(msgspec.Struct):
    unreached: list[str]
    sources: list[str]


@dataclass(frozen=True)
class Details:
    """What is kept beside a build, for what the review and the views need of it."""

    proofs: Mapping[str, ModuleProofs]
    plain: Mapping[str, str]
    library: KeptLibrary


class KeptBuilds:
    def __init__(self, review: Path) -> None:
        self.folder = review / "builds"
        self.blobs = Blobs(review)
        self._definitions = lru_cache(4096)(lambda blob: self.blobs.get(blob, dict[str, Definition]))
        self._last: Build | None = None
        self._digests: dict[tuple[object, ...], list[str]] = {}
        self._modules: WeakValueDictionary[str, Module] = WeakValueDictionary()
        self._at_hand: dict[str, Module] = {}

    @cached_property
    def _found(self) -> dict[str, Record | None]:
        return {file.stem: _read_record(file) for file in sorted(self.folder.glob("[!.]*.json"))}

    @cached_property
    def records(self) -> dict[str, Record]:
        """By file name, newest first: each before its predecessors, and otherwise by its time."""
        found = {name: record for name, record in self._found.items() if record}
        by_time = sorted(found, key=lambda name: (found[name].at, name))
        oldest_first = used_first(by_time, lambda name: (p for p in found[name].predecessors if p in found))
        return {name: found[name] for name in reversed(oldest_first)}

    @property
    def unreadable(self) -> list[str]:
        """The records that are damaged, or that a later one names and are missing."""
        named = {name for record in self.records.values() for name in record.predecessors}
        return sorted((self._found.keys() | named) - self.records.keys())

    def all_damage(self) -> list[str]:
        causes = {f"builds/{name}.json is missing or damaged." for name in self.unreadable}
        return sorted(causes.union(map(self.damage, self.records.values())) - {""})

    @property
    def newest(self) -> list[str]:
        """More than one after a merge."""
        superseded = {name for record in self.records.values() for name in record.predecessors}
        return sorted(self.records.keys() - superseded)

    @cached_property
    def by_id(self) -> Mapping[str, list[Record]]:
        """Newest first. A build is kept again when more is needed beside it, and after a revert."""
        found = defaultdict(list)
        for record in self.records.values():
            found[record.id].append(record)
        return dict(found)

    def find(self, prefix: str) -> Record:
        matches = [records[0] for identity, records in self.by_id.items() if identity.startswith(prefix)]
        if prefix and len(matches) == 1:
            return matches[0]
        if damaged := [name for name in self.unreadable if prefix and name.startswith(prefix[:12])]:
            raise DamagedError(f"builds/{damaged[0]}.json")
        choices = matches or [records[0] for records in self.by_id.values()]
        listed = some_of(f"{record.id[:12]}  {record.at}" for record in choices)
        problem = f"{prefix} begins several kept builds" if matches else f"No kept build begins with {prefix}"
        raise InputError(f"{problem}. " + (f"Choose from:{listed}" if listed else "Run `proofpress keep`."))

    def last(self, build: Build, inputs: Inputs) -> Record | None:
        """The newest record, if it is the only one and is of this build."""
        heads = [self.records[name] for name in self.newest]
        return heads[0] if [(each.id, each.inputs) for each in heads] == [(build.id, inputs)] else None

    def keep(self, build: Build, details: Details, inputs: Inputs, trust: Trust) -> bool:
        """False if the newest record says the same already."""
        plain, put_list = details.plain, self.blobs.put_list
        self._recall_intact([run for name in self.newest for run in self.records[name].runs])
        forms = {
            m.name: {d.name: plain[d.name] for d in m.declarations if d.name in plain} for m in build.modules
        }
        library: dict[str, dict[str, Definition]] = defaultdict(dict)
        for key, definition in sorted(details.library.definitions.items()):
            library[definition.module][key] = definition
        record = Record(
            **{field: getattr(build, field) for field in _SHARED},
            at=now(),
            predecessors=self.newest,
            trust=trust,
            inputs=inputs,
            files=self.blobs.put(_Files(build.unreached, build.sources)),
            modules=put_list({module.name: module for module in build.modules}),
            proofs=put_list({name: found for name, found in details.proofs.items() if not found.failure}),
            plain=put_list({name: texts for name, texts in forms.items() if texts}),
            library=put_list(dict(sorted(library.items()))),
            retired=details.library.retired_names,
        )
        if (earlier := self.last(build, inputs)) and _repeats(record, earlier):
            return False
        data = msgspec.json.format(msgspec.json.encode(record)) + b"\n"
        write_atomically(self.folder / f"{_name_of(msgspec.to_builtins(record))}.json", data)
        for cached in ("_found", "records", "by_id"):
            self.__dict__.pop(cached, None)
        return True

    def digests(self, record: Record) -> list[str]:
        """Of its modules. They vouch for its id, with its recipe and libraries."""
        if (key := (record.id, record.libraries, record.recipe, *record.modules)) not in self._digests:
            digests = list(self.blobs.listed(record.modules).values())
            if build_id(digests, record.libraries, record.recipe) != record.id:
                raise DamagedError(f"The record of the kept build {record.id[:12]}", "does not match its id")
            self._digests[key] = digests
        return self._digests[key]

    def build(self, record: Record, without: Container[str] = ()) -> Build:
        """`without` holds the digests of modules to leave out."""
        digests = [each for each in self.digests(record) if each not in without]
        files = self.blobs.get(record.files, _Files)
        if self._at_hand.keys() & digests:
            self._recall_intact(record.modules)
        return Build(
            **{field: getattr(record, field) for field in _SHARED},
            modules=[*map(self._module, digests)],
            digests=digests,
            unreached=files.unreached,
            sources=files.sources,
        )

    def proofs(self, record: Record, modules: list[str]) -> dict[str, ModuleProofs]:
        blobs = self.blobs.listed(record.proofs)
        return {name: self.blobs.get(blobs[name], ModuleProofs) for name in modules if name in blobs}

    def plain_forms(self, record: Record) -> dict[str, str]:
        modules = (self.blobs.get(blob, dict[str, str]) for blob in self.blobs.listed(record.plain).values())
        return {name: text for forms in modules for name, text in forms.items()}

    def library(self, *records: Record) -> KeptLibrary:
        """What some records of one build hold between them."""
        blobs = dict.fromkeys(blob for each in records for blob in self.blobs.listed(each.library).values())
        modules = map(self._definitions, blobs)
        retired = sorted({name for record in records for name in record.retired})
        return KeptLibrary({key: each for module in modules for key, each in module.items()}, retired)

    def seal(self, *records: Record) -> str:
        """Stands for some records, as their files are now, in a cache key."""
        files = [self.blobs.seal(record.files) for record in records]
        runs = [self.blobs.seal_of_run(run) for record in records for run in record.runs]
        return digest_of(cache.code_digest("review", "document", "graph"), records, files, runs)

    def seal_of_part(self, record: Record, without: Container[str]) -> object:
        """Likewise for its graph, without the modules of some digests."""
        blobs = (record.files, *(each for each in self.digests(record) if each not in without))
        return [*map(self.blobs.seal, blobs)]

    def file_of(self, name: str) -> str:
        return f"builds/{name}.json"

    def forgery(self, record: Record) -> str:
        """What only `verify` looks for. Our own files are checked as they are read."""
        return ""

    def damage(self, record: Record) -> str:
        """Empty if all of it can be read."""

        def search() -> str:
            try:
                # The next record shares most of its modules with this one.
                self._last = self.build(record)
                if not self._last.is_closed:
                    return f"The kept build {record.id[:12]} refers to what it does not hold."
                for run in record.runs:
                    self.blobs.check_run(run)
            except DamagedError as error:
                return error.cause
            return ""

        return cache.remember("damage", self.seal(record), str, search)

    def share(self, build: Build) -> None:
        """Its modules stand in for those of the same digests, which then need not be unpacked."""
        self._at_hand = dict(zip(build.digests, build.modules, strict=False))

    def _recall_intact(self, runs: list[str]) -> None:
        for run in runs:
            # It is met again where that file is needed.
            with contextlib.suppress(DamagedError):
                self.blobs.check_run(run)

    def _module(self, digest: str) -> Module:
        """Builds that are in use at once share their modules."""
        if digest in self._at_hand:
            self.blobs.check(digest)
            return self._at_hand[digest]
        return self._modules.get(digest) or self._modules.setdefault(digest, self.blobs.get(digest, Module))


def _repeats(record: Record, earlier: Record) -> bool:
    """A later commit is no news, unless the earlier record had none to name its files by."""
    gains_commit = record.commit and not record.commit.dirty and (not earlier.commit or earlier.commit.dirty)
    same = msgspec.structs.replace(
        record, at=earlier.at, predecessors=earlier.predecessors, commit=earlier.commit
    )
    return same == earlier and not gains_commit


def _name_of(fields: dict[str, Any]) -> str:
    return f"{fields.get('id', '')!s:.12}-{digest_of(fields)[:12]}"


def _read_record(file: Path) -> Record | None:
    """None if it is damaged."""
    try:
        fields = msgspec.json.decode(file.read_bytes().removeprefix(b"\xef\xbb\xbf"), type=dict[str, Any])
        if isinstance(version := fields.get("version"), int) and version > FORMAT_VERSION:
            check_version(version, str(file))
        return msgspec.convert(fields, Record) if file.stem == _name_of(fields) else None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError, IsADirectoryError, FileNotFoundError):
        return None
