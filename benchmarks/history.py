"""How many approvals stay current over a run of commits, and what keeping each build costs.

python benchmarks/history.py CHECKOUT... [--root MODULE] [--targets N]

The checkouts are of one project, each built, oldest first. At the first, a reviewer approves every
declaration, or with --targets the review sets of that many theorems. Nobody reviews after that.
"""

import argparse
import random
import tempfile
import time
from collections import Counter
from pathlib import Path

from proofpress.graph.model import SORRY
from proofpress.graph.records import Author
from proofpress.operations import history, keeping, marking, recording
from proofpress.operations.project import Project

REVIEWER = Author("Benchmark")


def size_of(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def approve(project: Project, targets: int | None) -> None:
    graph = project.compiled().graph
    names = graph.own
    if targets:
        theorems = sorted(name for name in graph.own if graph[name].kind == "theorem")
        chosen = random.Random(0).sample(theorems, targets)
        marking.targets(project, REVIEWER, chosen, on=True)
        names = set().union(*map(graph.review_set, chosen)) - {SORRY}
        project = Project(project.folder, project.review.path, project.roots)
    requests = [recording.Request(name, "approve") for name in graph.in_source_order(names)]
    recording.give(project, project.compiled(), REVIEWER, requests)


def fates(project: Project) -> Counter[str]:
    graph = project.compiled().graph
    standing = graph.standing
    found: Counter[str] = Counter()
    for name, opinions in standing.opinions.items():
        if name not in graph.declarations:
            found["lost"] += 1
        elif standing.status(graph[name]) != "approved":
            found["stale"] += 1
        else:
            found["current"] += 1
            found["carried"] += opinions[-1].id in standing.written
            found["underneath"] += opinions[-1].id in standing.underneath
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", type=Path, nargs="+")
    parser.add_argument("--root", action="append", default=[])
    parser.add_argument("--targets", type=int)
    parser.add_argument("--review", type=Path, help="an empty folder to leave the review in")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        review = arguments.review or Path(scratch)
        start = time.perf_counter()
        approve(Project(arguments.checkouts[0], review, arguments.root), arguments.targets)
        size, logs = size_of(review / "builds"), size_of(review / "log")
        print(
            f"Approving took {time.perf_counter() - start:.0f} s, with {size / 1e3:,.0f} KB of builds", end=""
        )
        print(f" and {logs / 1e3:,.0f} KB of logs.\n")
        print("| Commit | Changed | Renamed | Current | Carried | Underneath | Stale | Lost | Share | KB |")
        print("|---|" + "--:|" * 9)
        for checkout in arguments.checkouts[1:]:
            keeping.keep(Project(checkout, review, arguments.root))
            project = Project(checkout, review, arguments.root)
            diff, found = history.diff(project), fates(project)
            share = found["current"] / (found["current"] + found["stale"] + found["lost"])
            added, size = size_of(review / "builds") - size, size_of(review / "builds")
            commit = next(iter(project.kept.records.values())).commit
            counts = [found[each] for each in ("current", "carried", "underneath", "stale", "lost")]
            cells = " | ".join(f"{count:,}" for count in (len(diff.changed), len(diff.renamed), *counts))
            print(f"| `{commit.hash[:9] if commit else ''}` | {cells} | {share:.1%} | {added / 1e3:,.1f} |")
        print(f"\nThe builds take {size / 1e3:,.0f} KB.")


if __name__ == "__main__":
    main()
