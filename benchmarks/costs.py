"""What a command costs, with all the processes that it starts."""

import contextlib
import os
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

PROOFPRESS = (sys.executable, "-m", "proofpress")


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float = 0

    def then(self, other: "Cost") -> "Cost":
        return Cost(self.cpu + other.cpu, self.wall + other.wall, max(self.megabytes, other.megabytes))

    def __str__(self) -> str:
        return f"{self.cpu:.2f} | {self.wall:.2f} | {f'{self.megabytes:,.0f}' if self.megabytes else ''}"


def run(
    command: Sequence[object], folder: Path | None = None, codes: Sequence[int] = (0,), keys: bytes = b""
) -> Cost:
    launcher = [sys.executable, "-S", str(Path(__file__).with_name("launch.py")), *map(str, command)]
    pipe, samples, typed = subprocess.PIPE, [0], keys
    with subprocess.Popen(launcher, cwd=folder, stdin=pipe, stdout=pipe, stderr=pipe) as process:
        while True:
            try:
                said, log = process.communicate(typed, timeout=1)
                break
            except subprocess.TimeoutExpired:
                samples, typed = [*samples, _kilobytes(process.pid)], b""
    code, cpu, wall, largest = map(float, (said or b"-1 0 0 0").split())
    if code not in codes:
        sys.exit(f"{command}\n{log.decode()}")
    return Cost(cpu, wall, max(largest, *samples) / 1024)


def measure(*arguments: object) -> Cost:
    return run([*PROOFPRESS, *arguments])


def within(work: Callable[[], object]) -> Cost:
    """In this process."""
    cpu, wall = time.process_time(), time.perf_counter()
    work()
    return Cost(time.process_time() - cpu, time.perf_counter() - wall)


def median(costs: Iterable[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def bytes_in(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def forget(*kinds: str) -> None:
    """From the cache. With none named, all but the compiled reader."""
    for folder in Path(os.environ["PROOFPRESS_CACHE"]).iterdir():
        if folder.name in kinds or (not kinds and folder.name != "programs"):
            shutil.rmtree(folder)


def _kilobytes(process: int | str) -> int:
    """Of a process and those below it, with what they share counted once. Only Linux says."""
    with contextlib.suppress(OSError, IndexError):
        own = re.findall(r"^Pss: +(\d+)", Path(f"/proc/{process}/smaps_rollup").read_text(), re.MULTILINE)[0]
        children = (file.read_text().split() for file in Path(f"/proc/{process}/task").glob("*/children"))
        return int(own) + sum(_kilobytes(child) for each in children for child in each)
    return 0
