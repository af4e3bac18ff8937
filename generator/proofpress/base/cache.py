"""The cache: results stored under a hash of all that they depend on. Any of it may be deleted."""

import contextlib
import functools
import hashlib
import os
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import TypeVar

import msgspec
import platformdirs

from proofpress.base.digest import digest_of
from proofpress.base.files import write_atomically

T = TypeVar("T")

_CHECK_SIZE = hashlib.sha256().digest_size
_believed: ContextVar[set[tuple[str, str]] | None] = ContextVar("believed", default=None)
"""If not all of the cache, then these keys."""


def cache_folder() -> Path:
    return Path(os.environ.get("PROOFPRESS_CACHE") or platformdirs.user_cache_dir("proofpress")).resolve()


@functools.cache
def code_digest(*layers: str) -> str:
    """Stands for the code of some layers in a key, so that no result outlives the code that made it."""
    package = Path(__file__).parent.parent
    files = sorted(file for layer in layers for file in (package / layer).rglob("*"))
    return digest_of([file.read_bytes() for file in files if file.suffix in (".py", ".lean")])


@contextlib.contextmanager
def disbelieved() -> Iterator[None]:
    """Only what is stored from now on is loaded."""
    token = _believed.set(set())
    try:
        yield
    finally:
        _believed.reset(token)


def load(kind: str, key: str, shape: type[T]) -> T | None:
    """The stored value, or None if it is absent or damaged."""
    if (believed := _believed.get()) is not None and (kind, key) not in believed:
        return None
    with contextlib.suppress(OSError, msgspec.DecodeError):
        stored = memoryview((cache_folder() / kind / key).read_bytes())
        if hashlib.sha256(stored[_CHECK_SIZE:]).digest() == stored[:_CHECK_SIZE]:
            return msgspec.msgpack.decode(stored[_CHECK_SIZE:], type=shape)
    return None


def store(kind: str, key: str, value: object) -> None:
    data = msgspec.msgpack.encode(value)
    write_atomically(cache_folder() / kind / key, hashlib.sha256(data).digest(), data)
    if (believed := _believed.get()) is not None:
        believed.add((kind, key))


def trim(kind: str, most: int) -> None:
    """Removes those longest unused, until so many bytes are left."""
    files = []
    for file in (cache_folder() / kind).glob("*"):
        with contextlib.suppress(OSError):
            files.append((file.stat(), file))
    for index, (found, file) in enumerate(
        sorted(files, key=lambda each: -max(each[0].st_atime, each[0].st_mtime))
    ):
        if (most := most - found.st_size) < 0 and index and file.suffix != ".tmp":
            file.unlink(missing_ok=True)


def remember(kind: str, key: str, shape: type[T], compute: Callable[[], T]) -> T:
    value = load(kind, key, shape)
    if value is None:
        value = compute()
        store(kind, key, value)
    return value
