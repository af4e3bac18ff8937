"""Counts the hazards of a project's theorems, drawn with a fixed seed, and lists them to be read.

python benchmarks/hazards.py PROJECT [--root MODULE] [--theorems N] [--list]
"""

import argparse
import random
import time
from collections import defaultdict
from pathlib import Path

from proofpress.graph.assessment import Assessor
from proofpress.graph.hazards import KINDS
from proofpress.operations.project import Project


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--root", action="append", default=[])
    parser.add_argument("--theorems", type=int, default=200)
    parser.add_argument("--list", action="store_true", help="give each hazard, once")
    arguments = parser.parse_args()
    graph = Project(arguments.project, roots=arguments.root).compiled().graph
    theorems = [name for name in graph.in_source_order(graph.own) if graph[name].kind == "theorem"]
    random.Random(0).shuffle(theorems)
    start = time.perf_counter()
    assessed = [*map(Assessor(graph).assess, theorems[: arguments.theorems])]
    print(f"Assessed {len(assessed)} theorems in {time.perf_counter() - start:.1f} s.")
    print(f"{sum(not each.hazards for each in assessed)} have no hazard.\n")
    targets, found = defaultdict(set), defaultdict[str, dict[str, str]](dict)
    for each in assessed:
        for hazard in each.hazards:
            targets[hazard.kind].add(each.name)
            found[hazard.kind].setdefault(hazard.name, hazard.explanation)
    print("| Kind | Theorems | Declarations |\n|---|--:|--:|")
    for kind in KINDS:
        print(f"| {kind} | {len(targets[kind])} | {len(found[kind])} |")
    for kind in KINDS if arguments.list else ():
        for name, explanation in found[kind].items():
            print(f"{kind}: {name}: {explanation}")


if __name__ == "__main__":
    main()
