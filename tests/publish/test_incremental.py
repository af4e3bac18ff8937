"""A site that is built from kept pages is the one that a cold build gives."""

import random
import shutil
import subprocess
import sys

import pytest
from PIL import Image

from proofpress.document import entries
from support.agents import post
from support.projects import LeanProject, files_in, proofpress
from support.visualproof import BODY, PROOF, Graph, Site

SOURCES = {
    "Demo.lean": "import Demo.Leaf\nimport Demo.Aside\n",
    "Demo/Base.lean": "/-- See `later`, and $x^2$. -/\ndef base : Nat := 1\n",
    "Demo/Middle.lean": "import Demo.Base\ndef twice := base + base\n",
    "Demo/Leaf.lean": "import Demo.Middle\ntheorem main : twice = twice := rfl\n",
    "Demo/Aside.lean": "def aside := 0\n",
}
EDITS = [
    ("Demo/Base.lean", "Nat :=", "Int :="),
    ("Demo/Leaf.lean", "twice = twice", "twice + base = twice + base"),
    ("Demo/Leaf.lean", "theorem", "def later := 0\ntheorem"),
    ("Demo/Base.lean", ":= 1", ":= sorry"),
]


@pytest.fixture
def builds(empty_cache, tmp_path):
    """Holds a build against one that lacks some of the cache, and gives what it said."""
    cache = empty_cache()

    def build(project, *options, site=None, without=("pages", "contents")):
        site = site or project.folder / "_site"
        said = project.run("build", "--no-pdf", *options, "-o", site).stderr
        aside = [cache / kind for kind in without if (cache / kind).exists()]
        for each in aside:
            each.rename(each.with_suffix(".aside"))
        project.run("build", "--no-pdf", *options, "-o", tmp_path / "cold")
        assert files_in(site) == files_in(tmp_path / "cold")
        shutil.rmtree(tmp_path / "cold")
        for each in aside:
            shutil.rmtree(each, ignore_errors=True)
            each.with_suffix(".aside").rename(each)
        return said

    return build


def test_after_each_edit_of_the_sources(builds, tmp_path):
    project = LeanProject.made(tmp_path / "demo", SOURCES).lake_build()
    project.run("build", "--no-pdf")
    for file, old, new in random.Random(0).sample(EDITS, len(EDITS)):
        builds(project.rewrite(old, new, file=file), without=("pages", "contents", "builds", "readings"))
    said = builds(project.rewrite("def aside", "def new := 1\ndef aside", file="Demo/Aside.lean"))
    assert "Reading modules (1)" in said
    assert "Writing module pages (1)" in said


@pytest.mark.parametrize("seed", range(2))
def test_after_random_edits_of_a_graph(builds, tmp_path, monkeypatch, seed):
    """Names come, go and move, and the pages list so few neighbours that the index holds most."""
    monkeypatch.setattr(entries, "LARGE_PROJECT", 0)
    chance, graph, site = random.Random(seed), Graph(), Site(tmp_path / "review")
    names, modules = [f"{space}name{n}" for space in ("", "Demo.") for n in range(7)], "ABCDEF"
    for step in range(12):
        for name in chance.sample(names, 1 if step else 10):
            if graph.nodes.pop(name, None) is None or chance.random() < 0.6:
                uses = {each: chance.choice([BODY, PROOF]) for each in chance.sample(sorted(graph.nodes), 5)}
                doc = f"See `name{chance.randrange(7)}`."
                graph.add(name, "def", f"Demo.{chance.choice(modules)}", "Nat", uses, doc=doc)
        for each in graph.nodes.values():
            each["uses"] = {k: v for k, v in each["uses"].items() if k in graph.nodes | graph.externals}
        graph.imports = {each["module"]: [] for each in graph.nodes.values()}
        graph.texts = {module: graph.texts.get(module, "") for module in graph.imports}
        builds(site.snapshot(graph), site=tmp_path / "site")


def test_an_unchanged_site_is_not_made_again_and_any_change_is_seen(started, empty_cache):
    empty_cache()
    site = started.folder / "_site"

    def is_made(*options):
        said = started.run("build", "--no-pdf", *options).stderr
        assert ("Gap: no root imports Stray.lean" in said) == (started.folder / "Stray.lean").exists()
        return "Writing" in said

    assert is_made()
    whole = files_in(site)
    for change in (
        lambda: (site / "llms.txt").write_bytes(whole["llms.txt"].swapcase()),
        lambda: next(site.glob("modules/*.md")).unlink(),
        lambda: started.write({"Stray.lean": ""}),
        lambda: started.write({"review/templates/agents/words.md": "Words."}),
        lambda: post(started),
        started.commit,
    ):
        assert not is_made()
        change()
        assert is_made()
        assert files_in(site).keys() >= whole.keys()
    assert is_made("--margin=30")


def test_a_page_that_has_left_the_cache_is_made_again(primes, empty_cache, tmp_path):
    pages = empty_cache() / "pages"
    primes.run("build", "--no-pdf")
    for contents in pages.glob("*-contents"):
        contents.write_bytes(b"damaged")
    primes.run("build", "--no-pdf", "-o", tmp_path / "again")
    assert files_in(tmp_path / "again") == files_in(primes.folder / "_site")


def test_a_first_opinion_writes_only_its_own_page(primes):
    shutil.rmtree(primes.folder / "review/log")
    primes.run("build", "--no-pdf")
    before = {page: page.stat().st_ino for page in primes.folder.glob("_site/modules/*")}
    primes.record("approve", "Primes.Prime")
    assert "Writing module pages (1)" in primes.run("build", "--no-pdf").stderr
    assert {page.stem for page, inode in before.items() if page.stat().st_ino != inode} == {"Primes.Basic"}


def test_after_each_change_of_the_review(builds, primes):
    for each in (*primes.logs(), *(primes.folder / "review/notes").iterdir()):
        each.unlink()
    Image.new("RGB", (9, 9)).save(picture := primes.folder / "a.png")
    place = "--project", primes.folder, "--as=First"
    proofpress("library", "add", picture, "--title=A picture", *place)
    note = '+++\ncluster = "Primes.Sieve"\n+++\nOn a module.'
    changes = [
        lambda: primes.record("comment", "Primes.Prime", "-m", "See `product`.", by="Second"),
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
        from proofpress.publish import document_files, module_files, module_keys
        document_files.WORTH_FORKING = module_files.WORTH_FORKING = module_keys._WORTH_FORKING = 0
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
    assert subprocess.check_output(command, text=True).count("forked\n") == 6 * (sys.platform == "linux")
    empty_cache()
    primes.run("build", "--no-pdf")
    assert files_in(tmp_path / "forked") == files_in(primes.folder / "_site")
