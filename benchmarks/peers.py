"""Times Proofpress with its default settings, against doc-gen4 and XeLaTeX.

python benchmarks/peers.py BATTERIES

The peers are not run. Their recorded costs are scaled by a `lake build` of a copy of Batteries.
"""

import argparse
import os
import resource
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from timing import Cost, forget, measure

from proofpress.document.view import Settings
from proofpress.graph.query import quoted
from proofpress.lean.toolchain import Toolchain
from proofpress.operations.project import Project
from proofpress.operations.publishing import Wanted, wanted_document
from proofpress.publish.design import DEFAULT
from proofpress.publish.typst_pdf import typst_pdf

# In CPU seconds, with Lean 4.33.0, Batteries 45f65c8b8 and doc-gen4 07b3457 in one process.
LAKE_BUILD = 234
DOC_GEN = {"Std": 306, "Batteries": 47}
XELATEX = {50: 1.2, 500: 3.3, 2_000: 10.6}

LEAF = "Batteries/Data/UnionFind/Lemmas.lean"
DEFINITIONS = ("Std.HashMap", "Std.TreeMap", "Std.HashSet", "Std.TreeSet")


def row(title: str, cost: Cost, peer: float = 0) -> None:
    against = f"{peer:.1f} | {peer / cost.cpu:.1f} times" if peer else " | "
    peak = f"{cost.megabytes:,.0f}" if cost.megabytes else ""
    print(f"| {title} | {cost.cpu:.2f} | {cost.wall:.2f} | {peak} | {against} |", flush=True)


def median(costs: list[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def thrice(*arguments: str) -> Cost:
    return median([measure(*arguments) for _ in range(3)])


def lake_build(folder: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(["lake", "build"], cwd=folder, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def size_of(site: Path) -> str:
    return f"{sum(file.stat().st_size for file in site.rglob('*') if file.is_file()) / 1e6:.1f} MB"


def batteries(folder: Path, scale: float) -> None:
    build = "build", f"--project={folder}"
    row("Batteries, cold", measure(*build), scale * DOC_GEN["Batteries"])
    row(f"nothing changed ({size_of(folder / '_site')})", thrice(*build))
    with (folder / LEAF).open("a") as leaf:
        leaf.write("\ntheorem one_more : True := trivial\n")
    lake_build(folder)
    row("a theorem added to a leaf module", measure(*build))


def std(folder: Path, scale: float) -> None:
    place = f"--project={folder}", "--root=Std"
    row("`Std`, cold", measure("build", *place), scale * DOC_GEN["Std"])
    row(f"nothing changed ({size_of(folder / '_site')})", thrice("build", *place))
    costs = []
    for name in DEFINITIONS:
        measure("approve", name, "--as=Sample", *place)
        costs.append(measure("build", *place))
    row("after the first opinion, which puts a status on every page", costs[0])
    row("after one more", median(costs[1:]))
    measure("target", DEFINITIONS[0], "--as=Sample", *place)
    members = Project(folder, roots=["Std"]).current().graph.review_set(DEFINITIONS[0])
    measure("approve", *members, "--as=Sample", *place)
    for command in (["query", "tcb(Std.HashMap)"], ["status"], ["check"]):
        row(f"`{command[0]}`", thrice(*command, *place))


def papers(folder: Path, scale: float) -> None:
    """From the model, in this process. Those with docstrings come first, then those with short names."""
    project = Project(folder, roots=["Std"])
    graph = project.current().graph
    theorems = [name for name in graph.in_source_order(graph.own) if graph[name].kind == "theorem"]
    theorems.sort(key=lambda name: (not graph[name].doc, len(name)))
    for count, peer in XELATEX.items():
        wanted = Wanted(scope=f"decl({', '.join(map(quoted, theorems[:count]))})")
        document = wanted_document(project, Settings(), wanted)
        start = time.process_time(), time.perf_counter()
        typst_pdf(document, DEFAULT)
        cost = Cost(time.process_time() - start[0], time.perf_counter() - start[1], 0)
        row(f"a PDF of {count:,} theorems", cost, scale * peer)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("batteries", type=Path)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        copy, empty = scratch / "batteries", scratch / "empty"
        shutil.copytree(parser.parse_args().batteries, copy, ignore=shutil.ignore_patterns(".lake", "review"))
        empty.mkdir()
        os.environ["PROOFPRESS_CACHE"] = str(scratch / "cache")
        Toolchain.find(copy).program("Reader")
        scale = lake_build(copy) / LAKE_BUILD
        print(f"`lake build` took {scale * LAKE_BUILD:.0f} CPU s.\n")
        print("| Work | CPU s | Wall s | Peak MB | Peer, CPU s | Less by |\n|---|--:|--:|--:|--:|--:|")
        row("`--help`", thrice("--help"))
        batteries(copy, scale)
        forget(scratch / "cache", "readings", "fonts")
        std(empty, scale)
        papers(empty, scale)


if __name__ == "__main__":
    main()
