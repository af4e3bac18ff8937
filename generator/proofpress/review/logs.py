"""The logs of a review folder: lines of JSON that are appended and never rewritten.

A record's id is a hash of the rest of it, so a line that was edited shows as damaged. Posts have logs of
their own, since they may be very many, and nothing that asks for a status need read them.
"""

import contextlib
import io
import os
import re
import secrets
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from proofpress.base.cache import cache_folder
from proofpress.base.clock import now
from proofpress.base.digest import digest, digest_of
from proofpress.base.errors import ConflictError, InputError, some_of
from proofpress.base.files import DRAFTS, write_atomically
from proofpress.base.git import git
from proofpress.graph.posts import Post
from proofpress.graph.records import Author, Record, Signed, subject_of
from proofpress.review.replay import in_force, replaced_by
from proofpress.review.saved_text import refuse_mishaps
from proofpress.review.typed_toml import FORMAT_VERSION, check_version

R = TypeVar("R", bound=Record)
S = TypeVar("S", bound=Signed)

MAX_LINE = 16 * 2**20

_AGENTS = ".agent.jsonl"
_POSTS = ".posts"
_NAMES = ("by", "name", "target", "prefix", "to")


@dataclass
class Logs:
    records: list[Record] = field(default_factory=list)
    damage: list[str] = field(default_factory=list)
    """Each starts with its file and line."""


def read_logs(review: Path) -> Logs:
    logs = Logs()
    if (review / "log").is_file():
        logs.damage.append("log: this is a file, where the folder of the logs should be")
    for file in log_files(review):
        logs.records += records_in(file, Record, logs.damage)
    return logs


def read_posts(files: Iterable[Path], damage: list[str]) -> list[Post]:
    return [post for file in files for post in records_in(file, Post, damage)]


def records_in(
    file: Path, shape: Any, damage: list[str], data: bytes | None = None, first: int = 1
) -> list[Any]:
    """`data` is the rest of the file from some line on."""
    if not file.is_file():
        damage.append(f"log/{file.name}: this is not a file")
        return []
    records = []
    data = (file.read_bytes() if data is None else data).removeprefix(b"\xef\xbb\xbf")
    refuse_mishaps(file, data, first, "Delete the markers, and keep the lines of both sides.")
    for number, line in enumerate(io.BytesIO(data), first):
        try:
            records += [_parse(line, shape, file, number)] if line.strip() else []
        except ValueError as error:
            damage.append(f"log/{file.name}:{number}: {error}")
    return records


def legible_authors(review: Path) -> set[str]:
    """Those of damaged lines too."""
    files = (*log_files(review), *log_files(review, of_posts=True))
    texts = (file.read_text("utf-8", errors="replace") for file in files if file.is_file())
    return {name for text in texts for name in re.findall(r'"by": ?"([^"\\\n]+)', text)}


def log_files(review: Path, of_posts: bool = False) -> list[Path]:
    endings = (f"{_POSTS}.jsonl", _POSTS + _AGENTS)
    logs = (each for each in (review / "log").glob("[!.]*") if each.suffix.lower() == ".jsonl")
    return sorted(each for each in logs if each.name.lower().endswith(endings) == of_posts)


def id_of(fields: dict[str, Any]) -> str:
    text = msgspec.json.encode(fields, order="sorted").decode()
    return digest(unicodedata.normalize("NFC", text).encode())[:24]


def _parse(line: bytes, shape: Any, file: Path, number: int) -> Signed:
    if len(line) > MAX_LINE:
        raise ValueError(f"this is longer than {MAX_LINE // 2**20} MiB")
    if re.match(rb"={7}|>{7}|\|{7}", line):
        raise ValueError("this is left over from a git conflict; delete it")
    try:
        fields = msgspec.json.decode(line, type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise ValueError("this is not a whole record in UTF-8 JSON") from None
    if isinstance(version := fields.get("v"), int) and version > FORMAT_VERSION:
        check_version(version, f"{file}:{number}")
    claimed = fields.pop("id", None)
    if claimed != id_of(fields):
        raise ValueError("the record does not match its id, so it was changed after it was written")
    try:
        names = {key: _recomposed(name) for key in _NAMES if isinstance(name := fields.get(key), str)}
        record: Signed = msgspec.convert(fields | names | {"id": claimed}, shape)
    except msgspec.ValidationError as error:
        raise ValueError(f"this is no record that this Proofpress knows: {error}") from None
    if record.agent != file.name.lower().endswith(_AGENTS):
        raise ValueError(f"agents' records, and no others, belong in files that end in {_AGENTS}")
    return record


def _recomposed(name: str) -> str:
    """Accents that an editor took apart. Lean tells other equivalent characters apart, so those stay."""
    return re.sub(".[\u0300-\u036f]+", lambda letter: unicodedata.normalize("NFC", letter[0]), name)


class _OwnLog:
    """The file that one author appends to in this clone, on this branch."""

    def __init__(
        self, review: Path, author: Author, private: Path, ending: str, damage: Iterable[str]
    ) -> None:
        self.author = author
        letters = unicodedata.normalize("NFKD", author.name).encode("ascii", "ignore").decode().lower()
        slug = "-".join(re.findall("[a-z0-9]+", letters))[:40] or "reviewer"
        suffix = ending + (_AGENTS if author.is_agent else ".jsonl")
        own = re.compile(rf"log/{slug}-[0-9a-f]+{re.escape(suffix)}:")
        if damage := [line for line in damage if own.match(line)]:
            remedy = f"Restore the file from git, or delete the line, in {review}."
            raise ConflictError(f"Nothing is written to a damaged log:{some_of(damage)}\n{remedy}")
        branch = git(review, "symbolic-ref", "--quiet", "HEAD")
        self._bookmark = private / (digest_of(author.identity, branch)[:32] + ending)
        self._file = review / "log" / (self._usual_file(review) or f"{slug}-{secrets.token_hex(6)}{suffix}")

    def _usual_file(self, review: Path) -> str | None:
        """The one that this clone last wrote to on this branch. If that record is not in it, as after a
        reset, another commit may hold a longer file of that name, which would conflict."""
        with contextlib.suppress(OSError, ValueError):
            name, last = self._bookmark.read_text().split()
            if (review / "log" / name).read_bytes().rfind(last.encode()) >= 0:
                return name
        return None

    def append(self, record: S) -> S:
        record, line = sealed(record)
        if len(line) > MAX_LINE:
            raise InputError(
                f"This record would be longer than {MAX_LINE // 2**20} MiB. Split the declaration."
            )
        _append(self._file, line)
        # Without it, the next record merely starts another file.
        with contextlib.suppress(OSError):
            write_atomically(self._bookmark, f"{self._file.name} {record.id}".encode())
        return record


def sealed(record: S) -> tuple[S, bytes]:
    """With its id, and as a line."""
    fields = {"v": FORMAT_VERSION, **msgspec.to_builtins(record)}
    record = msgspec.structs.replace(record, id=id_of(fields))
    return record, msgspec.json.encode({"id": record.id, **fields}) + b"\n"


class LogWriter:
    """Appends for one author. Use `writing`, which holds the lock."""

    def __init__(self, review: Path, author: Author, private: Path) -> None:
        self.author = author
        self.logs = read_logs(review)
        self._own_log = partial(_OwnLog, review, author, private)
        self._log = self._own_log("", self.logs.damage)
        self.speak_of("", self.logs.records)

    def speak_of(self, build: str, records: Iterable[Record]) -> None:
        """From now on, names are those of a build. `records` are the logs' own, carried to it."""
        self._build = build
        self._in_force: dict[object, list[Record]] = defaultdict(list)
        for record in in_force(records):
            self._in_force[subject_of(record)].append(record)

    def append(self, draft: R) -> R:
        """With its author, time, build, id and what it replaces filled in."""
        record = self._signed(draft)
        rivals = self._in_force[subject_of(record)]
        record = self._log.append(msgspec.structs.replace(record, replaces=replaced_by(record, rivals)))
        self.logs.records.append(record)
        rivals[:] = [each for each in rivals if each.id not in record.replaces] + [record]
        return record

    def posting(self, damage: Iterable[str]) -> Callable[[Post], Post]:
        """What appends a post. `damage` is that of the posts' logs."""
        log = self._own_log(_POSTS, damage)
        return lambda draft: log.append(self._signed(draft))

    def _signed(self, draft: S) -> S:
        author = self.author
        return msgspec.structs.replace(
            draft, at=now(), by=author.name, agent=author.is_agent, build=self._build
        )


def _append(file: Path, line: bytes) -> None:
    """All of the line reaches the disk, or none of it."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("a+b", buffering=0) as log:
        size = log.seek(0, os.SEEK_END)
        log.seek(max(0, size - 1))
        rest = line if log.read(1) in (b"", b"\n") else b"\n" + line
        try:
            while rest:
                rest = rest[log.write(rest) :]
            os.fsync(log.fileno())
            if not size and os.name == "posix":
                _flush_folder(file.parent)
        except BaseException:
            log.truncate(size)
            raise


def _flush_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextlib.contextmanager
def locked(review: Path) -> Iterator[Path]:
    """Holds the review folder's lock, and gives a folder for what belongs to this clone alone."""
    from filelock import FileLock

    private = private_folder(review)
    with FileLock(private / "lock"):
        # Those of a command that was killed, which would else be committed.
        for draft in (*review.glob(f"*/{DRAFTS}"), *review.glob(f"builds/blobs/{DRAFTS}")):
            draft.unlink(missing_ok=True)
        yield private


def private_folder(review: Path) -> Path:
    """Outside the review folder, and never committed."""
    review.mkdir(parents=True, exist_ok=True)
    repository = git(review, "rev-parse", "--absolute-git-dir")
    base = Path(repository, "proofpress") if repository else cache_folder() / "clones"
    private = base / digest(bytes(review.resolve()))[:32]
    private.mkdir(parents=True, exist_ok=True)
    return private


@contextlib.contextmanager
def writing(review: Path, author: Author) -> Iterator[LogWriter]:
    with locked(review) as private:
        yield LogWriter(review, author, private)
