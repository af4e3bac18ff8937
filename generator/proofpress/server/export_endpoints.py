"""The export queue over HTTP, at VisualProof's paths."""

from typing import Any, Literal

import anyio.to_thread
import msgspec
from msgspec import UNSET, Struct, UnsetType

from proofpress.base.errors import ConflictError, InputError
from proofpress.document.model import Document
from proofpress.operations.publishing import Wanted
from proofpress.publish.addresses import file_stems
from proofpress.publish.stamp import Engine
from proofpress.publish.typst_pdf import typst_source, typst_zip
from proofpress.server import exports
from proofpress.server.calls import Caller, endpoint
from proofpress.server.history_endpoints import build_named
from proofpress.server.jobs import Jobs
from proofpress.server.orders import Order
from proofpress.server.replies import Reply

_MEDIA_TYPES = {"pdf": "application/pdf", "typ": "text/plain; charset=utf-8", "zip": "application/zip"}


class Export(Struct, kw_only=True):
    view: str | None = None
    scope: str | None = None
    target: str | None = None
    settings: dict[str, Any] | None = None
    version: int | str | UnsetType | None = UNSET
    engine: Engine = "typst"


@endpoint("GET", "export")
def model(caller: Caller, given: Export) -> Document:
    """The document of a view, a scope or a target, as JSON. Without version, at the view's own build."""
    version = None if given.version is UNSET else build_named(caller.project, given.version)
    wanted = Wanted(view=given.view, scope=given.scope, target=given.target, version=version)
    return exports.document_for(caller, wanted, given.settings or {})


@endpoint("POST", "export")
def typeset(caller: Caller, given: Export) -> Reply:
    """Typesets that document: 202 with a job to poll, or 200 with its files. One job of yours at a time."""
    answer = exports.submit(caller, model(caller, given), given.engine)
    return Reply(answer, 202 if "next" in answer else 200)


class Identity(Struct):
    id: str


def _jobs(caller: Caller) -> Jobs:
    assert caller.host.jobs
    return caller.host.jobs


@endpoint("GET", "export/job")
async def job(caller: Caller, given: Identity) -> object:
    """A job's state: running, done or failed."""

    def look() -> object:
        found = _jobs(caller).find(given.id)
        return exports.told_of(found, waiting=found.state == "running" and not _jobs(caller).has_begun(found))

    return await anyio.to_thread.run_sync(look)


class File(Identity):
    what: Literal["pdf", "typ", "zip", "tex", "sty"] = "pdf"


@endpoint("GET", "export/file")
async def file(caller: Caller, given: File) -> Reply:
    """A job's PDF, its Typst source, or a zip with all that is needed to typeset it again."""
    if given.what not in _MEDIA_TYPES:
        raise InputError("Documents are set by Typst, so ask for what=typ or what=zip.")
    jobs = _jobs(caller)
    found = await anyio.to_thread.run_sync(jobs.find, given.id)
    if found.outcome is None:
        return Reply(
            {"error": "The job is still running.", **exports.told_of(found)}, 409, {"Retry-After": "2"}
        )
    if found.outcome.error:
        raise ConflictError(f"The job failed. {found.outcome.error}")

    def source() -> bytes:
        order = msgspec.msgpack.decode(jobs.stored(found, "order"), type=Order)
        whole = order.document, order.design
        return typst_zip(*whole) if given.what == "zip" else typst_source(*whole)[0].encode()

    data = await (
        anyio.to_thread.run_sync(jobs.stored, found, "pdf") if given.what == "pdf" else caller.run(source)
    )
    name = f"{file_stems([found.title])[found.title].partition('~')[0]}.{given.what}"
    headers = {
        "Content-Type": _MEDIA_TYPES[given.what],
        "Content-Disposition": f'attachment; filename="{name}"',
    }
    return Reply(data, 200, headers)
