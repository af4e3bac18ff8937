"""All that a site has of each module. It is kept, unless the review says something of that module."""

from pathlib import PurePosixPath

from msgspec import Struct

from proofpress.base import cache
from proofpress.base.cores import spread
from proofpress.base.digest import digest_of
from proofpress.base.progress import step
from proofpress.document import model
from proofpress.publish.api import Api, declarations_path
from proofpress.publish.index import Index, IndexPart
from proofpress.publish.markdown import module_markdown
from proofpress.publish.pages import Pages, Rendered

WORTH_FORKING = 500
"""So many declarations."""

_KIND = "pages"
_KEPT_BYTES = 512 * 2**20


class ModuleFiles(Struct):
    rendered: Rendered
    index: IndexPart
    twin: str
    count: int
    summary: str


class Modules:
    def __init__(self, pages: Pages) -> None:
        self.pages, self.composer, self.graph = pages, pages.composer, pages.composer.graph
        self.index = Index(self.composer, pages.modules)

    def files(self) -> dict[str, ModuleFiles]:
        keys = self._keys()
        found = {name: kept for name, key in keys.items() if (kept := cache.load(_KIND, key, ModuleFiles))}
        sizes = {n: len(self.graph.modules[n].declarations) for n in self.pages.modules if n not in found}
        if sizes:
            # Once here, and not in each fork.
            self.graph.users, self.graph.read  # noqa: B018
        largest_first = sorted(sizes, key=lambda name: -sizes[name])
        with (
            spread(self._made, largest_first, sum(sizes.values()) >= WORTH_FORKING) as results,
            step("Writing module pages", len(sizes)) as advance,
        ):
            for name, made in zip(largest_first, results, strict=True):
                found[name] = made
                if name in keys:
                    cache.store(_KIND, keys[name], made)
                advance()
        if keys.keys() & sizes:
            size = sum(len(data) for each in found.values() for data in each.rendered.files.values())
            cache.trim(_KIND, max(_KEPT_BYTES, 3 * size))
        return {name: found[name] for name in self.pages.modules}

    def _keys(self) -> dict[str, str]:
        composer, build = self.composer, self.graph.build
        if composer.anonymiser:
            return {}
        key = digest_of(cache.code_digest("publish", "graph"), build.digests)
        contents = cache.remember("contents", key, dict[str, str], self._contents)
        setting, remarked = self._setting(), composer.remarked_modules()
        return {
            name: digest_of(setting, contents[name], composer.proofs.get(name))
            for name in self.pages.modules
            if name not in remarked
        }

    def _contents(self) -> dict[str, str]:
        """What each module's page shows of the build: itself, its users, and any name in a docstring."""
        build, users = self.graph.build, self.graph.users
        names = digest_of(
            [
                (m.name, m.origin, m.folded, [(e.name, e.is_read) for e in m.declarations])
                for m in build.modules
            ]
        )
        return {
            module.name: digest_of(content, [users[each.name] for each in module.declarations], names)
            for module, content in zip(build.modules, build.digests, strict=True)
        }

    def _setting(self) -> str:
        composer, design = self.composer, self.pages.design
        build, standing = self.graph.build, self.graph.standing
        return digest_of(
            (design.digest, cache.code_digest("graph", "base"), self.pages.site, self.pages.modules),
            (composer.settings, composer.authors, composer.notice, composer.docs),
            (composer.source_url, build.commit, build.sources) if composer.source_url else None,
            # Ours print nothing that names the build.
            composer.front_document().head if design.templates else None,
            (standing.trust, sorted(standing.former.items()), bool(standing.opinions)),
            (build.recipe, build.gaps),
        )

    def _made(self, name: str) -> ModuleFiles:
        document, path = self.composer.module_document(name), self.pages.modules[name]
        twin, listing = path.removesuffix(".html") + ".md", declarations_path(PurePosixPath(path).stem)
        values = {"module": self.graph.modules[name], "downloads": {"md": twin}}
        rendered = self.pages.rendered(path, "module.html", document, **values)
        rendered.files[twin] = module_markdown(document).encode()
        rendered.files[listing] = Api(self.composer).declarations(name, listing)
        index = self.index.part(name, rendered.formulas)
        return ModuleFiles(rendered, index, twin, document.count.declarations, _summary(document))


def _summary(document: model.Document) -> str:
    """The heading that the module opens with."""
    own = [e for e in document.items if not isinstance(e, model.NoteItem) or e.note.kind == "module"]
    notes = (item.note.text or [] for item in own[:1] if isinstance(item, model.NoteItem))
    headings = (block for text in notes for block in text[:1] if isinstance(block, model.Heading))
    return "".join(inline.s for heading in headings for inline in heading.inl)
