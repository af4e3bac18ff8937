"""The assembled modules of a build, in the cache."""

import sys

import msgspec

from proofpress.base import cache
from proofpress.graph.model import Module

_MANY = 100_000
"""With so many declarations, memory matters more than the time that it takes to share their names."""
_KEPT_BYTES = 2**30


def store_modules(key: str, digests: list[str], modules: list[Module]) -> None:
    cache.store("builds", key, (sum(len(each.declarations) for each in modules), digests, modules))
    cache.trim("builds", _KEPT_BYTES)


def load_modules(key: str) -> tuple[list[str], list[Module]] | None:
    """With their digests."""
    if (stored := cache.load("builds", key, tuple[int, list[str], list[msgspec.Raw]])) is None:
        return None
    count, digests, packed = stored
    modules = map(msgspec.msgpack.Decoder(Module).decode, packed)
    return digests, [*(map(_with_shared_names, modules) if count >= _MANY else modules)]


def _with_shared_names(module: Module) -> Module:
    for each in module.declarations:
        each.uses = dict(zip(map(sys.intern, each.uses), each.uses.values(), strict=True))
        each.names = tuple(map(sys.intern, each.names))
    return module
