"""The index behind the search and the hover cards: scripts, since a page on a disk may load nothing else.

A module's part of it lies in a file that its name alone decides, so an edit changes few files.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

import msgspec

from proofpress.base.digest import digest
from proofpress.document.compose import Composer
from proofpress.document.elision import code_of
from proofpress.document.entries import most_neighbours
from proofpress.graph.model import Declaration
from proofpress.publish.lettering import Lettering

LONGEST_TEXT = 1_500
_PER_FILE = {"names": 4_000, "texts": 500}
"""About how many declarations."""


class IndexPart(msgspec.Struct):
    """A module's, each as JSON."""

    names: bytes
    texts: bytes
    links: bytes


class Index:
    def __init__(self, composer: Composer, pages: Mapping[str, str]) -> None:
        """`pages` gives the address of each module's page."""
        self.composer, self.graph, self.pages = composer, composer.graph, pages
        self._withheld = composer.anonymiser.text if composer.anonymiser else str

    @cached_property
    def places(self) -> dict[str, tuple[str, int]]:
        return {each.name: (m, n) for m in self.pages for n, each in enumerate(self._members(m))}

    def _members(self, module: str) -> list[Declaration]:
        return [each for each in self.graph.modules[module].declarations if each.is_read]

    def part(self, module: str, formulas: Mapping[str, object]) -> IndexPart:
        """`formulas` gives the picture of each."""
        members = self._members(module)
        modules: dict[str, int] = {}
        beyond = (self._beyond_its_page(each, modules) for each in members)
        rests = {position: sides for position, sides in enumerate(beyond) if any(sides)}
        texts = [*_sharing_starts([self._text_of(each, formulas) for each in members])]
        parts = [*map(self._name_of, members)], texts, ([*modules], rests)
        return IndexPart(*map(msgspec.json.encode, parts))

    def files(self, of_modules: Mapping[str, IndexPart]) -> dict[str, bytes]:
        """By name."""
        # A power of two, so that it seldom changes.
        counts = {kind: 2 ** (len(self.graph.read) // size).bit_length() for kind, size in _PER_FILE.items()}
        parts: dict[str, dict[str, object]] = defaultdict(dict)
        modules = {}
        for module, part in of_modules.items():
            names, texts = (int(digest(module.encode())[:8], 16) % count for count in counts.values())
            parts[f"names-{names}"][module] = msgspec.Raw(part.names)
            parts[f"texts-{texts}"][module] = msgspec.Raw(part.texts)
            parts[f"links-{texts}"][module] = msgspec.Raw(part.links)
            modules[module] = self.pages[module], names, texts
        parts["library"] = {name: self._shown(text) for name, text in self.composer.library.items() if text}
        return {f"{name}.js": _script(name, value) for name, value in {**parts, "modules": modules}.items()}

    def _name_of(self, each: Declaration) -> tuple[str, ...]:
        standing = self.graph.standing
        return each.name, each.kind, *([standing.status(each)] if each.name in standing.opinions else [])

    def _text_of(self, each: Declaration, formulas: Mapping[str, object]) -> tuple[str, str, object]:
        is_notation = each.kind == "notation"
        text = code_of(each, self.graph.modules[each.module], None).text if is_notation else each.statement
        statement, doc = (
            self._shown(text.removeprefix(each.plain_name)),
            self._shown((each.doc or "").strip()),
        )
        pictures = {tex: formulas[tex] for tex in re.findall(r"\$([^$]+)\$", doc) if tex in formulas}
        return statement, doc, pictures

    def _beyond_its_page(self, each: Declaration, modules: dict[str, int]) -> list[list[list[int]]]:
        """What it uses and what uses it. Each list has a number in `modules`, and positions there."""
        graph, sides = self.graph, []
        for names in (graph.meaning_first(each.name), graph.users[each.name]):
            side = defaultdict(list)
            rest = [*filter(graph.read.__contains__, names)][most_neighbours(graph) :]
            for module, position in filter(None, map(self.places.get, rest)):
                side[module].append(position)
            sides.append([[modules.setdefault(name, len(modules)), *found] for name, found in side.items()])
        return sides

    def _shown(self, text: str) -> str:
        return _cut(Lettering().mono(self._withheld(text)))


def _sharing_starts(texts: list[tuple[str, str, object]]) -> Iterator[tuple[object, ...]]:
    """Neighbours begin with the same binders, so each says how many characters it takes from the last."""
    last = ""
    for statement, doc, pictures in texts:
        shared, last = len(os.path.commonprefix([last, statement])), statement  # noqa: RUF071 - these are no paths.
        yield shared, statement[shared:], *([doc, pictures] if pictures else [doc] if doc else [])


def _cut(text: str) -> str:
    return text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + " …"


def _script(name: str, value: object) -> bytes:
    return b"proofpress.deliver(" + msgspec.json.encode([name, value])[1:-1] + b");\n"
