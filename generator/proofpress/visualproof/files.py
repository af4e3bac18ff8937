"""The only way into a site folder, which also holds tokens, private chats and the text of deleted notes."""

import gzip
import io
import re
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from proofpress.review.blobs import MAX_BLOB, DamagedError

T = TypeVar("T")

_ALLOWED = re.compile(
    r"""log/[^/.][^/]*\.jsonl
    |views\.json|layout-memory\.json|view-memory/[0-9a-f]{20}\.json
    |history/(index\.jsonl|archive\.jsonl|snapshots/[0-9]+\.json\.gz|modules/\w+\.json\.gz|sources/\w+\.gz)""",
    re.VERBOSE,
)
_THEIRS = (
    *("views.json", "events.jsonl", "layout-memory.json", "view-memory", "tcb-baselines.json"),
    *("history/index.jsonl", "agent-tokens.json", "person-invites.json", "readonly-links.json"),
)
_THEIR_LOG = re.compile(r"(.*-[0-9a-f]{8}(\.agent)?|[0-9a-f]{10}\.person|visualproof\.server)\.jsonl")
_OUR_LOG = re.compile(r".*-[0-9a-f]{12}(\.posts)?(\.agent)?\.jsonl")
_ESCAPE = re.compile(rb"\\(?:ud[89ab]..\\ud[c-f]..|(ud[89a-f]..)|.)")


class UnreadableError(DamagedError):
    """Its message never quotes the file."""

    remedy = "Copy the folder again from where VisualProof keeps it."


def is_site_folder(path: Path) -> bool:
    """By names alone. One that holds a record or a build of ours is ours."""
    logs = [file.name for file in (path / "log").glob("*.jsonl")]
    if (path / "builds").exists() or any(map(_OUR_LOG.fullmatch, logs)):
        return False
    return any((path / name).exists() for name in _THEIRS) or any(map(_THEIR_LOG.fullmatch, logs))


@dataclass(frozen=True)
class SiteFiles:
    path: Path

    def has(self, name: str) -> bool:
        return (self.path / name).exists() or (self.path / name).is_symlink()

    def logs(self) -> list[str]:
        return sorted(f"log/{file.name}" for file in (self.path / "log").glob("[!.]*.jsonl"))

    def stored(self, name: str) -> bytes:
        file = self.path / name
        if not _ALLOWED.fullmatch(name) or not file.is_file():
            raise UnreadableError(name)
        if file.resolve() != self.path.resolve() / name:
            raise UnreadableError(name, "is reached through a link, which is not followed")
        return file.read_bytes()

    def contents(self, name: str) -> bytes:
        data = self.stored(name)
        return unpacked(data, name) if name.endswith(".gz") else data

    def lines(self, name: str) -> list[tuple[int, bytes]]:
        """Those that are not blank, with their numbers."""
        lines = self.stored(name).removeprefix(b"\xef\xbb\xbf").split(b"\n")
        return [(number, line) for number, line in enumerate(lines, 1) if line.strip()]

    def read(self, name: str, shape: type[T]) -> T:
        try:
            return decoded(self.contents(name), shape)
        except ValueError:
            raise UnreadableError(name, "is not as VisualProof writes it") from None


def unpacked(data: bytes, name: str) -> bytes:
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            contents = file.read(MAX_BLOB + 1)
    except (OSError, EOFError, zlib.error):
        raise UnreadableError(name) from None
    if len(contents) > MAX_BLOB:
        raise UnreadableError(name, f"unpacks to more than {MAX_BLOB // 2**20} MiB")
    return contents


def decoded(data: bytes, shape: type[T]) -> T:
    """Raises ValueError."""
    # JavaScript writes half of a character where it cuts a text short.
    if b"\\ud" in data:
        data = _ESCAPE.sub(lambda found: rb"\ufffd" if found[1] else found[0], data)
    try:
        return msgspec.json.decode(data.removeprefix(b"\xef\xbb\xbf"), type=shape)
    except RecursionError:
        raise ValueError("it nests too deeply") from None
