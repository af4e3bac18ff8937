"""Times a server's pages, alone and while it typesets, and how soon an approval shows.

python benchmarks/serving.py PROJECT --scope QUERY [--root MODULE]
"""

import argparse
import contextlib
import http.client
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.parse import quote, urlsplit

READERS = 4


class Client:
    def __init__(self, address: str) -> None:
        self.connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=600)

    def send(self, path: str, body: object = None) -> bytes:
        self.connection.request("POST" if body else "GET", path, json.dumps(body) if body else None)
        response = self.connection.getresponse()
        data = response.read()
        assert response.status in (200, 202), (path, data)
        return data

    def json(self, path: str, body: object = None) -> Any:
        return json.loads(self.send(path, body))


@contextlib.contextmanager
def serving(command: list[str]) -> Iterator[str]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def report(title: str, address: str, pages: list[str], work: Callable[[], object]) -> None:
    """Each reader asks for a page every 20 ms, for as long as the work takes."""

    def read(seed: int) -> list[float]:
        client, chance, times = Client(address), random.Random(seed), []
        while not working.done():
            start = time.perf_counter()
            client.send(quote(f"/{chance.choice(pages)}"))
            times.append(1000 * (time.perf_counter() - start))
            time.sleep(0.02)
        return times

    start = time.perf_counter()
    with ThreadPoolExecutor(READERS + 1) as pool:
        working = pool.submit(work)
        times = [each for found in pool.map(read, range(READERS)) for each in found]
        working.result()
    cuts = statistics.quantiles(times, n=100, method="inclusive")
    print(
        f"{title}: {time.perf_counter() - start:.1f} s, {len(times)} pages, "
        f"median {cuts[49]:.1f} ms, p99 {cuts[98]:.1f}, slowest {max(times):.1f}"
    )


def export(address: str, scope: str) -> None:
    # A margin of its own, so that no cache has the document.
    client, settings = Client(address), {"margin": round(random.uniform(20, 24), 4)}
    answer = client.json("/api/agent/export", {"scope": scope, "settings": settings})
    while "next" in answer:
        time.sleep(0.2)
        answer = client.json(answer["next"].removeprefix("GET "))
    assert answer["job"]["state"] == "done", answer


def approve(address: str, command: list[str]) -> None:
    client = Client(address)
    before = client.json("/api/news")["site"]
    subprocess.run(command, check=True, capture_output=True)
    while client.json("/api/news")["site"] == before:
        time.sleep(0.05)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project")
    parser.add_argument("--scope", required=True)
    parser.add_argument("--root", action="append", default=[])
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as review:

        def command(*arguments: str) -> list[str]:
            place = [f"--project={given.project}", f"--review={review}", *(f"--root={r}" for r in given.root)]
            return [sys.executable, "-m", "proofpress", *arguments, *place]

        names = subprocess.check_output(command("query", given.scope), text=True).split()
        print(f"{len(names)} declarations")
        subprocess.run(command("approve", names[0], "--as=Sample"), check=True, capture_output=True)
        with serving(command("serve", "--port=0", "--no-pdf")) as address:
            files = Client(address).json("/proofpress-files.json")["files"]
            pages = [each for each in files if each.endswith(".html")]
            report("idle", address, pages, lambda: time.sleep(5))
            report("an export", address, pages, lambda: export(address, given.scope))
            approval = command("approve", names[1], "--as=Sample")
            report("an approval, until it shows", address, pages, lambda: approve(address, approval))


if __name__ == "__main__":
    main()
