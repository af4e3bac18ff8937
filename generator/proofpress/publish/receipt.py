"""What a site commits to: how it was asked for, what it was made from, and each of its files."""

from collections.abc import Mapping

import msgspec

from proofpress.base.digest import digest_of
from proofpress.document.view import Settings
from proofpress.graph.model import Commit
from proofpress.publish.stamp import Engine

RECEIPT = "receipt.json"
FRONT_PAGE = "index.html"


class Options(msgspec.Struct, kw_only=True, omit_defaults=True):
    settings: Settings
    engine: Engine | None
    """With none there are no PDFs."""
    anonymous: bool
    served: bool = False


class Origin(msgspec.Struct, kw_only=True):
    options: Options
    tool: str
    """A hash of the code, templates and typesetters that wrote it."""
    commit: Commit | None
    from_kept: bool
    inputs: dict[str, str]


class SiteReceipt(msgspec.Struct, kw_only=True):
    version: int = 1
    fingerprint: str
    origin: Origin
    files: dict[str, str]


def receipt_for(origin: Origin, hashes: Mapping[str, str]) -> SiteReceipt:
    """The front page prints the fingerprint, and so has no part in it."""
    hashes = dict(sorted(hashes.items()))
    fingerprint = digest_of(origin, [each for each in hashes.items() if each[0] != FRONT_PAGE])[:32]
    return SiteReceipt(fingerprint=fingerprint, origin=origin, files=hashes)


def encoded(receipt: SiteReceipt) -> bytes:
    return msgspec.json.format(msgspec.json.encode(receipt), indent=1) + b"\n"
