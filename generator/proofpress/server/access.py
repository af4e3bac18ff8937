"""Who gets in at a desk: its key, people's own links and agents' tokens. Only their hashes are kept."""

import secrets
from pathlib import Path
from typing import Literal, get_args

import msgspec
from filelock import FileLock
from msgspec import Struct

from proofpress.base.clock import now
from proofpress.base.digest import digest
from proofpress.base.errors import ConflictError, ForbiddenError, InputError, NotFoundError
from proofpress.base.files import write_atomically
from proofpress.graph.records import Author
from proofpress.review.typed_toml import FORMAT_VERSION, check_version

Level = Literal["read", "advise", "full"]
LEVELS: tuple[Level, ...] = get_args(Level)

OWNER = "owner"
MOST_GRANTS = 200


class Grant(Struct, kw_only=True):
    id: str
    name: str
    agent: bool = False
    level: Level = "full"
    made_by: str = ""
    """The id of another."""
    at: str = ""


class _Stored(Struct):
    version: int = FORMAT_VERSION
    grants: dict[str, Grant] = {}
    """By the hash of each secret."""


def reaches(level: Level, needed: Level) -> bool:
    return LEVELS.index(level) >= LEVELS.index(needed)


def _hash(secret: str) -> str:
    return digest(secret.encode(errors="replace"))


class Access:
    def __init__(self, folder: Path, owner: str) -> None:
        """`owner` names whoever holds the desk's key. If it is empty, their page asks them."""
        self._file = folder / "access.json"
        self._owner = Grant(id=OWNER, name=owner)
        self._key = ""
        self._read()

    def fresh_key(self) -> str:
        """It lasts as long as this process."""
        self._key = _hash(key := f"ppk_{secrets.token_urlsafe(32)}")
        return key

    def grant_of(self, secret: str) -> Grant | None:
        return self._owner if _hash(secret) == self._key else self._read().get(_hash(secret))

    def seen_by(self, maker: Grant) -> list[Grant]:
        return [each for each in self._read().values() if maker.id in (OWNER, each.made_by)]

    def is_taken(self, name: str) -> bool:
        """Whether a person's own link goes by it."""
        return any(
            Author(name).identity == Author(each.name, each.agent).identity for each in self._read().values()
        )

    def grant(self, maker: Grant, author: Author, level: Level) -> tuple[Grant, str]:
        """With its secret, which is never seen again."""
        if maker.agent or not (author.is_agent or maker.id == OWNER):
            raise ForbiddenError(
                "Only a person makes a token, and only whoever holds the desk's key invites one."
            )
        secret = f"{'ppa' if author.is_agent else 'ppp'}_{secrets.token_urlsafe(32)}"
        made = Grant(
            id=secrets.token_hex(6),
            name=author.name,
            agent=author.is_agent,
            level=level,
            made_by=maker.id,
            at=now(),
        )
        with FileLock(f"{self._file}.lock"):
            grants = self._read()
            taken = (Author(each.name, each.agent).identity for each in (self._owner, *grants.values()))
            if author.identity in taken:
                raise ConflictError(
                    f"{author.name} is let in already. Revoke that first, or choose another name."
                )
            if len(grants) >= MOST_GRANTS:
                raise InputError(f"A desk has at most {MOST_GRANTS} links and tokens. Revoke some.")
            self._write(grants | {_hash(secret): made})
        return made, secret

    def revoke(self, maker: Grant, identity: str) -> set[str]:
        """With a person's link go the tokens that they made. Gives the ids of all."""
        with FileLock(f"{self._file}.lock"):
            if identity not in (each.id for each in self.seen_by(maker)):
                raise NotFoundError("You have made no such link or token.")
            grants = self._read()
            gone = {each.id for each in grants.values() if identity in (each.id, each.made_by)}
            self._write({key: each for key, each in grants.items() if each.id not in gone})
        return gone

    def _read(self) -> dict[str, Grant]:
        try:
            stored = (
                msgspec.json.decode(self._file.read_bytes(), type=_Stored)
                if self._file.exists()
                else _Stored()
            )
        except ValueError:
            raise InputError(f"{self._file} is damaged. Delete it, and share the desk again.") from None
        check_version(stored.version, str(self._file))
        return stored.grants

    def _write(self, grants: dict[str, Grant]) -> None:
        write_atomically(self._file, msgspec.json.encode(_Stored(grants=grants)))
