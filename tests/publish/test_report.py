"""A target's report, in every format."""

import json
import re
from xml.etree import ElementTree

import pytest

from proofpress.document.compose import Composer
from proofpress.document.opinions import address_of
from proofpress.graph.assessment import Assessor
from proofpress.publish import formats
from proofpress.review.replay import replay
from support.graphs import declared, graph_of, opinion
from support.pdfs import Pdf
from support.projects import entries_of, files_in
from support.reviews import MEMBERS

FORMS = [("pdf", "typst"), ("pdf", "weasyprint"), ("html", "typst"), ("md", "typst")]


def words_of(data, form):
    """Without markup or white space."""
    text = Pdf(data).text if form == "pdf" else data.decode()
    text = re.sub(r"<style>.*</style>|<[^>]*>", "", text, flags=re.DOTALL) if form == "html" else text
    return re.sub(r"[\s*`\\\[\]]|\(#[^)]*\)", "", text)


@pytest.fixture(scope="module")
def midway(reviews_made, tmp_path_factory):
    project = reviews_made[0].copy(tmp_path_factory.mktemp("midway") / "project")
    project.record("trust", "Pair")
    project.record("approve", "limit", "main", "-m", "Looks right.")
    project.record("comment", "bumped", "-m", "Why two?", "--agent", by="Model")
    return project


@pytest.mark.parametrize(("form", "engine"), FORMS)
def test_what_a_report_says_and_in_what_order(midway, form, engine):
    text = words_of(midway.export(form, "--target", "main", "--engine", engine), form)
    expected = [
        "The claim, in words.",
        "theorem main (p : Pair)",
        "Not complete. 2 of 6 declarations approved.",
        "Read 6 of 9 declarations",
        "First judged 2.",
        "Model advised on 1.",
        "It uses no axiom.",
        "1 declaration of the project itself, trusted without review: Pair.",
        "From Init:",
        "not replayed in a kernel",
        "vacuous hypotheses",
        "only as good as the git history",
        "approved with everything beneath it",
        "approved, but not all beneath it",
        "def double (pair : Pair) : Pair := pair + pair",
        "HAdd.hAdd pair pair",
        "main → double",
        "Looks right.",
        "Advice does not count.",
        "Why two?",
    ]
    position = 0
    for phrase in expected:
        position = text.index("".join(phrase.split()), position)


def test_the_json_of_a_report(midway):
    document = midway.document("--target", "main")
    assert (
        list(entries_of(document)) == [each["name"] for each in document["report"]["members"]] == MEMBERS[1:]
    )
    assert document["head"]["author"] == ""
    (advice,) = entries_of(document)["bumped"]["opinions"]
    assert (advice["by"], advice["agent"], advice["counts"]) == ("Model", True, False)


def test_the_form_without_notation_shows_what_a_symbol_stands_for(hazards):
    text = hazards.export("md", "--target", "Notation.plus_taken").decode()
    assert "Eq (Nat.mul (2 : Nat) (3 : Nat)) (6 : Nat)" in " ".join(text.split())


def test_the_site_sums_up_its_targets_and_gives_each_a_badge(completed):
    completed.record("target", "helper", "double")
    completed.edit("Demo.lean", "theorem helper : 0 <", "theorem helped : 1 <").edit(
        "Demo.lean", "_ := helper", "_ := helped"
    )
    completed.lake_build().run("build", "--no-pdf")
    site = files_in(completed.folder / "_site")
    assert b"Complete: 2 of 3 targets." in site["index.html"]
    assert b"The target is gone" in site["targets/helper.html"]
    badges = {
        name: ElementTree.fromstring(site[f"targets/{name}.svg"]).get("aria-label")
        for name in ("main", "helper")
    }
    assert badges == {"main": "statement review: complete", "helper": "statement review: target gone"}


def test_a_damaged_log_is_shown_and_stops_no_build(completed):
    completed.write({"review/log/x-0.jsonl": "{"}).run("build", "--no-pdf")
    site = files_in(completed.folder / "_site")
    assert b"log/x-0.jsonl:1" in site["targets/main.html"]
    assert b"log damaged" in site["targets/main.svg"]


def test_an_anonymous_site_names_nobody_and_no_place(started):
    header = "/-\nCopyright (c) 2027 Headername. All rights reserved.\nAuthors: Givenname Creditname\n-/\n"
    prose = """/-! By Headername and Givenname
Creditname, with Configname. Mail someone@example.org. See [this](https://example.org/ownername/reponame/blob/x)
```
git clone https://example.org/ownername/reponame.git
```
-/
"""
    source = (
        (started.folder / "Demo.lean")
        .read_text(encoding="utf-8")
        .replace("  low :", "  -- says Creditname\n  low :")
    )
    config = 'title = "By Configname"\nauthors = ["Configname"]\npolicy.reviewers = ["Listedname", "Logname"]'
    started.write({"Demo.lean": header + prose + source, "review/proofpress.toml": config}).lake_build()
    started.git("remote", "add", "origin", "git@example.org:ownername/reponame.git")
    commit = started.commit()
    started.record("comment", "limit", "-m", f"Since {commit[:9]}, as Listedname said.", by="Logname")
    address = json.loads(started.run("show", "limit", "--json").stdout)["opinions"][0]["address"]
    started.record("comment", "limit", "-m", f"> [**Logname**]({address}):\n> x", "--agent", by="Agentname")
    started.write({"review/log/logname-0.jsonl": "{"})

    def leaks(*flags):
        started.run("build", *flags)
        site = files_in(started.folder / "_site")
        site["export.html"] = started.export("html", "--target", "main", *flags)
        pdfs = [Pdf(data) for path, data in site.items() if path.endswith(".pdf")]
        text = b"".join(site.values()).decode(errors="replace") + "".join(
            f"{p.text}{p.metadata}" for p in pdfs
        )
        secrets = f"(?:given|header|credit|config|listed|log|agent|owner|repo)name|someone@|{commit[:7]}"
        return {found.lower() for found in re.findall(secrets, text, re.IGNORECASE)}, text

    assert len(leaks()[0]) == 11
    found, text = leaks("--anonymous")
    assert found == set()
    assert "Reviewer 2 judged 1." in text


def commented(*texts):
    """A report with one comment for each function, which is given those before it."""
    subject = declared("Space.subject", ["Space.near"])
    opinions = []
    for number, text in enumerate(texts):
        opinions.append(opinion(subject, "comment", by=f"Person ({number})", comment=text(opinions)))
    graph = graph_of(declared("Space.near"), subject, standing=replay(opinions))
    document = Composer(graph).report_document(Assessor(graph).assess("Space.subject"))
    return formats.write(document, "html").decode().partition("</style>")[2], opinions


def test_a_comment_is_light_markdown_with_linked_names():
    page, _ = commented(lambda _: "**a** `near`\nb <i>c</i> [d](https://example.org) $e$\n\n# f\n- g")
    assert '<strong>a</strong> <a href="#Space.near"><code>near</code></a><br>' in page
    assert "b &lt;i&gt;c&lt;/i&gt; [d](https://example.org) $e$</p>" in page
    assert "<p># f<br>- g</p>" in page


def test_a_quote_links_only_to_what_is_on_record():
    page, opinions = commented(
        lambda _: "First.",
        lambda before: f"> [real]({address_of(before[0])})\n\n[lines](source:Space.near#L1-L2)",
        lambda _: "> [made up](opinion:Space.subject#Nobody@2027)",
    )
    assert f'<a href="#opinion-{opinions[0].id}">real</a>' in page
    assert f'id="opinion-{opinions[0].id}"' in page
    assert '<a href="#Space.near">lines</a>' in page
    assert '<span class="warning">made up [not on record]</span>' in page
