"""Kept builds, and building from one where there is no Lean."""

import json
import shutil

import pytest

from proofpress.review.kept import KeptBuilds
from support.pdfs import Pdf
from support.projects import EXAMPLE, LeanProject, entries_of, files_in, text_of

SOURCES = {
    "Demo.lean": "import Demo.Base\ntheorem main : base = base := rfl\n",
    "Demo/Base.lean": "def base : Fin 9 := ⟨1, by decide⟩\n",
}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    project = LeanProject.made(tmp_path_factory.mktemp("kept"), SOURCES).lake_build()
    project.commit()
    project.run("keep")
    project.commit()
    return project


@pytest.fixture
def compiled(original, tmp_path):
    return LeanProject(shutil.copytree(original.folder, tmp_path / "compiled"))


@pytest.fixture
def clone(original, tmp_path):
    return LeanProject.copied(original.folder, tmp_path / "clone")


def edit_and_keep(project, number):
    project.write({"Demo/Base.lean": f"def base : Fin 9 := ⟨{number}, by decide⟩\n"}).lake_build()
    return project.run("keep").stdout.strip()


def base_in(document):
    return text_of(entries_of(document)["base"]["code"]).removeprefix("def base : Fin 9 := ")


def test_the_example_builds_without_lean(tmp_path, monkeypatch):
    project = LeanProject.copied(EXAMPLE, tmp_path / "site")
    with monkeypatch.context() as patch:
        patch.setenv("PATH", str(tmp_path))
        project.run("build")
    site = files_in(project.folder / "_site")
    assert b"This comes from the build kept on" in site["index.html"]
    assert Pdf(site["views/statements.pdf"]).holds("Theorem 8 Primes.sqrt_irrational")
    assert all(b"model-written sample data" in data for path, data in site.items() if path.endswith(".html"))
    assert not any(b"does not hold that form" in data for data in site.values())
    assert not any(b"Gap." in data for data in site.values())


def test_the_example_keeps_what_lean_reads_today(example):
    kept = example.document("--version", example.graph.build.id)
    assert kept["items"] == example.document()["items"]
    report = ("--target", "Primes.fundamental")
    assert (
        example.document("--version", example.graph.build.id, *report)["items"]
        == example.document(*report)["items"]
    )
    assert 40 <= kept["count"]["declarations"] <= 60


def test_keeping_twice_adds_nothing(compiled):
    assert "kept already" in compiled.run("keep").stderr
    assert compiled.git("status", "--porcelain") == ""


def test_a_kept_build_stands_in_for_one_that_is_not_compiled(original, clone):
    clone.write({name: text.replace("\n", "\r\n") for name, text in SOURCES.items()})
    assert clone.document()["items"] == original.document()["items"]
    assert "from the build kept on" in clone.run("query", "all").stderr


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ("Demo/Base.lean", "Demo/Base.lean has changed"),
        ("lean-toolchain", "lean-toolchain has changed"),
        ("lakefile.toml", "lakefile.toml has changed"),
        ("lake-manifest.json", "lake-manifest.json has changed"),
        ("Demo/New.lean", "source files were added or removed"),
    ],
)
def test_a_kept_build_of_other_files_is_refused(clone, file, cause):
    changed = clone.edit(file, '"demo"', '"other"') if file == "lakefile.toml" else clone.write({file: "{}"})
    message = changed.refusal("build")
    assert cause in message
    assert "lake build" in message
    assert not (clone.folder / "_site").exists()


def test_a_kept_build_never_hides_that_the_compiled_one_is_out_of_date(compiled):
    compiled.write({"Demo/Base.lean": "def base := 2\n"}).lake_build().write(SOURCES)
    assert "Demo/Base.lean has changed" in compiled.refusal()


def test_an_older_build_is_found_by_its_id_and_by_its_files(original, compiled):
    second = edit_and_keep(compiled, 2)
    assert base_in(compiled.document("--version", original.graph.build.id[:8])) == "⟨1, …⟩"
    assert base_in(compiled.document("--version", second)) == "⟨2, …⟩"
    assert "No kept build begins with xyz" in compiled.refusal("export", "-o", "a.md", "--version", "xyz")
    shutil.rmtree(compiled.folder / ".lake")
    assert base_in(compiled.write(SOURCES).document()) == "⟨1, …⟩"


def test_branches_that_each_keep_a_build_merge(compiled):
    compiled.git("switch", "--create", "side")
    side = edit_and_keep(compiled, 2)
    compiled.write(SOURCES).commit()
    compiled.git("switch", "main")
    main = edit_and_keep(compiled, 3)
    compiled.commit()
    compiled.git("merge", "--no-edit", "side")
    last = edit_and_keep(compiled, 4)
    records = KeptBuilds(compiled.folder / "review").records
    newest = next(iter(records.values()))
    assert newest.id == last
    assert {records[name].id for name in newest.predecessors} == {side, main}


def test_a_damaged_blob_is_named_and_keeping_again_mends_it(compiled):
    for blob in (compiled.folder / "review" / "builds" / "blobs").iterdir():
        blob.write_bytes(blob.read_bytes()[:-20])
    version = ("--version", compiled.graph.build.id)
    assert ".json.bz2 is missing or damaged" in compiled.refusal("export", "-o", "a.md", *version)
    compiled.run("keep")
    assert base_in(compiled.document(*version)) == "⟨1, …⟩"


def test_a_record_from_the_future_is_refused(clone):
    (record,) = (clone.folder / "review" / "builds").glob("*.json")
    record.write_text(json.dumps({"version": 2}))
    assert "format version 2" in clone.refusal()
