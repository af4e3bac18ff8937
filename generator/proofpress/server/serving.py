"""Starts and stops a server, with all that runs beside it."""

import contextlib
import re
import socket
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import anyio
import anyio.to_thread
import uvicorn

from proofpress.base.cache import cache_folder
from proofpress.base.digest import digest_of
from proofpress.base.errors import InputError, UnavailableError
from proofpress.operations.live import Live
from proofpress.operations.project import Project
from proofpress.review.logs import private_folder
from proofpress.server.access import Access, Level
from proofpress.server.app import application
from proofpress.server.calls import Host
from proofpress.server.gate import Gate
from proofpress.server.hosting import Hosted
from proofpress.server.jobs import Jobs
from proofpress.server.orders import Limits
from proofpress.server.queue import Queue
from proofpress.server.room import Room

MOST_CONNECTIONS = 512


@dataclass(frozen=True, kw_only=True)
class Options:
    port: int
    public_url: str
    desk: bool
    owner: str
    agents: Level
    queue: str | None
    limits: Limits
    of_the_build: Sequence[str]


def serve(project: Project, options: Options, announce: Callable[[str], None]) -> None:
    """`announce` is given the address, once the site is there."""
    public = options.public_url.rstrip("/")
    if public and not re.fullmatch(r"https?://[a-z0-9.-]+(:[0-9]+)?(/[\w./~-]*)?", public):
        raise InputError("The public address is such as https://review.example.org, in lower case.")
    if options.desk:
        project.refuse_writing()
    identity = digest_of(socket.gethostname(), project.identity)[:32]
    folder, live = cache_folder() / "served" / identity, Live(project)
    site = Hosted(project, live, folder / digest_of(options.of_the_build)[:8], options.of_the_build)
    queue = Queue(options.queue or folder / "jobs.sqlite", options.limits)
    access = Access(private_folder(project.review.path), options.owner) if options.desk else None
    host = Host([live], site, Jobs(queue, identity), Room(site.news) if access else None, access)
    try:
        listener = socket.create_server(("127.0.0.1", options.port), backlog=MOST_CONNECTIONS)
    except OSError as error:
        raise InputError(f"The port {options.port} cannot be used: {error.strerror}. Name another.") from None
    # Without this, a page's headers and its body are 40 ms apart.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    gate = Gate(host, listener.getsockname()[1], public, options.agents)
    address = f"{public or f'http://127.0.0.1:{gate.port}'}/" + (
        f"?key={access.fresh_key()}" if access else ""
    )
    worker = threading.Thread(target=(lambda: None) if options.queue else queue.work)
    worker.start()
    try:
        with listener, contextlib.suppress(KeyboardInterrupt):
            anyio.run(_run, gate, site, listener, lambda: announce(address))
    finally:
        queue.stop.set()
        worker.join()


async def _run(gate: Gate, site: Hosted, listener: socket.socket, announce: Callable[[], None]) -> None:
    await site.build(quietly=False)
    if site.failure:
        raise InputError(site.failure)
    server = uvicorn.Server(
        uvicorn.Config(
            application(gate, site),
            log_level="warning",
            access_log=False,
            server_header=False,
            proxy_headers=bool(gate.public),
            lifespan="off",
            ws="none",
            limit_concurrency=MOST_CONNECTIONS,
            timeout_graceful_shutdown=3,
        )
    )
    async with anyio.create_task_group() as beside:
        beside.start_soon(site.keep_up)
        beside.start_soon(_supervise, gate.host)
        beside.start_soon(_tidy, gate.host.room, site, server)
        announce()
        # It raises the signal again once it has stopped.
        with contextlib.suppress(KeyboardInterrupt):
            await server.serve([listener])
        beside.cancel_scope.cancel()


async def _supervise(host: Host) -> None:
    while host.jobs:
        with contextlib.suppress(UnavailableError):
            await anyio.to_thread.run_sync(host.jobs.supervise)
        await anyio.sleep(0.5)


async def _tidy(room: Room | None, site: Hosted, server: uvicorn.Server) -> None:
    while not server.should_exit:
        if room:
            room.sweep()
        await anyio.sleep(0.1)
    for signal in (site.news, *([room.moves] if room else [])):
        signal.end()
