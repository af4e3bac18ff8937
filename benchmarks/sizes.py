"""What each kind of input costs at its limit, and at a tenth and a hundredth of that."""

import io
import random
import secrets
from collections.abc import Callable
from functools import partial
from pathlib import Path

from costs import forget, measure, run, within
from PIL import Image

from proofpress.document.markup import comment_blocks
from proofpress.graph.query import parse
from proofpress.graph.records import Record, Resolution
from proofpress.publish.shelf import identify
from proofpress.publish.tex import to_typst
from proofpress.review import logs
from proofpress.review.blobs import Blobs

Work = Callable[[], object]


def filled(piece: str, size: int) -> str:
    return piece * (size // len(piece))


def query(size: int, _: Path) -> Work:
    return partial(parse, filled("tcb(A.b) or ", size - 3) + "all")


def prose(size: int, _: Path) -> Work:
    return partial(comment_blocks, filled("Some *words* on `A.b`.\n\n- an item\n\n", size), lambda _: None)


def formula(size: int, _: Path) -> Work:
    return partial(to_typst, filled(r"\frac{a}{b}+f(x_1)", size), True)


def log_line(size: int, scratch: Path) -> Work:
    record = Resolution(requests=("0",), summary=filled("Some words. ", size - 200))
    (file := scratch / "line.jsonl").write_bytes(logs.sealed(record)[1])
    return lambda: logs.records_in(file, Record, [])[0]


def image(size: int, _: Path) -> Work:
    Image.linear_gradient("L").resize((1_000, size // 1_000)).save(packed := io.BytesIO(), "png")
    return partial(identify, packed.getvalue())


def blob(size: int, scratch: Path) -> Work:
    words = [secrets.token_hex(50) for _ in range(1_000)]
    name = Blobs(scratch).put(random.choices(words, k=size // 103))
    return partial(Blobs(scratch).get, name, list[str])


INPUTS: dict[str, tuple[Callable[[int, Path], Work], int]] = {
    "a query of 100,000 characters": (query, 100_000),
    "Markdown of 200,000": (prose, 200_000),
    "a formula of 10,000": (formula, 10_000),
    "a log's line of 16 MiB": (log_line, logs.MAX_LINE),
    "an image of 50 million pixels": (image, 50_000_000),
    "a blob of 25 MB, a tenth of its limit": (blob, 25_000_000),
}


def run_all(scratch: Path) -> None:
    print("| Reading, in CPU ms | A hundredth | A tenth | Whole |\n|---|--:|--:|--:|")
    for title, (prepare, most) in INPUTS.items():
        prepare(most // 100, scratch)()
        costs = (within(prepare(most // share, scratch)).cpu for share in (100, 10, 1))
        print(f"| {title} | {' | '.join(f'{1_000 * each:,.1f}' for each in costs)} |", flush=True)
    print("\n| `build` of one theorem, cold | CPU s | Wall s | Peak MB |\n|---|--:|--:|--:|")
    for imports in ("", "import Lean\nimport Std\nimport Lake\n"):
        (folder := scratch / f"one-{len(imports)}").mkdir()
        (folder / "lakefile.toml").write_text('name = "one"\n[[lean_lib]]\nname = "One"\n')
        (folder / "One.lean").write_text(f"{imports}theorem one : 1 + 1 = 2 := rfl\n")
        run(["lake", "build", "One"], folder)
        forget()
        title = "that imports `Lean`, `Std` and `Lake`" if imports else "with no import"
        print(f"| {title} | {measure('build', f'--project={folder}', '--root=One')} |", flush=True)
