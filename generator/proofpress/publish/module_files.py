"""All that a site has of each module. It is kept in the cache, and fetched only to be written."""

import functools
from pathlib import PurePosixPath

from msgspec import Struct

from proofpress.base import cache
from proofpress.base.cores import spread
from proofpress.base.digest import digest
from proofpress.base.progress import step
from proofpress.document import model
from proofpress.publish.api import Api, declarations_path
from proofpress.publish.index import Index, IndexPart
from proofpress.publish.markdown import module_markdown
from proofpress.publish.module_keys import ModuleKeys
from proofpress.publish.output import File
from proofpress.publish.pages import WORTH_FORKING, Pages

_KIND = "pages"
_KEPT_BYTES = 512 * 2**20


class ModuleFiles(Struct):
    hashes: dict[str, str]
    """By path."""
    size: int
    characters: str
    index: IndexPart
    twin: str
    count: int
    summary: str
    contents: dict[str, bytes] | None = None
    """Here only if they cannot be kept."""


class Modules:
    def __init__(self, pages: Pages) -> None:
        self.pages, self.composer, self.graph = pages, pages.composer, pages.composer.graph
        self.index = Index(self.composer, pages.modules)
        # What is withheld depends on more than a key could hold.
        self._keys = {} if self.composer.anonymiser else ModuleKeys(pages, self.index).keys()
        self._contents = functools.lru_cache(1)(self._contents_of)

    def made(self) -> dict[str, ModuleFiles]:
        found = {n: kept for n, key in self._keys.items() if (kept := cache.load(_KIND, key, ModuleFiles))}
        sizes = {n: len(self.graph.modules[n].declarations) for n in self.pages.modules if n not in found}
        if sizes:
            # Once here, and not in each fork.
            self.graph.users, self.index.places  # noqa: B018
            cache.trim(_KIND, max(_KEPT_BYTES, 3 * sum(each.size for each in found.values())))
        largest_first = sorted(sizes, key=lambda name: -sizes[name])
        with (
            spread(self._kept, largest_first, sum(sizes.values()) >= WORTH_FORKING) as results,
            step("Writing module pages", len(sizes)) as advance,
        ):
            for name, made in zip(largest_first, results, strict=True):
                found[name] = made
                advance()
        return {name: found[name] for name in self.pages.modules}

    def files(self, name: str, made: ModuleFiles) -> dict[str, File]:
        def read(path: str) -> bytes:
            return (made.contents or self._contents(name))[path]

        return {path: File(each, functools.partial(read, path)) for path, each in made.hashes.items()}

    def _contents_of(self, name: str) -> dict[str, bytes]:
        kept = cache.load(_KIND, f"{self._keys[name]}-contents", dict[str, bytes])
        return kept or self._made(name).contents or {}

    def _kept(self, name: str) -> ModuleFiles:
        made = self._made(name)
        if key := self._keys.get(name):
            cache.store(_KIND, f"{key}-contents", made.contents)
            made.contents = None
            cache.store(_KIND, key, made)
        return made

    def _made(self, name: str) -> ModuleFiles:
        document, path = self.composer.module_document(name), self.pages.modules[name]
        twin, listing = path.removesuffix(".html") + ".md", declarations_path(PurePosixPath(path).stem)
        values = {"module": self.graph.modules[name], "downloads": {"md": twin}}
        rendered = self.pages.rendered(path, "module.html", document, **values)
        contents = rendered.files | self.index.links(name) | {twin: module_markdown(document).encode()}
        contents[listing] = Api(self.composer).declarations(name, listing)
        return ModuleFiles(
            hashes={path: digest(data) for path, data in contents.items()},
            size=sum(map(len, contents.values())),
            characters=rendered.characters,
            index=self.index.part(name, rendered.formulas),
            twin=twin,
            count=document.count.declarations,
            summary=_summary(document),
            contents=contents,
        )


def _summary(document: model.Document) -> str:
    """The heading that the module opens with."""
    own = [e for e in document.items if not isinstance(e, model.NoteItem) or e.note.kind == "module"]
    notes = (item.note.text or [] for item in own[:1] if isinstance(item, model.NoteItem))
    headings = (block for text in notes for block in text[:1] if isinstance(block, model.Heading))
    return "".join(inline.s for heading in headings for inline in heading.inl)
