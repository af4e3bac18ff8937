"""Renders a site's pages, and gathers what they need: fonts, pictures, scripts and the index."""

from collections.abc import Callable

from proofpress.document.citations import copy_of
from proofpress.document.compose import Composer
from proofpress.document.model import Document
from proofpress.publish.addresses import file_stems
from proofpress.publish.design import Design
from proofpress.publish.html import HtmlWriter, style_sheet
from proofpress.publish.index import index_files
from proofpress.publish.lettering import Lettering
from proofpress.publish.resources import STYLES


class Pages:
    def __init__(self, composer: Composer, design: Design, has_targets: bool, has_history: bool) -> None:
        self.composer = composer
        self.design = design
        read = (module.name for module in composer.graph.build.modules if module.text is not None)
        self.modules = {name: f"modules/{stem}.html" for name, stem in file_stems(read).items()}
        """The path of each module's page."""
        shelved = () if composer.anonymiser else composer.graph.standing.files.values()
        copies = {
            copy_of(each): data
            for each in shelved
            if each.publish and (data := design.shelf.contents(each.sha))
        }
        self.files = dict(copies)
        self._site: dict[str, object] = {"title": composer.project_title, "copies": set(copies)}
        self._site |= {"has_targets": has_targets, "has_history": has_history}
        self._characters: set[str] = set()
        self._formulas: dict[str, object] = {}

    def render(self, path: str, template: str, document: Document, **values: object) -> None:
        root = "../" * path.count("/")
        is_module = path.startswith("modules/")
        pages = {
            name: page.removeprefix("modules/") if is_module else root + page
            for name, page in self.modules.items()
            # The module pages are those of the present build.
            if not document.head.past
        }
        writer = HtmlWriter(
            document, Lettering(), self._publisher(f"{root}assets/"), self.design.shelf, pages
        )
        values |= {
            "document": document,
            "html": writer,
            "site": {**self._site, "root": root},
            "for_paper": False,
        }
        page = self.design.render(template, **values)
        self._characters.update(page)
        self._formulas |= writer.pictured
        self.files[path] = page.encode()

    def add_assets(self) -> None:
        """Once every page is rendered, since the fonts hold only their letters."""
        publish, script = self._publisher(""), self._script()
        sheet = style_sheet(self._characters.union(script), publish, self.design, "screen.css", "board.css")
        publish("site.css", sheet.encode())
        publish("site.js", script.encode())
        for name, data in index_files(self.composer, self.modules, self._formulas).items():
            publish(f"index/{name}", data)
        for licence in sorted((STYLES / "fonts").glob("*.txt")):
            publish(licence.name, licence.read_bytes())

    def _script(self) -> str:
        """One file, since a page on a disk may import no module. The others see the first part."""
        shared, *others = (
            self.design.source(f"{name}.js")
            for name in ("index", "search", "cards", "neighbours", "stepping", "board")
        )
        return "".join(['"use strict";\n{\n', shared, *(f"{{\n{each}}}\n" for each in others), "}\n"])

    def _publisher(self, to_assets: str) -> Callable[[str, bytes], str]:
        def publish(name: str, data: bytes) -> str:
            self.files[f"assets/{name}"] = data
            return to_assets + name

        return publish
