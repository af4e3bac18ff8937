"""Times Proofpress with its default settings, against doc-gen4 and XeLaTeX.

A peer that is not run stands at its recorded cost, scaled by a `lake build` of a copy of Batteries.
"""

import shutil
from functools import partial
from pathlib import Path

from costs import Cost, bytes_in, forget, measure, median, run, within

from proofpress.document.compose import Composer
from proofpress.document.scope import scope_of
from proofpress.document.view import View
from proofpress.graph.graph import Graph
from proofpress.graph.query import quoted
from proofpress.operations.project import Project
from proofpress.publish.design import DEFAULT
from proofpress.publish.typst_pdf import typst_pdf

# In CPU seconds, with Lean 4.33.0, Batteries 45f65c8b8 and doc-gen4 07b3457 in one process.
LAKE_BUILD = 234
DOC_GEN = {"Std": 306, "Batteries": 47}
XELATEX = {50: 1.2, 500: 3.3, 2_000: 10.6}

LEAF = "Batteries/Data/UnionFind/Lemmas.lean"
DEFINITIONS = ("Std.HashMap", "Std.TreeMap", "Std.HashSet", "Std.TreeSet")


def row(title: str, cost: Cost, peer: Cost | None = None, site: Path | None = None) -> None:
    less = f"{peer.cpu / cost.cpu:.1f}×" + f"; {peer.wall / cost.wall:.1f}×" * bool(peer.wall) if peer else ""
    size = f"{bytes_in(site) / 1e6:.1f}" if site else ""
    print(f"| {title} | {cost} | {size} | {less} |", flush=True)


def thrice(*arguments: str) -> Cost:
    return median(measure(*arguments) for _ in range(3))


def cold(site: Path, *arguments: str) -> Cost:
    forget()
    shutil.rmtree(site, ignore_errors=True)
    return measure(*arguments)


def graph_of(folder: Path, *roots: str) -> Graph:
    return Project(folder, roots=roots).current().graph


class Race:
    def __init__(self, batteries: Path, doc_gen: Path | None, scratch: Path) -> None:
        self.doc_gen, self.scratch = doc_gen, scratch
        self.copy, self.empty = scratch / "batteries", scratch / "empty"
        shutil.copytree(batteries, self.copy, ignore=shutil.ignore_patterns(".lake", "review", "_site"))
        self.empty.mkdir()
        self.scale = run(["lake", "build"], self.copy).cpu / LAKE_BUILD

    def run(self) -> None:
        print(f"`lake build` took {self.scale * LAKE_BUILD:.0f} CPU s.\n")
        print("| Work | CPU s | Wall s | Peak MB | Site MB | Less CPU; wall |\n|---|--:|--:|--:|--:|--:|")
        row("`--help`", thrice("--help"))
        for part in (self.batteries, self.std, self.papers, self.std_time, self.toolchain):
            part()

    def peer(self, library: str) -> Cost:
        if not self.doc_gen:
            row(f"doc-gen4 on {library}, as recorded", cost := Cost(self.scale * DOC_GEN[library], 0))
            return cost
        output, command = self.scratch / f"doc-gen4-{library}", ["lake", "env", self.doc_gen]
        output.mkdir()
        run([*command, "bibPrepass", "--build", output, "--none"], self.copy)
        analysis = run([*command, "genCore", "--build", output, library, "docs.db"], self.copy)
        cost = analysis.then(run([*command, "fromDb", "--build", output, output / "docs.db"], self.copy))
        row(f"doc-gen4 on {library}", cost, site=output / "doc")
        return cost

    def side_by_side(self, library: str, site: Path, *arguments: str) -> tuple[Cost, Cost]:
        """Ours runs both before and after the peer, since a machine's speed drifts."""
        before, peer = cold(site, *arguments), self.peer(library)
        return median([before, cold(site, *arguments), cold(site, *arguments)]), peer

    def batteries(self) -> None:
        build, site = ("build", f"--project={self.copy}"), self.copy / "_site"
        ours, peer = self.side_by_side("Batteries", site, *build, "--root=Batteries")
        row("`build` of the same library, cold", ours, peer, site)
        row("with its linter too, as by default", median(cold(site, *build) for _ in range(3)), peer, site)
        row("again, with nothing changed", thrice(*build))
        with (self.copy / LEAF).open("a") as leaf:
            leaf.write("\ntheorem one_more (n : Nat) : n + 0 = n := rfl\n")
        run(["lake", "build"], self.copy)
        row("after a theorem is added to a leaf module", measure(*build))

    def std(self) -> None:
        place, site = (f"--project={self.empty}", "--root=Std"), self.empty / "_site"
        ours, peer = self.side_by_side("Std", site, "build", *place)
        graph = graph_of(self.empty, "Std")
        row(f"`build` of `Std` ({len(graph.read):,} declarations), cold", ours, peer, site)
        forget("builds", "contents", "pages", "fonts", "sites")
        shutil.rmtree(site)
        row("the part of that after Lean", measure("build", *place))
        row("again, with nothing changed", thrice("build", *place))
        costs = []
        for name in DEFINITIONS:
            measure("approve", name, "--as=Sample", *place)
            costs.append(measure("build", *place))
        row("after the first opinion", costs[0])
        row("after one more", median(costs[1:]))
        measure("target", DEFINITIONS[0], "--as=Sample", *place)
        measure("approve", *graph.review_set(DEFINITIONS[0]), "--as=Sample", *place)
        for command in (["query", "tcb(Std.HashMap)"], ["status"], ["check"]):
            row(f"`{command[0]}`", thrice(*command, *place))
        shutil.rmtree(self.empty / "review")

    def xelatex(self, count: int) -> Cost:
        """Between those that were recorded, along a line."""
        low, high = (50, 500) if count <= 500 else (500, 2_000)
        return Cost(
            self.scale * (XELATEX[low] + (XELATEX[high] - XELATEX[low]) * (count - low) / (high - low)), 0
        )

    def papers(self) -> None:
        """As XeLaTeX's were: with docstrings, evenly drawn, and all in the contents."""
        graph = graph_of(self.empty, "Std")
        names = [name for name in graph.in_source_order(graph.own) if graph[name].doc]
        for count in XELATEX:
            chosen = names[:: len(names) // count][:count]
            scope = scope_of(graph, "", View(scope=f"decl({', '.join(map(quoted, chosen))})"))
            document = Composer(graph).view_document(scope)
            cost = within(partial(typst_pdf, document, DEFAULT))
            row(f"a PDF of {len(chosen):,} declarations, from the model", cost, self.xelatex(count))

    def std_time(self) -> None:
        peer = self.xelatex(len(graph_of(self.empty, "Std.Time").own))
        export = "export", f"--project={self.empty}", "--root=Std.Time", "-o", str(self.scratch / "time.pdf")
        row("`export` of `Std.Time`, in which Lean finds the proofs", measure(*export), peer)
        forget("pdfs")
        row("with the proofs cached too", measure(*export), peer)

    def toolchain(self) -> None:
        roots, site = ("Init", "Std", "Lean"), self.scratch / "toolchain"
        forget()
        cost = measure("build", f"--project={self.empty}", *(f"--root={each}" for each in roots), "-o", site)
        count = len(graph_of(self.empty, *roots).read)
        row(f"`build` of `Init`, `Std` and `Lean` ({count:,}), cold", cost, site=site)
