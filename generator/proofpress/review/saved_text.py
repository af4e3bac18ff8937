"""What can become of a text file between an editor and git, and how it is refused."""

import re
from pathlib import Path

from proofpress.base.errors import InputError
from proofpress.base.files import read_text

MAX_TYPED = 2 * 2**20
"""The bytes of a file that a person writes."""

_CONFLICT = re.compile(rb"<{7}(?: |\r?$)", re.MULTILINE)
_POINTER = re.compile(rb"version https://\S+\s+oid sha256:")


def read_typed(path: Path) -> str:
    if not path.is_file():
        raise InputError(f"{path}: this is not a file. Remove it, or put the file there.")
    if path.stat().st_size > MAX_TYPED:
        raise InputError(f"{path}: this is larger than {MAX_TYPED // 2**20} MiB. Shorten it, or split it.")
    refuse_mishaps(path, path.read_bytes().removeprefix(b"\xef\xbb\xbf"))
    return read_text(path).replace("\r", "\n")


def as_saved(text: str) -> bytes:
    """For a file that Proofpress writes, and must be able to read again."""
    data = text.encode(errors="replace")
    if _conflict_in(data) is not None:
        raise InputError("A line that starts with <<<<<<< would be taken for a git conflict. Indent it.")
    return data


def refuse_mishaps(path: Path, data: bytes, first: int = 1, remedy: str = "Resolve the conflict.") -> None:
    """`data` is the file from its line `first` on."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")) or (data[:16].count(0) == 8 and data[:16].strip(b"\0")):
        raise InputError(f"{path}:{first}: this is not UTF-8 text, but UTF-16. Save the file as UTF-8.")
    if _POINTER.match(data):
        raise InputError(f"{path}:{first}: this is a Git LFS pointer, and not the file. Run `git lfs pull`.")
    if (start := _conflict_in(data)) is not None:
        line = first + data.count(b"\n", 0, start)
        raise InputError(f"{path}:{line}: this is a git conflict marker. {remedy}")


def _conflict_in(data: bytes) -> int | None:
    starts = (0, *(found.end() for found in re.finditer(rb"\n(?=<)", data)))
    return next((start for start in starts if _CONFLICT.match(data, start)), None)
