"""Reading text as Lean does, and writing so that a crash leaves the old file or the new."""

import secrets
from pathlib import Path

from proofpress.base.errors import InputError

DRAFTS = ".proofpress-*.tmp"


def read_text(path: Path) -> str:
    """UTF-8 with LF line ends. A lone CR stays, since Lean counts it as a character."""
    try:
        return path.read_bytes().decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: this is not UTF-8 text. Save the file as UTF-8.") from None


def write_atomically(path: Path, *parts: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(DRAFTS.replace("*", secrets.token_hex(8)))
    try:
        with draft.open("wb") as file:
            file.writelines(parts)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
