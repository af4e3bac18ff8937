"""Receipts: hashes of what was shown, and the badges that a rebuild earns against them."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from typing import Literal

import msgspec
from msgspec import Struct

from proofpress.base.digest import digest, digest_of
from proofpress.document.entries import Entries
from proofpress.graph.graph import Graph
from proofpress.graph.library import Library, deep_versions
from proofpress.graph.model import ModuleProofs, version_of
from proofpress.graph.records import Judged, Opinion

Badge = Literal["verified", "reconstructed", "damaged", "not-on-record"]

RULES = 1
"""The number of the rules by which a declaration is printed. Other rules give other hashes."""

FIELDS = ("version", "context", "source", "statement", "docstring", "uses")

BADGES: dict[Badge, str] = {
    "verified": "Verified",
    "reconstructed": "Reconstructed",
    "damaged": "Damaged",
    "not-on-record": "Not on record",
}

GAPS = {
    "no-receipt": "No receipt was committed, so there is no hash to check the rebuild against.",
    "other-rules": "The receipt was made by other rules of printing, so its hashes cannot be compared.",
    "other-recipe": "It was read by another hash recipe, so its versions are incomparable with today's.",
    "foreign": "It comes from VisualProof, so there is no receipt, and Lean has not read it here.",
    "malformed": "The receipt is malformed.",
    "differs": "What was rebuilt does not have the receipt's hash.",
    "unwitnessed": "The rebuild has something that the receipt never saw.",
    "misquoted": "The text in the log does not have the receipt's hash.",
    "no-build": "The build that it names is not kept, or is damaged, so nothing could be rebuilt.",
    "no-declaration": "The build that it names does not hold this declaration.",
    "unreadable": "It cannot be read, or is not what its hash says. Restore it from git, or from a copy.",
    "other-graph": "It claims the sources of this checkout, but Lean reads another graph from them.",
    "other-details": "Its proof ranges, plain forms or library definitions are not those that Lean gives.",
    "own-design": "The review folder has templates or styles of its own, which may hide anything. Read them.",
    "no-record": "A later record replaces it, but no log holds it. See the history of the logs in git.",
    "other-input": "It is not as this checkout has it. Check out the commit that it was made from.",
    "other-review": "It is not as this checkout has it: the review has moved on, or was not all committed.",
    "other-roots": "It was made with other roots. Give the same --root options.",
    "no-commit": "It withholds its commit, or names none that holds exactly its sources.",
    "no-git": "This checkout has no git history to check it against.",
    "no-stamp": "It holds no receipt that can be read, so it is no exported document, or it was cut short.",
    "not-rebuilt": "It cannot be made again from this checkout, with these roots, or from a kept build.",
    "no-options": "It is not as the default options give it, and with no receipt its own are not known.",
    "other-names": "What it withholds depends on git's remotes and history, which may differ here.",
    "other-tool": "Another version of Proofpress or its typesetters made it, and may write other bytes.",
    "changed": "It was changed: it is not what this checkout gives.",
    "added": "It was added: this checkout gives no such file.",
    "removed": "It was removed: this checkout gives it, or the receipt lists it.",
}
"""Every sentence that explains a badge."""

_HASH = re.compile("[0-9a-f]{64}")


class Finding(Struct, frozen=True, omit_defaults=True):
    badge: Badge
    gap: str = ""
    """A key of `GAPS`."""


class _Receipt(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    rules: int
    context: str = ""
    source: str = ""
    statement: str = ""
    docstring: str = ""
    uses: str = ""


def judged_of(
    graph: Graph, proofs: Mapping[str, ModuleProofs], library: Library, names: Collection[str]
) -> dict[str, Judged]:
    """What a reviewer of each is shown, with the deep versions of what it uses."""
    entries = Entries(graph, proofs, {})
    versions = deep_versions(graph, library, {used for name in names for used in graph[name].names})
    return {
        name: msgspec.structs.replace(
            entries.judged(name), uses=tuple(map(versions.__getitem__, graph[name].names))
        )
        for name in names
    }


def receipt_of(judged: Judged) -> dict[str, object]:
    hashes = {field: value for field, value in _hashes(judged).items() if value and field != "version"}
    return {"rules": RULES, **hashes}


def compared(claimed: str, rebuilt: str, gap: str = "differs") -> Finding:
    """Of two hashes from a receipt that is whole. Either may be absent."""
    if claimed == rebuilt:
        return Finding("verified" if claimed else "not-on-record")
    return Finding("damaged", gap if claimed else "unwitnessed")


def audit(opinion: Opinion, rebuilt: Judged | str) -> dict[str, Finding]:
    """By field. `rebuilt` comes from the kept build, or is the gap that says why nothing does."""
    logged = _hashes(opinion.judged)
    found = _hashes(rebuilt) if isinstance(rebuilt, Judged) else None
    claims, excuse = _claims(opinion)

    def finding(field: str) -> Finding:
        if excuse == "malformed":
            return Finding("damaged", excuse)
        if excuse and field != "version":
            is_rebuilt = bool(found and found[field])
            return Finding("reconstructed", excuse) if is_rebuilt else Finding("not-on-record", excuse)
        if found is None:
            return compared(claims[field], "", str(rebuilt))
        result = compared(claims[field], found[field])
        return result if result.gap or logged[field] == claims[field] else Finding("damaged", "misquoted")

    return {field: finding(field) for field in FIELDS}


def _claims(opinion: Opinion) -> tuple[dict[str, str], str]:
    """The hash of each field, or the gap that says why there are none."""
    claims = {"version": opinion.version}
    if opinion.receipt is None:
        return claims, "no-receipt"
    rules = opinion.receipt.get("rules") if isinstance(opinion.receipt, dict) else None
    if isinstance(rules, int) and rules != RULES:
        return claims, "other-rules"
    try:
        receipt = msgspec.convert(opinion.receipt, _Receipt)
    except msgspec.ValidationError:
        return claims, "malformed"
    claims |= {field: getattr(receipt, field) for field in FIELDS[1:]}
    return claims, "" if all(_HASH.fullmatch(value) for value in claims.values() if value) else "malformed"


def _hashes(judged: Judged) -> dict[str, str]:
    texts = (judged.context, judged.source, judged.statement, judged.doc)
    uses = digest_of(judged.names, judged.uses) if judged.names else ""
    hashes = (version_of(judged.shape, judged.names), *(text and _of_text(text) for text in texts), uses)
    return dict(zip(FIELDS, hashes, strict=True))


def _of_text(text: str) -> str:
    """An editor may take a log's accents apart."""
    return digest(unicodedata.normalize("NFC", text).encode())
