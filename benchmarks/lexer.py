"""Holds the lexer that cuts VisualProof's theorems against Lean's own parser.

python benchmarks/lexer.py PROJECT [--root MODULE]
"""

import argparse
from collections import Counter
from pathlib import Path

from proofpress.operations.project import Project
from proofpress.visualproof.sources import value_in


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--root", action="append", default=[])
    arguments = parser.parse_args()
    graph = Project(arguments.project, roots=arguments.root).compiled().graph
    outcomes: Counter[str] = Counter()
    for each in map(graph.__getitem__, graph.in_source_order(graph.own)):
        if each.kind == "theorem" and each.span and each.value:
            text = (graph.modules[each.module].text or "")[slice(*each.span)]
            found, true = value_in(text), each.value[0] - each.span[0]
            outcome = (
                "in doubt"
                if found is None
                else "same"
                if found == true
                else "early"
                if found < true
                else "late"
            )
            outcomes[outcome] += 1
            if outcome in ("early", "late"):
                print(f"{outcome}: {each.name}")
    print(dict(outcomes))


if __name__ == "__main__":
    main()
