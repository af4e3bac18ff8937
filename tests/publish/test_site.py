"""The site of real projects, as files and in a real browser."""

import os
import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect

from support.projects import LeanProject, files_in


class Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.ids, self.addresses = [], []
        self.feed(file.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.ids += [value for name, value in attrs if name == "id"]
        self.addresses += [urlsplit(value) for name, value in attrs if name in ("href", "src")]


@pytest.fixture(scope="module")
def sites(tmp_path_factory, traps, corners, example):
    folder = tmp_path_factory.mktemp("sites")
    for project in (traps, corners, example):
        project.run("build", "-o", folder / project.folder.name)
    return folder


def test_the_files_of_a_site(sites):
    files = set(files_in(sites / "site"))
    views = {f"views/{v}.{form}" for v in ("project", "euclid") for form in ("html", "pdf", "md", "json")}
    assert {"index.html", "modules/Primes.Basic.html", *views} <= files


def test_every_link_leads_somewhere(sites):
    pages = {file: Page(file) for file in sites.rglob("*.html")}
    followed = 0
    for file, page in pages.items():
        assert len(set(page.ids)) == len(page.ids), file
        for address in (each for each in page.addresses if not each.scheme):
            target = (file.parent / unquote(address.path)).resolve() if address.path else file
            assert target.is_file(), (file, address)
            assert not address.fragment or unquote(address.fragment) in pages[target].ids, (file, address)
            followed += 1
    assert followed > 1_000


def test_every_declaration_is_an_anchor_on_a_module_page(sites, corners):
    ids = {each for file in (sites / "corners" / "modules").iterdir() for each in Page(file).ids}
    assert corners.graph.own | {"Dep.deep"} <= ids


def test_no_file_names_this_machine(sites, shared):
    assert [path for path, data in files_in(sites).items() if bytes(shared) in data] == []


def test_the_front_page_lists_what_was_not_read(sites):
    assert "<code>Unbuilt.lean</code>" in (sites / "corners" / "index.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("engine", ["typst", "weasyprint"])
def test_the_same_inputs_give_the_same_bytes(traps, tmp_path, empty_cache, engine):
    traps.run("build", "-o", tmp_path / "here", "--engine", engine)
    empty_cache()
    moved = shutil.copytree(traps.folder, tmp_path / "moved")
    command = [sys.executable, "-m", "proofpress", "build", "--engine", engine]
    elsewhere = {"PYTHONHASHSEED": "7", "TZ": "Asia/Kathmandu", "LC_ALL": "C"}
    subprocess.run(command, cwd=moved / "Traps", env=os.environ | elsewhere, check=True)
    here, there = files_in(tmp_path / "here"), files_in(moved / "_site")
    assert [path for path in here | there if here.get(path) != there.get(path)] == []


def test_a_large_project_has_module_pages_and_elaborates_only_for_its_views(tmp_path, empty_cache):
    files = {
        "Demo.lean": "import Demo.Viewed\ndef elsewhere : Fin 2 := ⟨0, by have uncut := 1; decide⟩\n"
        + "".join(f"def d{index} : Nat := {index}\n" for index in range(499)),
        "Demo/Viewed.lean": "def viewed : Fin 2 := ⟨0, by have cutHere := 1; decide⟩\n",
        "review/views/one.toml": 'scope = "decl(viewed)"',
    }
    project = LeanProject.made(tmp_path, files).lake_build()
    cache = empty_cache()
    assert "501 declarations" in project.run("build", "--no-pdf").stderr
    site = files_in(tmp_path / "_site")
    assert len(list((cache / "proofs").iterdir())) == 1
    assert not {"views/project.json", "views/one.pdf"} & site.keys()
    assert b"index.html#modules" in site["views/project.html"]
    assert b"cutHere" not in site["modules/Demo.Viewed.html"]
    assert b"uncut" in site["modules/Demo.html"]
    assert b"may show proofs" in site["modules/Demo.html"]

    # What an export leaves in the cache does not change the site.
    assert b"uncut" not in project.export("md")
    project.run("build", "--no-pdf")
    assert files_in(tmp_path / "_site") == site


def test_a_reader_follows_a_name_to_its_definition_without_scripts(browser, sites):
    page = browser.new_page(java_script_enabled=False)
    page.goto((sites / "site" / "index.html").as_uri())
    page.get_by_role("link", name="Primes.unbounded").first.click()
    page.locator("article:target pre").get_by_role("link", name="Prime", exact=True).click()
    expect(page).to_have_url(re.compile(r"modules/Primes\.Basic\.html#Primes\.Prime$"))
    expect(page.locator("article:target > pre")).to_contain_text("def Prime (p : Nat) : Prop")
    library = page.locator("article:target pre").get_by_role("link", name="Nat")
    expect(library).to_have_attribute("href", re.compile(r"^https://.*/Init/Prelude\.html#Nat$"))


@pytest.mark.parametrize("width", [360, 1400])
def test_pages_fit_the_screen_and_load_only_their_own_files(browser, sites, traps, tmp_path, width):
    (tmp_path / "alone.html").write_bytes(traps.export("html"))
    page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
    faults = []
    page.on("requestfailed", lambda request: faults.append(request.url))
    for file in [*sites.rglob("*.html"), tmp_path / "alone.html"]:
        page.goto(file.as_uri())
        assert page.evaluate("document.fonts.ready.then(fonts => [...fonts].some(f => f.status == 'loaded'))")
        assert page.evaluate("document.documentElement.scrollWidth") <= width, file
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)"), file
    assert faults == []


def test_text_stays_text_in_a_browser(browser, sites):
    page = browser.new_page()
    page.goto((sites / "traps" / "views" / "project.html").as_uri())
    entry = page.locator('[id="Names.documented"]')
    expect(entry).to_contain_text('<script>document.title = "ran"</script> {{ 6 * 7 }}')
    expect(entry.locator("img.math")).to_have_count(4)
    expect(page.locator("main script, a[href^=javascript], h3 i, h4 i")).to_have_count(0)
    page.get_by_role("heading", name="Names.«../a b/#%<i>»").locator("..").get_by_role("link").click()
    expect(page.locator("article:target > pre")).to_have_text("def «../a b/#%<i>» : Nat := 4")
