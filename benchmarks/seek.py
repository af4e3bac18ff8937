"""Times `seek` over a project and generated posts, from the command line and in an MCP server.

python benchmarks/seek.py PROJECT [--root MODULE] [--posts N]
"""

import argparse
import itertools
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import anyio
from mcp import Client, StdioServerParameters

from proofpress.graph.graph import Graph
from proofpress.graph.posts import DECLARATION, KINDS, Fingerprint, Post
from proofpress.operations.project import Project
from proofpress.review.logs import sealed


def write_posts(review: Path, graph: Graph, count: int) -> list[str]:
    """Of 70 words, drawn as often as the project's docstrings have them. Gives those, the commonest first."""
    chance, names = random.Random(0), sorted(graph.own)
    words = Counter(word for name in names for word in re.findall(r"[A-Za-z]{2,}", graph[name].doc or ""))
    vocabulary, weights = list(words), list(itertools.accumulate(words.values()))
    (review / "log").mkdir()
    logs = [(review / "log" / f"agent-{n:012x}.posts.agent.jsonl").open("wb") for n in range(20)]
    for number in range(count):
        text, name = chance.choices(vocabulary, cum_weights=weights, k=70), chance.choice(names)
        post = Post(
            at=(datetime(2027, 1, 1, tzinfo=UTC) + timedelta(seconds=number)).isoformat(),
            by=f"Agent {number % 20}",
            agent=True,
            kind=chance.choice(KINDS[:8]),
            title=" ".join([name, *text[:8]]),
            body=" ".join(text[8:]),
            fingerprints=(
                Fingerprint(DECLARATION, name),
                Fingerprint("git.commit", f"{chance.getrandbits(160):040x}"),
            ),
        )
        logs[number % 20].write(sealed(post)[1])
    for log in logs:
        log.close()
    return [word for word, _ in words.most_common()]


def searches(graph: Graph, words: list[str]) -> dict[str, list[dict[str, Any]]]:
    chance = random.Random(1)
    names = chance.sample(sorted(graph.own), 20)
    return {
        "a fingerprint": [{"fingerprints": [f"lean.decl:{name}"]} for name in names],
        "a namespace as a prefix": [
            {"fingerprint_prefix": f"lean.decl:{name.rpartition('.')[0]:.<6}"} for name in names
        ],
        "a full name": [{"words": name} for name in names],
        "one of the 20 commonest words": [{"words": word} for word in words[:20]],
        "three of the 500 commonest": [{"words": " ".join(chance.sample(words[:500], 3))} for _ in names],
        "twelve, which nothing has all of": [
            {"words": " ".join(chance.sample(words[:500], 12))} for _ in names
        ],
        "a common word, a kind and an author": [
            {"words": w, "kinds": ["fail"], "author": "Agent 3"} for w in words[:20]
        ],
    }


def from_the_command_line(options: list[str], search: dict[str, Any]) -> float:
    flags = [f"--fingerprint={each}" for each in search.get("fingerprints", ())]
    flags += [f"--kind={each}" for each in search.get("kinds", ())]
    flags += [
        f"--{key.replace('_', '-')}={search[key]}"
        for key in ("author", "fingerprint_prefix")
        if key in search
    ]
    start = time.perf_counter()
    command = [
        sys.executable,
        "-m",
        "proofpress",
        "seek",
        *options,
        *flags,
        "--json",
        search.get("words", ""),
    ]
    assert json.loads(subprocess.check_output(command))["hits"]
    return time.perf_counter() - start


async def compare(options: list[str], groups: dict[str, list[dict[str, Any]]]) -> None:
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "proofpress", "mcp", *options], env=dict(os.environ)
    )
    async with Client(server) as client:

        async def timed(tool: str, arguments: dict[str, Any]) -> float:
            start = time.perf_counter()
            assert not (await client.call_tool(tool, arguments)).is_error
            return (time.perf_counter() - start) * 1000

        await timed("seek", {"words": "warm"})
        print("| Search | Server, median ms | Slowest | Command line, s |\n|---|--:|--:|--:|")
        for what, group in groups.items():
            served = [await timed("seek", each) for each in group]
            typed = statistics.median(from_the_command_line(options, each) for each in group[:3])
            print(f"| {what} | {statistics.median(served):.0f} | {max(served):.0f} | {typed:.2f} |")
        pairs = [
            (await timed("post", {"kind": "obs", "title": "New"}), await timed("seek", {"words": "new"}))
            for _ in range(9)
        ]
        print(
            "A post, and the search after it: {:.0f} and {:.0f} ms.".format(
                *map(statistics.median, zip(*pairs, strict=True))
            )
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--root", action="append", default=[])
    parser.add_argument("--posts", type=int, default=100_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as review:
        graph = Project(arguments.project, Path(review), arguments.root).compiled().graph
        groups = searches(graph, write_posts(Path(review), graph, arguments.posts))
        options = [
            f"--project={arguments.project}",
            f"--review={review}",
            *(f"--root={each}" for each in arguments.root),
        ]
        print(f"The first search, which indexes: {from_the_command_line(options, {'words': 'the'}):.1f} s.")
        anyio.run(compare, options, groups)


if __name__ == "__main__":
    main()
