"""Times generated projects and reviews, each at two sizes.

What Lean would have read is put into the cache, so each starts where Lean leaves off.
"""

import functools
import os
import random
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from costs import bytes_in, forget, run

from proofpress.base import cache
from proofpress.base.digest import digest_of
from proofpress.cli.main import main
from proofpress.graph import model
from proofpress.graph.records import Judged, Opinion, Record, TargetMark
from proofpress.lean.readings import Declared, Reading, Target
from proofpress.lean.workspace import Reply, Source, Workspace
from proofpress.operations import project
from proofpress.review.logs import sealed

ROOT = "Generated"
PER_MODULE = 50
Uses = Callable[[int], dict[int, int]]


def name_of(number: int) -> str:
    return f"Area{number // 5000}.Topic{number // PER_MODULE}.some_statement_{number}"


def module_of(number: int) -> str:
    return f"{ROOT}.Part{number // PER_MODULE}"


def kind_of(number: int) -> str:
    return "theorem" if number % 5 else "def"


@functools.lru_cache(1)
def known_to(start: int) -> tuple[list[int], list[int]]:
    """What a module draws on, mostly early declarations. As in `Std`, it uses each about six times."""
    chance = random.Random(start)
    lemmas = {int(start * chance.random() ** 3) for _ in range(750 * bool(start))}
    definitions = {int(min(start, 5000) * chance.random() ** 3) // 5 * 5 for _ in range(75 * bool(start))}
    return sorted(lemmas), sorted(definitions)


def dense(number: int) -> dict[int, int]:
    chance, (lemmas, definitions) = random.Random(number), known_to(number - number % PER_MODULE)
    uses = dict.fromkeys(chance.sample(lemmas, min(90, len(lemmas))), model.PROOF)
    return uses | dict.fromkeys(chance.sample(definitions, min(10, len(definitions))), model.STATEMENT)


def chained(number: int) -> dict[int, int]:
    return {number - 1: model.STATEMENT} if number else {}


def reading_of(start: int, uses: Uses) -> Reading:
    text, declarations, index = "", [], dict[int, int]()
    for number in range(start, start + PER_MODULE):
        kind, used = kind_of(number), uses(number)
        statement = (
            f"{name_of(number)} {{α : Type}} [Ring α] (a b : α) (h : a < b) : a * b + {number} ≤ b * b"
        )
        span = len(text), len(text := f"{text}{kind} {statement} := h\n") - 1
        empty = dict.fromkeys(["decreasing", "context", "names", "gaps", "auto_bound", "shadows"], ())
        declarations.append(
            Declared(
                target=index.setdefault(number, len(index)),
                kind=kind,
                flags=("proof",) * (kind == "theorem"),
                statement=statement,
                doc="What it says, in a *sentence* or two." if kind == "def" else None,
                line=number - start + 1,
                span=span,
                value=(span[1] - 4, span[1]),
                used=tuple(index.setdefault(each, len(index)) for each in used),
                sites=tuple(used.values()),
                shape=digest_of(number),
                **empty,  # type: ignore[arg-type]
                **{"elaborated": None, "namespace": "", "unwritten": 0, "about": None},  # type: ignore[arg-type]
                takeovers=(),
                lenders=(),
            )
        )
    targets = [Target(module_of(each), name_of(each), name_of(each), kind_of(each), ()) for each in index]
    return Reading(targets, declarations, [], [], False, text)


class Generated(Workspace):
    def _is_in_toolchain(self, module: str) -> bool:
        return True

    def _ask_lake(self, folder: Path | None, roots: Sequence[str]) -> Reply:
        parts = [*map(module_of, range(0, int(self.folder.name), PER_MODULE))]
        sources = [Source(name, f"{name}.lean") for name in parts] + [
            Source(ROOT, f"{ROOT}.lean", None, parts)
        ]
        return Reply("none", "", [], [ROOT], [], sources)


def records_of(declarations: int, targets: int, opinions: int) -> Iterator[Record]:
    at, judged = (
        "2027-01-01T00:00:00.000Z",
        Judged(source="theorem a : p", statement="a : p", shape="", names=()),
    )
    for number in range(declarations - targets, declarations):
        yield TargetMark(at=at, by="Sample", name=name_of(number), on=True)
    for number in range(opinions):
        subject = number % declarations
        version = model.version_of(digest_of(subject), ())
        fields = {"name": name_of(subject), "version": version, "by": f"Sample {number // declarations}"}
        yield Opinion(at=at, verdict="approve", recipe=model.RECIPE, judged=judged, **fields)  # type: ignore[arg-type]


def store(uses: Uses, start: int, key: str) -> None:
    cache.store("readings", key, reading_of(start, uses))


def prepared(scratch: Path, size: int, uses: Uses, targets: int = 0, opinions: int = 0) -> Path:
    folder = scratch / str(size)
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "review/log").mkdir(parents=True)
    forget()
    workspace, starts = Generated(folder, [ROOT]), range(0, size, PER_MODULE)
    cache.store("readings", workspace.key(ROOT), Reading([], [], [], [], False))
    with ProcessPoolExecutor(os.cpu_count()) as pool:
        [*pool.map(partial(store, uses), starts, [workspace.key(module_of(each)) for each in starts])]
    with (folder / "review/log/sample-000000000000.jsonl").open("wb") as log:
        log.writelines(sealed(each)[1] for each in records_of(size, targets, opinions))
    return folder


def row(title: str, command: str, folder: Path) -> None:
    cost = run([sys.executable, __file__, command, f"--project={folder}", f"--root={ROOT}"])
    size = f"{bytes_in(folder / '_site') / 1e6:,.0f}" if command == "build" else ""
    print(f"| {title} | {cost} | {size} |", flush=True)


def run_all(scratch: Path, declarations: int, records: int) -> None:
    print("| Work | CPU s | Wall s | Peak MB | Site MB |\n|---|--:|--:|--:|--:|")
    for count in (5_000, 50_000):
        row(f"`status`, a chain {count:,} deep", "status", prepared(scratch, count, chained, 1))
    for count in (20, 200):
        row(f"`status`, {count} targets among 10,000", "status", prepared(scratch, 10_000, dense, count))
    for count in (20, 200):
        row(f"`build`, {count} reports among 500", "build", prepared(scratch, 500, dense, count))
    for count in (records // 10, records):
        row(f"`status`, {count:,} opinions", "status", prepared(scratch, 10_000, dense, 1, count))
    for count in (declarations // 10, declarations):
        row(f"`build`, {count:,} declarations", "build", folder := prepared(scratch, count, dense))
        row("again, with nothing changed", "build", folder)
        row("`status`", "status", folder)
        shutil.rmtree(folder)


if __name__ == "__main__":
    # The command line, on a generated project.
    project.Workspace = Generated  # type: ignore[attr-defined]
    project.plain_forms = lambda *_: {}  # type: ignore[attr-defined]
    main()
