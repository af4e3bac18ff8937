"""Site folders in VisualProof's formats, written from their description. No real folder is among them."""

import gzip
import hashlib
import itertools
import json
import re

from support.projects import proofpress

STATEMENT, BODY, PROOF, GRAMMAR = 1, 2, 4, 8

BASIC = """/-! # Halves

Of natural numbers. -/
namespace Demo

/-- Half, rounded down. -/
def half (n : Nat) : Nat := n / 2

def small : Fin 5 := ⟨half 4, by cutProof⟩

/-- A number that halves exactly. -/
def Even (n : Nat) : Prop := half n * 2 = n

end Demo
"""
MAIN = """import Demo.Basic
namespace Demo.Results

theorem helper : half 0 = 0 := by secretTactic

/-- The claim. -/
theorem main : Even 4 := by
  secretTactic helper

end Demo.Results
"""


def sha(data):
    return hashlib.sha256(data if isinstance(data, bytes) else data.encode()).hexdigest()


def range_of(text, start, end=None):
    """From one piece of a text to the next blank line, or to the end of another."""
    first = text.index(start)
    last = text.index(end, first) + len(end) if end else re.compile(r"\n\n|\n?\Z").search(text, first).start()
    return [
        n for at in (first, last) for n in (text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at) - 1)
    ]


def node(name, kind, module, type_, uses, *, at=None, shape=None, ax=(), **fields):
    refs = [used for used, sites in uses.items() if sites & (STATEMENT | BODY)]
    shape = sha(shape or name)[:16]
    made = {"name": name, "kind": kind, "module": module, "type": type_, "ax": list(ax), "uses": uses}
    return made | {"hash": sha(f"kernel{shape}{refs}")[:16], "shape": shape, "refs": refs, "at": at} | fields


def version(each, earlier=None):
    return sha("\0".join([each["shape"], *((earlier or {}).get(ref, ref) for ref in each["refs"])]))[:16]


class Graph:
    """A project, to be edited before it is written."""

    def __init__(self):
        self.texts = {"Demo.Basic": BASIC, "Demo.Main": MAIN}
        self.imports = {"Demo.Basic": [], "Demo.Main": ["Demo.Basic"]}
        basic, main = self.texts
        self.nodes = {}
        self.externals = {"Nat": "Init.Prelude", "Fin": "Init.Prelude", "Eq": "Init.Prelude"}
        self.add(
            "Demo.half", "def", basic, "Nat → Nat", {"Nat": 3}, at="/-- Half", doc="Half, rounded down. "
        )
        self.add("Demo.small", "def", basic, "Fin 5", {"Fin": 3, "Demo.half": BODY}, at="def small")
        uses = {"Nat": 3, "Eq": BODY, "Demo.half": BODY}
        self.add(
            "Demo.Even", "def", basic, "Nat → Prop", uses, at="/-- A n", doc="A number that halves exactly. "
        )
        self.add(
            "Demo.Results.helper", "theorem", main, "half 0 = 0", {"Demo.half": 1, "Eq": 1}, at="theorem h"
        )
        uses = {"Demo.Even": STATEMENT, "Demo.Results.helper": PROOF}
        self.add("Demo.Results.main", "theorem", main, "Even 4", uses, at="/-- The", doc="The claim. ")

    def add(self, name, *arguments, **fields):
        self.nodes[name] = node(name, *arguments, **fields)
        return self

    def edit(self, name, old, new):
        each = self.nodes[name]
        self.texts[each["module"]] = self.texts[each["module"]].replace(old, new)
        each["shape"], each["hash"] = sha(new)[:16], sha(f"kernel{new}")[:16]
        return self

    def rename(self, old, new):
        short = [name.rpartition(".")[2] for name in (old, new)]
        self.texts = {module: text.replace(*short) for module, text in self.texts.items()}
        self.nodes = json.loads(json.dumps(self.nodes).replace(f'"{old}"', f'"{new}"'))
        return self

    def version(self, name):
        return version(self.nodes[name])

    def _written(self, each):
        place = {"range": range_of(self.texts[each["module"]], each["at"])} if each["at"] else {}
        return {key: value for key, value in each.items() if key not in ("uses", "at")} | place

    def outside(self):
        return [
            {"name": name, "kind": "def", "module": home, "ax": []} for name, home in self.externals.items()
        ]

    def blob(self, module):
        members = [each for each in self.nodes.values() if each["module"] == module]
        targets = sorted({used for each in members for used in each["uses"]})
        out = [
            [index, *(n for used, sites in each["uses"].items() for n in (targets.index(used), sites))]
            for index, each in enumerate(members)
        ]
        nodes = [{k: v for k, v in self._written(each).items() if k != "proofs"} for each in members]
        return {
            "module": module,
            "imports": self.imports[module],
            "nodes": nodes,
            "targets": targets,
            "out": out,
        }

    def extraction(self, usage=False):
        everything = [*map(self._written, self.nodes.values()), *self.outside()]
        names = [each["name"] for each in everything]
        axioms = sorted({axiom for each in everything for axiom in each["ax"]})
        refs = sorted({ref for each in self.nodes.values() for ref in each["refs"]})
        sets = [[*map(axioms.index, each["ax"])] for each in everything]
        for index, each in enumerate(everything):
            each |= {"ax": index} | ({"refs": [*map(refs.index, each["refs"])]} if "refs" in each else {})
        contexts = {
            module: {
                "hash": sha(text)[:8],
                "decls": {n: [0] for n, e in self.nodes.items() if e["module"] == module},
            }
            for module, text in self.texts.items()
        }
        return {
            "schema": 1,
            "roots": ["Demo.Main"],
            "modules": [{"name": name, "imports": imports} for name, imports in self.imports.items()],
            "nodes": everything[: len(self.nodes)],
            "externals": everything[len(self.nodes) :],
            "edges": [
                [names.index(name), names.index(used), sites]
                for name, each in self.nodes.items()
                for used, sites in each["uses"].items()
            ],
            "axioms": axioms,
            "axiomSets": sets,
            "refNames": refs,
        } | ({"usage": {"contexts": contexts, "failed": []}} if usage else {})

    def answer(self, snapshot):
        """Of `history/graph`."""
        saved = self.extraction()
        own = [
            {key: value for key, value in each.items() if key not in ("shape", "refs")}
            | {"hash": self.version(each["name"]), "kernel": each["hash"]}
            for each in saved["nodes"]
        ]
        return {key: saved[key] for key in ("modules", "axioms", "axiomSets")} | {
            "snapshot": {"id": snapshot},
            "nodes": own + [each | {"ext": True} for each in saved["externals"]],
            "projectCount": len(own),
            "edges": [number for edge in saved["edges"] for number in edge],
        }


class Site:
    def __init__(self, folder):
        self.folder = folder
        self.builds = 0
        self._minutes = itertools.count()
        self.write("tcb-baselines.json", {})

    def now(self):
        minutes = next(self._minutes)
        return f"2026-09-07T{minutes // 60:02}:{minutes % 60:02}:00.000Z"

    def write(self, name, content):
        data = content if isinstance(content, bytes) else json.dumps(content, ensure_ascii=False).encode()
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return self.folder / name

    def append(self, name, line):
        before = (self.folder / name).read_bytes() if (self.folder / name).exists() else b""
        self.write(name, before + (line if isinstance(line, str) else json.dumps(line)).encode() + b"\n")

    def snapshot(self, graph, unkept=(), missing=(), check="lake"):
        def stored(value):
            data = json.dumps(value).encode()
            return self.write(f"history/modules/{sha(data)[:32]}.json.gz", data).name.partition(".")[0]

        self.builds += 1
        sources = {module: {"file": module.replace(".", "/") + ".lean"} for module in graph.texts}
        for module in graph.texts.keys() - {*unkept}:
            text = graph.texts[module]
            self.write(f"history/sources/{sha(text)}.gz", text.encode())
            sources[module] |= {"blob": sha(text), "lake": sha(text)[:8], "check": check}
        modules = {module: stored(graph.blob(module)) for module in graph.texts if module not in missing}
        manifest = {
            "modules": modules,
            "externals": stored({"externals": graph.outside()}),
            "sources": sources,
        }
        self.write(f"history/snapshots/{self.builds}.json.gz", {"id": self.builds} | manifest)
        entry = {
            "id": self.builds,
            "at": self.now(),
            "fingerprint": f"f{self.builds}",
            "missing": list(missing),
        }
        commit = {"hash": sha(str(self.builds))[:40], "branch": None}
        self.append(
            "history/index.jsonl", entry | {"commit": commit, "toolchain": "leanprover/lean4:v4.34.0"}
        )
        return self

    def log(self, op, by="First", file=None, **fields):
        line = {"op": op, "at": self.now(), "by": by} | {
            key.rstrip("_"): value for key, value in fields.items()
        }
        usual = f"{sha(by)[:4]}-{sha(by)[:8]}{'.agent' * ('agent' in fields)}"
        usual = f"{fields['person']}.person" if "person" in fields else usual
        self.append(f"log/{file or ('visualproof.server' if 'auto' in fields else usual)}.jsonl", line)
        return line

    def say(self, graph, name, verdict="approve", **fields):
        bound = {"hash": graph.version(name)} if name in graph.nodes else {}
        return self.log("opinion", name=name, verdict=verdict, **bound | fields)

    def views(self, *views, notes=(), **fields):
        self.write("views.json", {"layoutVersion": 2, "views": views, "notes": notes} | fields)

    def run(self, command, *arguments, **options):
        return proofpress(command, *arguments, "--review", self.folder, **options)

    def answer(self, command, *arguments, **options):
        return json.loads(self.run(command, *arguments, "--json", **options).stdout)

    def status(self, *arguments):
        return self.answer("status", *arguments)["targets"][0]

    def statuses(self, *arguments):
        return {member["name"]: member["status"] for member in self.status(*arguments)["members"]}

    def document(self, *arguments):
        return json.loads(self.run("export", *arguments, "--format", "json", "-o", "-").stdout)
