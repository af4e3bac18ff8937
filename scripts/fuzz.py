"""Fuzzes our own lexer and readers with Atheris, which `pip install atheris` provides.

python scripts/fuzz.py TARGET CORPUS_FOLDER -max_total_time=SECONDS

A reader may refuse its input with an InputError. Anything else that it raises is a finding, as is slowness.
"""

import contextlib
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["proofpress", "markdown_it", "mdit_py_plugins", "tomllib"]):
    import msgspec

    from proofpress.base.errors import InputError
    from proofpress.document.compose import Composer
    from proofpress.document.markup import comment_blocks
    from proofpress.document.scope import scope_of
    from proofpress.document.view import View
    from proofpress.graph.graph import Graph
    from proofpress.graph.lexer import tokens
    from proofpress.graph.model import Build, Declaration, Module
    from proofpress.graph.query import parse, unparse
    from proofpress.graph.selection import select
    from proofpress.publish.design import DEFAULT
    from proofpress.publish.html import HtmlWriter, embedded
    from proofpress.publish.lettering import Lettering
    from proofpress.publish.markdown import markdown
    from proofpress.publish.stamp import stamp_in
    from proofpress.publish.tex import to_typst
    from proofpress.publish.typst_pdf import typst_source
    from proofpress.review import logs
    from proofpress.review.folder import ReviewFolder
    from proofpress.review.notes import note_from, text_of
    from proofpress.visualproof.folder import SiteFolder
    from proofpress.visualproof.saved import saved_build

SCRATCH = Path(tempfile.mkdtemp())


def graph_with(doc: str | None = None) -> Graph:
    one = Declaration(name="A.b", kind="def", module="A", shape="s", statement="A.b : Nat", doc=doc)
    modules = [Module(name="A", origin="project", declarations=[one])]
    return Graph(Build(id="0", project="A", roots=["A"], modules=modules, toolchain=""))


def saved(name: str, data: bytes) -> Path:
    (SCRATCH / name).parent.mkdir(exist_ok=True)
    (SCRATCH / name).write_bytes(data)
    return SCRATCH / name


def lexer(data: bytes) -> None:
    text = data.decode(errors="replace")
    assert "".join(word for _, word in tokens(text)) == text


def query(data: bytes) -> None:
    parsed = parse(text := data.decode(errors="replace"))
    assert parse(unparse(parsed).encode().decode()) == parsed
    select(graph_with(), text, [])


def docstring(data: bytes) -> None:
    graph = graph_with(text := data.decode(errors="replace"))
    comment_blocks(text, lambda _: None)
    document = Composer(graph).view_document(scope_of(graph, "", View(scope="all")))
    markdown(document).encode()
    # Formulas have a target of their own, since Typst is slow.
    if "$" not in text:
        writer = HtmlWriter(document, Lettering(), embedded, DEFAULT.shelf)
        page = DEFAULT.render(
            "view.html", document=document, html=writer, site=None, for_paper=False, style=""
        )
        assert "<script" not in page.lower()
        typst_source(document, DEFAULT)


def formula(data: bytes) -> None:
    to_typst(data.decode(errors="replace"), len(data) % 2 == 0)


def toml(data: bytes) -> None:
    saved("proofpress.toml", data)
    saved("views/a.toml", data)
    with contextlib.suppress(InputError):
        msgspec.json.encode(ReviewFolder(SCRATCH).configuration)
    graph = graph_with()
    Composer(graph).view_document(scope_of(graph, "a", ReviewFolder(SCRATCH).views["a"], lenient=True))


def note(data: bytes) -> None:
    file = saved("notes/a.md", data)
    again = note_from(file, text_of(read := ReviewFolder(SCRATCH).notes["a"]))
    assert (again.declaration, again.files, again.by) == (read.declaration, read.files, read.by)


def log(data: bytes) -> None:
    """Each line gets the id that it should have, or nothing beyond that check would be reached."""
    lines = []
    for line in data.split(b"\n"):
        with contextlib.suppress(ValueError, RecursionError):
            fields = msgspec.json.decode(line, type=dict)
            fields.pop("id", None)
            line = msgspec.json.encode({**fields, "id": logs.id_of(fields)})
        lines.append(line)
    for name in ("a.jsonl", "a.posts.jsonl"):
        saved(f"log/{name}", b"\n".join(lines))
    threads = (review := ReviewFolder(SCRATCH)).posts()[0]
    msgspec.json.encode([*map(threads.info, threads.posts.values()), [*review.standing().asks]])


def stamp(data: bytes) -> None:
    stamp_in(data)


def site_folder(data: bytes) -> None:
    for name in ("log/a-00000000.jsonl", "views.json", "history/index.jsonl"):
        saved(name, data)
    folder = SiteFolder(SCRATCH)
    folder.standing(), folder.views, folder.notes, folder.kept.records


def saved_graph(data: bytes) -> None:
    graph = Graph(saved_build(saved("graph.json", data), None))
    Composer(graph).view_document(scope_of(graph, "", View(scope="all")))


TARGETS = (lexer, query, docstring, formula, toml, note, log, stamp, site_folder, saved_graph)


def main() -> None:
    target = {each.__name__: each for each in TARGETS}[sys.argv.pop(1)]

    def run(data: bytes) -> None:
        with contextlib.suppress(InputError):
            target(data)

    atheris.Setup([*sys.argv, "-timeout=5"], run)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
