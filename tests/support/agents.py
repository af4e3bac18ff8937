"""Posts from the command line, and a real MCP client."""

import contextlib
import json
import os
import sys

import anyio.from_thread
from mcp import Client, StdioServerParameters


def post(project, *arguments, kind="obs", title="A title", by="Bot", **options):
    """Its id, or with an exit code, the refusal."""
    who = ["--as", by, *["--agent"] * by.startswith("Bot")]
    result = project.run("post", "--kind", kind, "--title", title, *who, *arguments, **options)
    return result.stderr if options else result.stdout.strip()


def hits(project, *arguments):
    return project.answer("seek", *arguments)["hits"]


def ids(project, *arguments):
    return [hit["id"] for hit in hits(project, *arguments)]


class Agent:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def __call__(self, tool, is_refused=False, /, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        assert result.is_error == is_refused, result.content[0].text
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    def ask(self, method, *arguments):
        return self.portal.call(getattr(self.client, method), *arguments)


@contextlib.contextmanager
def connected(*arguments, token="", **options):
    command = ["-m", "proofpress", "mcp", *map(str, arguments)]
    client = Client(
        StdioServerParameters(
            command=sys.executable, args=command, env=os.environ | {"PROOFPRESS_TOKEN": token}
        ),
        **options,
    )
    with anyio.from_thread.start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Agent(portal, client)
