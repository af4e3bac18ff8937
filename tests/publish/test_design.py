"""A review folder's own templates and styles, and links to the sources."""

import pytest

from support.pdfs import Pdf
from support.projects import REPOSITORY, files_in


def site_of(project, *options):
    project.run("build", *options)
    return files_in(project.folder / "_site")


def test_any_template_or_style_is_replaced_or_extended(started):
    typst = (REPOSITORY / "templates/document.typ").read_text("utf-8")
    page = '{% extends "default/module.html" %}{% block main %}<p>Mine.</p>{{ super() }}{% endblock %}'
    files = {"templates/module.html": page, "templates/document.typ": typst + "\nThe very end."}
    files |= {"styles/extra.css": "p { color: teal }", "styles/board.css": ".board { fill: plum }"}
    assert not Pdf(started.export("pdf")).holds("The very end.")
    site = site_of(started.write({f"review/{name}": text for name, text in files.items()}))
    assert b"<p>Mine.</p>" in site["modules/Demo.html"]
    assert b"Twice a pair" in site["modules/Demo.html"]
    assert site["assets/site.css"].endswith(b".board { fill: plum }\np { color: teal }")
    assert b"teal" in started.export("html")
    assert Pdf(site["views/project.pdf"]).holds("The very end.")
    assert "which may hide anything" in started.run("verify", "--site", started.folder / "_site").stdout


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("parts.html", "\n{% if %}", "templates/parts.html:2"),
        ("index.html", "{{ nothing }}", "'nothing' is undefined"),
        ("index.html", "{{ html.text.__globals__ }}", "unsafe"),
        ("document.typ", "#nothing", "templates/document.typ cannot be typeset"),
    ],
)
def test_a_faulty_template_is_named(started, name, text, cause):
    assert cause in started.write({f"review/templates/{name}": text}).refusal("build")


def test_a_template_cannot_lead_out_of_the_review_folder(started):
    (started.folder / "review/styles").mkdir()
    (started.folder / "review/styles/secret.css").symlink_to(started.folder / "lakefile.toml")
    assert "leads out of the review folder" in started.refusal("build")


@pytest.mark.parametrize(
    ("address", "link"),
    [
        ("https://example.org/o/r.git", "https://example.org/o/r/blob/{}/Demo.lean#L11"),
        ("https://example.org/{commit}?f={file}&l={line}", "https://example.org/{}?f=Demo.lean&amp;l=11"),
    ],
)
def test_a_declaration_links_to_its_source_at_the_commit(started, address, link):
    commit = started.write({"review/proofpress.toml": f'source_url = "{address}"'}).commit()
    site = site_of(started, "--no-pdf")
    assert all(
        link.format(commit).encode() in site[page] for page in ("modules/Demo.html", "targets/main.html")
    )
    assert b"example.org" not in b"".join(site_of(started, "--no-pdf", "--anonymous").values())
    assert b"example.org" not in site_of(started.rewrite(":= 5", ":= 6"), "--no-pdf")["modules/Demo.html"]
