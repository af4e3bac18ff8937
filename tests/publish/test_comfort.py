"""What scripts add to a site, in a real browser: from a disk, and served under a sub-path."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support.projects import LeanProject
from support.visualproof import BODY, PROOF, Graph, Site

REPORT = "targets/Primes.fundamental.html"


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def served(story):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=story.folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/_site/"
        server.shutdown()


@pytest.fixture
def visit(browser):
    """Opens an address, and fails the test on any error or any request that leaves the site."""
    faults, context = [], browser.new_context(viewport={"width": 1440, "height": 900})

    def opened(root, path):
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on(
            "request", lambda request: request.url.startswith((root, "data:")) or faults.append(request.url)
        )
        page.goto(root + path)
        return page

    yield opened
    context.close()
    assert faults == []


@pytest.fixture
def disk(story):
    return (story.folder / "_site").as_uri() + "/"


@pytest.fixture(params=["disk", "served"])
def root(request):
    return request.getfixturevalue(request.param)


def test_search_is_loaded_on_demand_and_puts_an_exact_name_first(visit, root):
    page = visit(root, REPORT)
    expect(page.locator("script[src*='index/']")).to_have_count(0)
    page.keyboard.press("/")
    hits = page.locator(".hits li")
    for query, first in {
        "Primes.Prime": "Primes.Prime def ✓ approved",
        "prime": "Primes.Prime def",
        "euclid lemma": "Primes.Prime.dvd_or_dvd theorem",
        "p.Coprime n": "Primes.Prime.coprime_of_not_dvd theorem",
    }.items():
        page.get_by_role("searchbox").fill(query)
        expect(hits.first).to_contain_text(first)
    page.keyboard.press("Enter")
    expect(page).to_have_url(root + "modules/Primes.Basic.html#Primes.Prime.coprime_of_not_dvd")


def test_a_name_has_a_card_under_the_pointer_and_the_focus(visit, root):
    page = visit(root, "views/euclid.html")
    card = page.get_by_role("tooltip")
    page.locator('[id="Primes.unbounded"] pre').get_by_role("link", name="Prime", exact=True).hover()
    expect(card).to_contain_text(re.compile(r"def Primes.Prime \(p : Nat\) : Prop.*is prime if.*✓ approved"))
    expect(card.get_by_alt_text("p \\ge 2")).to_be_visible()
    page.locator('[id="Primes.unbounded"] pre').get_by_role("link", name="Nat").focus()
    expect(card).to_contain_text(re.compile("The natural numbers.*It lies in a library", re.DOTALL))
    page.keyboard.press("Escape")
    expect(card).to_be_hidden()
    page = visit(root, "modules/Primes.Infinitude.html")
    page.locator('[id="Primes.unbounded"] pre').get_by_role("link", name="Prime", exact=True).hover()
    expect(page.get_by_role("tooltip")).to_contain_text("Primes.Basic")


def test_keys_step_through_a_review_set_and_a_filter_narrows_it(visit, disk):
    page = visit(disk, REPORT)
    for key, name in [("j", "Prime"), ("j", "product"), ("k", "Prime"), ("n", "fundamental")]:
        page.keyboard.press(key)
        expect(page.locator("article:target")).to_have_id(f"Primes.{name}")
    page.get_by_label("stale (1)").check()
    expect(page.locator("article:visible")).to_have_count(1)
    page.get_by_role("table").get_by_role("link", name="Primes.product").click()
    expect(page.locator("article:target")).to_be_in_viewport()
    expect(visit(disk, REPORT + "#Gone%").get_by_text("nothing named Gone%")).to_be_visible()


def test_a_view_is_filtered_by_status_too(visit, disk):
    page = visit(disk, "views/project.html")
    page.get_by_label("stale (1)").check()
    expect(page.locator("article:visible")).to_have_id("Primes.fundamental")


def test_long_lists_of_uses_and_users_are_completed(visit, tmp_path):
    graph = Graph()
    for number in range(30):
        graph.add(f"Demo.user{number}", "def", "Demo.Main", "Nat", {"Demo.half": BODY})
    graph.nodes["Demo.half"]["uses"] |= {f"Demo.user{number}": PROOF for number in range(15)}
    Site(tmp_path / "review").snapshot(graph).run("build", "--no-pdf", "-o", tmp_path / "site")
    page = visit(f"{tmp_path.as_uri()}/site/", "modules/Demo.Basic.html")
    lists = page.locator('[id="Demo.half"] .links')
    expect(lists.locator("a")).to_have_count(24)
    lists.locator("summary").click()
    expect(lists.locator("p").first.get_by_role("link")).to_have_count(15)
    expect(lists.locator("p").last.get_by_role("link")).to_have_count(33)
    lists.get_by_role("link", name="user29").click()
    expect(page.locator("article:target")).to_have_id("Demo.user29")


def lit(page):
    return {name.removeprefix("Primes.") for name in page.eval_on_selector_all(".whole .node.lit", NAMES)}


NAMES = "nodes => nodes.map(node => node.dataset.name)"


def test_a_click_lights_each_relation(visit, story, disk):
    page = visit(disk, "views/project.html")
    page.locator('.whole [data-name="Primes.fundamental"]').click()
    for mode, query in {"tcb": "tcb", "uses": "uses", "keys": "key", "users": "usedBy"}.items():
        page.get_by_label("A click lights").select_option(mode)
        expected = story.query(f"{query}(Primes.fundamental) except external")
        assert lit(page) == {name.removeprefix("Primes.") for name in expected}


def test_the_address_shows_what_its_sender_saw(visit, root):
    page = visit(root, "views/project.html")
    page.locator('.whole [data-key="Primes.Sieve"] > .label').click()
    page.get_by_label("Colour by").select_option("status")
    page.get_by_label("A click lights").select_option("users")
    page.get_by_role("button", name="Zoom in").click()
    node = page.locator('.whole [data-name="Primes.Prime"]')
    node.click()
    before, box = page.url, node.bounding_box()
    page.mouse.move(box["x"], box["y"] - 40)
    page.mouse.down()
    page.mouse.move(box["x"], box["y"] + 20, steps=4)
    page.mouse.up()
    page.wait_for_url(lambda address: address != before)

    def seen(page):
        frame, box = (page.locator(each).bounding_box() for each in (".whole .frame", ".whole .chosen"))
        return [box["x"] - frame["x"], box["y"] - frame["y"], box["width"]]

    other = visit(root, page.url.removeprefix(root))
    assert seen(other) == pytest.approx(seen(page), abs=2)
    assert lit(other) == lit(page)
    expect(other.locator(".whole svg")).to_contain_class("by-status")
    expect(other.locator('.whole [data-key="Primes.Sieve"]')).to_contain_class("folded")


def test_an_address_follows_a_rename_and_says_what_is_gone(visit, disk):
    told = visit(disk, REPORT + "#board&select=Primes.prod").locator(".told")
    expect(told).to_contain_text("Primes.prod was renamed. Primes.product, with its TCB")
    told = visit(disk, REPORT + "#board&select=<b>x&region=a,b&mode=constructor").locator(".told")
    expect(told).to_contain_text("<b>x is not on this board")


def test_a_large_board_opens_folded_and_a_click_opens_a_cluster(visit, tmp_path):
    source = "".join(f"def Space{space}.item{item} := {item}\n" for space in range(3) for item in range(30))
    LeanProject.made(tmp_path, {"Demo.lean": source}).lake_build().run("build", "--no-pdf")
    page = visit((tmp_path / "_site").as_uri(), "/views/project.html")
    expect(page.locator(".whole .node:visible")).to_have_count(0)
    page.get_by_role("button", name="Space1").press("Enter")
    expect(page.locator(".whole .node:visible")).to_have_count(30)
    assert page.locator(".whole .node:visible text").first.bounding_box()["height"] >= 11


def test_without_scripts_a_board_links_to_its_entries_and_an_entry_to_its_neighbours(browser, disk):
    page = browser.new_page(java_script_enabled=False)
    page.goto(disk + REPORT)
    expect(page.locator("figure.keys .node")).to_have_count(2)
    expect(page.get_by_role("button")).to_have_count(0)
    page.locator('.whole [data-name="Primes.product"]').click()
    page.locator("article:target .where").click()
    page.locator("article:target").get_by_text(re.compile("^Uses .* used by")).click()
    page.locator("article:target .links").get_by_role("link", name="Factorisation", exact=True).click()
    expect(page.locator("article:target")).to_have_id("Primes.Factorisation")
    page.goto(disk + "views/euclid.svg")
    page.locator('[data-name="Primes.unbounded"]').click()
    expect(page).to_have_url(disk + "views/euclid.html#Primes.unbounded")


@pytest.mark.parametrize(("theme", "width"), [("light", 390), ("dark", 1440)])
def test_axe_finds_no_violation(browser, story, disk, theme, width):
    page = browser.new_page(color_scheme=theme, viewport={"width": width, "height": 900})
    build = story.answer("history")["builds"][0]["key"]
    pages = ["index", "views/euclid", "modules/Primes.Irrational", REPORT.removesuffix(".html")]
    for path in [*pages, *(f"history/{name}" for name in ("index", "activity", "lost", build))]:
        page.goto(f"{disk}{path}.html")
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        result = Axe().run(page)
        assert not result.violations_count, (path, result.generate_report())
    page.keyboard.press("/")
    page.keyboard.type("prime")
    expect(page.locator(".hits li").first).to_be_visible()
    assert not (result := Axe().run(page)).violations_count, result.generate_report()
