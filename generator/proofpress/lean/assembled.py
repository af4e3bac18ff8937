"""The assembled modules of a build, in the cache.

References are stored as numbers, so that once they are loaded all those to one name share its string.
"""

from array import array
from itertools import chain, islice

import msgspec
from msgspec.structs import replace

from proofpress.base import cache
from proofpress.graph.model import Module

_KEPT_BYTES = 2**30


class _Packed(msgspec.Struct):
    digest: str
    module: Module
    """Without its references."""
    counts: list[int]
    used: bytes
    sites: bytes


def store_modules(key: str, digests: list[str], modules: list[Module]) -> None:
    numbers = {name: number for number, name in enumerate(_names_in(modules))}

    def packed(digest: str, module: Module) -> msgspec.Raw:
        uses = [each.uses for each in module.declarations]
        bare = replace(module, declarations=[replace(each, uses={}) for each in module.declarations])
        used = array("I", map(numbers.__getitem__, chain.from_iterable(uses))).tobytes()
        sites = bytes(chain.from_iterable(map(dict.values, uses)))
        return msgspec.Raw(msgspec.msgpack.encode(_Packed(digest, bare, [*map(len, uses)], used, sites)))

    cache.store("builds", key, [*map(packed, digests, modules)])
    cache.trim("builds", _KEPT_BYTES)


def load_modules(key: str) -> tuple[list[str], list[Module]] | None:
    """With their digests."""
    if (stored := cache.load("builds", key, list[_Packed])) is None:
        return None
    modules = [each.module for each in stored]
    names = _names_in(modules)
    for each in stored:
        references = zip(map(names.__getitem__, array("I", each.used)), each.sites, strict=True)
        for declaration, count in zip(each.module.declarations, each.counts, strict=True):
            declaration.uses = dict(islice(references, count))
    return [each.digest for each in stored], modules


def _names_in(modules: list[Module]) -> list[str]:
    return [each.name for module in modules for each in module.declarations]
