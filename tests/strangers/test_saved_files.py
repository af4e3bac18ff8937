"""A whole review folder, as editors and git leave it."""

import shutil
import unicodedata

import pytest

from proofpress.review.folder import ReviewFolder
from support.projects import LeanProject, files_in

POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 12\n"
FILES = ["proofpress.toml", "views/euclid.toml", "notes/reading.md", "log/sample-a-*"]


def typed_files(project):
    return [
        f for f in (project.folder / "review").rglob("*") if f.suffix in (".toml", ".md", ".jsonl", ".json")
    ]


def test_every_file_saved_on_windows_gives_the_same_site(primes, story):
    for file in typed_files(primes):
        text = unicodedata.normalize("NFD", "\n" + file.read_text("utf-8").rstrip())
        file.write_bytes(("\ufeff" + text.replace("\n", "\r\n")).encode())
    (primes.folder / "review/proofpress.toml").rename(primes.folder / "review/Proofpress.TOML")
    primes.run("build")
    assert files_in(primes.folder / "_site") == files_in(story.folder / "_site")


def test_lone_carriage_returns_end_lines(primes):
    before = primes.document("euclid"), primes.document()
    for file in typed_files(primes):
        if file.suffix in (".toml", ".md"):
            file.write_bytes(file.read_bytes().replace(b"\n", b"\r"))
    assert (primes.document("euclid"), primes.document()) == before


def test_no_note_is_written_that_would_be_refused(primes):
    text, before = "See:\n<<<<<<< HEAD\n", files_in(primes.folder / "review/notes")
    assert "Indent it" in primes.record("note", "-m", text, exit_code=2).stderr
    version = primes.record(
        "post", "--kind=version", "--title=New", "--note=reading", "-m", text
    ).stdout.strip()
    author = ReviewFolder(primes.folder / "review").notes["reading"].by or "Second"
    go = primes.record("post", "--kind=go", "--title=Yes", "--reply-to", version, by=author, exit_code=2)
    assert "Indent it" in go.stderr
    assert files_in(primes.folder / "review/notes") == before


@pytest.mark.parametrize("pattern", FILES)
@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (lambda text: text.encode("utf-16"), ":1: this is not UTF-8 text, but UTF-16. Save"),
        (lambda text: text.encode("utf-16-le"), ":1: this is not UTF-8 text, but UTF-16. Save"),
        (
            lambda text: POINTER.encode(),
            ":1: this is a Git LFS pointer, and not the file. Run `git lfs pull`",
        ),
        (
            lambda text: f"\n<<<<<<< HEAD\n{text}=======\n>>>>>>> b\n".encode(),
            ":2: this is a git conflict marker. ",
        ),
    ],
    ids=["utf-16", "unmarked", "lfs", "conflict"],
)
def test_a_mishap_is_refused_with_its_place_and_remedy(primes, pattern, saved, message):
    (file,) = (primes.folder / "review").glob(pattern)
    file.write_bytes(saved(file.read_text("utf-8")))
    assert f"{file}{message}" in primes.refusal("build")
    assert not (primes.folder / "_site").exists()


@pytest.mark.parametrize(
    "pattern", [*FILES, "builds/*.json", "builds/blobs/*", "log", "views", "builds/blobs"]
)
def test_a_link_out_of_the_review_folder_is_neither_read_nor_written(primes, tmp_path, pattern):
    inside, outside = next((primes.folder / "review").glob(pattern)), tmp_path / "outside"
    outside.mkdir()
    inside.symlink_to(shutil.move(inside, outside))
    before = files_in(outside)
    for command in (["build"], ["approve", "Primes.Prime", "--as=Sample A"]):
        assert str(inside) in primes.refusal(*command)
    assert files_in(outside) == before


def test_a_link_within_the_review_folder_is_followed(primes):
    (primes.folder / "review/views/twin.toml").symlink_to("euclid.toml")
    assert primes.document("twin")["count"] == primes.document("euclid")["count"]


@pytest.mark.parametrize("name", ["../../outside", "/outside", "a/b", ".."])
def test_no_id_leads_out_of_the_review_folder(primes, name):
    before = files_in(primes.folder.parent)
    assert "The id of a note" in primes.refusal("note", "-m", "Text.", "--id", name, "--as=First")
    assert "no view" in primes.refusal("export", name, "-o", "-", "--format=md")
    assert files_in(primes.folder.parent) == before


def test_what_is_said_on_the_way_cannot_move_the_cursor(primes):
    project = LeanProject(primes.folder).write({"review/notes/a.md": '+++\nview = "\\u001b[2J"\n+++\nText.'})
    project.record("comment", "Primes.Prime", "-m", "\x9b2J")
    assert "no view named ⟨U+001B⟩[2J" in project.run("build", "--no-pdf").stderr
    shown = project.run("show", "Primes.Prime", "--json").stdout
    assert "\\u009b2J" in shown
    assert "\x9b" not in shown
