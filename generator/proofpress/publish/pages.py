"""Renders a site's pages, and gathers what they need: fonts, pictures, scripts and the index."""

import functools
from collections.abc import Callable, Mapping

from msgspec import Struct

from proofpress.document.citations import copy_of
from proofpress.document.compose import Composer
from proofpress.document.model import Document, Entry
from proofpress.publish.addresses import module_pages
from proofpress.publish.design import Design
from proofpress.publish.html import HtmlWriter, style_sheet
from proofpress.publish.lettering import Lettering
from proofpress.publish.resources import STYLES

_SERVED = ["exporting", "desk", "requests", "pins", "room", "sharing"]

WORTH_FORKING = 500
"""So many declarations."""


class Rendered(Struct):
    """A page, with its pictures."""

    files: dict[str, bytes]
    characters: str
    """Those that are not ASCII, which every font has anyway."""
    formulas: dict[str, tuple[str, float, float]]


class Pages:
    def __init__(self, composer: Composer, design: Design, is_served: bool) -> None:
        self.is_served = is_served
        self.composer = composer
        self.design = design
        self.modules = module_pages(composer.graph)
        """The path of each module's page."""
        shelved = () if composer.anonymiser else composer.graph.standing.files.values()
        copies = {
            copy_of(each): data
            for each in shelved
            if each.publish and (data := design.shelf.contents(each.sha))
        }
        self.files = dict(copies)
        self.site = {"title": composer.project_title, "copies": sorted(copies), "is_served": is_served}
        self.characters: set[str] = set()
        self._addresses = functools.cache(self._addresses_from)

    def render(self, path: str, template: str, document: Document, **values: object) -> None:
        self.add(self.rendered(path, template, document, **values))

    def add(self, rendered: Rendered) -> None:
        self.files |= rendered.files
        self.characters.update(rendered.characters)

    def rendered(self, path: str, template: str, document: Document, **values: object) -> Rendered:
        root, files = "../" * path.count("/"), dict[str, bytes]()
        # The module pages are those of the present build.
        pages = {} if document.head.past else self._addresses(root, path.startswith("modules/"))
        writer = HtmlWriter(
            document, Lettering(), _publisher(files, f"{root}assets/"), self.design.shelf, pages
        )
        if self.is_served and not document.head.past:
            printed = (part.name for _, part in writer.parts if isinstance(part, Entry))
            writer.versions = {name: self.composer.graph[name].version for name in printed}
        values |= {
            "document": document,
            "html": writer,
            "site": {**self.site, "root": root},
            "for_paper": False,
        }
        page = self.design.render(template, **values).encode()
        beyond_ascii = set(page.translate(None, bytes(range(128))).decode())
        return Rendered(files | {path: page}, "".join(sorted(beyond_ascii)), writer.pictured)

    def _addresses_from(self, root: str, is_module: bool) -> dict[str, str]:
        return {
            n: page.removeprefix("modules/") if is_module else root + page for n, page in self.modules.items()
        }

    def add_assets(self, index: Mapping[str, bytes]) -> None:
        """Once every page is rendered, since the fonts hold only their letters."""
        publish, script = _publisher(self.files, ""), self._script()
        sheets = ["screen.css", "board.css", *["served.css"] * self.is_served]
        sheet = style_sheet(self.characters.union(script), publish, self.design, *sheets)
        publish("site.css", sheet.encode())
        publish("site.js", script.encode())
        for name, data in index.items():
            publish(f"index/{name}", data)
        for licence in sorted((STYLES / "fonts").glob("*.txt")):
            publish(licence.name, licence.read_bytes())

    def _script(self) -> str:
        """One file, since a page on a disk may import no module. The others see the shared parts."""
        shared = ["index", *["served"] * self.is_served]
        others = ["search", "cards", "neighbours", "stepping", "board", *_SERVED * self.is_served]
        blocks = (f"{{\n{self.design.source(f'{name}.js')}}}\n" for name in others)
        # Here and not on each page, so that a first opinion does not change them all.
        unsaid = '"unreviewed"' if self.composer.graph.standing.opinions else "undefined"
        opening = f'"use strict";\n{{\nconst STATUS_IF_NONE = {unsaid};\n'
        return "".join([opening, *(self.design.source(f"{n}.js") for n in shared), *blocks, "}\n"])


def _publisher(files: dict[str, bytes], to_assets: str) -> Callable[[str, bytes], str]:
    def publish(name: str, data: bytes) -> str:
        files[f"assets/{name}"] = data
        return to_assets + name

    return publish
