"""Real servers on loopback, each started and stopped by a test."""

import contextlib
import http.client
import json
import os
import socket
import subprocess
import sys
import time
from typing import NamedTuple
from urllib.parse import parse_qs, urlencode, urlsplit


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never came to pass."
        time.sleep(0.05)
    return found


@contextlib.contextmanager
def running(*command, **options):
    with subprocess.Popen([*map(str, command)], text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def program(*arguments, cache=None, **options):
    environment = os.environ | ({"PROOFPRESS_CACHE": str(cache)} if cache else {})
    return running(sys.executable, "-m", "proofpress", *arguments, env=environment, **options)


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    data: bytes

    @property
    def json(self):
        return json.loads(self.data)


class Server:
    def __init__(self, process):
        self.process = process
        self.link = process.stdout.readline().strip()
        assert self.link
        self.key = parse_qs(urlsplit(self.link).query).get("key", [""])[0]
        self.port = urlsplit(self.link).port
        self.url = f"http://127.0.0.1:{self.port}"

    def send(self, method, path, body=None, headers=None):
        with contextlib.closing(
            http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        ) as connection:
            connection.request(
                method, path, json.dumps(body) if isinstance(body, dict) else body, headers or {}
            )
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())

    def agent(self, token=None, name=None):
        headers = {"Authorization": token and f"Bearer {token}", "X-VisualProof-Name": name}

        def call(request, status=200, /, **arguments):
            method, _, path = request.partition(" ")
            query = f"?{urlencode(arguments)}" if method == "GET" and arguments else ""
            given = {key: value for key, value in headers.items() if value}
            answer = self.send(
                method, f"/api/agent/{path}{query}", arguments if method == "POST" else None, given
            )
            assert status in (None, answer.status), answer.data
            return answer.json if status else answer

        return call

    def person(self, tool, status=200, /, key=None, by="Ann", **arguments):
        headers = {
            "Cookie": f"proofpress-{self.port}={key or self.key}",
            "Origin": self.url,
            "X-VisualProof-Name": by,
        }
        answer = self.send("POST", f"/api/desk/{tool}", arguments, headers)
        assert answer.status == status, answer.data
        return answer.json

    def token(self, name="Bot", level="advise", **more):
        return self.person("share", name=name, agent=True, level=level, **more)["token"]

    def news(self):
        return self.send("GET", "/api/news").json


@contextlib.contextmanager
def serving(project, *arguments, **options):
    command = ["serve", "--port=0", "--no-pdf", f"--project={project.folder}", *arguments]
    with program(*command, stdout=subprocess.PIPE, **options) as process:
        yield Server(process)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextlib.contextmanager
def redis_server(folder):
    command = [
        "redis-server",
        "--port",
        port := free_port(),
        "--bind",
        "127.0.0.1",
        "--save",
        "",
        "--dir",
        folder,
    ]
    with running(*command, stdout=subprocess.PIPE) as process:
        assert any("Ready to accept" in line for line in process.stdout)
        yield f"redis://127.0.0.1:{port}/0"
