"""The error that users see."""

import difflib
import errno
from collections.abc import Iterable


class InputError(Exception):
    """Bad input. The message gives the cause and the remedy."""


class NotFoundError(InputError):
    def __init__(self, message: str, meant: Iterable[str] = ()) -> None:
        self.meant = list(meant)
        super().__init__(message + did_you_mean(self.meant))


class ConflictError(InputError):
    """The request is sound, but not as things stand."""


class ForbiddenError(InputError):
    """The request is sound, but not from this caller."""


class UnavailableError(InputError):
    """It may work in a moment."""


def explained(error: InputError | OSError) -> str:
    """With a remedy, where the system gave none."""
    if not isinstance(error, OSError) or not error.strerror:
        return str(error)
    remedy = ""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        remedy = " Make room, and run the command again."
    elif error.errno in (errno.EACCES, errno.EROFS, errno.EPERM):
        remedy = " Allow that, or name another place: -o for a site, --review, or PROOFPRESS_CACHE."
    return f"{error.filename}: " * bool(error.filename) + f"{error.strerror}.{remedy}"


def did_you_mean(candidates: Iterable[str]) -> str:
    listed = list(candidates)
    return f" Did you mean {' or '.join(listed)}?" if listed else ""


def nearest(word: str, known: Iterable[str]) -> list[str]:
    return difflib.get_close_matches(word, sorted(known), n=3, cutoff=0.6)


def some_of(items: Iterable[str], most: int = 10) -> str:
    """An indented list for a message, cut short if it is long."""
    listed = list(items)
    rest = [f"and {len(listed) - most} more"] if len(listed) > most else []
    return "".join(f"\n  {item}" for item in listed[:most] + rest)
