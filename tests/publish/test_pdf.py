"""Both engines, to one standard."""

import functools
import re

import pytest

from proofpress.document.view import Settings
from proofpress.publish import formats
from support.graphs import declared, document_of, documented, graph_of
from support.pdfs import Pdf

POINTS_PER_MM = 72 / 25.4

pytestmark = pytest.mark.parametrize("engine", ["typst", "weasyprint"])


def typeset(document, engine):
    return Pdf(formats.write(document, "pdf", engine))


@pytest.fixture(scope="module")
def prose(corners):
    return functools.cache(
        lambda engine: Pdf(corners.export("pdf", "--scope", "ns(Prose)", "--engine", engine))
    )


@pytest.fixture(scope="module")
def paper(example):
    return functools.cache(lambda engine: Pdf(example.export("pdf", "euclid", "--engine", engine)))


def test_it_is_tagged_and_its_fonts_are_bundled(prose, engine):
    pdf = prose(engine)
    assert pdf.root_object["/MarkInfo"]["/Marked"]
    assert "/StructTreeRoot" in pdf.root_object
    fonts = [font.get_object() for page in pdf.pages for font in page["/Resources"]["/Font"].values()]
    descriptors = [font["/DescendantFonts"][0].get_object()["/FontDescriptor"] for font in fonts]
    assert descriptors
    assert all({"/FontFile2", "/FontFile3"} & each.keys() for each in descriptors)
    assert not any("DejaVu" in each["/FontName"] or "Noto" in each["/FontName"] for each in descriptors)


def test_pages_are_numbered_and_bookmarks_lead_to_their_entries(paper, engine):
    pdf = paper(engine)
    assert pdf.metadata.title == "The road to Euclid's theorem"
    assert all(str(number) in text.split("\n") for number, text in enumerate(pdf.page_texts, 1))
    entries = [mark for mark in pdf.bookmarks() if re.match(r"[A-Z][a-z]+ \d", mark.title)]
    assert len(entries) == 17
    for mark in entries:
        page = pdf.page_texts[pdf.get_destination_page_number(mark)]
        assert "".join(mark.title.split()) in "".join(page.split())


def test_names_are_links_within_the_document(paper, engine):
    inner = [link for link in paper(engine).links() if "/Dest" in link or link["/A"]["/S"] == "/GoTo"]
    assert len(inner) > 40


def test_text_is_copied_as_it_was_written(paper, engine):
    assert "2 ≤ p ∧ ∀ d, d ∣ p → d = 1 ∨ d = p" in paper(engine).text
    assert "Definition 1" in paper(engine).text


def test_long_lines_are_wrapped_and_lose_nothing(corners, prose, engine):
    pdf = prose(engine)
    source = (corners.folder / "Corners" / "Prose.lean").read_text(encoding="utf-8")
    (statement,) = (line for line in source.split("\n") if line.startswith("theorem a_theorem"))
    assert pdf.holds(statement + "…")
    assert pdf.right_edge() <= (210 - 22) * POINTS_PER_MM + 3


def test_a_definition_longer_than_a_page_is_whole(prose, engine):
    assert all(prose(engine).holds(f"let step{n} := step{n - 1} + {n}") for n in range(1, 131))


def test_a_character_with_no_glyph_is_its_code_point(prose, engine):
    assert prose(engine).holds("⟨U+6F22⟩⟨U+5B57⟩ ⟨U+1F600⟩")


def test_only_a_formula_that_cannot_be_set_is_its_source(prose, engine):
    assert prose(engine).holds(r"$\unknownMacro{x}$")
    assert prose(engine).holds(r"$$\frac{1$$")
    assert not prose(engine).holds(r"\sum")
    assert not prose(engine).holds(r"\begin{cases}")


def test_text_stays_text(engine, tmp_path):
    (tmp_path / "secret.txt").write_text("classified")
    secret = (tmp_path / "secret.txt").as_posix()
    texts = [f'#read("{secret}")', f'<link rel=attachment href="{secret}">', "{{ 6 * 7 }}", "@label // a"]
    pdf = typeset(documented("\n\n".join([*texts, f'$\\text{{#read("{secret}")}}$ ![x]({secret})'])), engine)
    assert all(pdf.holds(text) for text in texts)
    assert not pdf.holds("classified")
    assert not pdf.attachments


@pytest.mark.parametrize("levels", [10, 40])
def test_a_wide_table_and_deep_lists_stay_on_the_page(engine, levels):
    table = "|" + "`Some.long.name`|" * 9 + "\n|" + "-|" * 9 + "\n|" + "incomprehensibilities|" * 9
    lists = "".join(f"{'  ' * depth}- level {depth} of a list\n" for depth in range(levels))
    pdf = typeset(documented(f"{table}\n\n{lists}"), engine)
    assert pdf.holds(f"level {levels - 1} of a list")
    assert pdf.right_edge() <= (210 - 22) * POINTS_PER_MM + 3


def test_a_diagram_in_a_docstring_is_made_smaller_and_not_wrapped(engine):
    row = "A " + "-" * 110 + "> B"
    pdf = typeset(documented(f"A map:\n```text\n{row}\n```"), engine)
    assert row in pdf.text
    assert pdf.right_edge() <= (210 - 22) * POINTS_PER_MM + 3


def test_no_name_runs_into_its_location(engine):
    names = [f"name_{'x' * length}" for length in range(0, 90, 6)]
    graph = graph_of(*(declared(name, statement=f"{name} : Nat") for name in names))
    graph.build.modules[0].file = "Some/Module/With/MANY/WORDS.lean"
    pdf = typeset(document_of(graph), engine)
    assert pdf.text.count("WORDS.lean") == len(names)
    assert not pdf.overlaps()


def test_the_settings_are_obeyed(engine):
    graph = graph_of(declared("subject", statement="subject : " + "Nat → " * 60 + "Nat"))
    settings = Settings(paper="letter", margin=40, font_size=12, code_size=12, contents=False)
    pdf = typeset(document_of(graph, settings=settings), engine)
    assert [round(float(side)) for side in pdf.pages[0].mediabox.upper_right] == [612, 792]
    assert 612 - 55 * POINTS_PER_MM < pdf.right_edge() <= 612 - 40 * POINTS_PER_MM + 3
    assert "Contents" not in pdf.text
    assert "Contents" in typeset(document_of(graph), engine).text
