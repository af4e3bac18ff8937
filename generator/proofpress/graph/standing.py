"""What a review says of the declarations, once its logs are replayed."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

from msgspec import Struct

from proofpress.graph.model import STANDARD_AXIOMS, Declaration, Origin
from proofpress.graph.names import is_under
from proofpress.graph.records import Author, KeyMark, Mark, Opinion, Record, TargetMark, Verdict

Status = Literal["unreviewed", "approved", "commented", "stale"]

DEFAULT_PREFIXES = ("Batteries", "Init", "Lean", "Mathlib", "Std")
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
        return any(is_under(module, prefix) for prefix in prefixes)

    def covers(self, declaration: Declaration, origin: Origin) -> bool:
        if declaration.name in STANDARD_AXIOMS or self.covers_module(declaration.module, origin):
            return True
        return origin == "project" and any(is_under(declaration.plain_name, p) for p in self.chosen)


class Policy(Struct, frozen=True, kw_only=True):
    reviewers: tuple[str, ...] | None = None
    """Whose opinions count. None for every person's."""
    approvals: int = 1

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


@dataclass(frozen=True)
class Standing:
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

    def is_on(self, mark: Mark) -> bool:
        """How the subject of a mark stands."""
        match mark:
            case TargetMark():
                return mark.name in self.targets
            case KeyMark():
                return mark.name in self.keys.get(mark.target, ())
        return mark.prefix in self.trust.prefixes

    def on(self, declaration: Declaration) -> list[Opinion]:
        """Those on its present version."""
        opinions = self.opinions.get(declaration.name, ())
        version = declaration.version if opinions else None
        return [each for each in opinions if each.version == version]

    def approvers(self, declaration: Declaration) -> list[str]:
        counted = (each for each in self.on(declaration) if self.policy.counts(each.author))
        return [each.by for each in counted if each.verdict == "approve"]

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
