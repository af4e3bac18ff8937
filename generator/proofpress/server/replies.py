"""An answer or a refusal, as HTTP gives it."""

from typing import Any, NamedTuple

from proofpress.base.errors import ConflictError, ForbiddenError, InputError, NotFoundError, UnavailableError
from proofpress.lean.toolchain import NotCompiledError
from proofpress.server import exports
from proofpress.server.calls import refusal
from proofpress.server.jobs import BusyError
from proofpress.server.room import ASK_SECONDS, TooSoonError


class Reply(NamedTuple):
    body: object
    """Bytes, or else a value for JSON."""
    status: int = 200
    headers: dict[str, str] | None = None


class HttpError(InputError):
    def __init__(self, status: int, message: str) -> None:
        self.status = status
        super().__init__(message)


_STATUSES: dict[type[Exception], int] = {
    NotFoundError: 404,
    ConflictError: 409,
    NotCompiledError: 409,
    ForbiddenError: 403,
    BusyError: 429,
    TooSoonError: 429,
    UnavailableError: 503,
    OSError: 500,
}


def told(error: Exception) -> tuple[int, dict[str, Any]]:
    status = getattr(error, "status", None) or next(
        (n for kind, n in _STATUSES.items() if isinstance(error, kind)), 400
    )
    body = refusal(error)
    body |= {"didYouMean": body["did_you_mean"]} if "did_you_mean" in body else {}
    body |= exports.told_of(error.job) if isinstance(error, BusyError) else {}
    body |= (
        {"retryAfter": ASK_SECONDS if isinstance(error, TooSoonError) else 5} if status in (429, 503) else {}
    )
    return status, body


def refused(error: Exception) -> Reply:
    status, body = told(error)
    headers = {"Retry-After": str(body["retryAfter"])} if "retryAfter" in body else {}
    return Reply(body, status, headers | ({"WWW-Authenticate": "Bearer"} if status == 401 else {}))
