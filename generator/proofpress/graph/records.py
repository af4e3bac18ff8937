"""The records of a review, as its logs hold them."""

from typing import Any, ClassVar, Literal
from unicodedata import normalize

from msgspec import Struct

Verdict = Literal["approve", "comment"]


def is_same_text(first: str, second: str) -> bool:
    """But for layout, and for accents that an editor took apart."""
    return first == second or normalize("NFC", first).split() == normalize("NFC", second).split()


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
    """Empty if only some of the texts are on record."""
    names: tuple[str, ...]
    uses: tuple[str, ...] = ()
    """The deep version of each of `names`."""

    def has_other_doc(self, doc: str | None) -> bool:
        return not is_same_text(self.doc, doc or "")


class Signed(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="op", gc=False):
    id: str = ""
    at: str = ""
    by: str = ""
    agent: bool = False
    build: str = ""
    """The id of the build whose names it uses."""
    replaces: tuple[str, ...] = ()
    """The ids of the records on the same subject that its author knew to be in force."""

    @property
    def author(self) -> Author:
        return Author(self.by, self.agent)


class Opinion(Signed, frozen=True, tag="opinion"):
    name: str
    verdict: Verdict
    version: str
    recipe: int
    judged: Judged
    comment: str = ""
    receipt: Any = None
    """A malformed one is for `verify` to report, and does not cost the opinion."""
    entered_by: str = ""
    """Who typed it, if not its author."""

    def is_on(self, version: str | None) -> bool:
        """VisualProof's reviewers also judge declarations that have no version."""
        return self.version == (version or "")


class Withdrawal(Signed, frozen=True, tag="withdraw"):
    name: str


class TargetMark(Signed, frozen=True, tag="target"):
    name: str
    on: bool


class KeyMark(Signed, frozen=True, tag="key"):
    target: str
    name: str
    on: bool


class TrustMark(Signed, frozen=True, tag="trust"):
    prefix: str
    on: bool

    needs_a_person: ClassVar[bool] = True


class ArchiveMark(Signed, frozen=True, tag="archive"):
    """It hides what was said of a declaration that is gone."""

    name: str
    on: bool


class Move(Signed, frozen=True, tag="move"):
    """What was said of a declaration that is gone passes to another. Off, it forbids that pair."""

    name: str
    to: str
    on: bool
    renames: dict[str, str] = {}
    """If `to` is new, this pair and those that it makes sure. References to these follow too."""

    needs_a_person: ClassVar[bool] = True


FileType = Literal["pdf", "png", "jpeg", "gif", "webp"]
Region = tuple[float, float, float, float]
"""Left, top, right and bottom, from 0 to 1."""


class FileMark(Signed, frozen=True, tag="file"):
    """A paper or an image of the library."""

    sha: str
    title: str
    type: FileType
    pages: int = 1
    """0 if that is not known."""
    url: str = ""
    publish: bool = False
    """Whether a site may hold a copy of it."""


class LinkMark(Signed, frozen=True, tag="link"):
    """Ties a declaration or a namespace to a place in a file of the library."""

    name: str
    sha: str
    on: bool
    is_namespace: bool = False
    is_module: bool = False
    """With `is_namespace`, the name is a prefix of modules."""
    label: str = ""
    page: int | None = None
    region: Region | None = None


class Ask(Signed, frozen=True, tag="request"):
    """A person's request about a declaration. Like the next two, it bears on no status."""

    name: str
    version: str
    text: str
    lines: tuple[int, int] | None = None
    """Of the declaration as it is printed, from 1."""
    quote: str = ""


class Resolution(Signed, frozen=True, tag="resolve"):
    """One record, so that a batch is addressed whole or not at all."""

    requests: tuple[str, ...]
    summary: str = ""


class Reopening(Signed, frozen=True, tag="reopen"):
    request: str
    resolutions: tuple[str, ...]
    """Those that its author had seen."""
    text: str = ""


Asking = Ask | Resolution | Reopening
Mark = TargetMark | KeyMark | TrustMark | ArchiveMark | Move
Record = Opinion | Withdrawal | Mark | FileMark | LinkMark | Asking


def subject_of(record: Record) -> tuple[object, ...]:
    """A record can replace only those with the same subject."""
    match record:
        case TargetMark():
            return "target", record.name
        case KeyMark():
            return "key", record.target, record.name
        case TrustMark():
            return "trust", record.prefix
        case ArchiveMark():
            return "archive", record.name
        case FileMark():
            return "file", record.sha
        case LinkMark():
            return "link", record.is_namespace, record.name, record.sha, record.label
        case Move():
            return "move", record.name, record.to
        case Ask() | Resolution() | Reopening():
            return ("request",)
    return "opinion", record.name, record.author.identity


def is_proposal(record: Record) -> bool:
    """What could make a review look better counts only once a person repeats it."""
    return record.agent and (
        (isinstance(record, TrustMark | Move) and record.needs_a_person)
        or (isinstance(record, TargetMark) and not record.on)
    )
