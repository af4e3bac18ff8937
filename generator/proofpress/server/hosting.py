"""The site that a server shows: built by a child process, and again whenever its inputs change."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import anyio
import anyio.to_thread
import msgspec

from proofpress.base.errors import InputError
from proofpress.base.progress import say
from proofpress.base.stamps import stamp_of
from proofpress.operations.live import Live
from proofpress.operations.project import Project
from proofpress.publish.output import INVENTORY, Inventory
from proofpress.publish.receipt import RECEIPT, SiteReceipt
from proofpress.server.signals import Signal

_GLANCE = 0.25
_RETRY = 30
"""A failure may have a cause that no file shows."""


class Hosted:
    def __init__(self, project: Project, live: Live, folder: Path, options: Sequence[str]) -> None:
        """`options` are those of `build`."""
        self.project, self.live, self.folder = project, live, folder
        self.news = Signal()
        self.files: set[str] = set()
        self.fingerprint = ""
        self.failure = ""
        self.is_building = False
        self._stamp: object = None
        self._arguments = [
            f"--project={project.folder}",
            *(f"--root={each}" for each in project.chosen_roots),
            *options,
        ]
        self._arguments += [f"--graph={project.saved_graph}"] * bool(project.saved_graph)

    async def build(self, quietly: bool = True) -> None:
        """`build` writes nothing unless it has every page, so a failure leaves the last good site."""
        self._stamp = await anyio.to_thread.run_sync(self._inputs)
        review = self.project.review.path
        command = [sys.executable, "-P", "-m", "proofpress", "build", "--served", f"--output={self.folder}"]
        command += [*self._arguments, *[f"--review={review}"] * review.is_dir()]
        self.is_building = True
        self.news.raise_()
        lines = []
        async with await anyio.open_process(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL
        ) as child:
            assert child.stderr
            async for piece in child.stderr:
                lines.append(piece)
                sys.stderr.buffer.write(b"" if quietly else piece.partition(b"Error: ")[0])
                sys.stderr.flush()
        _, found, cause = b"".join(lines).decode(errors="replace").partition("Error: ")
        is_known = child.returncode == 2 and found
        self.failure = (
            "" if not child.returncode else cause.strip() if is_known else "It stopped unexpectedly."
        )
        if not self.failure:
            self.files = {
                *msgspec.json.decode((self.folder / INVENTORY).read_bytes(), type=Inventory).files,
                INVENTORY,
            }
            self.fingerprint = msgspec.json.decode(
                (self.folder / RECEIPT).read_bytes(), type=SiteReceipt
            ).fingerprint
        self.is_building = False
        self.news.raise_()

    async def keep_up(self) -> None:
        compiled, tried = "", time.monotonic()
        while True:
            start = time.monotonic()
            stamp = await anyio.to_thread.run_sync(self._inputs)
            # Sources that were edited stay as they are when `lake build` catches up with them.
            before, compiled = (
                compiled,
                await anyio.to_thread.run_sync(self._compiled) if self.failure else "",
            )
            glance = time.monotonic() - start
            if stamp != self._stamp or (self.failure and (compiled != before or start - tried > _RETRY)):
                earlier = self.failure
                await self.build()
                tried = time.monotonic()
                if self.failure and self.failure != earlier:
                    say(f"The site stays as it was. {self.failure}")
            await anyio.sleep(max(_GLANCE, 10 * glance))

    def _inputs(self) -> object:
        try:
            return self.live.stamps(), stamp_of(self.project.review.post_logs())
        except (InputError, OSError) as error:
            return str(error)

    def _compiled(self) -> str:
        walk = os.walk(self.project.folder / ".lake" / "build" / "lib")
        return stamp_of(
            f"{parent}/{name}" for parent, _, names in walk for name in names if name.endswith(".trace")
        )
