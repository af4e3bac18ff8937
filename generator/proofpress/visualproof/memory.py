"""Where VisualProof last laid out a view's declarations and clusters."""

import contextlib
import hashlib
from collections.abc import Collection
from functools import reduce
from operator import xor
from typing import Any

from msgspec import Struct

from proofpress.document.scope import Scope
from proofpress.graph.graph import Graph
from proofpress.visualproof.assemble import BY_NAME
from proofpress.visualproof.files import SiteFiles, UnreadableError
from proofpress.visualproof.views import LAYOUT_VERSION

_WORD = 2**32


class Memory(Struct):
    """Positions are absolute, and take no account of pins."""

    nodes: dict[str, tuple[float, float, Any]] = {}
    clusters: dict[str, tuple[float, float, float]] = {}
    """With the radius of each."""


class _OfProject(Struct):
    version: Any = None
    layouts: dict[str, Memory] = {}


class _OfView(Struct):
    set: str
    mem: Memory


def remembered(files: SiteFiles, graph: Graph, scope: Scope) -> Memory | None:
    """None unless it is of this very membership. The server may have been writing it."""
    view, nodes = scope.view, {name for name, each in graph.declarations.items() if BY_NAME not in each.flags}
    members = (scope.printed | scope.counted) & nodes
    found = []
    with contextlib.suppress(UnreadableError):
        if members in (nodes, graph.own) and not view.build:
            whole = files.read("layout-memory.json", _OfProject)
            found.append(whole.layouts.get(view.clustering) if whole.version == LAYOUT_VERSION else None)
    with contextlib.suppress(UnreadableError):
        name = hashlib.sha1(scope.view_id.encode()).hexdigest()[:20]
        own = files.read(f"view-memory/{name}.json", dict[str, _OfView]).get(view.clustering)
        key = membership_key(members)
        found.append(own.mem if own and own.set.partition("~")[0] in (key, f"@{view.build}:{key}") else None)
    return next((each for each in found if each and scope.printed <= each.nodes.keys()), None)


def membership_key(names: Collection[str]) -> str:
    def hashed(name: str, start: int, factor: int) -> int:
        return reduce(lambda state, letter: (state ^ ord(letter)) * factor % _WORD, name, start)

    firsts = [hashed(name, 2166136261, 16777619) for name in names]
    seconds = (hashed(name, 374761393, 2246822519) * 3266489917 % _WORD for name in names)
    return f"{len(firsts)}.{_base36(sum(firsts) % _WORD)}.{_base36(reduce(xor, seconds, 0))}"


def _base36(number: int) -> str:
    rest, digit = divmod(number, 36)
    return (_base36(rest) if rest else "") + "0123456789abcdefghijklmnopqrstuvwxyz"[digit]
