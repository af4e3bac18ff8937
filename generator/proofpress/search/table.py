"""One searchable list of items. It only grows, or is emptied."""

import contextlib
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from proofpress.base.digest import digest
from proofpress.search.words import indexed

T = TypeVar("T")

MOST_RANKED = 2_000
"""Of the items that match some words, only so many are ranked: those with the highest numbers."""

_SCHEMA = {
    "state": "TABLE state (value BLOB)",
    "items": "TABLE items (number INTEGER PRIMARY KEY, id TEXT UNIQUE, value BLOB)",
    "labels": """TABLE labels (scheme TEXT, value TEXT, item INTEGER, build TEXT, kind TEXT, author TEXT,
        PRIMARY KEY (scheme, value, item)) WITHOUT ROWID""",
    "words": """VIRTUAL TABLE words USING fts5(title, body, tags, content='',
        tokenize='porter unicode61 remove_diacritics 2')""",
}


class Item(NamedTuple):
    number: int
    """Higher ones come first, other things being equal."""
    id: str
    kind: str
    author: str
    title: str
    body: str
    labels: Sequence[tuple[str, str]]
    value: object
    build: str = ""


class Filter(NamedTuple):
    kinds: Sequence[str] = ()
    author: str = ""


class Selection(NamedTuple):
    """SQL that gives a column `item`."""

    sql: str
    values: tuple[object, ...]


def _tag(text: str) -> str:
    """One word that no stemmer changes."""
    return f"t{digest(text.casefold().encode(errors='replace'))[:12]}0"


def _json(values: Iterable[str]) -> str:
    return msgspec.json.encode(list(values)).decode()


def labelled(
    scheme: str,
    first: str,
    last: str,
    only: Filter,
    left: Sequence[str] = (),
    came: Sequence[tuple[str, str]] = (),
) -> Selection:
    """With a value from `first` to `last`. `left` and `came` hold builds' names, renamed out or in."""
    among = "IN (SELECT value FROM json_each(?))"
    head, values = "SELECT item FROM labels WHERE scheme = ?", (scheme,)
    head += f" AND kind {among}" * bool(only.kinds) + " AND author = ?" * bool(only.author)
    common = (*values, *[_json(only.kinds)] * bool(only.kinds), *[only.author.casefold()] * bool(only.author))
    sql = f"{head} AND value BETWEEN ? AND ?" + f" AND build || value NOT {among}" * bool(left)
    sql += f" UNION ALL {head} AND value {among} AND build || value {among}" * bool(came)
    moved = (*common, _json(name for _, name in came), _json(map("".join, came))) if came else ()
    return Selection(sql, (*common, first, last, *[_json(left)] * bool(left), *moved))


def matching(terms: Sequence[str], operator: str, only: Filter) -> Selection:
    clauses = [f"({f' {operator} '.join(terms)})"] * bool(terms)
    clauses += [f"({' OR '.join(map(_tag, only.kinds))})"] * bool(only.kinds)
    clauses += [_tag(f"by {only.author}")] * bool(only.author)
    return Selection("SELECT rowid AS item FROM words WHERE words MATCH ?", (" AND ".join(clauses),))


class Table:
    def __init__(self, file: Path) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        self._database = sqlite3.connect(file, timeout=300, isolation_level=None)
        self._counts: dict[Selection, int] = {}

    def close(self) -> None:
        self._database.close()

    def state(self, shape: type[T]) -> T | None:
        """What it was last brought up to date with."""
        if not self._database.execute("SELECT 1 FROM sqlite_master WHERE name = 'state'").fetchone():
            return None
        (stored,) = self._database.execute("SELECT value FROM state").fetchone()
        return msgspec.msgpack.decode(stored, type=shape)

    @contextlib.contextmanager
    def changing(self) -> Iterator[None]:
        """One process at a time, and all or nothing."""
        self._database.execute("BEGIN IMMEDIATE")
        with self._database:
            yield

    def empty(self) -> None:
        for name, definition in _SCHEMA.items():
            self._database.execute(f"DROP TABLE IF EXISTS {name}")
            self._database.execute(f"CREATE {definition}")

    def add(self, items: Iterable[Item], state: object) -> None:
        """One whose id is there already is left out."""
        run = self._database.execute
        # FTS5 is far quicker with rising numbers.
        for item in (listed := sorted(items, key=lambda item: item[:2])):
            number, value = item.number, msgspec.json.encode(item.value)
            while not run("INSERT OR IGNORE INTO items VALUES (?, ?, ?)", (number, item.id, value)).rowcount:
                if self.number_of(item.id) is not None:
                    break
                number += 1
            else:
                tags = f"{_tag(item.kind)} {_tag(f'by {item.author}')}"
                words = (number, indexed(item.title), indexed(item.body), tags)
                run("INSERT INTO words (rowid, title, body, tags) VALUES (?, ?, ?, ?)", words)
                rows = (
                    (*label, number, item.build, item.kind, item.author.casefold()) for label in item.labels
                )
                self._database.executemany("INSERT OR IGNORE INTO labels VALUES (?, ?, ?, ?, ?, ?)", rows)
        if len(listed) > MOST_RANKED:
            run("INSERT INTO words (words) VALUES ('optimize')")
        run("DELETE FROM state")
        run("INSERT INTO state VALUES (?)", (msgspec.msgpack.encode(state),))

    def number_of(self, identity: str) -> int | None:
        row = self._database.execute("SELECT number FROM items WHERE id = ?", (identity,)).fetchone()
        return row[0] if row else None

    def value(self, number: int, shape: type[T]) -> T:
        (stored,) = self._database.execute("SELECT value FROM items WHERE number = ?", (number,)).fetchone()
        return msgspec.json.decode(stored, type=shape)

    def newest(self, selection: Selection, most: int = -1) -> list[int]:
        sql = f"SELECT DISTINCT item FROM ({selection.sql}) ORDER BY item DESC LIMIT ?"
        return [number for (number,) in self._database.execute(sql, (*selection.values, most))]

    def best(self, words: Selection, most: int) -> list[tuple[int, float]]:
        """Each with its score as a share of the first one's."""
        scored = words.sql.replace(" FROM", ", bm25(words, 4, 1, 0) AS score FROM", 1)
        newest = f"{scored} ORDER BY rowid DESC LIMIT {MOST_RANKED}"
        sql = f"SELECT * FROM ({newest}) ORDER BY score, item DESC"
        rows = self._database.execute(sql, words.values).fetchall()
        self._counts |= {words: len(rows)} if len(rows) < MOST_RANKED else {}
        return [(number, score / rows[0][1] if rows[0][1] else 1.0) for number, score in rows[:most]]

    def count(self, selections: Sequence[Selection]) -> int:
        if len(selections) == 1 and selections[0] in self._counts:
            return self._counts[selections[0]]
        is_distinct = len(selections) == 1 and "MATCH" in selections[0].sql
        joined = " UNION ALL ".join(each.sql for each in selections)
        sql = f"SELECT count({'*' if is_distinct else 'DISTINCT item'}) FROM ({joined})"
        values = [value for each in selections for value in each.values]
        return int(self._database.execute(sql, values).fetchone()[0]) if selections else 0
