import io
import json
import re
import zipfile

import jsonschema
import pytest
import typst
from playwright.sync_api import expect

from support.agents import post
from support.pdfs import Pdf
from support.projects import LeanProject, files_in, proofpress
from support.servers import eventually, serving


@pytest.fixture(scope="module")
def project(story, tmp_path_factory):
    project = LeanProject.copied(story.folder, tmp_path_factory.mktemp("served") / "primes")
    post(project, "--data", '{"a": "PRIVATE"}', "--budget", "PRIVATE", title="Quokka")
    return project.write(
        {"review/views/odd.toml": 'scope = "decl(Primes.Prime)"\ntitle = "a\\"\\\\ \\r\\n#panic() é"'}
    )


@pytest.fixture(scope="module")
def server(project):
    before = files_in(project.folder)
    with serving(project) as server:
        yield server
    assert (server.process.returncode, files_in(project.folder)) == (0, before)


def test_only_the_site_is_served_under_a_strict_policy(server):
    page = server.send("GET", "/")
    policy = page.headers["Content-Security-Policy"]
    assert (
        "default-src 'none'" in policy and "script-src 'self';" in policy and b"Primes.unbounded" in page.data
    )
    assert server.send("GET", "/", headers={"If-None-Match": page.headers["ETag"]}).status == 304
    assert server.send("GET", "/llms.txt").status == server.send("GET", "/api/targets.json").status == 200
    others = [
        "/../jobs.sqlite",
        "/%2e%2e/jobs.sqlite",
        "//etc/passwd",
        "/review/proofpress.toml",
        "/assets",
        "/a%00",
    ]
    assert {server.send("GET", path).status for path in others} == {404}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "evil.example"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://evil.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_another_host_or_origin_is_refused(server, headers):
    assert {
        server.send("GET", path, headers=headers).status for path in ("/", "/api/agent", "/api/news")
    } == {403}


def test_without_a_desk_nothing_is_writable(server):
    agent = server.agent("anything", "Bot")
    writes = [each for each in agent("GET endpoints")["endpoints"] if each["level"] != "read"]
    assert len(writes) > 20
    for each in writes:
        assert (
            "read-only" in agent(f"{each['method']} {each['path'].removeprefix('/api/agent/')}", 403)["error"]
        )
    server.person("advise", 403, name="Primes.Prime", verdict="approve")
    assert server.send("GET", "/?key=").status == 401


def test_a_stranger_gets_no_private_field_and_no_path(server, project):
    found = server.agent()("GET seek", words="quokka", detail="full")
    assert (found["hits"][0]["space"], "PRIVATE" in json.dumps(found)) == ("review", False)


def test_the_reading_examples_of_visualproofs_docs_run(server):
    agent = server.agent(name="Claude")
    assert agent("GET ")["you"]["may"] == {"read": True, "advise": False, "full": False}
    assert b"A pre-review" in agent("GET docs/advice", None).data
    target = agent("GET targets")["targets"][1]
    assert (target["name"], target["counts"]["stale"]) == ("Primes.fundamental", 1)
    assert "Nat" in agent("GET tcb?target=Primes.fundamental&include=trusted")["trusted"]
    todo = agent("GET tcb?target=Primes.fundamental&todo=1&key=first&limit=2")
    assert (todo["members"][0]["name"], todo["members"][0]["youAdvised"], todo["next"]) == (
        "Primes.Factorisation",
        False,
        2,
    )
    server.agent()("GET tcb?target=Primes.fundamental&todo=1", 400)
    assert agent("GET keys?target=Primes.fundamental")["keys"][1]["restsOn"] == ["Primes.Factorisation"]
    assert "2 ≤ p" in agent("GET declaration?name=Primes.Prime&include=source,context,uses")["source"]
    folded, gone = agent("GET declarations?names=Primes.Factorisation.mk,Primes.Prim")["declarations"]
    assert (folded["foldedInto"], gone["didYouMean"][0]) == ("Primes.Factorisation", "Primes.Prime")
    assert agent("GET source?name=Primes.Prim", 404)["didYouMean"][0] == "Primes.Prime"
    assert (
        "LE.le" in agent("GET print?name=Primes.Prime")["text"]
        and "inductive Nat" in agent("GET print?name=Nat")["text"]
    )
    assert agent("GET why?target=Primes.fundamental&name=Primes.Prime")["rests_on"]
    events = agent("GET activity?since=2020-01-01T00:00:00Z&limit=2&name=Primes.Prime")
    assert [(each["kind"], each["by"], each["verdict"]) for each in events["events"]] == [
        ("opinion", f"Sample {n}", "approve") for n in "AB"
    ]
    assert agent("GET activity", since=events["now"])["events"] == []
    assert (agent("GET history")["current"], agent("GET history/lost")["count"]) == (3, 0)
    assert agent("GET history/diff?from=1&to=3")["renamed"] == [["Primes.prod", "Primes.product"]]
    assert agent("GET history/moves")["migrations"][0]["to"] == "Primes.product"
    assert agent("GET history/last?name=Primes.prod")["snapshot"] == 2
    assert "edges" not in agent("GET history/graph?id=1&part=nodes")
    agent("POST targets", 405)
    assert agent("GET targts", 404)["didYouMean"][0] == "targets"


def test_its_graph_reads_back_with_the_same_review_sets(server, project, tmp_path):
    (file := tmp_path / "graph.json").write_bytes(server.agent()("GET history/graph", None).data)
    query = "tcb(Primes.fundamental) except trusted"
    assert {*proofpress("query", query, "--graph", file, "--project", tmp_path).stdout.split()} == {
        *project.query(query)
    }


def test_openapi_describes_every_endpoint(server):
    described, listed = (server.agent()(f"GET {path}") for path in ("openapi.json", "endpoints"))
    operations = {
        (method.upper(), path) for path, methods in described["paths"].items() for method in methods
    }
    assert operations == {(each["method"], each["path"]) for each in listed["endpoints"]}
    schemas = described["components"]["schemas"]
    assert {*re.findall(r'#/components/schemas/([^"]+)"', json.dumps(described))} <= schemas.keys()
    for schema in schemas.values():
        jsonschema.Draft202012Validator.check_schema(schema)


def test_a_document_as_json(server, project):
    agent = server.agent()
    assert agent("GET export", view="euclid") == project.document("euclid")
    view = agent("POST views/open", scope="key(Primes.fundamental)")["view"]["id"]
    settings = {"paper": "letter", "margin": 20.0, "scheme": "x", "lineNumbers": True}
    document = agent("GET export", view=view, settings=json.dumps(settings), version=1)
    assert (
        document["count"]["declarations"],
        document["settings"]["paper"],
        bool(document["head"]["past"]),
    ) == (2, "letter", True)
    assert agent("POST export", None, view=view, version=None).status == 202
    for wrong in ({"papr": "a4"}, {"preset": "x"}, {"margin": 5}, {"contents": "no"}):
        agent("POST export", 400, view="euclid", settings=wrong)
    agent("GET export", 400, scope="external")
    agent("GET export", 404, view="euclid", version=9)


def test_a_job_from_start_to_files(server, project, tmp_path):
    agent, other = server.agent(name="One"), server.agent(name="Two")
    wanted = {"view": "odd", "settings": {"margin": 17.5}}
    started = agent("POST export", 202, **wanted)
    identity = started["job"]["id"]
    busy, early = agent("POST export", None, view="odd"), agent("GET export/file", None, id=identity)
    assert (busy.status, busy.headers["Retry-After"], busy.json["job"]["id"]) == (429, "5", identity)
    assert (early.status, early.headers["Retry-After"]) == (409, "2")
    assert other("POST export", None, **wanted).json["job"]["id"] == identity
    files = eventually(lambda: agent(started["next"].replace("/api/agent/", "")).get("files"))
    assert agent("POST export", **wanted)["job"]["cached"]
    pdf, source, packed = (server.send("GET", files[what]) for what in ("pdf", "typ", "zip"))
    assert re.fullmatch(r'attachment; filename="[\w.-]+\.pdf"', pdf.headers["Content-Disposition"])
    assert pdf.data == project.export("pdf", "odd", "--margin", "17.5")
    zipfile.ZipFile(io.BytesIO(packed.data)).extractall(tmp_path)
    assert (tmp_path / "document.typ").read_bytes() == source.data
    again = typst.compile(
        str(tmp_path / "document.typ"), font_paths=[str(tmp_path / "fonts")], ignore_system_fonts=True
    )
    assert Pdf(again).text == Pdf(pdf.data).text
    assert "what=typ" in agent("GET export/file", 400, id=identity, what="tex")["error"]
    agent("GET export/job", 404, id="0")
    agent("GET export/file", 404, id="../jobs")
    # What the command line has typeset costs nothing.
    project.export("pdf", "odd", "--margin", "18.5")
    assert agent("POST export", view="odd", settings={"margin": 18.5})["job"]["runs"] == 0


def test_a_body_has_a_limit(server):
    assert server.send("POST", "/api/agent/export", headers={"Content-Length": str(3 * 2**20)}).status == 413
    assert {
        server.send("POST", "/api/agent/export", body).status
        for body in (b"[]", b"{", b"\xff", b"[" * 100_000)
    } == {400}


def test_a_port_in_use_and_a_first_build_that_fails_are_errors(server, project, tmp_path):
    assert "cannot be used" in project.run("serve", "--port", server.port, exit_code=2).stderr
    assert "no lakefile" in proofpress("serve", "--port=0", "--project", tmp_path, exit_code=2).stderr


def test_an_open_page_follows_the_project_and_keeps_the_last_good_site(started, browser):
    with serving(started) as server, browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{server.url}/targets/main.html")
        started.record("comment", "limit", "-m", "Why five?")
        expect(page.get_by_text("Why five?")).to_be_visible(timeout=60_000)
        started.edit("Demo.lean", "Nat := 5", "Nat := 6")
        expect(page.get_by_role("alert")).to_contain_text("Demo.lean has changed", timeout=60_000)
        assert b"Why five?" in server.send("GET", "/targets/main.html").data
        server.agent()("GET targets", 409)
        started.lake_build()
        expect(page.locator("#limit > pre")).to_contain_text(":= 6", timeout=60_000)
        expect(page.get_by_role("alert")).to_be_hidden()
        started.write({"review/views/bad.toml": "scope = 1"})
        assert eventually(lambda: server.news()["failure"]).startswith("review/views/bad.toml:1")
