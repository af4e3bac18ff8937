"""How each request stands."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from proofpress.base.digest import digest_of
from proofpress.graph.records import Ask, Asking, Record, Reopening, Resolution


@dataclass
class Asked:
    ask: Ask
    since: list[Resolution | Reopening] = field(default_factory=list)
    """Oldest first."""

    @property
    def resolutions(self) -> list[Resolution]:
        """Those that nobody has reopened."""
        reopened = {old for each in self.since if isinstance(each, Reopening) for old in each.resolutions}
        return [each for each in self.since if isinstance(each, Resolution) and each.id not in reopened]

    @property
    def is_open(self) -> bool:
        return not self.resolutions


def asked_in(records: Iterable[Record]) -> dict[str, Asked]:
    """By id, in the order of the records."""
    relevant = [each for each in records if isinstance(each, Asking)]
    found = {each.id: Asked(each) for each in relevant if isinstance(each, Ask)}
    for each in relevant:
        if not isinstance(each, Ask):
            for identity in found.keys() & about(each):
                found[identity].since.append(each)
    return found


def about(record: Resolution | Reopening) -> tuple[str, ...]:
    return record.requests if isinstance(record, Resolution) else (record.request,)


def revision_of(asks: Iterable[Asked]) -> str:
    """Changes with any request, on whichever branch."""
    return digest_of(sorted({record.id for each in asks for record in (each.ask, *each.since)}))[:12]
