"""Compressed JSON files, each named by the hash of its content."""

import bz2
import functools
import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import msgspec

from proofpress.base import cache
from proofpress.base.digest import digest, digest_of
from proofpress.base.errors import InputError
from proofpress.base.files import write_atomically

T = TypeVar("T")

MAX_BLOB = 256 * 2**20


class DamagedError(InputError):
    """A file of a kept build is missing, or is not what its name says."""

    remedy = "Restore it from git, or fetch it if Git LFS holds it."

    def __init__(self, file: str, problem: str = "is missing or damaged") -> None:
        self.cause = f"{file} {problem}."
        super().__init__(f"{self.cause} {self.remedy}")


class Blobs:
    def __init__(self, review: Path) -> None:
        self.review = review
        self.seal = functools.cache(self._seal)
        self._run = functools.cache(lambda name: self.get(name, list[tuple[str, str]]))
        self.seal_of_run = functools.cache(self._seal_of_run)
        self._intact: set[str] = set()

    def put(self, value: object) -> str:
        data = msgspec.json.encode(value)
        name = digest(data)
        if not self.is_intact(name):
            # Unlike gzip, bzip2 gives the same bytes on every machine.
            write_atomically(self.review / _path(name), bz2.compress(data))
            self.seal.cache_clear()
            self.seal_of_run.cache_clear()
            self._intact.add(name)
        return name

    def get(self, name: str, shape: type[T]) -> T:
        try:
            return msgspec.json.decode(self._contents(name), type=shape)
        except msgspec.DecodeError:
            raise DamagedError(_path(name), "is no part of a kept build") from None

    def put_list(self, values: Mapping[str, object]) -> list[str]:
        """In runs whose ends depend on names alone, so that one changed value changes one run."""
        runs: list[list[tuple[str, str]]] = [[]]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            blobs = [*pool.map(self.put, values.values())]
        for name, blob in zip(values, blobs, strict=True):
            runs[-1].append((name, blob))
            if int(digest(name.encode())[:2], 16) % 32 == 0:
                runs.append([])
        names = [self.put(run) for run in runs if run]
        for name in names:
            self.check_run(name)
        return names

    def listed(self, runs: list[str]) -> dict[str, str]:
        """The blob of each name."""
        return {name: blob for run in runs for name, blob in self._run(run)}

    def check(self, name: str) -> None:
        if name not in self._intact:
            self._contents(name)

    def check_run(self, run: str) -> None:
        """With all that it lists. Files that were found whole before are not unpacked again."""
        listed = self.listed([run]).values()

        def check_all() -> bool:
            for name in listed:
                self.check(name)
            return True

        cache.remember("intact", self.seal_of_run(run), bool, check_all)
        self._intact.update(listed)

    def is_intact(self, name: str) -> bool:
        try:
            self.check(name)
        except DamagedError:
            return False
        return True

    def _stored(self, name: str) -> bytes:
        file = self.review / _path(name)
        return file.read_bytes() if name.isalnum() and len(name) <= 64 and file.is_file() else b""

    def _seal(self, name: str) -> str:
        """Stands for a blob in a cache key, damage included. It is far cheaper than unpacking."""
        return digest(self._stored(name))

    def _seal_of_run(self, run: str) -> str:
        listed = self.listed([run]).values() if self.is_intact(run) else ()
        return digest_of([*map(self.seal, (run, *listed))])

    def _contents(self, name: str) -> bytes:
        unpacker = bz2.BZ2Decompressor()
        try:
            data = unpacker.decompress(self._stored(name), MAX_BLOB)
        except OSError:
            raise DamagedError(_path(name)) from None
        if digest(data) != name or not unpacker.eof or unpacker.unused_data:
            raise DamagedError(_path(name))
        self._intact.add(name)
        return data


def _path(name: str) -> str:
    return f"builds/blobs/{name}.json.bz2"
