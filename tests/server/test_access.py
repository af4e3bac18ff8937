import http.client
import socket

import pytest

from proofpress.server.calls import FOR_PEOPLE, TOOLS
from support.projects import LeanProject, files_in
from support.servers import free_port, serving

LEVELS = ("read", "advise", "full")


@pytest.fixture(scope="module")
def project(story, tmp_path_factory):
    project = LeanProject.copied(story.folder, tmp_path_factory.mktemp("desk") / "primes")
    project.commit()
    return project


@pytest.fixture(scope="module")
def desk(project):
    with serving(project, "--desk") as server:
        yield server


def requests_of(desk):
    listed = desk.agent()("GET endpoints")["endpoints"]
    return {
        f"{each['method']} {each['path'].removeprefix('/api/agent').strip('/')}": each["level"]
        for each in listed
    }


def test_every_write_is_refused_without_its_key_or_above_its_level(desk, project):
    before = files_in(project.folder / "review")
    agents = {level: desk.agent(desk.token(f"At {level}", level)) for level in LEVELS[:2]}
    cookie = {"Cookie": f"proofpress-{desk.port}={desk.key}", "Origin": desk.url, "X-VisualProof-Name": "Ann"}
    writes = {request: level for request, level in requests_of(desk).items() if level != "read"}
    assert len(writes) > 20
    for request, needs in writes.items():
        for stranger in (desk.agent(name="Bot"), desk.agent("ppa_guess", "Bot")):
            stranger(request, 401)
        assert desk.send("POST", f"/api/agent/{request[5:]}", {}, cookie).status == 401
        for level in LEVELS[: LEVELS.index(needs)]:
            assert agents[level](request, 403)["needs"] == needs
    for request in ("GET companion", "POST view", "POST view/link"):
        desk.agent(name="Bot")(request, 401)
    token = desk.token("No person", "full")
    for tool in (*TOOLS, *FOR_PEOPLE):
        desk.person(tool, 401, key="guess")
        desk.person(tool, 401, key=token)
        path = f"/api/desk/{tool}"
        assert (
            desk.send("POST", path, {}, {"Authorization": f"Bearer {token}", "Origin": desk.url}).status
            == 401
        )
        assert desk.send("POST", path, {}, cookie | {"Origin": "http://127.0.0.1:1"}).status == 403
        assert desk.send("POST", path, {}, {"Cookie": cookie["Cookie"]}).status == 403
    for tool in FOR_PEOPLE:
        desk.agent(token)(f"POST tools/{tool}", 404)
    assert desk.send("GET", f"/?key={token}").status == 401
    assert "room" not in desk.news()
    assert files_in(project.folder / "review") == before


def test_an_agents_opinions_are_advice_whatever_key_it_holds(desk, project):
    batch = [{"name": name, "verdict": "approve"} for name in ("Primes.fundamental", "Primes.fundamentl")]
    answer = desk.agent(desk.token(), "Someone else")("POST opinions", opinions=batch)
    assert [each["status"] for each in answer["results"]] == [200, 404] and not answer["counted"]
    assert desk.agent(desk.key, "Sample A")("POST opinion", **batch[0])["recorded"]["judged"] == "source"
    desk.agent(desk.key)("POST opinion", 401, **batch[0])
    shown = project.answer("show", "Primes.fundamental")
    assert (shown["status"], {each["by"] for each in shown["opinions"] if each["agent"]}) == (
        "stale",
        {"Bot", "Sample A", "Sample agent"},
    )


def test_a_link_fixes_a_name_and_can_be_revoked_with_its_tokens(desk, project):
    made = desk.person("share", name="Bea", agent=False)
    key = made["link"].partition("?key=")[2]
    entered = desk.send("GET", f"/?key={key}")
    assert (entered.status, entered.headers["Location"]) == (303, "./") and "HttpOnly" in entered.headers[
        "Set-Cookie"
    ]
    version = project.answer("show", "Primes.product")["version"]
    desk.person("advise", key=key, by="Forged", name="Primes.product", verdict="approve", version=version)
    assert "Bea" in {
        each["by"] for each in project.answer("show", "Primes.product")["opinions"] if each["counts"]
    }
    desk.person("advise", 400, key=key, name="Primes.product", verdict="approve")
    desk.person("withdraw", 403, by="bea", name="Primes.product")
    desk.person("share", 403, key=key, name="Cy", agent=False)
    desk.person("share", 409, name="BEA", agent=False)
    desk.person("revoke", 404, key=key, id=desk.person("share", name="Not hers", agent=True)["id"])
    token = desk.token("Bea's", key=key)
    desk.agent(token)("GET companion")
    stored = b"".join(files_in(project.folder).values())
    assert not any(secret.encode() in stored for secret in (key, token, desk.key))
    assert "Bea's" in next((project.folder / ".git").rglob("access.json")).read_text()
    desk.person("revoke", id=made["id"])
    desk.person("shared", 401, key=key)
    desk.agent(token)("GET targets", 401)


def test_behind_a_proxy_and_after_a_restart(desk, project):
    token, port = desk.token("Lasting", "full"), free_port()
    public = "https://review.example.org/primes"
    with serving(project, "--desk", "--agents=advise", f"--port={port}", f"--public-url={public}") as again:
        again.port = port
        assert again.link.startswith(f"{public}/?key=") and again.key != desk.key
        assert again.send("GET", f"/?key={desk.key}").status == 401
        proxied = {"Host": "review.example.org", "Origin": "https://review.example.org"}
        assert "; Secure" in again.send("GET", f"/?key={again.key}", headers=proxied).headers["Set-Cookie"]
        assert again.agent(token)("GET ")["you"]["level"] == "advise"
        assert (
            again.agent(token)("POST view/link", sel="Primes.Prime")["link"]
            == f"{public}/modules/Primes.Basic.html#Primes.Prime"
        )


def test_a_wait_and_a_body_in_pieces_have_limits(desk):
    desk.agent(desk.token("Waiting"))("GET companion?wait=61", 400)
    with socket.create_connection(("127.0.0.1", desk.port)) as connection:
        head = f"POST /api/agent/export HTTP/1.1\r\nHost: 127.0.0.1:{desk.port}\r\n"
        head += "Transfer-Encoding: chunked\r\n\r\n"
        connection.sendall(f"{head}{2**21 + 1:x}\r\n".encode() + b" " * (2**21 + 1))
        with http.client.HTTPResponse(connection) as response:
            response.begin()
            assert response.status == 413
