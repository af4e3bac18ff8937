"""Notes and the library, from the command line to each format."""

import io

import pytest
from PIL import Image
from pypdf import PdfReader

from proofpress.base.digest import digest
from proofpress.document.compose import Composer
from proofpress.document.model import Entry, Figure, Note, Section, in_reading_order
from proofpress.document.scope import scope_of
from proofpress.document.view import Prose, View
from proofpress.publish.shelf import Shelf
from support.graphs import declared, graph_of
from support.pdfs import Pdf
from support.projects import entries_of, files_in, proofpress

GRAPH = graph_of(declared("A.B.low"), declared("A.B.high", ["A.B.low"]), declared("C.other"))
NOTES = {
    "loose": Prose(text="x"),
    "on-low": Prose(declaration="A.B.low", text="x"),
    "between": Prose(cluster="A.B", at=(0, 0), text="x"),
    "merged": Prose(cluster="A", text="x"),
    "gone": Prose(declaration="A.gone", text="x"),
    "mine": Prose(view="mine", text="x"),
}


def outline(view_id, scope, **arrangement):
    held = scope_of(GRAPH, view_id, View(scope=scope, **arrangement))
    document = Composer(GRAPH, notes=NOTES).view_document(held)
    parts = [part for _, part in in_reading_order(document.items)]
    ids = [
        [part.id, *(n.id for n in getattr(part, "notes", ()))]
        for part in parts
        if isinstance(part, Entry | Note | Section)
    ]
    return " ".join(each.removeprefix("note:") for group in ids for each in group), document.gaps


def test_where_each_note_stands():
    order, (gap,) = outline("project", "all")
    assert order == "loose gone section:A.B merged A.B.low on-low between A.B.high section:C C.other"
    assert "on A.gone, which is not here" in gap
    assert outline("mine", "ns(C)") == ("mine section:C C.other", [])
    assert outline("other", "ns(A)", hide=("A.B",)) == ("between merged A.B.low on-low A.B.high", [])


def test_a_note_is_written_followed_through_a_rename_and_waits_when_lost(started):
    started.record("note", "limit", "-m", "Not `double`, nor `nothing`: $x^2$ <b>", "--id", "why")
    assert "there already" in started.record("note", "-m", "x", "--id", "why", exit_code=2).stderr
    assert "up to 100 letters" in started.record("note", "-m", "x", "--id", "../x", exit_code=2).stderr
    started.rewrite("limit", "bound").run("build")
    (note,) = entries_of(started.document())["bound"]["notes"]
    assert [each.get("id") for each in note["text"][0]["inl"] if each["t"] in ("decl", "code")] == [
        "double",
        None,
    ]
    site = files_in(started.folder / "_site")
    for path in ("views/project.html", "modules/Demo.html", "targets/main.html"):
        assert b"&lt;b&gt;" in site[path]
    assert Pdf(site["views/project.pdf"]).holds("Not double")
    assert b'class="remark"' in site["views/project.svg"]
    assert started.rewrite("bound", "cap", ":= 5", ":= 6").answer("lost")["lost"][0]["notes"] == ["why"]


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ('\ufeff\r\n+++ \r\nDeclaration = "limit"\r\n+++\r\nWords.', None),
        ('---\ndeclaration = "limit"\n---\nWords.\n', None),
        ('+++\n\ndeclaraton = "limit"\n+++\nWords.', "a.md:3: unknown key declaraton. Did you mean"),
        ('+++\ndeclaration = "limit"\nWords.', "never closed"),
    ],
)
def test_a_note_as_people_type_it(started, text, error):
    started.write({"review/notes/a.md": text})
    assert (
        error in started.refusal("build")
        if error
        else "Words." in str(entries_of(started.document())["limit"])
    )


def test_a_note_of_a_view_that_is_gone_is_a_gap_and_one_on_a_module_is_on_its_page(started):
    started.write({"review/notes/a.md": '+++\nview = "gone"\n+++\nWords.'})
    started.record("note", "--cluster", "Demo", "-m", "On the module.", "--id", "by-Secretname")
    assert "the note a is not shown" in started.run("build", "--no-pdf").stderr
    assert b"On the module." in files_in(started.folder / "_site")["modules/Demo.html"]
    started.run("build", "--no-pdf", "--anonymous")
    assert b"Secretname" not in b"".join(files_in(started.folder / "_site").values())


@pytest.mark.parametrize(
    ("mode", "size", "colour"),
    [("RGB", (4000, 1), (128,) * 3), ("L", (1, 9000), 128), ("I;16", (9, 9), 128 * 257)],
)
def test_an_unusual_image_keeps_its_shade(tmp_path, mode, size, colour):
    Image.new(mode, size, colour).save(data := io.BytesIO(), "png")
    (tmp_path / digest(data.getvalue())).write_bytes(data.getvalue())
    picture = Shelf(tmp_path).picture(Figure(1, digest(data.getvalue()), []))
    assert Image.open(io.BytesIO(picture.data)).getpixel((0, 0)) == (128, 128, 128, 255)


@pytest.fixture
def shelved(started, tmp_path):
    """With a paper of two pages, the second red in its lower half, and a photograph."""
    pages = [Image.new("RGB", (400, 600), "white") for _ in range(2)]
    pages[1].paste("red", (0, 300, 400, 600))
    pages[0].save(tmp_path / "paper.pdf", save_all=True, append_images=pages[1:], author="Paperauthor")
    Image.new("RGB", (90, 60), "blue").save(tmp_path / "photo.jpg", comment="Secretcomment")

    def library(command, *arguments, **options):
        return proofpress("library", command, "-p", started.folder, "--as", "First", *arguments, **options)

    library(
        "add",
        tmp_path / "paper.pdf",
        "--title",
        "On <pairs>",
        "--link",
        "main",
        "--label",
        "Theorem 1.10",
        "--page",
        1,
    )
    library("link", "On <pairs>", "limit", "--label", "Lemma 1.2", "--page", 2, "--region", "0,0.6,1,0.8")
    library("add", tmp_path / "photo.jpg")
    started.record("note", "--file", "photo", "-m", "A picture.")
    return started, library


@pytest.mark.parametrize("engine", ["typst", "weasyprint"])
def test_figures_references_and_the_table_of_labels_are_set(shelved, engine):
    data = shelved[0].export("pdf", "--engine", engine)
    pdf = Pdf(data)
    for words in (
        "photo [1].",
        "Lemma 1.2 in [2], page 2.",
        "See Theorem 1.10 in [2], page 1.",
        "[2] On <pairs>.",
    ):
        assert pdf.holds(words)
    assert pdf.holds("[2] Lemma 1.2 2 limit [2] Theorem 1.10 1 main")
    images = [each.image.convert("RGB") for page in PdfReader(io.BytesIO(data)).pages for each in page.images]
    colours = {tuple(channel > 128 for channel in image.getpixel((2, 2))) for image in images}
    assert colours == {(False, False, True), (True, False, False)}


def test_a_paper_is_copied_only_when_it_is_marked_and_never_into_an_anonymous_site(shelved, tmp_path):
    project, library = shelved
    paper = (tmp_path / "paper.pdf").read_bytes()

    def site(*options):
        project.run("build", "--no-pdf", *options)
        return files_in(project.folder / "_site")

    files = site()
    assert paper not in files.values()
    assert len([path for path in files if "figure-" in path]) == 2
    assert b"Secretcomment" not in b"".join(files.values())
    assert (
        "Only a person" in library("add", tmp_path / "paper.pdf", "--publish", "--agent", exit_code=2).stderr
    )
    library("add", tmp_path / "paper.pdf", "--publish")
    files = site()
    (copy,) = [path for path, data in files.items() if data == paper]
    assert f'href="../{copy}"'.encode() in files["views/project.html"]
    project.run("verify", "--site", project.folder / "_site")
    files = site("--anonymous")
    assert not any(b"pairs" in data or "figure-" in path or data == paper for path, data in files.items())


def test_links_follow_renames_and_a_missing_file_is_a_gap(shelved, tmp_path):
    project, library = shelved
    assert "has no page 3" in library("link", "On <pairs>", "limit", "--page", 3, exit_code=2).stderr
    assert "cannot be read as a PDF" in library("add", project.folder / "Demo.lean", exit_code=2).stderr
    assert entries_of(project.rewrite("limit", "bound").document())["bound"]["figures"][0]["page"] == 2
    library("link", "On <pairs>", "main", "--off")
    for file in (project.folder / "review/library").iterdir():
        file.write_text("version https://git-lfs.github.com/spec/v1")
    document = project.document()
    assert "papers" not in entries_of(document)["main"]
    assert [gap.partition(" for ")[0] for gap in document["gaps"]] == [
        "The figure from [1]",
        "The figure from [2]",
    ]
    assert "library/" in project.run("verify", exit_code=1).stdout
