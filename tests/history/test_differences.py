"""`history`, `diff`, `activity`, their pages, and past builds."""

import shutil
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from proofpress.document.differences import text_change
from support.pdfs import Pdf
from support.projects import entries_of, files_in, text_of

ATOM = "{http://www.w3.org/2005/Atom}"


def size_of(folder):
    return sum(map(len, files_in(folder).values()))


def test_each_kind_of_difference(completed):
    completed.rewrite(
        *(":= 5", ":= floor + 5", "def limit", "def floor := 1\ndef limit"),
        *("Twice a pair", "Twice <any> pair", "bumped", "raised"),
        *("0 < limit := by decide", "0 < limit := by simp [limit]"),
        *("instance (priority := low) crossed", "-- instance"),
    )
    diff = completed.answer("diff")
    kinds = ("added", "removed", "changed", "reworded", "proofs", "renamed", "assumptions")
    assert [diff[kind] for kind in kinds] == [
        *(["floor"], ["crossed"], ["limit"], ["double"], ["helper"], [["bumped", "raised"]], [])
    ]
    (target,) = diff["targets"]
    assert (target["entered"], target["left"], target["changed"]) == (["floor"], [], ["limit"])
    text = completed.run("diff").stdout
    assert "def limit : Nat := {+floor ++} 5" in text
    assert "helper" not in text
    assert "helper" in completed.run("diff", "--proofs").stdout
    assert completed.answer("diff", "--target", "double")["changed"] == []
    members = {each["name"]: each for each in completed.status("main")["members"]}
    assert (members["double"]["status"], members["double"]["docstring_changed"]) == ("approved", True)
    assert "docstring changed after approval" in completed.export("md", "--target", "main").decode()

    completed.run("build", "--no-pdf")
    page = files_in(completed.folder / "_site")["history/present.html"].decode()
    assert "Twice <del>a</del><ins>&lt;any&gt;</ins> pair" in page
    assert "<details><summary>Only the proofs of 1 declaration changed" in page


def test_a_proof_that_gains_a_sorry_is_not_collapsed(completed):
    diff = completed.rewrite("0 < limit := by decide", "0 < limit := sorry").answer("diff")
    assert (diff["assumptions"], diff["proofs"]) == (["helper", "main"], [])


def test_since_a_reviewer_last_looked(completed):
    completed.rewrite(":= 5", ":= 6").record("approve", "limit", by="Second")
    completed.rewrite("pair + pair", "pair")
    since = {by: completed.answer("diff", "--target", "main", "--reviewer", by) for by in ("first", "Second")}
    assert (since["first"]["changed"], since["Second"]["changed"]) == (["double", "limit"], ["double"])
    assert since["Second"]["targets"][0]["left"] == ["instAddPair"]
    assert "Did you mean Second?" in completed.refusal("diff", "--reviewer", "Secnd")
    report = completed.export("md", "--target", "main").decode()
    assert "Since First last looked" in report
    assert "Since Second last looked" in report


def test_a_one_line_edit_adds_a_few_kilobytes(example, tmp_path):
    project = example.copy(tmp_path / "site")
    before = size_of(project.folder / "review" / "builds")
    project.rewrite("is at least $2$", "is $2$ or more", file="Primes/Basic.lean").run("keep")
    assert 0 < size_of(project.folder / "review" / "builds") - before < 8_000


def test_the_history_is_the_same_whatever_the_cache_holds(story, tmp_path, empty_cache):
    empty_cache()
    story.run("build", "-o", tmp_path / "cold")
    assert files_in(tmp_path / "cold") == files_in(story.folder / "_site")


def test_the_example_tells_its_story(story):
    third, second, first = story.answer("history")["builds"]
    assert (first["diff"], second["diff"]["changed"]) == (None, ["Primes.HasRationalSqrt"])
    assert third["diff"]["renamed"] == [["Primes.prod", "Primes.product"]]
    assert story.status("Primes.sqrt_irrational")["complete"]
    assert story.statuses("Primes.fundamental")["Primes.fundamental"] == "stale"
    assert story.answer("diff", first["id"][:6], second["id"])["changed"] == ["Primes.HasRationalSqrt"]
    assert story.answer("diff", third["id"], first["id"])["renamed"] == [["Primes.product", "Primes.prod"]]
    events = story.answer("activity", "Primes.prod")["events"]
    assert [event["who"] for event in events] == ["build", "person"]
    assert {event["by"] for event in story.answer("activity", "--by", "agents")["events"]} == {"Sample agent"}
    site = files_in(story.folder / "_site")
    assert Pdf(site["targets/Primes.fundamental.pdf"]).holds("approved under the name Primes.prod")
    page = site["targets/Primes.sqrt_irrational.html"].decode()
    for words in ("What was judged", "Source, since their comment", "publisher's own check", "verify --site"):
        assert words in page


def test_a_past_build_is_printed_without_lean(story, tmp_path, monkeypatch):
    first = story.answer("history")["builds"][-1]["id"]
    project = story.copy(tmp_path / "site")
    shutil.rmtree(project.folder / "_site")
    view = 'scope = "decl(Primes.product, Primes.HasRationalSqrt)"\nbuild = '
    project.write(
        {"review/views/then.toml": f'{view}"{first[:8]}"', "review/views/never.toml": f'{view}"ffff"'}
    )
    monkeypatch.setenv("PATH", str(tmp_path))
    document = project.document("then")
    assert document["head"]["past"]["snapshot"] == first
    entries = entries_of(document)
    assert text_of(entries["Primes.HasRationalSqrt"]["code"]).endswith("∃ a : Nat, a ^ 2 = n")
    assert set(entries) == {"Primes.prod", "Primes.HasRationalSqrt"}
    assert "view never: It is kept at the build ffff" in project.run("build", "--no-pdf").stderr
    assert files_in(project.folder / "_site")["views/then.json"] == project.export("json", "then")
    report = project.document("--version", first, "--target", "Primes.sqrt_irrational")["report"]
    assert report["state"] == "disputed"


def test_history_needs_no_compiled_project(completed):
    completed.rewrite(":= 5", ":= 6").run("keep")
    result = completed.edit("Demo.lean", ":= 6", ":= 7").run("diff")
    assert "[-5-]{+6+}" in result.stdout
    assert "not compiled as it stands" in result.stderr


def test_the_feed_is_atom_and_holds_comments_as_text(completed):
    completed.record("comment", "limit", "-m", "]]> <b>&amp;\x01\uffff", by="A & <B>")
    completed.run("build", "--no-pdf")
    feed = ElementTree.fromstring(files_in(completed.folder / "_site")["history/feed.xml"])
    entries = feed.findall(f"{ATOM}entry")
    assert len({entry.findtext(f"{ATOM}id") for entry in entries}) == len(entries) == 10
    assert feed.findtext(f"{ATOM}updated") == entries[0].findtext(f"{ATOM}updated")
    assert entries[0].findtext(f"{ATOM}author/{ATOM}name") == "A & <B>"
    assert "]]> <b>&" in entries[0].findtext(f"{ATOM}content")


@pytest.mark.parametrize("scripts", [False, True])
def test_the_activity_page_filters(browser, story, scripts):
    page = browser.new_page(java_script_enabled=scripts)
    page.goto((story.folder / "_site/history/activity.html").as_uri())
    shown = page.locator(".events > li:visible")
    expect(shown).to_have_count(19)
    page.get_by_label("agents").check()
    expect(shown).to_have_count(2)
    page.get_by_label("people").check()
    expect(shown).to_have_count(14)
    expect(page.get_by_label("Declaration")).to_be_visible(visible=scripts)
    if scripts:
        page.get_by_label("Declaration").fill("Primes.HasRationalSqrt")
        expect(shown).to_have_count(2)
        address = page.url
        page = browser.new_page()
        page.goto(address)
        expect(page.locator(".events > li:visible")).to_have_count(4)


texts = st.lists(st.sampled_from(["a", "b", "(", "<", " ", "  ", "\n", '"', "--"]), max_size=12).map("".join)


@given(texts, texts)
def test_a_difference_holds_both_sides_whole(old, new):
    def side(kind, lines):
        return "".join(
            "".join(text.split()) for line in lines for each, text in line if each in ("same", kind)
        )

    old, new = (f"x {text.replace(chr(10), ' ')} {end}" for text, end in ((old, "y"), (new, "z")))
    lines = text_change("Source", old, new).lines
    assert (side("removed", lines), side("added", lines)) == ("".join(old.split()), "".join(new.split()))
