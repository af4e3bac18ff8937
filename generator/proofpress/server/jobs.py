"""The server's side of the export queue: which jobs there are, and which must run again."""

import secrets
import threading
import time
from typing import Literal

import msgspec
from msgspec import Struct

from proofpress.base.clock import now
from proofpress.base.digest import digest_of
from proofpress.base.errors import InputError, NotFoundError, UnavailableError
from proofpress.publish import formats
from proofpress.server.orders import Order, Outcome
from proofpress.server.queue import Queue

MOST_WAITING = 64
MOST_KEPT = 128
MOST_BYTES = 256 * 2**20
MOST_RUNS = 3
SILENCE = 5.0
"""After so many seconds with no sign of its worker, a job runs again."""


class Job(Struct, kw_only=True):
    id: str
    title: str
    at: str
    caller: str
    notes: list[str]
    size: int
    attempts: list[str] = []
    outcome: Outcome | None = None

    @property
    def state(self) -> Literal["running", "done", "failed"]:
        return "running" if self.outcome is None else "failed" if self.outcome.error else "done"


class BusyError(InputError):
    def __init__(self, job: Job) -> None:
        self.job = job
        super().__init__("You have an export running, and may start another when it is done.")


class Jobs:
    def __init__(self, queue: Queue, owner: str) -> None:
        """`owner` tells this server's jobs from those of others on the same Redis."""
        self.queue = queue
        self._owner = owner
        self._lock = threading.Lock()
        self._heard: dict[str, tuple[str | None, float]] = {}

    def submit(self, order: Order, caller: str) -> tuple[Job, bool]:
        """The same document is the same job. Also says whether it was there, or typeset, already."""
        document, design = order.document, order.design
        identity = digest_of(self._owner, formats.pdf_key(document, order.engine, design))[:32]
        packed, is_typeset = msgspec.msgpack.encode(order), formats.is_typeset(document, order.engine, design)
        with self._lock:
            jobs = self._settled()
            if (known := jobs.get(identity)) and known.state != "failed":
                return known, True
            job = Job(
                id=identity,
                title=document.head.title,
                at=now(),
                caller=caller,
                notes=document.gaps,
                size=len(packed),
            )
            running = [each for each in jobs.values() if each.state == "running" and not is_typeset]
            if mine := [each for each in running if each.caller == caller]:
                raise BusyError(mine[0])
            if len(running) >= MOST_WAITING or sum(each.size for each in running) > MOST_BYTES:
                raise UnavailableError("The export queue is full. Try again in a moment.")
            if known:
                self._forget(jobs.pop(identity))
            self.queue.put(f"order:{identity}", packed)
            if is_typeset:
                job.outcome, pdf = order.typeset()
                self.queue.put(f"pdf:{identity}", pdf)
            else:
                job.attempts = [secrets.token_hex(8)]
            self._save(jobs | {identity: job})
            for attempt in job.attempts:
                self.queue.enqueue(identity, attempt)
            return job, is_typeset

    def find(self, identity: str) -> Job:
        with self._lock:
            if job := self._settled().get(identity):
                return job
        raise NotFoundError("There is no such job, or it is no longer kept. Ask for the export again.")

    def has_begun(self, job: Job) -> bool:
        return any(self.queue.get(f"beat:{each}", str) is not None for each in job.attempts[-1:])

    def stored(self, job: Job, what: Literal["order", "pdf"]) -> bytes:
        if (data := self.queue.get(f"{what}:{job.id}", bytes)) is None:
            with self._lock:
                self._save({key: each for key, each in self._settled().items() if key != job.id})
            raise NotFoundError("That job's file is no longer kept. Ask for the export again.")
        return data

    def supervise(self) -> None:
        """Silence is measured by this machine's clock alone."""
        with self._lock:
            jobs, moment, is_idle = self._settled(), time.monotonic(), not self.queue.length()
            heard = {}
            for job in (each for each in jobs.values() if each.state == "running"):
                beat = self.queue.get(f"beat:{job.attempts[-1]}", str)
                sign, since = self._heard.get(job.id, (None, moment))
                # One that nobody has claimed is lost only if the queue no longer holds it.
                is_alive = sign != beat or (beat is None and not is_idle)
                heard[job.id] = beat, moment if is_alive else since
                if moment - heard[job.id][1] > SILENCE:
                    del heard[job.id]
                    self._run_again(jobs, job, was_claimed=beat is not None)
            self._heard = heard

    def _run_again(self, jobs: dict[str, Job], job: Job, was_claimed: bool) -> None:
        if self.queue.get(f"order:{job.id}", bytes) is None:
            job.outcome = Outcome("The queue has lost this job. Ask for the export again.")
        elif was_claimed and len(job.attempts) >= MOST_RUNS:
            job.outcome = Outcome(f"Its worker died {MOST_RUNS} times.")
        job.attempts += [secrets.token_hex(8)] * (was_claimed and not job.outcome)
        self._save(jobs)
        if not job.outcome:
            self.queue.enqueue(job.id, job.attempts[-1])

    def _settled(self) -> dict[str, Job]:
        """Oldest first, with the outcomes that workers have left."""
        jobs = self.queue.get(f"jobs:{self._owner}", dict[str, Job]) or {}
        running = [each for each in jobs.values() if each.state == "running"]
        for job in running:
            job.outcome = self.queue.get(f"outcome:{job.id}", Outcome)
        if any(job.outcome for job in running):
            self._save(jobs)
        return jobs

    def _save(self, jobs: dict[str, Job]) -> None:
        room, finished = MOST_BYTES, [(job, job.outcome) for job in reversed(jobs.values()) if job.outcome]
        for number, (job, outcome) in enumerate(finished):
            if ((room := room - job.size - outcome.size) < 0 and number) or number >= MOST_KEPT:
                self._forget(jobs.pop(job.id))
        self.queue.put(f"jobs:{self._owner}", jobs)

    def _forget(self, job: Job) -> None:
        parts = (f"{part}:{job.id}" for part in ("order", "pdf", "outcome"))
        self.queue.delete(*parts, *(f"beat:{each}" for each in job.attempts))
