import contextlib
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from proofpress.base import cache
from proofpress.base.errors import NotFoundError, UnavailableError
from proofpress.publish.design import DEFAULT, Design
from proofpress.server import jobs
from proofpress.server.jobs import Jobs
from proofpress.server.orders import Limits, order_for
from proofpress.server.queue import Queue
from support.graphs import documented
from support.pdfs import Pdf
from support.projects import proofpress
from support.servers import eventually, free_port, program, redis_server, serving
from support.visualproof import Graph, Site

ENDLESS = "#for a in range(100000) { for b in range(100000) { } }"


@pytest.fixture
def redis(tmp_path):
    with redis_server(tmp_path) as address:
        yield address


def worker(redis, folder):
    """With a disk of its own."""
    folder.mkdir()
    return program("worker", "--queue", redis, cache=folder, cwd=folder, stderr=subprocess.PIPE)


def finished(agent, identity):
    return eventually(
        lambda: (found := agent("GET export/job", id=identity))["job"]["state"] != "running" and found
    )


def test_fifty_callers_get_their_exports_and_each_is_typeset_once(primes, redis, tmp_path):
    def export(number):
        agent = server.agent(name=f"Caller {number}")
        started = agent("POST export", None, view="statements", settings={"margin": 11.25 + number % 5}).json
        return started["job"]["id"], server.send(
            "GET", finished(agent, started["job"]["id"])["files"]["pdf"]
        ).data

    with (
        serving(primes, "--queue", redis) as server,
        worker(redis, tmp_path / "a") as first,
        worker(redis, tmp_path / "b") as second,
    ):
        with ThreadPoolExecutor(50) as pool:
            arrived = [*pool.map(export, range(50))]
        for each in (first, second):
            each.terminate()
        typeset = [
            line[12:-2] for each in (first, second) for line in each.stderr if line.startswith("Typesetting")
        ]
    assert len(set(arrived)) == 5 and sorted(typeset) == sorted({identity for identity, _ in arrived})
    assert all(Pdf(pdf).holds("Primes.HasRationalSqrt") for _, pdf in set(arrived))


def test_a_job_outlives_its_worker_and_its_server(primes, redis, tmp_path):
    with serving(primes, "--queue", redis) as server:
        identity = server.agent()("POST export", 202, view="project", settings={"margin": 12.75})["job"]["id"]
        assert server.agent()("GET export/job", id=identity)["job"]["waiting"]
        with worker(redis, tmp_path / "a") as doomed:
            assert any(identity in line for line in doomed.stderr)
            doomed.send_signal(signal.SIGKILL)
        server.process.kill()
    with serving(primes, "--queue", redis) as server, worker(redis, tmp_path / "b"):
        done = finished(server.agent(), identity)
        assert done["job"]["runs"] == 2 and Pdf(server.send("GET", done["files"]["pdf"]).data).holds(
            "Primes.unbounded"
        )


def test_with_nothing_else_started_a_job_survives_a_restart(primes):
    with serving(primes) as server:
        asked = [server.agent(name=n)("POST export", 202, settings={"margin": 13.75 + int(n)}) for n in "01"]
    with serving(primes) as server:
        assert [finished(server.agent(), each["job"]["id"])["job"]["state"] for each in asked] == ["done"] * 2


@contextlib.contextmanager
def working(file, limits):
    queue = Queue(file, limits)
    (thread := threading.Thread(target=queue.work)).start()
    try:
        yield Jobs(queue, "test")
    finally:
        queue.stop.set()
        thread.join()


def order(text="Text.", template=None):
    return order_for(documented(text), "typst", Design({"document.typ": template}) if template else DEFAULT)


@pytest.mark.parametrize(
    ("limits", "template", "words"),
    [
        (Limits(seconds=2), ENDLESS, "more than 2 s"),
        (Limits(megabytes=600), '#let a = "x" * 2000000000', "more than 600 MB"),
        (Limits(), "#panic()", "cannot be typeset"),
    ],
)
def test_a_job_past_a_limit_fails_alone(tmp_path, limits, template, words):
    with working(tmp_path / "jobs", limits) as held:
        job, _ = held.submit(order(template=template), "one")
        assert words in eventually(lambda: held.find(job.id).outcome).error
        assert held.submit(order(template=template), "one")[0].state == "running"


def test_the_queue_and_what_is_kept_are_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "MOST_WAITING", 2)
    monkeypatch.setattr(jobs, "MOST_KEPT", 1)
    idle = Jobs(Queue(tmp_path / "jobs"), "test")
    first, second = (idle.submit(order(f"{tmp_path} {n}"), n)[0] for n in "ab")
    with pytest.raises(UnavailableError, match="full"):
        idle.submit(order(f"{tmp_path} c"), "c")
    with working(tmp_path / "jobs", Limits()) as held:
        eventually(lambda: held.find(second.id).outcome)
        with pytest.raises(NotFoundError):
            held.find(first.id)
        assert held.queue.get(f"pdf:{first.id}", bytes) is held.queue.get(f"order:{first.id}", bytes) is None


def test_a_job_that_is_taken_and_never_claimed_is_queued_again_and_one_that_kills_is_given_up(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(jobs, "SILENCE", -1)
    held = Jobs(queue := Queue(tmp_path / "jobs"), "test")
    job, _ = held.submit(order(str(tmp_path)), "one")
    queue._huey.dequeue()
    held.supervise()
    assert queue.length() == 1
    for _ in range(jobs.MOST_RUNS):
        queue.put(f"beat:{held.find(job.id).attempts[-1]}", "last")
        held.supervise()
    assert "died 3 times" in held.find(job.id).outcome.error


def test_the_cache_of_pdfs_is_trimmed_from_the_oldest(empty_cache):
    folder = empty_cache()
    for key in "abc":
        cache.store("pdfs", key, bytes(1000))
        eventually(
            lambda key=key: (
                (folder / "tick").touch()
                or (folder / "tick").stat().st_mtime_ns > (folder / "pdfs" / key).stat().st_mtime_ns
            )
        )
    cache.trim("pdfs", 2500)
    assert sorted(file.name for file in (folder / "pdfs").iterdir()) == ["b", "c"]


def test_a_document_of_a_server_has_a_limit(primes, tmp_path):
    graph = Graph()
    for number in range(2000):
        graph.add(f"Demo.d{number}", "def", "Demo.Main", "Nat", {})
    site = Site(tmp_path / "theirs").snapshot(graph)
    with serving(primes, "--review", site.folder) as server:
        assert "at most 2,000" in server.agent()("POST export", 400, view="project")["error"]
    assert "never written" in site.run("serve", "--desk", exit_code=2).stderr


def test_a_queue_that_cannot_be_reached_is_named_without_its_password():
    refusal = proofpress("worker", "--queue", f"redis://:hunter2@127.0.0.1:{free_port()}", exit_code=2).stderr
    assert "cannot be reached" in refusal and "hunter2" not in refusal
    assert "redis://" in proofpress("worker", "--queue", "jobs.db", exit_code=2).stderr
