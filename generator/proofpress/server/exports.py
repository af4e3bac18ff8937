"""What an export's caller asks for, and is told of its job."""

import base64
import contextlib
from typing import TYPE_CHECKING, Any

import msgspec

from proofpress.base.errors import InputError, did_you_mean, nearest
from proofpress.document.model import Document
from proofpress.document.view import Settings
from proofpress.operations import publishing
from proofpress.publish.stamp import Engine
from proofpress.server.calls import Caller
from proofpress.server.orders import order_for

if TYPE_CHECKING:
    from proofpress.server.jobs import Job

MOST_DECLARATIONS = 2_000
"""In a document from a server."""

_RETIRED = ("scheme", "lineNumbers", "context", "figure", "supportIndex", "title", "author")
_OF_THE_SCOPE = ("targets", "preset", "content")
_PASSING = "q~"


def passing_view(scope: str) -> str:
    """An id that holds its query, so that nothing need be stored."""
    return _PASSING + base64.urlsafe_b64encode(scope.encode()).decode().rstrip("=")


def scope_in(view: str) -> str | None:
    with contextlib.suppress(ValueError):
        return (
            base64.urlsafe_b64decode(view.removeprefix(_PASSING) + "==").decode()
            if view.startswith(_PASSING)
            else None
        )
    return None


def document_for(caller: Caller, wanted: publishing.Wanted, given: dict[str, Any]) -> Document:
    """`given` are settings, over the configured ones."""
    settings = msgspec.to_builtins(caller.project.review.configuration.document)
    for unknown in given.keys() - settings.keys() - {*_RETIRED}:
        hint = " Name a view, a scope or a target." * (unknown in _OF_THE_SCOPE) or did_you_mean(
            nearest(unknown, settings)
        )
        raise InputError(f"{unknown[:80]} is not a setting.{hint} The settings are {', '.join(settings)}.")
    # 22 and 22.0 are the same document.
    whole = {key: int(v) if isinstance(v, float) and v.is_integer() else v for key, v in given.items()}
    try:
        chosen = msgspec.convert(settings | whole, Settings)
    except msgspec.ValidationError as error:
        raise InputError(f"The settings are wrong: {error}.") from None
    if scope := scope_in(wanted.view or ""):
        wanted = msgspec.structs.replace(wanted, view=None, scope=scope)
    return publishing.wanted_document(
        caller.project, chosen, wanted, most=MOST_DECLARATIONS if caller.host.jobs else None
    )


def submit(caller: Caller, document: Document, engine: Engine) -> dict[str, Any]:
    assert caller.host.jobs
    who = f"{caller.grant.id}:{caller.name}" if caller.grant else caller.name or caller.peer
    job, was_there = caller.host.jobs.submit(order_for(document, engine, caller.project.design), who)
    return told_of(job, cached=was_there and job.state == "done")


def told_of(job: "Job", **more: object) -> dict[str, Any]:
    outcome = msgspec.to_builtins(job.outcome) or {}
    about = {
        "id": job.id,
        "state": job.state,
        "at": job.at,
        "runs": len(job.attempts),
        "notes": job.notes,
        **more,
    }
    about |= {key: outcome[key] for key in ("pages", "ms", "error") if key in outcome}
    files = {what: f"/api/agent/export/file?id={job.id}&what={what}" for what in ("pdf", "typ", "zip")}
    rest: dict[str, dict[str, object]] = {
        "running": {"next": f"GET /api/agent/export/job?id={job.id}"},
        "done": {"files": files},
    }
    return {"job": about, **rest.get(job.state, {})}
