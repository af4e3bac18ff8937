"""The records of a review, as its logs hold them."""

from typing import Literal

from msgspec import Struct

Verdict = Literal["approve", "comment"]


class Author(Struct, frozen=True):
    name: str
    is_agent: bool = False

    @property
    def identity(self) -> tuple[str, bool]:
        """Letter case does not make a second reviewer."""
        return self.name.casefold(), self.is_agent


class Judged(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What an opinion was given on."""

    context: str = ""
    source: str
    """Without its proofs."""
    statement: str
    doc: str = ""
    shape: str
    names: tuple[str, ...]


class _Record(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="op", gc=False):
    id: str = ""
    at: str = ""
    by: str = ""
    agent: bool = False
    replaces: tuple[str, ...] = ()
    """The ids of the records on the same subject that its author knew to be in force."""

    @property
    def author(self) -> Author:
        return Author(self.by, self.agent)


class Opinion(_Record, frozen=True, tag="opinion"):
    name: str
    verdict: Verdict
    version: str
    recipe: int
    build: str
    judged: Judged
    comment: str = ""


class Withdrawal(_Record, frozen=True, tag="withdraw"):
    name: str


class TargetMark(_Record, frozen=True, tag="target"):
    name: str
    on: bool


class KeyMark(_Record, frozen=True, tag="key"):
    target: str
    name: str
    on: bool


class TrustMark(_Record, frozen=True, tag="trust"):
    prefix: str
    on: bool


Mark = TargetMark | KeyMark | TrustMark
Record = Opinion | Withdrawal | Mark


def subject_of(record: Record) -> tuple[object, ...]:
    """A record can replace only those with the same subject."""
    match record:
        case TargetMark():
            return "target", record.name
        case KeyMark():
            return "key", record.target, record.name
        case TrustMark():
            return "trust", record.prefix
    return "opinion", record.name, record.author.identity


def is_proposal(record: Record) -> bool:
    """What could make a review look better counts only once a person repeats it."""
    return record.agent and (
        isinstance(record, TrustMark) or (isinstance(record, TargetMark) and not record.on)
    )
