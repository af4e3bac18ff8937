"""Checks Proofpress's TCBs and axioms on a built project against `Oracle.lean`.

python benchmarks/agreement.py PROJECT [--root MODULE] [--theorems N]
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from proofpress.graph.graph import Graph
from proofpress.graph.model import BODY, STATEMENT
from proofpress.graph.walks import closure
from proofpress.lean.package import is_package
from proofpress.operations.project import Project

ORACLE = Path(__file__).with_name("Oracle.lean")


@dataclass
class Agreement:
    theorems: int = 0
    members: int = 0
    constants: int = 0
    disagreements: list[str] = field(default_factory=list)


def ask_oracle(folder: Path, modules: list[str], theorems: list[str]) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        request = Path(scratch, "request.json")
        request.write_text(json.dumps({"modules": modules, "theorems": theorems}))
        command = ["lake", "env"] * is_package(folder) + ["lean", "--run", str(ORACLE), str(request)]
        return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True).stdout.splitlines()[-1]


def compare(folder: Path, graph: Graph, count: int) -> Agreement:
    """Left out: notation, of which the kernel knows nothing, and hygienic names, which have no spelling."""
    modules = [module for module in graph.build.modules if module.origin == "project"]
    owners = {(m.name, name): owner for m in modules for name, owner in m.folded.items()}
    owners |= {(each.module, each.plain_name): each.name for each in graph.declarations.values()}
    public = [
        d.name
        for m in modules
        for d in m.declarations
        if d.kind != "notation" and not {"private", "hygienic"} & {*d.flags}
    ]
    random.Random(0).shuffle(public)
    # A library of programs has few theorems, so its definitions make up the number.
    theorems = sorted(public, key=lambda name: graph[name].kind != "theorem")[:count]
    reply = json.loads(ask_oracle(folder, [module.name for module in modules], theorems))
    result = Agreement(theorems=len(theorems))

    def rests_on(name: str) -> list[str]:
        return [used for used in graph.references(name, STATEMENT | BODY) if used in graph.own]

    for theorem, walk in zip(theorems, reply["walks"], strict=True):
        theirs = {owners.get((module, name), name) for module, name in walk}
        ours = {name for name in closure([theorem], rests_on) if "hygienic" not in graph[name].flags}
        result.members += len(ours)
        if ours != theirs or not ours <= graph.tcb([theorem]):
            result.disagreements.append(
                f"{theorem}: lacks {sorted(theirs - ours)}, adds {sorted(ours - theirs)}"
            )
    for (module, name), axioms in reply["axioms"]:
        # The rules that a notation command makes have internal names, which no one types.
        if (module, name) not in owners and "_aux_" in name:
            continue
        result.constants += 1
        owner = owners.get((module, name))
        lacking = {owners.get((home, axiom), axiom) for home, axiom in axioms} - set(
            graph[owner].axioms if owner else ()
        )
        if lacking or not owner:
            result.disagreements.append(
                f"{name}: lacks the axioms {sorted(lacking)}" if owner else f"{name} is missing"
            )
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--root", action="append", default=[])
    parser.add_argument("--theorems", type=int, default=200)
    arguments = parser.parse_args()
    graph = Project(arguments.project, roots=arguments.root).compiled().graph
    result = compare(arguments.project, graph, arguments.theorems)
    print(*result.disagreements, sep="\n")
    print(f"Compared {result.theorems} TCBs with {result.members} members in all.")
    print(f"Compared the axioms of {result.constants} constants.")
    print(f"{len(result.disagreements)} disagreements.")
    sys.exit(bool(result.disagreements))


if __name__ == "__main__":
    main()
