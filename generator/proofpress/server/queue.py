"""The export queue on Huey, and the worker's side of it. Server and workers share only its store."""

import contextlib
import secrets
import sqlite3
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import redis
from huey import RedisHuey, SqliteHuey
from huey.constants import EmptyData
from huey.serializer import JSONSerializer

from proofpress.base.errors import InputError, UnavailableError
from proofpress.base.progress import say
from proofpress.server.orders import Limits, typeset_apart

T = TypeVar("T")

_PAUSE = 0.1


class Queue:
    def __init__(self, where: str | Path, limits: Limits | None = None) -> None:
        """At a Redis address, or in a file."""
        self.limits = limits or Limits()
        self.stop = threading.Event()
        # Huey's default is pickle, by which whoever can write to the store could run code.
        options = {"results": False, "serializer": JSONSerializer()}
        if isinstance(where, Path):
            where.parent.mkdir(parents=True, exist_ok=True)
            self._huey = _in_file(where, options)
        elif where.startswith(("redis://", "rediss://", "unix://")):
            try:
                pool = redis.ConnectionPool.from_url(where, socket_timeout=10, socket_connect_timeout=5)
            except ValueError as error:
                raise InputError(f"That is no address of a Redis: {error}.") from None
            self._huey = RedisHuey("proofpress", connection_pool=pool, **options)
        else:
            raise InputError("The queue is an address such as redis://localhost:6379/0.")
        self._store = self._huey.storage
        self._typeset = self._huey.task(name="typeset")(lambda job, attempt: self._run(job, attempt))
        self.length()

    def get(self, key: str, shape: type[T]) -> T | None:
        with _reaching():
            found = self._store.peek_data(key)
        return None if found is EmptyData else msgspec.msgpack.decode(found, type=shape)

    def put(self, key: str, value: object) -> None:
        with _reaching():
            self._store.put_data(key, msgspec.msgpack.encode(value))

    def delete(self, *keys: str) -> None:
        with _reaching():
            for key in keys:
                self._store.delete_data(key)

    def enqueue(self, job: str, attempt: str) -> None:
        with _reaching():
            self._typeset(job, attempt)

    def length(self) -> int:
        with _reaching():
            return int(self._store.queue_size())

    def work(self) -> None:
        """One job at a time, until `stop` is set. A job that is cut short is the server's to notice."""
        while not self.stop.is_set():
            try:
                with _reaching():
                    task = self._huey.dequeue()
                    self._huey.execute(task) if task else self.stop.wait(_PAUSE)
            except UnavailableError as error:
                say(f"{error} Trying again.")
                self.stop.wait(3)

    def _run(self, job: str, attempt: str) -> None:
        """An attempt may be queued twice, and only the first to claim it runs."""
        order = self.get(f"order:{job}", bytes)
        if order is None or not self._store.put_if_empty(f"beat:{attempt}", msgspec.msgpack.encode("")):
            return

        def goes_on() -> bool:
            with contextlib.suppress(UnavailableError):
                self.put(f"beat:{attempt}", secrets.token_hex(4))
            return not self.stop.is_set()

        say(f"Typesetting {job}.")
        if result := typeset_apart(order, self.limits, goes_on):
            self.put(f"pdf:{job}", result[1])
            self.put(f"outcome:{job}", result[0])


def _in_file(file: Path, options: dict[str, Any]) -> Any:
    """It lies in the cache, so a damaged one is started again."""
    try:
        return SqliteHuey("proofpress", filename=str(file), **options)
    except sqlite3.DatabaseError:
        for each in file.parent.glob(f"{file.name}*"):
            each.unlink()
        return SqliteHuey("proofpress", filename=str(file), **options)


@contextlib.contextmanager
def _reaching() -> Iterator[None]:
    try:
        yield
    except (redis.RedisError, sqlite3.Error) as error:
        raise UnavailableError(f"The export queue cannot be reached ({type(error).__name__}).") from None
