import hashlib
import io
import sys

import pytest
from PIL import Image

from proofpress.visualproof.memory import membership_key
from support.pdfs import Pdf
from support.projects import files_in
from support.visualproof import sha

HALF, EVEN, SMALL = "Demo.half", "Demo.Even", "Demo.small"
HELPER, MAIN = "Demo.Results.helper", "Demo.Results.main"
OWN = {"op": "except", "a": {"op": "all"}, "b": {"op": "external"}}
MEMORY = {
    "nodes": {
        EVEN: [0, 50, "Demo.Basic"],
        SMALL: [8, 40, "Demo.Basic"],
        HALF: [-8, 40.04, "Demo.Basic"],
        MAIN: [0, 110, "Demo.Main"],
        HELPER: [0, 90, "Demo.Main"],
    },
    "clusters": {"Demo": [0, 70, 60], "Demo.Basic": [0, 45, 20], "Demo.Main": [0, 100, 20]},
}


def view(identity="v", scope=OWN, **fields):
    return {"id": identity, "scope": scope, "clustering": "module"} | fields


def note(identity, **fields):
    return {"id": identity, "text": f"Text of {identity}.", "by": "Writer", "at": "2026-09-08"} | fields


def order(document):
    found = []
    for item in document["items"]:
        if item["t"] == "section":
            found += [f"§{item['section']['key']}", *order(item["section"])]
        else:
            part = item[item["t"]]
            found += [each["id"].removeprefix("note:") for each in (part, *part.get("notes", ()))]
    return found


def remember(site, identity="v", names=tuple(MEMORY["nodes"])):
    file = f"view-memory/{hashlib.sha1(identity.encode()).hexdigest()[:20]}.json"
    site.write(file, {"module": {"set": membership_key(names) + "~a.b", "mem": MEMORY}})


def shelve(site, title="A sketch"):
    Image.new("RGB", (60, 40), "teal").save(picture := io.BytesIO(), "png", comment=title)
    name = sha(data := picture.getvalue() + title.encode())
    site.write(f"files/{name}", data)
    site.log("file", sha=name, title=title, type="png", size=len(data), name="upload.png")
    return name


def test_the_key_of_a_membership():
    # Worked from the recipe with unbounded integers: FNV-1a of "a" is 0xe40c292c.
    assert membership_key(["a"]).split(".")[:2] == ["1", "1r9wi7g"]
    assert membership_key(["a", "𝓞"]) == membership_key(["𝓞", "a"]) != membership_key(["a", "b"])


def test_its_layout_and_pins_order_a_document(site):
    site.views(view())
    ours = site.document("v")
    assert order(ours) == ["§Demo", "§Demo.Basic", HALF, SMALL, EVEN, "§Demo.Main", HELPER, MAIN]
    assert "kept no layout" in ours["gaps"][0]
    remember(site)
    theirs = site.document("v")
    assert order(theirs) == ["§Demo", "§Demo.Main", MAIN, HELPER, "§Demo.Basic", EVEN, HALF, SMALL]
    assert not any("layout" in gap for gap in theirs["gaps"])
    pins = {"module": {"nodes": {SMALL: [0, 5.1], "Nat": [0, 0]}, "clusters": {"Demo.Basic": [0, 31]}}}
    site.views(view(pins=pins))
    assert order(site.document("v")) == [
        "§Demo",
        "§Demo.Basic",
        SMALL,
        EVEN,
        HALF,
        "§Demo.Main",
        MAIN,
        HELPER,
    ]
    site.views(view(pins=pins), layoutVersion=1)
    assert order(site.document("v")) == order(theirs)
    remember(site, names=[HALF])
    assert order(site.document("v")) == order(ours)


def test_the_projects_layout_serves_a_view_of_all_of_it(site):
    site.views(view("project", {"op": "all"}, hidden={"module": ["Demo"]}))
    file = site.write("layout-memory.json", {"version": 2, "layouts": {"module": MEMORY}})
    assert order(site.document())[:3] == ["§Demo.Main", MAIN, HELPER]
    file.write_bytes(file.read_bytes()[:40])
    assert order(site.document())[0] == "§Demo.Basic"


@pytest.mark.parametrize(
    ("scope", "text"),
    [
        ({"op": "tcb", "of": [MAIN]}, f"tcb({MAIN})"),
        ({"op": "usedBy", "of": {"op": "decl", "names": [HALF, "a b"]}}, f'usedBy(decl({HALF}, "a b"))'),
        (
            {"op": "and", "a": OWN, "b": {"op": "or", "a": OWN, "b": {"op": "uses", "of": "selection"}}},
            "all except external and (all except external or uses(selection))",
        ),
        (
            {"op": "or", "a": {"op": "key", "of": "targets"}, "b": {"op": "decl", "names": []}},
            "key(targets) or (all except all)",
        ),
        (
            {"op": "and", "a": {"op": "ns", "prefix": "Demo"}, "b": {"op": "kind", "kinds": ["def"]}},
            "ns(Demo) and kind(def)",
        ),
    ],
)
def test_a_scope_reads_as_our_query(site, scope, text):
    site.views(view(scope=scope))
    assert site.document("v")["view"]["scope"] == text


def test_notes_stand_where_its_board_has_them(site):
    within = {"mode": "module", "in": [["Gone", 0, 0], ["Demo.Basic", 0, 0]], "world": [0, 45]}
    own = [
        note("inside", place=within),
        note("loose", place={"mode": "module", "in": [], "world": [0, 0]}),
        note("above", decl={"name": MAIN, "at": [0, -9]}),
    ]
    shared = [
        note("below", decl={"name": MAIN, "at": [0, 9]}),
        note("home", places={"module": {"in": [["Demo.Main", 0, -0.9]]}}),
        note("south", places={"module": {"ring": 180}}),
        note("unshown"),
        note("removed", decl={"name": HALF, "at": [0, 0]}),
        note("orphan", decl={"name": "Demo.gone", "at": [0, 0]}),
    ]
    site.views(view(notes=own, items={"add": ["south"], "remove": ["removed"]}), notes=shared)
    remember(site)
    assert order(document := site.document("v")) == [
        *("south", "loose", "§Demo", "§Demo.Main", MAIN, "below", "above", HELPER, "home"),
        *("§Demo.Basic", EVEN, "inside", HALF, SMALL),
    ]
    assert document["head"]["author"] == "First and Writer"
    assert {each["id"] for each in shared} <= {*order(site.document())}


def test_a_note_has_the_markup_of_a_comment(site):
    site.views(notes=[note("n", text="$x$ `Demo.half`\n[a](https://example.org)\n- b")])
    (paragraph,) = site.document()["items"][0]["note"]["text"]
    assert [each["t"] for each in paragraph["inl"]] == ["text", "decl", "br", "text", "br", "text"]
    assert not any("href" in each for each in paragraph["inl"])


def test_the_library_gives_figures_and_references(site):
    sketch, hidden = shelve(site), shelve(site, "Archived")
    site.log("file-edit", sha=sketch, title="Halving")
    site.log("file-archive", sha=hidden)
    for number, (subject, file) in enumerate(
        [("ns(Demo.X)", sketch), (f"decl({EVEN})", sketch), (f"decl({EVEN})", hidden)]
    ):
        site.append(
            "log/a-00000000.jsonl",
            {
                "op": "link",
                "at": site.now(),
                "by": "A",
                "id": f"l{number}",
                "subject": subject,
                "file": file,
                "label": "Old",
            },
        )
    site.log("link-edit", id="l0", subject="file(Demo.Main)", label="Section 2", region=[0, 0, 0, 0])
    site.log("unlink", id="l1")
    site.views(
        view(scope={"op": "decl", "names": [MAIN]}),
        notes=[note("n", text="upload.png", carries=[{"file": sketch}])],
    )
    document = site.document("v")
    assert [each["title"] for each in document["references"]] == ["Halving"]
    assert document["items"][0]["note"]["text"] is None
    pdf = Pdf(site.run("export", "v", "--format", "pdf", "-o", "-").stdout_bytes)
    assert pdf.holds("Section 2 in [1]") and not pdf.holds("Old")
    assert pdf.pages[0].images


def test_no_view_stops_a_build(site, tmp_path):
    views = [
        view("empty", {"op": "status", "statuses": ["stale"]}),
        view("gone", {"op": "tcb", "of": ["Demo.gone"]}),
        view("past", version=9),
        view("future", {"op": "near", "of": [HALF]}),
        view("kinds", {"op": "kind", "kinds": ["gadget"]}),
        view("theirs", unreadable="why"),
        view("pins", pins={"module": {"nodes": {HALF: "here"}}}),
        view("../odd", version=1, notes=[{"id": 4}]),
        7,
    ]
    site.views(*views)
    gaps = site.run("build", "--no-pdf").stderr
    assert all(f"Gap: view {each['id']}: " in gaps for each in views[:-1])
    assert len([*(tmp_path / "_site/views").glob("*.html")]) == len(views)
    site.write("views.json", b"{")
    assert "views.json is not as VisualProof writes it" in site.run("build", "--no-pdf").stderr


OPENED = []
sys.addaudithook(lambda event, details: OPENED and event == "open" and OPENED.append(str(details[0])))


def test_no_secret_is_opened_or_published_and_nothing_is_written(site, graph, tmp_path):
    secrets = ["agent-tokens.json", "person-invites.json", "readonly-links.json", "call.json", "chat/a.jsonl"]
    secrets += ["events.jsonl", "templates/base.html", "styles/a.css", "notes/a.md", f"files/{'0' * 64}"]
    for name in secrets:
        site.write(name, {"op": "trust", "at": "", "by": "vpa_SECRET", "prefix": "vpa_SECRET", "on": True})
    site.say(graph, HALF, for_="Hidden Person", by="Typing Person")
    site.views(
        view(by="Viewing Person"), notes=[note("n", text="By Viewing Person.", carries=[{"file": "0" * 64}])]
    )
    (site.folder / "log/leak-00000000.jsonl").symlink_to("../agent-tokens.json")
    before = files_in(site.folder)
    OPENED.append("")
    commands = [("build",), ("build", "--anonymous", "-o", "blind"), ("history",), ("activity",), ("lost",)]
    commands += [("status",), ("query", "all"), ("why", MAIN, HALF), ("show", HALF), ("library", "list")]
    said = [site.run(*command).output for command in commands]
    said.append(site.run("verify", "--site", "_site", exit_code=1).stdout)
    opened, OPENED[:] = OPENED[:], []
    assert any(name.endswith("views.json") for name in opened)
    assert not [
        name
        for name in opened
        if name.endswith((*secrets, "leak-00000000.jsonl")) and str(site.folder) in name
    ]
    assert said[-1].count("Damaged:") == 1 and "through a link" in said[-1]
    assert "SECRET" not in "".join(said)
    assert not any(b"SECRET" in data for data in files_in(tmp_path / "_site").values())
    assert not any(b" Person" in data for data in files_in(tmp_path / "blind").values())
    writes = [
        ("approve", HALF),
        ("target", HALF),
        ("trust", "Demo"),
        ("note", "-m", "a"),
        ("review",),
        ("init",),
    ]
    writes = [(*each, "--as", "A") for each in [*writes, ("withdraw", HALF), ("move", "a", HALF)]]
    writes += [("keep",), ("build", "-o", site.folder / "out"), ("export", "-o", site.folder / "a.md")]
    assert all("never written" in site.run(*command, exit_code=2).stderr for command in writes)
    assert files_in(site.folder) == before


def test_verify_repeats_a_site_and_a_document_and_checks_each_hash(site, graph):
    site.say(graph, HALF)
    site.run("build")
    site.run("export", "--target", MAIN, "-o", "report.md")
    site.run("verify", "--document", "report.md")
    assert {each["badge"] for each in site.answer("verify", "--site", "_site")["items"]} == {
        "verified",
        "not-on-record",
    }
    site.write(
        f"history/sources/{sha(graph.texts['Demo.Basic'])}.gz",
        graph.texts["Demo.Basic"].replace("2", "3").encode(),
    )
    assert "is not what its name says" in site.run("verify", exit_code=1).stdout
