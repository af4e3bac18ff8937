"""The index behind the search and the hover cards: scripts, since a page on a disk may load nothing else.

A module's part of it lies in a file that its name alone decides, so an edit changes few files.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import count
from typing import Any

import msgspec

from proofpress.base.digest import digest
from proofpress.document.compose import Composer
from proofpress.document.elision import code_of
from proofpress.document.entries import most_neighbours
from proofpress.graph.model import Declaration
from proofpress.publish.lettering import Lettering

LONGEST_TEXT = 1_500
_PER_FILE = 4_000, 500
"""About how many declarations have their names in one, and their texts."""

Row = tuple[Any, ...]
"""A text, and whatever goes with it."""


class IndexPart(msgspec.Struct):
    """A module's, each as JSON."""

    names: bytes
    texts: bytes


class Index:
    def __init__(self, composer: Composer, pages: Mapping[str, str]) -> None:
        """`pages` gives the address of each module's page."""
        self.composer, self.graph, self.pages = composer, composer.graph, pages
        self._withheld = composer.anonymiser.text if composer.anonymiser else str

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Of the modules. Each comes from its name, so that few change when one is added."""
        room, taken = 2 << len(self.pages).bit_length(), dict[int, str]()
        for module in sorted(self.pages):
            taken[next(n for n in count(_hashed(module) % room) if n not in taken)] = module
        return {module: number for number, module in taken.items()}

    @cached_property
    def places(self) -> dict[str, str]:
        """Of each declaration on a page, its module's number and its position, in hexadecimal."""
        return {
            each.name: f"{number:x}.{position:x}"
            for module, number in self.numbers.items()
            for position, each in enumerate(self._members(module))
        }

    def _members(self, module: str) -> list[Declaration]:
        return [each for each in self.graph.modules[module].declarations if each.is_read]

    def part(self, module: str, formulas: Mapping[str, object]) -> IndexPart:
        """`formulas` gives the picture of each."""
        members = self._members(module)
        names, texts = map(self._name_of, members), (self._text_of(each, formulas) for each in members)
        return IndexPart(*(msgspec.json.encode([*_sharing_starts(rows)]) for rows in (names, texts)))

    def links(self, module: str) -> dict[str, bytes]:
        """By its path, the file of the uses and users that a module's page leaves out, if it does."""
        sides = [*map(self._beyond_its_page, self._members(module))]
        name = f"links-{self.numbers[module]:x}"
        return {f"assets/index/{name}.js": _script(name, sides)} if any(map(any, sides)) else {}

    def files(self, of_modules: Mapping[str, IndexPart]) -> dict[str, bytes]:
        """By name."""
        # A power of two, so that it seldom changes.
        counts = [2 ** (len(self.graph.read) // size).bit_length() for size in _PER_FILE]
        parts: dict[str, dict[str, object]] = defaultdict(dict)
        modules = {}
        for module, part in of_modules.items():
            names, texts = (_hashed(module) % files for files in counts)
            parts[f"names-{names}"][module] = msgspec.Raw(part.names)
            parts[f"texts-{texts}"][module] = msgspec.Raw(part.texts)
            modules[module] = self.pages[module], names, texts, f"{self.numbers[module]:x}"
        parts["library"] = {name: self._shown(text) for name, text in self.composer.library.items() if text}
        return {f"{name}.js": _script(name, value) for name, value in {**parts, "modules": modules}.items()}

    def _name_of(self, each: Declaration) -> Row:
        standing = self.graph.standing
        return each.name, each.kind, *([standing.status(each)] if each.name in standing.opinions else [])

    def _text_of(self, each: Declaration, formulas: Mapping[str, object]) -> Row:
        is_notation = each.kind == "notation"
        text = code_of(each, self.graph.modules[each.module], None).text if is_notation else each.statement
        statement, doc = (
            self._shown(text.removeprefix(each.plain_name)),
            self._shown((each.doc or "").strip()),
        )
        pictures = {tex: formulas[tex] for tex in re.findall(r"\$([^$]+)\$", doc) if tex in formulas}
        return statement, *([doc, pictures] if pictures else [doc] if doc else [])

    def _beyond_its_page(self, each: Declaration) -> list[str]:
        graph, listed = self.graph, most_neighbours(self.graph)
        sides = graph.meaning_first(each.name), graph.users[each.name]
        rests = ([*filter(graph.read.__contains__, names)][listed:] for names in sides)
        return [" ".join(filter(None, map(self.places.get, rest))) for rest in rests]

    def _shown(self, text: str) -> str:
        return _cut(Lettering().mono(self._withheld(text)))


def _sharing_starts(rows: Iterable[Row]) -> Iterator[tuple[object, ...]]:
    """Neighbours begin alike, so each says how many characters it takes from the one before."""
    last = ""
    for text, *rest in rows:
        shared, last = len(os.path.commonprefix([last, text])), text  # noqa: RUF071 - these are no paths.
        yield shared, text[shared:], *rest


def _hashed(module: str) -> int:
    return int(digest(module.encode())[:8], 16)


def _cut(text: str) -> str:
    return text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + " …"


def _script(name: str, value: object) -> bytes:
    return b"proofpress.deliver(" + msgspec.json.encode([name, value])[1:-1] + b");\n"
