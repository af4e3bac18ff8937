"""The HTTP application: the site, its news, the agents' API and the desk's."""

import re
from collections.abc import Awaitable, Callable
from pathlib import Path, PurePosixPath

import msgspec
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from proofpress.base.cache import cache_folder
from proofpress.base.errors import InputError, NotFoundError
from proofpress.publish.guide import ENTRY
from proofpress.server import routes
from proofpress.server.access import OWNER
from proofpress.server.calls import FOR_PEOPLE, TOOLS, tool_named
from proofpress.server.gate import Gate, body_of
from proofpress.server.hosting import Hosted
from proofpress.server.people_tools import seen_from
from proofpress.server.replies import HttpError, Reply, refused

_TEXTS = {
    "html": "text/html",
    "css": "text/css",
    "js": "text/javascript",
    "md": "text/markdown",
    "txt": "text/plain",
}
_MEDIA_TYPES = {
    **{suffix: f"{kind}; charset=utf-8" for suffix, kind in _TEXTS.items()},
    **{suffix: f"image/{suffix}" for suffix in ("png", "jpeg", "gif", "webp")},
    **{"json": "application/json", "pdf": "application/pdf", "svg": "image/svg+xml"},
    **{"woff2": "font/woff2", "xml": "application/atom+xml"},
}
_NOTHING = "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
_POLICIES = {
    # A formula's size is in an attribute.
    "html": f"{_NOTHING}; script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; "
    "img-src 'self' data:; font-src 'self'; connect-src 'self'",
    "svg": f"{_NOTHING}; style-src 'unsafe-inline'",
    # A browser's own viewer would be refused by more.
    "pdf": "frame-ancestors 'none'",
}
_HEADERS = {
    "Content-Security-Policy": _NOTHING,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_NEWS_SECONDS = 25

Handler = Callable[[Request], Awaitable[Reply]]


class _Application:
    def __init__(self, gate: Gate, site: Hosted) -> None:
        self.gate, self.site = gate, site
        places = {
            site.project.review.path.resolve(): "review",
            site.project.folder: ".",
            cache_folder(): "the cache",
        }
        self._places = {
            str(place): word for place, word in (places | {Path.home(): "~"}).items() if place.name
        }

    def guarded(self, handler: Handler) -> Callable[[Request], Awaitable[Response]]:
        async def handle(request: Request) -> Response:
            try:
                self.gate.admit(request)
                body, status, headers = await handler(request)
            except (InputError, OSError, ClientDisconnect) as error:
                body, status, headers = refused(error)
            if isinstance(body, bytes):
                return Response(body, status, _HEADERS | (headers or {}))
            return Response(self._scrubbed(body), status, _HEADERS | (headers or {}), "application/json")

        return handle

    def _scrubbed(self, value: object) -> bytes:
        """A message may name a file of this machine."""

        def without_places(field: re.Match[bytes]) -> bytes:
            text = field[0]
            for place, word in self._places.items():
                text = text.replace(msgspec.json.encode(place)[1:-1], word.encode())
            return text

        text = rb'"(?:[^"\\]|\\.)*+"'
        fields = rb'(?<!\\)"(?:(?:error|failure|space)":%s|gaps":\[(?:%s,?)*+\])' % (text, text)
        return re.sub(fields, without_places, msgspec.json.encode(value))

    async def page(self, request: Request) -> Reply:
        path: str = request.path_params["path"]
        if not path and "key" in request.query_params:
            return self._enter(request.query_params["key"])
        path += "index.html" * (not path or path.endswith("/"))
        file, suffix = self.site.folder / path, PurePosixPath(path).suffix[1:]
        if path not in self.site.files or not file.is_file():
            raise NotFoundError("The site has no such file.")
        found, mark = file.stat(), self.site.fingerprint * (suffix == "html")
        tag = f'"{found.st_mtime_ns:x}-{found.st_size:x}{mark}"'
        headers = {"Content-Type": _MEDIA_TYPES.get(suffix, "application/octet-stream"), "ETag": tag}
        headers |= {"Content-Security-Policy": _POLICIES.get(suffix, _NOTHING), "Cache-Control": "no-cache"}
        if request.headers.get("if-none-match") == tag:
            return Reply(b"", 304, headers)
        data = file.read_bytes()
        return Reply(
            data.replace(b' data-site=""', f' data-site="{mark}"'.encode(), 1) if mark else data, 200, headers
        )

    def _enter(self, secret: str) -> Reply:
        """The key leaves the address at once, for a cookie that no script can read."""
        access = self.gate.host.access
        if not access or not (grant := access.grant_of(secret)) or grant.agent:
            raise HttpError(401, "This link is not in force. Ask for another.")
        secure = "; Secure" * self.gate.public.startswith("https:")
        cookie = f"{self.gate.cookie}={secret}; HttpOnly; SameSite=Lax; Max-Age={30 * 86_400}{secure}"
        return Reply(b"", 303, {"Location": "./", "Set-Cookie": cookie})

    async def news(self, request: Request) -> Reply:
        """For open pages. With `since`, it waits for a change."""
        site, room, since = self.site, self.gate.host.room, request.query_params.get("since", "")
        if re.fullmatch("[0-9]{1,20}", since):
            await site.news.wait(int(since), _NEWS_SECONDS)
        news = {
            "rev": site.news.revision,
            "site": site.fingerprint,
            "failure": site.failure,
            "building": site.is_building,
        }
        if room and (grant := self.gate.person(request)):
            news |= {"you": {"name": grant.name, "owner": grant.id == OWNER}}
            news |= {"room": seen_from(room, request.query_params.get("page", ""), grant.id)}
        return Reply(news)

    async def agents(self, request: Request) -> Reply:
        path, method = request.path_params.get("path", "").strip("/"), request.method.replace("HEAD", "GET")
        if method == "GET" and path in ("endpoints", "openapi.json"):
            return Reply(routes.endpoints() if path == "endpoints" else routes.openapi())
        if method == "GET" and path.partition("/")[0] == "docs":
            caller = self.gate.as_agent(request, TOOLS["docs"])
            page = await TOOLS["docs"](caller, {"topic": path.partition("/")[2] or ENTRY})
            return Reply(page["text"].encode(), 200, {"Content-Type": _MEDIA_TYPES["md"]})
        tool = routes.route_to(method, path)
        caller = self.gate.as_agent(request, tool)
        arguments = (
            await body_of(request) if method == "POST" else routes.arguments_in(request.query_params, tool)
        )
        answer = await tool(caller, arguments, are_texts=method == "GET")
        return answer if isinstance(answer, Reply) else Reply(answer)

    async def people(self, request: Request) -> Reply:
        name = request.path_params["name"]
        tool = FOR_PEOPLE.get(name) or tool_named(name)
        caller = self.gate.as_person(request, needs_a_name=tool.needs_a_key)
        return Reply(await tool(caller, await body_of(request)))


def application(gate: Gate, site: Hosted) -> Starlette:
    app = _Application(gate, site)
    table: list[tuple[str, Handler, list[str]]] = [
        ("/api/agent", app.agents, ["GET", "POST"]),
        ("/api/agent/{path:path}", app.agents, ["GET", "POST"]),
        ("/api/desk/{name}", app.people, ["POST"]),
        ("/api/news", app.news, ["GET"]),
        ("/{path:path}", app.page, ["GET"]),
    ]
    return Starlette(
        routes=[Route(path, app.guarded(handler), methods=methods) for path, handler, methods in table]
    )
