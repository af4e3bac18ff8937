"""The posts of one review folder, kept in an index that reads only what was appended."""

import contextlib
import zlib
from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct

from proofpress.base.digest import digest_of
from proofpress.base.errors import NotFoundError
from proofpress.base.progress import step
from proofpress.base.stamps import stamp_of
from proofpress.graph.drafts import RESERVED
from proofpress.graph.posts import Post, PostInfo, Threads
from proofpress.graph.records import Author
from proofpress.review.folder import ReviewFolder
from proofpress.review.logs import records_in
from proofpress.search.table import Filter, Item, Table, labelled

_BEARS_ON, _KEY, _MAIL, _BY = (RESERVED + name for name in ("bears-on", "key", "mail", "by"))
_MANY = 5_000


class _Read(Struct):
    """How far one log was read."""

    stamp: str = ""
    size: int = 0
    check: int = 0
    lines: int = 0
    damage: list[str] = []


class PostIndex:
    def __init__(self, review: ReviewFolder, table: Table) -> None:
        self.review = review
        self.table = table
        self._read = table.state(dict[str, _Read])
        if self._read is None or self._stamps() != {name: each.stamp for name, each in self._read.items()}:
            with table.changing():
                self._read = self._catch_up(table.state(dict[str, _Read]))
        self.damage = [line for each in self._read.values() for line in each.damage]

    def get(self, identity: str) -> Post | None:
        number = self.table.number_of(identity) if identity.isascii() else None
        return None if number is None else self.table.value(number, Post)

    def need(self, identity: str, role: str) -> Post:
        if post := self.get(identity):
            return post
        raise NotFoundError(f"No post of this review folder has the id {identity[:80]!r}, given as {role}.")

    def with_key(self, author: Author, key: str) -> Post | None:
        return next(reversed(self._labelled(_KEY, digest_of(author.identity, key))), None)

    def mail(self, name: str) -> list[int]:
        """Newest first."""
        return self.table.newest(labelled(_MAIL, name.casefold(), name.casefold(), Filter()))

    def has_author(self, name: str) -> bool:
        return bool(self.table.newest(labelled(_BY, name.casefold(), name.casefold(), Filter()), 1))

    def info(self, post: Post) -> PostInfo:
        bearing = (
            each for identity in (post.id, *post.sources) for each in self._labelled(_BEARS_ON, identity)
        )
        return Threads([post, *filter(None, map(self.get, post.sources)), *bearing]).info(post)

    def _labelled(self, scheme: str, value: str) -> list[Post]:
        return [
            self.table.value(each, Post)
            for each in self.table.newest(labelled(scheme, value, value, Filter()))
        ]

    def _stamps(self) -> dict[str, str]:
        return {file.name: stamp_of([file]) for file in self.review.post_logs()}

    def _catch_up(self, before: dict[str, _Read] | None) -> dict[str, _Read]:
        """If a log did not merely grow, as on another branch, all are read again."""
        stamps = self._stamps()
        if before is None or before.keys() - stamps:
            self.table.empty()
            before = {}
        after, posts = dict(before), []
        for name, stamp in stamps.items():
            if (read := before.get(name, _Read())).stamp != stamp:
                file = self.review.path / "log" / name
                data = file.read_bytes() if file.is_file() else b""
                is_whole = not read.size or data[read.size - 1 : read.size] == b"\n"
                if not is_whole or zlib.crc32(memoryview(data)[: read.size]) != read.check:
                    return self._catch_up(None)
                rest, damage = data[read.size :], list(read.damage)
                posts += records_in(file, Post, damage, rest, read.lines + 1)
                check = zlib.crc32(rest, read.check)
                after[name] = _Read(stamp, len(data), check, read.lines + rest.count(b"\n"), damage)
        with step("Indexing posts", len(posts) * (len(posts) > _MANY)):
            self.table.add(map(_item, posts), after)
        return after


def in_time_order(at: str, identity: str) -> int:
    """The same on every machine, whatever was indexed first."""
    moment = 0.0
    with contextlib.suppress(ValueError, OverflowError, OSError):
        moment = datetime.fromisoformat(at).timestamp()
    return max(0, min(round(moment * 1000), 2**42)) << 20 | zlib.crc32(identity.encode()) >> 12


def _item(post: Post) -> Item:
    claim = str(post.data.get("claim", "")) if post.kind == "finding" else ""
    labels: Iterable[tuple[str, str]] = (
        *((each.scheme, each.value) for each in post.fingerprints),
        *((_MAIL, name.casefold()) for name, _ in post.delivered),
        (_BY, post.by.casefold()),
        (_BEARS_ON, post.bears_on),
        (_KEY, post.idempotency_key and digest_of(post.author.identity, post.idempotency_key)),
    )
    held = [label for label in labels if label[1]]
    body = f"{post.body}\n{claim}"
    return Item(
        in_time_order(post.at, post.id), post.id, post.kind, post.by, post.title, body, held, post, post.build
    )
