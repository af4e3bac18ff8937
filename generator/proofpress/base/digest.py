"""Content hashes."""

import hashlib

import msgspec


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest_of(*values: object) -> str:
    """The hash of one value's JSON, or of the list of several."""
    return digest(msgspec.json.encode(values[0] if len(values) == 1 else values))
