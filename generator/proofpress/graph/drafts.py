"""A post as it is sent, and the limits that it must keep."""

import re
from collections.abc import Collection
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from proofpress.base.errors import InputError, did_you_mean, nearest
from proofpress.graph.posts import KINDS, VERSION, Fingerprint

RESERVED = "proofpress."
"""Schemes that start so are the index's own."""

_BYTES = {"title": 512, "body": 64 * 1024, "idempotency_key": 128}
_MOST_LISTED = 32
_MOST_RECIPIENTS = 8
_DEEPEST = 32
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class Draft(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    kind: Annotated[str, Meta(description=f"One of {', '.join(KINDS)}.")]
    title: Annotated[str, Meta(description="The point, in up to 512 bytes.")]
    body: Annotated[str, Meta(description="Up to 64 KiB. Of a version, the note's whole new text.")] = ""
    fingerprints: Annotated[tuple[str | Fingerprint, ...], Meta(description="Such as lean.decl:NAME.")] = ()
    data: Annotated[
        dict[str, Any], Meta(description="Never searched. A finding needs claim, status and confidence.")
    ] = {}
    budget: Any = None
    run_id: Annotated[str, Meta(description="One lowercase UUID for all the posts of a run.")] = ""
    reply_to: str = ""
    to: tuple[str, ...] = ()
    supersedes: str = ""
    retracts: str = ""
    note: Annotated[str, Meta(description="The id of the note that a version is for.")] = ""
    idempotency_key: Annotated[str | None, Meta(description="Sent again, it gives the first receipt.")] = None


def fingerprint_of(given: str | Fingerprint, is_prefix: bool = False) -> Fingerprint:
    scheme, _, value = given.partition(":") if isinstance(given, str) else (given.scheme, "", given.value)
    if not re.fullmatch(r"[a-z][a-z0-9._-]{0,63}", scheme) or scheme.startswith(RESERVED):
        raise InputError(
            "A fingerprint is SCHEME:VALUE, such as lean.decl:Nat.add. A scheme is up to 64 lowercase "
            f"letters, digits, dots, dashes and underscores. It starts with a letter, and not {RESERVED}"
        )
    if not (6 if is_prefix else 1) <= size_of(value) <= 1024:
        raise InputError(f"The value of {scheme} must have from {6 if is_prefix else 1} to 1,024 bytes.")
    if scheme == "sha256.file" and not is_prefix and not re.fullmatch("[0-9a-f]{64}", value):
        raise InputError("The value of sha256.file must be 64 lowercase hex digits.")
    return Fingerprint(scheme, value)


def size_of(text: str) -> int:
    try:
        return len(text.encode())
    except UnicodeEncodeError:
        raise InputError("This is not UTF-8 text.") from None


def checked(draft: Draft) -> Draft:
    """With its kind, title and fingerprints in their one spelling."""
    kind, title = draft.kind.strip().lower(), " ".join(draft.title.split())
    if kind not in KINDS:
        hint = (
            did_you_mean(nearest(kind, KINDS)) or f" The kinds are {', '.join(KINDS)}; if none fits, use obs."
        )
        raise InputError(f"{draft.kind[:40]!r} is not a kind of post.{hint}")
    for field, most in _BYTES.items():
        if (size := size_of(getattr(draft, field) or "")) > most:
            raise InputError(f"The {field.replace('_', ' ')} may have {most:,} bytes; this has {size:,}.")
    faults = {
        "A post needs a title.": not title,
        "An idempotency key cannot be empty.": draft.idempotency_key == "",
        "The run id must be a lowercase UUID.": draft.run_id and not _UUID.fullmatch(draft.run_id),
        "A post supersedes or retracts, and not both.": draft.supersedes and draft.retracts,
        "A version, and no other kind, names a note.": (kind == "version") != bool(draft.note),
        "A version needs the note's whole new text as its body.": kind == "version"
        and not draft.body.strip(),
    }
    if fault := next((message for message, holds in faults.items() if holds), None):
        raise InputError(fault)
    _at_most(draft.fingerprints, _MOST_LISTED, "fingerprints")
    _at_most(draft.to, _MOST_RECIPIENTS, "recipients")
    data, budget = _as_json(draft.data, "data", 16 * 1024), _as_json(draft.budget, "budget", 1024)
    _check_data(kind, data)
    fingerprints = tuple(dict.fromkeys(map(fingerprint_of, draft.fingerprints)))
    if any(each.scheme == VERSION and not re.fullmatch("[0-9a-f]{64}", each.value) for each in fingerprints):
        raise InputError(f"The value of {VERSION} must be a whole version, as `show --json` gives it.")
    return msgspec.structs.replace(
        draft,
        kind=kind,
        title=title,
        body=draft.body.replace("\r\n", "\n"),
        fingerprints=fingerprints,
        data=data,
        budget=budget,
    )


def _at_most(items: Collection[object], most: int, what: str) -> None:
    if len(items) > most:
        raise InputError(f"A post may have {most} {what}; this has {len(items):,}.")


def _as_json(value: Any, what: str, most: int) -> Any:
    level = [value]
    for _ in range(_DEEPEST):
        containers = (
            each.values() if isinstance(each, dict) else each
            for each in level
            if isinstance(each, dict | list)
        )
        level = [inner for each in containers for inner in each]
    try:
        encoded = b"" if level else msgspec.json.encode(value)
    except (UnicodeEncodeError, TypeError):
        raise InputError(f"The {what} is not JSON in UTF-8.") from None
    if level or len(encoded) > most:
        raise InputError(f"The {what} may have {most:,} bytes of JSON, nested at most {_DEEPEST} deep.")
    return msgspec.json.decode(encoded)


def _check_data(kind: str, data: dict[str, Any]) -> None:
    for field in ("sources", "exact_dup_of"):
        if not isinstance(ids := data.get(field, []), list) or not all(isinstance(each, str) for each in ids):
            raise InputError(f"data.{field} must be a list of the ids of posts.")
        _at_most(ids, _MOST_LISTED, f"ids in data.{field}")
    if kind == "resetwatch" and data.get("return_status", "unknown") not in (
        "unknown",
        "no_return",
        "revived",
    ):
        raise InputError("data.return_status must be unknown, no_return or revived.")
    if kind == "finding":
        claim, status, confidence = map(data.get, ("claim", "status", "confidence"))
        is_share = type(confidence) in (int, float) and 0 <= data["confidence"] <= 1
        if not (_is_text(claim, 2048) and _is_label(status) and (is_share or _is_label(confidence))):
            raise InputError(
                "A finding needs, in its data, a claim (up to 2,048 bytes), a status (a word or two) "
                "and a confidence (likewise, or a number from 0 to 1)."
            )


def _is_label(value: object) -> bool:
    return _is_text(value, 64) and str(value).isprintable()


def _is_text(value: object, most: int) -> bool:
    return isinstance(value, str) and bool(value.strip()) and size_of(value) <= most
