"""Times every command, HTTP route and MCP tool on one project, with the board and the search for proofs.

The review has a target of about 200 members, and an earlier build with one more root, so that a name is lost.
"""

import json
import os
import random
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit

import anyio
import msgspec
from costs import PROOFPRESS, Cost, forget, run, within
from mcp import Client, StdioServerParameters
from PIL import Image
from serving import serving

from proofpress.cli.main import main
from proofpress.document.compose import Composer
from proofpress.document.scope import MAX_DECLARATIONS, Scope
from proofpress.document.view import View
from proofpress.graph.query import quoted
from proofpress.operations.project import Project
from proofpress.server.calls import FOR_PEOPLE, TOOLS, Tool
from proofpress.server.routes import ROUTES

EARLIER_ROOT, LOST = "Std.Sat.CNF.Literal", "Std.Sat.Literal.negate"
MEMBERS = 200

Timing = tuple[str, Cost]


class Survey:
    def __init__(self, folder: Path, root: str, scratch: Path) -> None:
        self.folder, self.root, self.scratch = folder, root, scratch / root
        (self.scratch / "review").mkdir(parents=True)
        self.place = [f"--project={folder}", f"--review={self.scratch / 'review'}", f"--root={root}"]
        self.unused = set(main.commands)

    def command(self, title: str, *words: object, keys: bytes = b"") -> Timing:
        self.unused.discard(str(words[0]))
        return title or f"`{words[0]}`", run([*PROOFPRESS, *words, *self.place], codes=(0, 1), keys=keys)

    def timings(self) -> Iterator[Timing]:
        forget()
        yield self.command("`build`, cold", "build", "-o", self.scratch / "site")
        self.project = Project(self.folder, self.scratch / "review", [self.root])
        loaded = self.project.current()
        graph = self.graph = loaded.graph
        drawn = random.Random(0).sample(sorted(graph.own & graph.read), 200)
        self.target = min(drawn, key=lambda name: abs(len(graph.review_set(name)) - MEMBERS))
        self.members = graph.review_order(graph.review_set(self.target) & graph.read)
        print(
            f"{self.root}: {len(graph.read):,} declarations; {self.target} has {len(self.members)} members."
        )
        printed = set(graph.in_source_order(graph.own)[:MAX_DECLARATIONS])
        scope = Scope("", View(scope="all"), printed, set(), [])
        yield "the board of the project, up to 10,000", within(partial(Composer(graph).board, scope, []))
        modules = sorted({graph[name].module for name in graph.own if graph[name].needs_elaboration})
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        wall = within(partial(loaded.find_proofs, random.Random(0).sample(modules, 10))).wall
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        yield "the proofs of 10 modules", Cost(sum(after[:2]) - sum(before[:2]), wall)
        yield from self.commands()
        yield from anyio.run(self.tools)
        yield from self.routes()
        assert self.unused == {"mcp", "serve", "worker"}, self.unused

    def commands(self) -> Iterator[Timing]:
        target, (first, second, *_), who = self.target, self.members, "--as=Sample"
        plain, pdf = partial(self.command, ""), self.scratch / "report.pdf"
        self.command("", "approve", LOST, who, f"--root={EARLIER_ROOT}")
        self.before = next(iter(self.project.afresh().kept.by_id))
        yield plain("init", who)
        yield plain("keep")
        yield self.command("`target`, which finds its proofs", "target", target, who)
        yield plain("key", target, first, who)
        yield plain("trust", self.graph[first].plain_name, who)
        self.command("", "trust", "--off", self.graph[first].plain_name, who)
        yield self.command("`approve`, half of the members", "approve", *self.members[::2], who)
        yield plain("comment", second, "-m", "Why?", who)
        yield plain("withdraw", second, who)
        yield plain("review", target, who, keys=b"asq")
        yield plain("note", first, "-m", "Read this first.", who)
        Image.new("RGB", (800, 600)).save(picture := self.scratch / "figure.png")
        yield plain("library", "add", picture, "--title=A figure", who)
        yield plain("request", first, "-m", "Say more.", who)
        yield plain("requests")
        asked = self.requests()
        yield plain("resolve", *asked["ids"], "--revision", asked["revision"], who)
        yield plain("reopen", *asked["ids"], who)
        yield plain("post", "--kind=obs", "--title=A finding", who, "--agent")
        yield self.command("`seek`, which makes the index", "seek", first)
        yield plain("seek", second)
        yield plain("mailbox", who)
        yield plain("query", f"usedby({quoted(first)})")
        yield plain("show", first)
        yield plain("why", target, first)
        for name in ("status", "check", "history", "diff", "activity", "lost", "verify", "doctor"):
            yield plain(name)
        yield plain("move", LOST, first, who)
        self.command("", "move", "--undo", LOST, who)
        for form in ("json", "md", "html"):
            yield self.command(f"`export`, {form}", "export", "--target", target, "--format", form, "-o", "-")
        yield self.command(
            "`export`, WeasyPrint", "export", "--target", target, "--engine=weasyprint", "-o", pdf
        )
        yield self.command("`export`, Typst", "export", "--target", target, "-o", pdf)
        yield self.command("`verify --document`", "verify", "--document", pdf)
        yield self.command("`build`, with the review", "build", "-o", self.scratch / "site")
        yield self.command("`verify --site`", "verify", "--site", self.scratch / "site")

    def requests(self) -> dict[str, Any]:
        found = json.loads(subprocess.check_output([*PROOFPRESS, "requests", "--json", *self.place]))
        return {"ids": [found["requests"][-1]["id"]], "revision": found["revision"]}

    def arguments(self, tool: Tool) -> dict[str, Any]:
        """Those that it needs, by their names."""
        first, name = self.members[0], tool.name
        version, page = self.graph[first].version, "0" * 16
        samples: dict[str, Any] = {
            "name": first,
            "names": self.members[:50],
            "target": self.target,
            "from": self.before,
        }
        samples |= dict.fromkeys(["query", "scope"], f"tcb({quoted(self.target)})")
        samples |= {"text": "Some words.", "kind": "obs", "title": "A finding", "version": version}
        samples |= {"page": page, "address": "index.html", "view": "project", "agent": True}
        fields = (each.encode_name for each in msgspec.structs.fields(tool.arguments) if each.required)
        opinion = {"name": first, "verdict": "approve"}
        particular: dict[str, Any] = {
            **{each: {"name": first} for each in ("read", "working", "reveal")},
            **dict.fromkeys(["advise", "opinion", "opinions"], opinion),
            "export": {"target": self.target},
            "seek": {"words": first},
            "mark": {"what": "key", "target": self.target},
            "pin": {"at": [0, 0]},
            "history/move": {"from": LOST, "to": first},
            "history/unmove": {"id": LOST},
            "history/archive": {"key": f"name:{LOST}"} if tool.level == "full" else {},
            "share": {"name": "Sample agent"},
        }
        if name in ("resolve", "reopen"):
            self.command("", "request", first, "-m", f"At {time.time()}.", "--as=Sample")
        if name == "resolve":
            particular[name] = self.requests()
        elif name == "reopen":
            asked = self.requests()
            self.command("", "resolve", *asked["ids"], "--revision", asked["revision"], "--as=Sample")
            particular[name] = {"id": asked["ids"][0]}
        elif name == "history/unmove":
            self.command("", "move", LOST, first, "--as=Sample")
        return {field: samples.get(field) for field in fields} | dict(particular.get(name, {}))

    async def tools(self) -> list[Timing]:
        arguments = [*PROOFPRESS[1:], "mcp", "--level=full", *self.place]
        start, found = time.perf_counter(), []
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        ) as client:
            await client.call_tool("views", {})
            found.append(("MCP: starting", Cost(0, time.perf_counter() - start)))
            for name, tool in TOOLS.items():
                if not tool.is_of_the_desk:
                    given, start = self.arguments(tool), time.perf_counter()
                    answer = await client.call_tool(name, given)
                    found.append((f"MCP: `{name}`", Cost(0, time.perf_counter() - start)))
                    assert not answer.is_error, (name, answer)
        return found

    def routes(self) -> Iterator[Timing]:
        start = time.perf_counter()
        with serving([*PROOFPRESS, "serve", "--desk", "--as=Sample", "--port=0", *self.place]) as address:
            yield "`serve`, until it answers", Cost(0, time.perf_counter() - start)
            desk = Desk(address)
            ids: dict[str, Any] = {}
            for (method, path), tool in ROUTES.items():
                # Each is also a route of its own.
                if not path.startswith("tools/"):
                    given = self.arguments(tool) | ids.get(path, {})
                    answer, cost = desk.timed(method, f"/api/agent/{path}", given)
                    yield f"HTTP: `{method} {path or '/'}`", cost
                    if (method, path) == ("POST", "export"):
                        ids = {each: {"id": desk.finished(answer)} for each in ("export/job", "export/file")}
            for name, tool in FOR_PEOPLE.items():
                answer, cost = desk.timed(
                    "POST", f"/api/desk/{name}", self.arguments(tool) | ids.get(name, {})
                )
                ids |= {"revoke": {"id": answer["id"]}} if name == "share" else {}
                yield f"HTTP: the desk's `{name}`", cost
            for path in (
                "/",
                "/api/news",
                "/api/agent/docs",
                "/api/agent/endpoints",
                "/api/agent/openapi.json",
            ):
                yield f"HTTP: `GET {path}`", desk.timed("GET", path, {})[1]


class Desk:
    """Its owner, and an agent of theirs."""

    def __init__(self, address: str) -> None:
        parts = urlsplit(address)
        self.host = parts.netloc
        entry = HTTPConnection(self.host)
        entry.request("GET", f"/?key={parse_qs(parts.query)['key'][0]}")
        cookie = (entry.getresponse().getheader("Set-Cookie") or "").partition(";")[0]
        self.owner = {"Cookie": cookie, "Origin": f"http://{self.host}", "Content-Type": "application/json"}
        shared = self.timed("POST", "/api/desk/share", {"name": "An agent", "agent": True, "level": "full"})[
            0
        ]
        self.agent = {"Authorization": f"Bearer {shared['token']}", "Content-Type": "application/json"}

    def timed(self, method: str, path: str, given: dict[str, Any]) -> tuple[Any, Cost]:
        # The site is built again after each record, and would take a core.
        while path != "/api/news" and self.timed("GET", "/api/news", {})[0]["building"]:
            time.sleep(0.2)
        connection, start = HTTPConnection(self.host), time.perf_counter()
        address = f"{path}?{urlencode(given, doseq=True)}" if method == "GET" and given else path
        headers = self.agent if path.startswith("/api/agent") else self.owner
        connection.request(method, address, json.dumps(given) if method == "POST" else None, headers)
        data = (response := connection.getresponse()).read()
        cost = Cost(0, time.perf_counter() - start)
        assert response.status in (200, 202), (path, data)
        return json.loads(data) if data.startswith(b"{") else data, cost

    def finished(self, answer: dict[str, Any]) -> str:
        while "next" in answer:
            time.sleep(0.2)
            answer = self.timed("GET", answer["next"].removeprefix("GET "), {})[0]
        return str(answer["job"]["id"])


def run_all(projects: list[tuple[Path, str]], scratch: Path) -> None:
    columns = [dict(Survey(folder, root, scratch).timings()) for folder, root in projects]
    print("\nCPU s / wall s / peak MB; of a server's answer, the wall time alone.\n\n| Work |", end="")
    print(*(f" `{root}` |" for _, root in projects), "\n|---|", "--:|" * len(projects), sep="")
    for title in columns[0]:
        costs = (column[title] for column in columns)
        cells = (
            str(cost).strip(" |").replace("|", "/") if cost.cpu else f"{cost.wall:.3f}" for cost in costs
        )
        print(f"| {title} | {' | '.join(cells)} |")
