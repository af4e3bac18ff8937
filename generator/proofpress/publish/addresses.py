"""Names of files and anchors that every host and file system accepts."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from urllib.parse import quote

from proofpress.base.digest import digest
from proofpress.graph.graph import Graph

_UNSAFE = re.compile(r"[^A-Za-z0-9._-]+")
_RESERVED = re.compile(r"(con|prn|aux|nul|com[0-9]|lpt[0-9])(\.|$)", re.IGNORECASE)
_LONGEST = 120


def file_stems(names: Iterable[str]) -> dict[str, str]:
    """A name is its own stem if it can be. Otherwise a hash keeps it apart from all others."""
    listed = list(names)
    folded = Counter(name.casefold() for name in listed)
    stems = {}
    for name in listed:
        stem = _UNSAFE.sub("-", unicodedata.normalize("NFKD", name).replace("«", "").replace("»", ""))
        stem = stem[:_LONGEST].strip("._-")
        stem = f"x-{stem}" if _RESERVED.match(stem) or not stem else stem
        is_exact = stem == name and folded[name.casefold()] == 1
        stems[name] = stem if is_exact else f"{stem}~{digest(name.encode())[:8]}"
    return stems


def module_pages(graph: Graph) -> dict[str, str]:
    read = (module.name for module in graph.build.modules if module.text is not None)
    return {name: f"modules/{stem}.html" for name, stem in file_stems(read).items()}


def anchor(name: str) -> str:
    """An id may hold anything but white space."""
    return re.sub(r"\s", lambda space: f"~{ord(space[0]):x}", name)


def fragment(name: str) -> str:
    return "#" + quote(anchor(name), safe="!$*+,/:;=?@")
