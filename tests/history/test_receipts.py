"""`verify`, on whole records and on damaged ones."""

import json
import re
import shutil
from pathlib import Path

import msgspec
import pytest

from proofpress import api
from proofpress.base.digest import digest_of
from proofpress.document.receipts import GAPS
from proofpress.graph.library import KeptLibrary
from proofpress.graph.model import ModuleProofs, Proof, build_id
from proofpress.graph.records import Author, Opinion
from proofpress.lean.assembled import load_modules, store_modules
from proofpress.review.kept import Details
from proofpress.review.logs import read_logs, writing
from support.pdfs import Pdf
from support.projects import EXAMPLE, REPOSITORY, LeanProject, files_in


def flip(file, at=None):
    data = bytearray(file.read_bytes())
    data[len(data) // 2 if at is None else at] ^= 1
    file.write_bytes(data)


def damaged(project, *arguments):
    items = project.answer("verify", *arguments, exit_code=1)["items"]
    return {each["what"]: each["why"] for each in items if each["badge"] == "damaged"}


def badges(project, name, **options):
    items = project.answer("verify", **options)["items"]
    return {e["what"].rpartition(": ")[2]: e["badge"] for e in items if f"of Other on {name}:" in e["what"]}


def append_like(project, name, edit):
    """A record with a good id, as a faulty tool would write it."""
    review = project.folder / "review"
    model = next(r for r in read_logs(review).records if isinstance(r, Opinion) and r.name == name)
    with writing(review, Author("Other")) as log:
        log.speak_of(model.build, [])
        log.append(msgspec.structs.replace(model, id="", **edit(model)))


def test_the_example_is_verified_field_by_field_without_lean(tmp_path, monkeypatch):
    """This fails when printing changes without new RULES."""
    monkeypatch.setenv("PATH", str(tmp_path))
    result = api.verify(api.Project(EXAMPLE))
    assert result.passed
    assert {item.badge for item in result.items} == {"verified"}
    assert len(result.items) == 3 + 12 * 6


def test_the_documented_example_runs(monkeypatch, capsys):
    code = re.search(r"```python\n(.*?)```", (REPOSITORY / "docs/python.md").read_text("utf-8"), re.DOTALL)[1]
    monkeypatch.chdir(REPOSITORY)
    exec(code, {})
    assert capsys.readouterr().out == "[('Primes.prod', 'Primes.product')]\n"


GOOD = dict.fromkeys(["version", "source", "statement", "docstring", "uses"], "verified") | {
    "context": "not-on-record"
}
REBUILT = dict.fromkeys(("source", "statement", "docstring", "uses"), "reconstructed")


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (lambda o: {}, {}),
        (lambda o: {"receipt": None}, REBUILT),
        (lambda o: {"receipt": {"rules": 99, "more": 1}}, REBUILT),
        (lambda o: {"receipt": o.receipt | {"source": "0" * 64}}, {"source": "damaged"}),
        (lambda o: {"receipt": o.receipt | {"context": "0" * 64}}, {"context": "damaged"}),
        (
            lambda o: {"receipt": {k: v for k, v in o.receipt.items() if k != "docstring"}},
            {"docstring": "damaged"},
        ),
        (
            lambda o: {"judged": msgspec.structs.replace(o.judged, doc="Other words.")},
            {"docstring": "damaged"},
        ),
        (lambda o: {"version": "0" * 64}, {"version": "damaged"}),
        (lambda o: {"receipt": [1]}, dict.fromkeys(GOOD, "damaged")),
        (lambda o: {"receipt": o.receipt | {"uses": "xyz"}}, dict.fromkeys(GOOD, "damaged")),
    ],
    ids=[
        "whole",
        "none",
        "rules",
        "differs",
        "invented",
        "unseen",
        "misquoted",
        "version",
        "list",
        "no-hash",
    ],
)
def test_each_field_gets_one_badge(completed, edit, expected):
    append_like(completed, "double", edit)
    is_damaged = "damaged" in expected.values()
    assert badges(completed, "double", exit_code=int(is_damaged)) == GOOD | expected
    assert ("Damaged" in completed.export("html", "--target", "main").decode()) == is_damaged


def test_a_version_by_another_recipe_is_incomparable_and_never_equal(started):
    started.record("approve", "limit")
    append_like(started, "limit", lambda opinion: {"recipe": 0})
    started.record("withdraw", "limit")
    assert started.statuses("main")["limit"] == "stale"
    assert "approved an incomparable version" in started.run("show", "limit").stdout


def test_a_flipped_byte_in_a_log(completed):
    flip(completed.logs()[-1])
    (what,) = damaged(completed)
    assert re.match(r"log/first-\w+\.jsonl:\d+: ", what)
    assert "Gap: log/first" in completed.run("build", "--no-pdf").stderr


def test_a_flipped_byte_in_any_file_of_a_kept_build(completed):
    completed.rewrite("limit", "bound").run("build", "--no-pdf")
    files = [file for file in sorted((completed.folder / "review" / "builds").rglob("*")) if file.is_file()]
    assert len(files) > 8
    for file in files:
        for at in (None, -2):
            flip(file, at)
            assert any(file.name in what for what in damaged(completed)), file
            flip(file, at)
    completed.run("verify")

    for file in (files[0], max(files[1:], key=lambda file: file.stat().st_size)):
        flip(file)
        assert f"{file.name} is missing or damaged" in completed.run("build", "--no-pdf").stderr
        assert b">Damaged<" in files_in(completed.folder / "_site")["targets/main.html"]
        flip(file)


def test_a_site_is_verified_in_another_clone_and_every_altered_file_is_named(completed, tmp_path):
    site = tmp_path / "downloaded"
    completed.run("build", "-o", site, "--paper", "letter")
    receipt = json.loads((site / "receipt.json").read_bytes())
    assert receipt["fingerprint"] in (site / "index.html").read_text("utf-8")
    completed.git("clone", ".", tmp_path / "clone")
    referee = LeanProject(tmp_path / "clone")
    assert "lake build" in referee.refusal("verify", "--site", site)
    items = referee.lake_build().answer("verify", "--site", site)["items"]
    verified = {each["what"] for each in items if each["badge"] == "verified"}
    assert verified >= {"site: commit", "site: review", *receipt["files"]}

    flip(site / "targets/main.html")
    flip(site / "targets/main.pdf")
    (site / "modules/Demo.html").unlink()
    (site / "extra.html").write_text("More.")
    # The publisher's receipt vouches for nothing.
    (site / "views/project.md").write_text("All is well.")
    receipt["files"]["views/project.md"] = digest_of("All is well.")
    (site / "receipt.json").write_text(json.dumps(receipt))
    changed = ("targets/main.html", "targets/main.pdf", "views/project.md", "receipt.json")
    assert damaged(referee, "--site", site) == dict.fromkeys(changed, GAPS["changed"]) | {
        "modules/Demo.html": GAPS["removed"],
        "extra.html": GAPS["added"],
    }


def test_a_site_of_another_review_or_with_no_receipt(completed):
    site = completed.folder / "_site"
    completed.run("build")
    (site / "receipt.json").rename(completed.folder / "receipt.json")
    items = completed.answer("verify", "--site", site, exit_code=1)["items"]
    assert {"what": "index.html", "badge": "reconstructed", "why": GAPS["no-receipt"]} in items
    (completed.folder / "receipt.json").rename(site / "receipt.json")
    completed.record("comment", "limit", "-m", "No.", by="Second")
    assert {"site: review", "targets/main.html"} <= damaged(completed, "--site", site).keys()


def test_a_site_that_came_from_a_kept_build_is_verified_against_lean(example, tmp_path):
    LeanProject.copied(EXAMPLE, tmp_path / "site").run("build", "--no-pdf", "--anonymous")
    example.run("verify", "--site", tmp_path / "site" / "_site")


def test_a_site_made_without_lean_names_the_commit_that_holds_its_review(completed, tmp_path):
    completed.git("clone", ".", tmp_path / "clone")
    clone = LeanProject(tmp_path / "clone")
    assert "uncommitted" not in clone.run("build", "--no-pdf").stderr
    assert completed.git("rev-parse", "HEAD").encode() in files_in(clone.folder / "_site")["index.html"]
    completed.run("verify", "--site", clone.folder / "_site")
    clone.record("approve", "helper")
    assert "uncommitted changes" in clone.run("build", "--no-pdf").stderr


def test_what_stands_where_a_file_should_is_damage(completed):
    (completed.folder / "review/log/x-0.jsonl").mkdir()
    (completed.folder / "review/builds/abc-def.json").symlink_to("nowhere")
    assert [what.partition(":")[0] for what in damaged(completed)] == ["log/x-0.jsonl", "builds/abc-def.json"]
    completed.run("build", "--no-pdf")


def test_there_must_be_something_to_verify(completed, tmp_path):
    project = api.Project(completed.folder)
    for call in (
        lambda: api.verify(api.Project(tmp_path)),
        lambda: api.verify(api.Project(completed.folder, tmp_path / "typo")),
        lambda: api.verify_site(project, tmp_path / "typo"),
        lambda: api.verify_document(project, tmp_path),
    ):
        with pytest.raises(api.InputError, match="There is no"):
            call()


def test_an_anonymous_history_holds_no_name_or_commit_of_the_past(started):
    first = started.git("rev-parse", "HEAD")
    started.rewrite(
        "structure Pair", "-- Authors: Oldauthor\nstructure Pair", "Twice a pair", "Oldauthor, Lostname"
    )
    started.record("approve", "double", "-m", f"Read at {first[:7]}.")
    started.write({"review/log/x-0.jsonl": '{"by":"Lostname"'}).commit()
    started.rewrite("-- Authors: Oldauthor\n", "", "Oldauthor, Lostname", "Twice a pair")

    def leaks(*flags):
        started.run("build", "--no-pdf", *flags)
        site = b"".join(files_in(started.folder / "_site").values())
        secrets = ["Oldauthor", "Lostname", first[:7], read_logs(started.folder / "review").records[-1].id]
        return [secret.encode() in site for secret in secrets]

    assert (leaks(), leaks("--anonymous")) == ([True] * 4, [False] * 4)


def test_the_cache_is_not_believed(completed, empty_cache):
    folder = empty_cache()
    completed.run("query", "all")
    (entry,) = (folder / "builds").iterdir()
    digests, modules = load_modules(entry.name)
    next(each for each in modules[-1].declarations if each.name == "double").doc = "Thrice a pair."
    store_modules(entry.name, digests, modules)
    completed.run("build", "--no-pdf")
    assert "modules/Demo.html" in damaged(completed, "--site", completed.folder / "_site")


@pytest.mark.parametrize("gap", ["other-graph", "other-details"])
def test_a_kept_build_that_claims_these_sources_falsely_is_named(completed, gap):
    project = api.Project(completed.folder)
    build, proofs = project.compiled().graph.build, {}
    if gap == "other-graph":
        next(each for each in build.modules[-1].declarations if each.name == "main").uses.pop("limit")
        build.id = build_id(map(digest_of, build.modules), build.libraries)
    else:
        proofs = {"Demo": ModuleProofs([Proof((20, 40))])}
    project.kept.keep(build, Details(proofs, {}, KeptLibrary()), project.inputs(), project.standing.trust)
    completed.run("verify")
    completed.run("build", "--no-pdf")
    assert damaged(completed, "--site", completed.folder / "_site") == {
        f"builds/{project.kept.newest[0]}.json: graph": GAPS[gap]
    }


def test_a_kept_build_that_is_no_graph_is_damaged_and_stops_nothing(completed):
    project = api.Project(completed.folder)
    build = project.compiled().graph.build
    del build.modules[0]
    build.id = build_id(map(digest_of, build.modules), build.libraries)
    project.kept.keep(build, Details({}, {}, KeptLibrary()), project.inputs(), project.standing.trust)
    assert "refers to what it does not hold" in completed.run("build", "--no-pdf").stderr
    assert len(damaged(completed, "--site", completed.folder / "_site")) == 1


def test_builds_kept_under_other_trust_are_no_false_claim(completed):
    completed.record("trust", "Pair")
    completed.record("approve", "helper")
    completed.run("build", "--no-pdf")
    completed.run("verify", "--site", completed.folder / "_site")


@pytest.mark.parametrize(
    "request_",
    [
        ["a.pdf", "--target", "main"],
        ["b.pdf", "--engine", "weasyprint", "--font-size", "10"],
        ["c.md", "--scope", "tcb(double)"],
        ["d.html", "--target", "main", "--anonymous"],
        ["e.json"],
    ],
    ids=lambda request: request[0],
)
def test_a_document_prints_its_fingerprint_and_is_verified(completed, tmp_path, request_):
    file, options = tmp_path / request_[0], request_[1:]
    completed.run("export", "-o", file, *options)
    fingerprint = completed.document(*options)["receipt"]["fingerprint"]
    data = file.read_bytes()
    assert Pdf(data).holds(fingerprint) if file.suffix == ".pdf" else fingerprint.encode() in data
    completed.run("verify", "--document", file)
    flip(file, 200 if file.suffix == ".json" else None)
    assert any(what.startswith(file.name) for what in damaged(completed, "--document", file))


def test_a_document_of_an_earlier_build_is_verified_from_the_record(started, tmp_path):
    shutil.rmtree(started.folder / ".git")
    started.run("export", "-o", tmp_path / "then.md")
    started.rewrite(":= 5", ":= 6").run("verify", "--document", tmp_path / "then.md")
    assert damaged(started, "--document", Path(__file__)) == {"test_receipts.py": GAPS["no-stamp"]}


def test_an_opinion_outside_every_view_and_report_is_rebuilt_with_its_cuts(tmp_path):
    many = "".join(f"def n{number} := {number}\n" for number in range(501))
    project = LeanProject.made(
        tmp_path, {"Demo.lean": many + "def cut : Fin 2 := ⟨1, by decide⟩"}
    ).lake_build()
    project.record("approve", "n1")
    assert "⟨1, …⟩" in project.record("approve", "cut", by="Other").stdout
    assert badges(project, "cut")["source"] == "verified"
