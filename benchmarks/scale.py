"""Times generated projects and reviews, each at two sizes, with no Lean.

python benchmarks/scale.py [--declarations N] [--records N]
"""

import argparse
import os
import random
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from proofpress.base.digest import digest_of
from proofpress.cli.main import collect_seldom
from proofpress.document.view import Settings
from proofpress.graph import model
from proofpress.graph.library import KeptLibrary
from proofpress.graph.model import Build, Declaration, Module
from proofpress.graph.records import Judged, Opinion, Record, TargetMark
from proofpress.graph.standing import Trust
from proofpress.lean.assembled import load_modules, store_modules
from proofpress.operations.building import build_site
from proofpress.operations.project import Loaded, Project
from proofpress.operations.reviewing import status
from proofpress.review.logs import sealed

PER_MODULE = 50
Uses = Callable[[int], dict[str, int]]


def name_of(number: int) -> str:
    return sys.intern(f"Area{number // 5000}.Topic{number // PER_MODULE}.some_statement_{number}")


def is_definition(number: int) -> bool:
    return number % 5 == 0


def dense(number: int) -> dict[str, int]:
    """A hundred, most of them early ones. A statement rests on definitions of the first few thousand."""
    chance = random.Random(number)
    uses = {name_of(int(number * chance.random() ** 3)): model.PROOF for _ in range(min(number, 100))}
    meant = (int(min(number, 5000) * chance.random() ** 3) // 5 * 5 for _ in range(min(number, 10)))
    return uses | dict.fromkeys(map(name_of, meant), model.STATEMENT)


def chained(number: int) -> dict[str, int]:
    return {name_of(number - 1): model.STATEMENT} if number else {}


def module_of(start: int, uses: Uses) -> Module:
    name, text, declarations = f"Generated.Part{start // PER_MODULE}", "", []
    for number in range(start, start + PER_MODULE):
        kind = "def" if is_definition(number) else "theorem"
        statement = (
            f"{name_of(number)} {{α : Type}} [Ring α] (a b : α) (h : a < b) : a * b + {number} ≤ b * b"
        )
        source = f"{kind} {statement} := h\n"
        span = len(text), len(text := text + source) - 1
        declarations.append(
            Declaration(
                name=name_of(number),
                kind=kind,
                module=name,
                flags=("proof",) * (kind == "theorem"),
                statement=statement,
                doc="What it says, in a *sentence* or two." if is_definition(number) else None,
                line=number - start + 1,
                span=span,
                value=(span[1] - 4, span[1]),
                uses=uses(number),
                shape=digest_of(number),
            )
        )
    return Module(name=name, origin="project", declarations=declarations, text=text, file=f"{name}.lean")


class Generated(Project):
    """Its modules come from the cache, as those of a project that was read before."""

    def compiled(self, trust: Trust | None = None) -> Loaded:
        digests, modules = load_modules("generated") or ([], [])
        build = Build(
            id=model.build_id(digests, ""),
            project="Generated",
            roots=["Generated"],
            modules=modules,
            digests=digests,
            toolchain="none",
        )
        return Loaded(self.bound(build, KeptLibrary()), lambda _: {}, lambda _: {})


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


def prepare(folder: Path, declarations: int, uses: Uses, targets: int, opinions: int) -> None:
    modules = [module_of(start, uses) for start in range(0, declarations, PER_MODULE)]
    store_modules("generated", [*map(digest_of, modules)], modules)
    (folder / "review/log").mkdir(parents=True)
    with (folder / "review/log/sample-000000000000.jsonl").open("wb") as log:
        log.writelines(sealed(each)[1] for each in records_of(declarations, targets, opinions))


def site(folder: Path) -> None:
    build_site(Generated(folder), folder / "site", Settings())


def statuses(folder: Path) -> None:
    found = status(Generated(folder))
    assert found.targets and not found.damage, found.damage[:1]


def timed(work: Callable[[], None]) -> str:
    collect_seldom()
    start = time.perf_counter()
    work()
    usages = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    cpu, peak = sum(each.ru_utime + each.ru_stime for each in usages), max(each.ru_maxrss for each in usages)
    return f"{cpu:.1f} | {time.perf_counter() - start:.1f} | {peak / 1024:,.0f}"


def row(title: str, work: Callable[[Path], None], size: int, uses: Uses, targets: int, opinions: int) -> None:
    with (
        tempfile.TemporaryDirectory() as scratch,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as afresh,
    ):
        folder = Path(scratch)
        os.environ["PROOFPRESS_CACHE"] = str(folder / "cache")
        afresh.submit(prepare, folder, size, uses, targets, opinions).result()
        cost = afresh.submit(timed, partial(work, folder)).result()
        weight = sum(file.stat().st_size for file in folder.glob("site/**/*") if file.is_file())
        print(f"| {title} | {cost} | {f'{weight / 1e6:,.0f}' if weight else ''} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--declarations", type=int, default=400_000)
    parser.add_argument("--records", type=int, default=1_000_000)
    given = parser.parse_args()
    print("| Work | CPU s | Wall s | Peak MB | Site MB |\n|---|--:|--:|--:|--:|")
    for count in (5_000, 50_000):
        row(f"`status`, a chain {count:,} deep", statuses, count, chained, 1, 0)
    for count in (20, 200):
        row(f"`status`, {count} targets", statuses, 10_000, dense, count, 0)
    for count in (given.records // 10, given.records):
        row(f"`status`, {count:,} opinions", statuses, 10_000, dense, 1, count)
    for count in (given.declarations // 10, given.declarations):
        row(f"`build`, {count:,} declarations", site, count, dense, 0, 0)


if __name__ == "__main__":
    main()
