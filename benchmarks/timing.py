"""Times the commands on a built project, as a user runs them.

python benchmarks/timing.py PROJECT [--root MODULE] [--scope QUERY] [--target NAME] [--runs N] [--weasyprint]

Each run starts from a cache that holds only the compiled reader. The figures are medians.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from proofpress.lean.toolchain import Toolchain


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float
    """The peak of the largest process."""


def measure(*arguments: str) -> Cost:
    start = time.perf_counter()
    with tempfile.TemporaryFile() as log:
        command = [sys.executable, "-m", "proofpress", *arguments]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
        if status:
            log.seek(0)
            sys.exit(log.read().decode())
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss / unit)


def forget(cache: Path, *kinds: str) -> None:
    for kind in kinds:
        shutil.rmtree(cache / kind, ignore_errors=True)


def one_run(scratch: Path, project: list[str], scope: str, weasyprint: bool) -> dict[str, Cost]:
    cache = scratch / "cache"
    forget(cache, *(folder.name for folder in cache.iterdir() if folder.name != "programs"))
    export = ("export", "--scope", scope, "-o", str(scratch / "document.pdf"), *project)
    measure("query", "all", *project)
    costs = {
        "`query`, cached": measure("query", "tcb(kind(theorem))", *project),
        "`export` to PDF, finding the proofs": measure(*export),
    }
    forget(cache, "pdfs")
    costs["`export` to PDF, proofs cached"] = measure(*export)
    if weasyprint:
        costs["the same with WeasyPrint"] = measure(*export, "--engine", "weasyprint")
    return costs


def review_run(scratch: Path, project: list[str], target: str) -> dict[str, Cost]:
    """In a review folder of its own, after `one_run` has filled the cache."""
    forget(scratch, "review")
    project = [*project, f"--review={scratch / 'review'}"]
    return {
        "`target`, which keeps the build": measure("target", target, "--as=Benchmark", *project),
        "`export --target` to PDF": measure(
            "export", "--target", target, "-o", str(scratch / "a.pdf"), *project
        ),
        "`approve`": measure("approve", target, "--as=Benchmark", *project),
        "`status`": measure("status", *project),
        "`verify`": measure("verify", *project),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--root", action="append", default=[])
    parser.add_argument("--scope", default="all except external", help="what the PDF holds")
    parser.add_argument("--target", help="a theorem, to time the commands of a review")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--weasyprint", action="store_true")
    arguments = parser.parse_args()
    project = [f"--project={arguments.project}", *(f"--root={root}" for root in arguments.root)]
    samples = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ["PROOFPRESS_CACHE"] = str(scratch / "cache")
        start = time.perf_counter()
        Toolchain.find(arguments.project).program("Reader")
        print(f"Compiling the reader took {time.perf_counter() - start:.0f} s.\n")
        for _ in range(arguments.runs):
            costs = one_run(scratch, project, arguments.scope, arguments.weasyprint)
            costs |= review_run(scratch, project, arguments.target) if arguments.target else {}
            for title, cost in costs.items():
                samples[title].append(cost)
    print("| Work | CPU s | Wall s | Peak MB |\n|---|--:|--:|--:|")
    for title, measured in samples.items():
        cpu, wall, megabytes = map(statistics.median, zip(*measured, strict=True))
        print(f"| {title} | {cpu:.1f} | {wall:.1f} | {megabytes:,.0f} |")


if __name__ == "__main__":
    main()
