"""What a review says of the declarations, once its logs are replayed."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeVar, cast, get_args

from msgspec import Struct

from proofpress.graph.asks import Asked, asked_in
from proofpress.graph.model import STANDARD_AXIOMS, Declaration, Module, Origin
from proofpress.graph.names import is_under
from proofpress.graph.records import (
    ArchiveMark,
    Author,
    FileMark,
    KeyMark,
    LinkMark,
    Mark,
    Move,
    Opinion,
    Record,
    TargetMark,
    Verdict,
)

R = TypeVar("R", bound=Record)
Status = Literal["unreviewed", "approved", "commented", "stale"]

DEFAULT_PREFIXES = ("Batteries", "Init", "Lean", "Mathlib", "Std")
ALL_OUTSIDE = "@external"
"""VisualProof's prefix for every library."""
STATUSES = get_args(Status)
VERDICTS = get_args(Verdict)


@dataclass(frozen=True)
class Trust:
    defaults: tuple[str, ...] = DEFAULT_PREFIXES
    """These never cover the project or its package."""
    chosen: tuple[str, ...] = ()

    @property
    def prefixes(self) -> list[str]:
        return sorted({*self.defaults, *self.chosen})

    def covers_module(self, module: str, origin: Origin) -> bool:
        prefixes = self.chosen + self.defaults if origin == "outside" else self.chosen
        is_library = origin == "outside" and ALL_OUTSIDE in prefixes
        return is_library or any(is_under(module, prefix) for prefix in prefixes)

    def covered_in(self, module: Module) -> set[str]:
        if self.covers_module(module.name, module.origin):
            return module.held
        by_name = module.declarations if self.chosen and module.origin == "project" else ()
        chosen = {each.name for each in by_name if any(is_under(each.plain_name, p) for p in self.chosen)}
        return chosen | module.held.intersection(STANDARD_AXIOMS)


class Policy(Struct, frozen=True, kw_only=True):
    reviewers: tuple[str, ...] | None = None
    """Whose opinions count. None for every person's."""
    approvals: int = 1
    library_changes: Literal["report", "fail"] = "report"
    """What `check` does when a library has changed beneath an approval."""

    def __post_init__(self) -> None:
        if self.approvals < 1:
            raise ValueError("the number of approvals must be at least 1")
        if self.reviewers is not None and len(self.identities) < self.approvals:
            raise ValueError("the policy must list at least as many reviewers as it needs approvals")

    @property
    def identities(self) -> set[tuple[str, bool]]:
        return {Author(" ".join(name.split())).identity for name in self.reviewers or ()}

    def counts(self, author: Author) -> bool:
        return not author.is_agent and (self.reviewers is None or author.identity in self.identities)


class LibraryChange(Struct, frozen=True, kw_only=True):
    """An outside definition whose own content differs from what an approval rested on."""

    name: str
    module: str
    before: str = ""
    after: str = ""
    """Its texts, where they are known."""
    comparable: bool = True
    """If not, one of its versions is not on record, and it may have changed."""


@dataclass(frozen=True)
class Standing:
    """Once it is bound to a build, its records use the names and versions of that build."""

    trust: Trust = Trust()
    policy: Policy = field(default_factory=Policy)
    targets: tuple[str, ...] = ()
    keys: Mapping[str, Collection[str]] = field(default_factory=dict)
    """The key declarations of each target."""
    opinions: Mapping[str, Sequence[Opinion]] = field(default_factory=dict)
    """Each author's latest on each version, oldest first."""
    proposals: Sequence[Mark] = ()
    records: Sequence[Record] = ()
    """All of them, oldest first, those replaced too."""
    damage: Sequence[str] = ()
    """Each line of a log that could not be read."""
    files: Mapping[str, FileMark] = field(default_factory=dict)
    links: Sequence[LinkMark] = ()
    archived: Collection[str] = ()
    moves: Sequence[Move] = ()
    written: Mapping[str, Record] = field(default_factory=dict)
    """By id, as the log holds it, each record that a rename has carried."""
    former: Mapping[str, str] = field(default_factory=dict)
    """What each name that is gone is called now."""
    former_modules: Mapping[str, str] = field(default_factory=dict)
    underneath: Mapping[str, Collection[LibraryChange]] = field(default_factory=dict)
    """By the id of an approval, what has changed beneath it."""

    @cached_property
    def opinions_ever(self) -> Mapping[str, Sequence[Opinion]]:
        """By name, oldest first, those replaced too."""
        found: dict[str, list[Opinion]] = {}
        for record in self.records:
            if isinstance(record, Opinion):
                found.setdefault(record.name, []).append(record)
        return found

    @cached_property
    def asks(self) -> Mapping[str, Asked]:
        return asked_in(self.records)

    @cached_property
    def asks_on(self) -> Mapping[str, Sequence[Asked]]:
        found: dict[str, list[Asked]] = {}
        for each in self.asks.values():
            found.setdefault(each.ask.name, []).append(each)
        return found

    def as_written(self, record: R) -> R:
        return cast(R, self.written.get(record.id, record))

    def is_on(self, mark: Mark) -> bool:
        """How the subject of a mark stands."""
        match mark:
            case TargetMark():
                return mark.name in self.targets
            case KeyMark():
                return mark.name in self.keys.get(mark.target, ())
            case ArchiveMark():
                return mark.name in self.archived
            case Move():
                latest = (each.on for each in self.moves if (each.name, each.to) == (mark.name, mark.to))
                return next(latest, not mark.on)
        return mark.prefix in self.trust.prefixes

    def on(self, declaration: Declaration) -> list[Opinion]:
        """Those on its present version."""
        opinions = self.opinions.get(declaration.name, ())
        version = declaration.version if opinions else None
        return [each for each in opinions if each.is_on(version)]

    def approvals(self, declaration: Declaration) -> list[Opinion]:
        """Those that count."""
        counted = (each for each in self.on(declaration) if self.policy.counts(each.author))
        return [each for each in counted if each.verdict == "approve"]

    def changed_beneath(self, declaration: Declaration) -> set[LibraryChange]:
        """Nothing, once enough people have approved it on the libraries as they are."""
        changes = [self.underneath.get(each.id, ()) for each in self.approvals(declaration)]
        is_renewed = sum(not each for each in changes) >= self.policy.approvals
        return set() if is_renewed else set().union(*changes)

    def objects_to(self, name: str) -> bool:
        """Whether someone's last word on it, on whichever version, is a comment."""
        counted = (each for each in self.opinions.get(name, ()) if self.policy.counts(each.author))
        return "comment" in {each.author.identity: each.verdict for each in counted}.values()

    def status(self, declaration: Declaration) -> Status:
        counted = [
            each for each in self.opinions.get(declaration.name, ()) if self.policy.counts(each.author)
        ]
        current = {each.author.identity: each.verdict for each in self.on(declaration) if each in counted}
        if "comment" in current.values():
            return "commented"
        if len(current) >= self.policy.approvals:
            return "approved"
        return "stale" if any(each.author.identity not in current for each in counted) else "unreviewed"

    def advice(self, declaration: Declaration) -> str | None:
        """A comment outranks an approval."""
        verdicts = {each.verdict for each in self.on(declaration) if each.agent}
        return "comment" if "comment" in verdicts else next(iter(verdicts), None)
