"""People in real browsers, and an agent through a real MCP client."""

import contextlib
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Error as BrowserError
from playwright.sync_api import expect

from support.agents import connected
from support.pdfs import Pdf
from support.projects import entries_of
from support.servers import eventually, serving

REPORT = "targets/Primes.fundamental.html"
SOON = {"timeout": 60_000}


@pytest.fixture
def desk(primes):
    with serving(primes, "--desk", "--as=Ann") as server:
        yield server


@pytest.fixture
def enter(browser):
    """Opens a link in a browser of its own. An error or a breach of the policy fails the test."""
    faults, contexts = [], []

    def opened(link, path):
        contexts.append(browser.new_context(viewport={"width": 1100, "height": 800}))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.goto(link)
        assert "key" not in page.url
        page.goto(page.url + path)
        return page

    yield opened
    for context in contexts:
        # Chromium may never finish closing a page that is on its way to another.
        for page in context.pages:
            eventually(lambda page=page: has_left(page))
        context.close()
    assert faults == []


def has_left(page):
    """A reload of its own may cut in."""
    with contextlib.suppress(BrowserError):
        page.goto("about:blank", timeout=5_000)
        return True


def article(page, name):
    return page.locator(f'article[id="{name}"]')


def press(within, label):
    within.get_by_role("button", name=label, exact=True).last.click()


def submit(page, label, text=None):
    dialog = page.get_by_role("dialog")
    if text:
        dialog.get_by_role("textbox").first.fill(text)
    press(dialog, label)


def test_two_people_and_an_agent_go_through_a_request(desk, enter, primes):
    statuses = primes.statuses("Primes.fundamental")
    ann, bea = enter(desk.link, REPORT), enter(desk.person("share", name="Bea", agent=False)["link"], REPORT)
    structure = article(ann, "Primes.Factorisation")
    structure.locator("> pre").get_by_role("link", name="List", exact=True).first.select_text()
    press(structure, "Ask")
    submit(ann, "Ask", "May it be <b>empty</b>?")
    request = article(bea, "Primes.Factorisation").locator(".field", has_text="Request")
    expect(request).to_contain_text(
        re.compile(r"Open\. Ann asked about line 3.*factors : List Nat.*<b>empty", re.DOTALL), **SOON
    )

    with connected("--url", desk.url, token=desk.token()) as agent:
        read = agent("requests")
        (asked,) = read["requests"]
        assert (asked["lines"], asked["quote"]) == ([3, 3], "  factors : List Nat")
        old = agent("working", name="Primes.Prime")["handle"]
        handle = agent("working", request=asked["id"], label="trying 1")["handle"]
        assert not agent("working", stop=old)["cleared"]
        assert not desk.agent(desk.token("Other"))("POST working", stop=handle)["cleared"]
        for page in (ann, bea):
            expect(page.locator("article.working")).to_have_id("Primes.Factorisation", **SOON)
            expect(page.get_by_text("is working on")).to_contain_text("trying 1")
        assert agent("working", stop=handle)["cleared"]
        expect(bea.locator("article.working")).to_have_count(0)

        bea.get_by_role("link", name="PDF").or_(bea.get_by_role("link", name="Markdown")).focus()
        agent("reveal", request=asked["id"], message="For 1 it is.", seconds=2)
        expect(bea.locator("article.reveal")).to_have_id("Primes.Factorisation")
        assert bea.evaluate("[scrollY, document.activeElement.textContent]") == [0, "Markdown"]
        assert (
            "No request" in agent("resolve", True, ids=[asked["id"], "0"], revision=read["revision"])["error"]
        )
        assert "changed since" in agent("resolve", True, ids=[asked["id"]], revision="0")["error"]
        agent("resolve", ids=[asked["id"]], revision=read["revision"], summary="Yes, for 1.")
        expect(bea.locator(".notices .receipt")).to_contain_text("Bot addressed 1 request", **SOON)
        expect(bea.locator("article.reveal")).to_have_count(0)
        expect(request).to_contain_text(re.compile(r"Addressed\..*Yes, for 1\.", re.DOTALL), **SOON)
        press(ann, "Requests")
        expect(ann.get_by_role("dialog")).to_contain_text(re.compile("History: Addressed.*Bot addressed it"))
        press(ann.get_by_role("dialog"), "Reopen")
        submit(ann, "Reopen", "And for 0?")
        expect(request).to_contain_text(re.compile(r"Open\..*Yes, for 1\..*And for 0\?", re.DOTALL), **SOON)
        assert [step["what"] for step in agent("requests")["requests"][0]["history"]] == [
            "addressed",
            "reopened",
        ]
    assert "marked as Addressed 1 request on `Primes.Factorisation`" in primes.run("activity").stdout
    assert primes.statuses("Primes.fundamental") == statuses


def test_nobodys_view_moves_without_consent(desk, enter):
    ann, bea = (
        enter(desk.link, REPORT),
        enter(desk.person("share", name="Bea", agent=False)["link"], "views/euclid.html"),
    )
    agent = desk.agent(desk.token())
    seen = eventually(
        lambda: (
            len((found := agent("GET companion"))["people"]) == 2
            and found["people"][1]["place"]["view"]
            and found
        )
    )
    assert [(each["name"], each["verified"]) for each in seen["people"]] == [("Ann", False), ("Bea", True)]
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(agent, "GET companion", wait=50, since=seen["rev"])
        bea.locator('.node[data-name="Primes.Prime"]').click()
        assert waiting.result()["changed"]
        eventually(lambda: agent("GET companion")["people"][1]["place"]["declaration"] == "Primes.Prime")
        before = bea.url

        assert agent("POST view", view="statements", sel="Primes.product", mode="apps")[
            "followersSee"
        ].startswith("Primes.product, on")
        asking = pool.submit(agent, "POST ask-follow")
        expect(ann.get_by_text("asks you to follow")).to_be_visible()
        assert ann.url.endswith(REPORT)
        press(ann, "Follow")
        press(bea, "Not now")
        assert asking.result()["people"] == [
            {"name": "Ann", "answer": "following"},
            {"name": "Bea", "answer": "declined"},
        ]
        agent("POST ask-follow", 429)
        expect(ann.locator(".node.chosen")).to_have_attribute("data-name", "Primes.product")
        agent("POST view", review="Primes.unbounded", sel="Primes.unbounded", source=True)
        expect(ann.locator("article:target")).to_have_id("Primes.unbounded")
        press(ann, "Stop")
        expect(ann.get_by_text("You follow")).to_be_hidden()
        agent("POST view", view="euclid", sel=None)
        expect(ann.get_by_role("button", name="Bot (agent)")).to_have_attribute("title", "the view euclid")
        assert (ann.url.endswith("#Primes.unbounded"), bea.url) == (True, before)

        mail = pool.submit(agent, "GET mailbox", wait=50)
        press(bea, "Bot (agent)")
        submit(bea, "Send", "Look at the sieve.")
        (letter,) = mail.result()["hits"]
    assert (letter["by"], letter["body"], letter["reason"]) == ("Bea", "Look at the sieve.", "to")
    agent("POST post", kind="ack", title="I will.", reply_to=letter["id"])
    press(bea, "Mail")
    expect(bea.get_by_role("dialog")).to_contain_text("I will.")
    submit(bea, "Close")
    press(ann, "Bea")
    submit(ann, "Follow")
    expect(ann).to_have_url(before)


def test_a_person_reviews_on_the_page(primes, enter):
    with serving(primes, "--desk") as desk:
        page = enter(desk.link, REPORT)
        theorem = article(page, "Primes.fundamental")
        press(theorem, "Approve")
        submit(page, "Approve")
        page.get_by_label("The name that your records carry").fill("Ann Lee")
        press(page, "Continue")
        expect(page.locator(".lead")).to_contain_text("Complete. 5 of 5", **SOON)
        press(theorem.locator(".field", has_text="Sample agent"), "Quote")
        expect(page.get_by_role("dialog").get_by_role("textbox")).to_have_value(re.compile("> It now covers"))
        submit(page, "Comment")
        expect(theorem).to_have_attribute("data-status", "commented", **SOON)
        expect(theorem.locator("blockquote a[href^='#opinion-']").first).to_be_visible()
        press(theorem, "Withdraw")
        submit(page, "Withdraw")
        expect(theorem).to_have_attribute("data-status", "stale", **SOON)
        press(article(page, "Primes.Prime"), "Mark")
        submit(page, "Make it a key")
        expect(page.locator(".lead")).to_contain_text("Start with Primes.Prime", **SOON)
        press(theorem, "Note")
        submit(page, "Add the note", "Read it **twice**.")
        expect(theorem.locator("strong", has_text="twice")).to_be_visible(**SOON)

        press(page, "Export…")
        page.get_by_label("Paper").select_option("letter")
        submit(page, "Typeset")
        with page.expect_download(**SOON) as download:
            page.get_by_role("dialog").get_by_role("link", name="PDF").click(**SOON)
        pdf = Pdf(download.value.path().read_bytes())
        assert pdf.holds("Read it twice") and pdf.pages[0].mediabox.width == 612
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            assert Axe().run(page).violations_count == 0, Axe().run(page).generate_report()
        submit(page, "Close")
        assert Axe().run(page).violations_count == 0, Axe().run(page).generate_report()

        stranger = enter(desk.url + "/", REPORT)
        expect(stranger.get_by_role("button", name="Export…")).to_be_visible()
        expect(stranger.get_by_role("button", name="Approve")).to_have_count(0)


def test_a_drag_pins_and_reorders_and_can_be_undone(desk, enter, primes):
    page = enter(desk.link, "index.html")
    press(page, "New view")
    page.get_by_label("Title").fill("Three")
    submit(page, "Save", "decl(Primes.Prim)")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("Did you mean")
    submit(page, "Save", "decl(Primes.Prime, Primes.product, Primes.unbounded)")
    page.get_by_role("link", name="Three", exact=True).click(**SOON)
    first, order = page.locator("article").first, [*entries_of(primes.document("three"))]
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    node = page.locator(f'.node[data-name="{order[-1]}"]')
    node.hover()
    box = node.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"], box["y"] + 140, steps=4)
    page.mouse.up()
    expect(first).to_have_id(order[-1], **SOON)
    assert next(iter(entries_of(primes.document("three")))) == order[-1]
    press(page, "Undo")
    expect(first).to_have_id(order[0], **SOON)
    assert order[-1] not in (primes.folder / "review/views/three.toml").read_text().partition("[pins]")[2]


def test_an_opinion_from_an_older_page_is_refused_and_its_text_kept(started, enter):
    with serving(started, "--desk", "--as=Ann") as desk:
        page = enter(desk.link, "targets/main.html")
        press(article(page, "limit"), "Approve")
        started.rewrite("Nat := 5", "Nat := 6")
        submit(page, "Approve", "Five is right.")
        expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("has changed", **SOON)
        expect(page.get_by_role("dialog").get_by_role("textbox")).to_have_value("Five is right.")
    assert started.statuses("main")["limit"] == "unreviewed"
