"""Measures Proofpress's speed, and prints the tables of `docs/performance.md`.

python benchmarks/run.py BATTERIES [--doc-gen4 PROGRAM] [--also FOLDER ROOT]... [--only PART]...
"""

import argparse
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import peers
import scale
import sizes
import wide
from costs import within

from proofpress.lean.toolchain import Toolchain

PARTS = ("peers", "scale", "sizes", "wide", "seek", "serving")
SERVED = "file(Batteries.Data) except file(Batteries.Data.String)"


def script(name: str, *arguments: str | Path) -> None:
    subprocess.run([sys.executable, Path(__file__).with_name(name), *arguments], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("batteries", type=Path, help="a built checkout, which is left as it is")
    parser.add_argument("--doc-gen4", type=Path, help="its program; without it, its recorded costs stand in")
    parser.add_argument("--also", nargs=2, action="append", default=[], metavar=("FOLDER", "ROOT"))
    parser.add_argument("--only", choices=PARTS, action="append")
    parser.add_argument("--declarations", type=int, default=400_000)
    parser.add_argument("--records", type=int, default=1_000_000)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch, doc_gen = Path(folder), given.doc_gen4 and given.doc_gen4.resolve()
        (nothing := scratch / "nothing").mkdir()
        os.environ["PROOFPRESS_CACHE"] = str(scratch / "cache")
        compiling = within(partial(Toolchain.find(nothing).program, "Reader"))
        print(f"Compiling the reader took {compiling.wall:.0f} s.")
        projects = [
            (nothing, "Lake"),
            (nothing, "Lean.Meta"),
            *((Path(path), root) for path, root in given.also),
        ]
        parts = {
            "peers": lambda: peers.Race(given.batteries, doc_gen, scratch).run(),
            "scale": lambda: scale.run_all(scratch, given.declarations, given.records),
            "sizes": lambda: sizes.run_all(scratch),
            "wide": lambda: wide.run_all(projects, scratch),
            "seek": lambda: script("seek.py", nothing, "--root=Std"),
            "serving": lambda: script("serving.py", given.batteries, f"--scope={SERVED}"),
        }
        for name in given.only or PARTS:
            print(f"\n## {name}\n", flush=True)
            parts[name]()


if __name__ == "__main__":
    main()
