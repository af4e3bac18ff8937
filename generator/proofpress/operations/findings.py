"""One line of a verification."""

import msgspec

from proofpress.document.receipts import GAPS, Badge, Finding


class Item(msgspec.Struct, omit_defaults=True):
    what: str
    badge: Badge
    why: str = ""


def item_of(what: str, finding: Finding) -> Item:
    return Item(what, finding.badge, GAPS.get(finding.gap, ""))


def damaged(what: str, *gaps: str) -> Item:
    return Item(what, "damaged", " ".join(GAPS[gap] for gap in gaps))
