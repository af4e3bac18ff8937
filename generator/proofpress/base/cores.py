"""Spreads work over the machine's cores."""

import gc
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from proofpress.base.errors import InputError

T = TypeVar("T")
R = TypeVar("R")

_MOST = 8
_inherited: Callable[[Any], Any]


@contextmanager
def spread(work: Callable[[T], R], items: Sequence[T], is_worth_it: bool) -> Iterator[Iterator[R]]:
    """The results, in order. Forks share this process's memory, so only items and results are copied."""
    count = min(_MOST, len(items), _cores_to_fork_for()) if is_worth_it else 1
    if count < 2:
        yield map(work, items)
        return
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(count, get_context("fork"), _begin, (work,))
    try:
        yield pool.map(_do, items)
    except BrokenExecutor:
        raise InputError(
            "A process was killed, perhaps for lack of memory. Free some, and try again."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _cores_to_fork_for() -> int:
    """A fork would wait for ever on the threads that it lacks, such as Typst's. Only Linux lists those."""
    if sys.platform != "linux":
        return 1
    # One that was just joined is listed a moment longer.
    for _ in range(25):
        if len([*Path("/proc/self/task").glob("*")]) == 1:
            return len(os.sched_getaffinity(0))
        time.sleep(0.002)
    return 1


def _begin(work: Callable[[Any], Any]) -> None:
    global _inherited
    _inherited = work
    # Collecting would touch, and so copy, all that is shared.
    gc.freeze()
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _do(item: object) -> Any:
    return _inherited(item)
