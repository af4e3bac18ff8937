"""All that is needed to typeset a document on another machine, and the child process that does it."""

import contextlib
import io
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass

import msgspec
from msgspec import Struct

from proofpress.base.digest import digest_of
from proofpress.base.errors import InputError
from proofpress.document.model import Document, Figure, prose_of
from proofpress.publish import formats
from proofpress.publish.design import Design
from proofpress.publish.resources import design_digest
from proofpress.publish.shelf import Picture, Shelf
from proofpress.publish.stamp import Engine
from proofpress.publish.typesetter import TypesettingError

_BEAT = 0.5


class Limits(Struct, frozen=True):
    seconds: int = 300
    megabytes: int = 4096


class Outcome(Struct, omit_defaults=True):
    error: str = ""
    pages: int = 0
    ms: int = 0
    size: int = 0


@dataclass(frozen=True)
class _PackedShelf(Shelf):
    pictures: dict[str, Picture]

    def picture(self, figure: Figure) -> Picture | None:
        return self.pictures.get(digest_of(figure))


class Order(Struct):
    document: Document
    engine: Engine
    templates: dict[str, str]
    styles: dict[str, str]
    pictures: dict[str, Picture]
    tool: str

    @property
    def design(self) -> Design:
        return Design(self.templates, self.styles, _PackedShelf(None, self.pictures))

    def typeset(self) -> tuple[Outcome, bytes]:
        import pypdfium2

        if self.tool != design_digest():
            raise InputError("The worker is another version of Proofpress than the server. Install the same.")
        start = time.monotonic()
        pdf = formats.write(self.document, "pdf", self.engine, self.design)
        with pypdfium2.PdfDocument(io.BytesIO(pdf)) as paper:
            return Outcome("", len(paper), round(1000 * (time.monotonic() - start)), len(pdf)), pdf


def order_for(document: Document, engine: Engine, design: Design) -> Order:
    figures = (block for block in prose_of(document) if isinstance(block, Figure))
    pictures = {digest_of(each): picture for each in figures if (picture := design.shelf.picture(each))}
    return Order(document, engine, dict(design.templates), dict(design.styles), pictures, design_digest())


def typeset_apart(order: bytes, limits: Limits, goes_on: Callable[[], bool]) -> tuple[Outcome, bytes] | None:
    """In a child process. `goes_on` is asked as it runs, and if that says no, there is no outcome."""
    command = [sys.executable, "-P", "-m", __name__, str(limits.seconds), str(limits.megabytes)]
    deadline = time.monotonic() + limits.seconds
    with tempfile.TemporaryFile() as unsent:
        unsent.write(order)
        unsent.seek(0)
        # In a session of its own, so that Ctrl-C at the worker's terminal is no failure of the job.
        child = subprocess.Popen(command, stdin=unsent, stdout=subprocess.PIPE, start_new_session=True)
    with child:
        try:
            while goes_on():
                if time.monotonic() > deadline:
                    return Outcome(f"Typesetting took more than {limits.seconds} s. Narrow the view."), b""
                with contextlib.suppress(subprocess.TimeoutExpired):
                    output, _ = child.communicate(timeout=_BEAT)
                    if child.returncode:
                        return Outcome(
                            f"Typesetting stopped. It may need more than {limits.megabytes:,} MB."
                        ), b""
                    return msgspec.msgpack.decode(output, type=tuple[Outcome, bytes])
            return None
        finally:
            child.kill()


def _main(seconds: int, megabytes: int) -> None:
    import resource

    # The first also ends a child whose worker has died.
    resource.setrlimit(resource.RLIMIT_CPU, (seconds * (os.cpu_count() or 1),) * 2)
    resource.setrlimit(resource.RLIMIT_DATA, (megabytes * 2**20,) * 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.nice(5)
    try:
        result = msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Order).typeset()
    except (InputError, TypesettingError, msgspec.DecodeError) as error:
        result = Outcome(str(error)[-2000:]), b""
    sys.stdout.buffer.write(msgspec.msgpack.encode(result))


if __name__ == "__main__":
    _main(*map(int, sys.argv[1:]))
