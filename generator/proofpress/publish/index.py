"""The index behind the search and the hover cards: scripts, since a page on a disk may load nothing else.

A module's part of it lies in a file that its name alone decides, so an edit changes few files.
"""

import re
from collections import defaultdict
from collections.abc import Mapping

import msgspec

from proofpress.base.digest import digest
from proofpress.document.compose import Composer
from proofpress.document.elision import code_of
from proofpress.document.entries import MOST_NEIGHBOURS
from proofpress.graph.model import Declaration
from proofpress.publish.lettering import Lettering

LONGEST_TEXT = 1_500
_PER_FILE = {"names": 4_000, "texts": 500}
"""About how many declarations."""


def index_files(
    composer: Composer, pages: Mapping[str, str], formulas: Mapping[str, object]
) -> dict[str, bytes]:
    """By name. `pages` gives the address of each module's page, and `formulas` the picture of each."""
    graph, lettering = composer.graph, Lettering()
    withheld = composer.anonymiser.text if composer.anonymiser else str
    members = {name: [each for each in graph.modules[name].declarations if each.is_read] for name in pages}

    def name_of(each: Declaration) -> tuple[str, ...]:
        return each.name, each.kind, *([graph.standing.status(each)] if graph.standing.opinions else [])

    def text_of(each: Declaration) -> tuple[object, ...]:
        is_notation = each.kind == "notation"
        statement = code_of(each, graph.modules[each.module], None).text if is_notation else each.statement
        texts = statement.removeprefix(each.plain_name), (each.doc or "").strip()
        statement, doc = (_cut(lettering.mono(withheld(text))) for text in texts)
        pictures = {tex: formulas[tex] for tex in re.findall(r"\$([^$]+)\$", doc) if tex in formulas}
        return statement, doc, *([pictures] if pictures else [])

    places = {each.name: (module, n) for module, held in members.items() for n, each in enumerate(held)}

    def beyond_its_page(each: Declaration) -> list[dict[str, list[int]]]:
        """What it uses and what uses it, by module and position."""
        sides: list[dict[str, list[int]]] = []
        for names in (graph.meaning_first(each.name), graph.users[each.name]):
            sides.append(defaultdict(list))
            for name in [name for name in names if graph[name].is_read][MOST_NEIGHBOURS:]:
                if name in places:
                    sides[-1][places[name][0]].append(places[name][1])
        return sides

    total = sum(map(len, members.values()))
    # A power of two, so that it seldom changes.
    counts = {kind: 2 ** (total // size).bit_length() for kind, size in _PER_FILE.items()}
    parts: dict[str, dict[str, object]] = defaultdict(dict)
    modules = {}
    for module, declarations in members.items():
        numbers = {kind: int(digest(module.encode())[:8], 16) % count for kind, count in counts.items()}
        parts[f"names-{numbers['names']}"][module] = [*map(name_of, declarations)]
        parts[f"texts-{numbers['texts']}"][module] = [*map(text_of, declarations)]
        rests = {n: sides for n, sides in enumerate(map(beyond_its_page, declarations)) if any(sides)}
        parts[f"links-{numbers['texts']}"] |= {module: rests} if rests else {}
        modules[module] = pages[module], numbers["names"], numbers["texts"]
    parts["library"] = {
        name: _cut(lettering.mono(withheld(text))) for name, text in composer.library.items() if text
    }
    return {f"{name}.js": _script(name, value) for name, value in {**parts, "modules": modules}.items()}


def _cut(text: str) -> str:
    return text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + " …"


def _script(name: str, value: object) -> bytes:
    return b"proofpress.deliver(" + msgspec.json.encode([name, value])[1:-1] + b");\n"
