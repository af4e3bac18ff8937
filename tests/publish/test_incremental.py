"""A site that is built from kept pages is the one that a cold build gives."""

import random
import shutil
import subprocess
import sys

import pytest
from PIL import Image

from support.agents import post
from support.projects import LeanProject, files_in, proofpress

SOURCES = {
    "Demo.lean": "import Demo.Middle\ntheorem main : twice = twice := rfl\n",
    "Demo/Base.lean": "/-- See `later`, and $x^2$. -/\ndef base : Nat := 1\n",
    "Demo/Middle.lean": "import Demo.Base\ndef twice := base + base\n",
}
EDITS = [
    ("Demo/Base.lean", "Nat :=", "Int :="),
    ("Demo.lean", "twice = twice", "twice + base = twice + base"),
    ("Demo.lean", "theorem", "def later := 0\ntheorem"),
    ("Demo/Base.lean", ":= 1", ":= sorry"),
]


@pytest.fixture
def builds(empty_cache, tmp_path):
    """Holds a build against one with no kept page, and gives what it said."""
    pages = empty_cache() / "pages"

    def build(project, *options):
        said = project.run("build", "--no-pdf", *options).stderr
        pages.rename(aside := pages.with_name("aside"))
        project.run("build", "--no-pdf", *options, "-o", tmp_path / "cold")
        assert files_in(project.folder / "_site") == files_in(tmp_path / "cold")
        shutil.rmtree(tmp_path / "cold")
        shutil.rmtree(pages, ignore_errors=True)
        aside.rename(pages)
        return said

    return build


def test_after_each_edit_of_the_sources(builds, tmp_path):
    project = LeanProject.made(tmp_path / "demo", SOURCES).lake_build()
    builds(project)
    assert "Writing module pages" not in builds(project)
    for file, old, new in random.Random(0).sample(EDITS, len(EDITS)):
        builds(project.rewrite(old, new, file=file))
    assert "Writing module pages (1)" in builds(project.rewrite(":= 0", ":= 2"))


def test_after_each_change_of_the_review(builds, primes):
    # Each is on a module of which nothing was said.
    for each in (*primes.logs(), *(primes.folder / "review/notes").iterdir()):
        each.unlink()
    Image.new("RGB", (9, 9)).save(picture := primes.folder / "a.png")
    place = "--project", primes.folder, "--as=First"
    proofpress("library", "add", picture, "--title=A picture", *place)
    note = '+++\ncluster = "Primes.Sieve"\n+++\nOn a module.'
    changes = [
        lambda: primes.record("approve", "Primes.Prime"),
        lambda: primes.record("request", "Primes.unbounded", "-m", "Why?"),
        lambda: post(primes, "--fingerprint=lean.decl:Primes.product"),
        lambda: primes.record("note", "Primes.HasRationalSqrt", "-m", "On a declaration."),
        lambda: primes.write({"review/notes/sieve.md": note}),
        lambda: proofpress("library", "link", "A picture", "Primes.leastFactor", *place),
        lambda: primes.record("trust", "Primes.Basic"),
        lambda: primes.edit("review/proofpress.toml", "sample data", "an example"),
        lambda: primes.write({"review/templates/module.html": "{{ document.head.fingerprint }}"}),
    ]
    builds(primes)
    for change in random.Random(0).sample(changes[:-1], len(changes) - 1):
        change()
        builds(primes)
    builds(primes, "--anonymous")
    changes[-1]()
    builds(primes)


def test_forks_write_what_one_process_does(primes, empty_cache, tmp_path):
    program = """if True:
        import os, sys
        from proofpress.cli.main import main
        from proofpress.publish import module_files
        module_files.WORTH_FORKING = 0
        os.sched_getaffinity = lambda _: {0, 1}
        os.register_at_fork(before=lambda: print("forked"))
        main(sys.argv[1:])"""
    empty_cache()
    command = [
        sys.executable,
        "-c",
        program,
        "build",
        "--no-pdf",
        "-p",
        primes.folder,
        "-o",
        tmp_path / "forked",
    ]
    assert subprocess.check_output(command, text=True).count("forked\n") == 2 * (sys.platform == "linux")
    empty_cache()
    primes.run("build", "--no-pdf")
    assert files_in(tmp_path / "forked") == files_in(primes.folder / "_site")
