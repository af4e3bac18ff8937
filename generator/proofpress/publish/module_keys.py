"""The cache key of each module's files. It must stand for all that they show, and little more."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

from proofpress.base import cache
from proofpress.base.cores import spread
from proofpress.base.digest import digest_of
from proofpress.document.entries import most_neighbours
from proofpress.publish.index import Index
from proofpress.publish.pages import Pages

_WORTH_FORKING = 50_000
"""So many declarations."""


class ModuleKeys:
    def __init__(self, pages: Pages, index: Index) -> None:
        self.index = index
        self.pages, self.composer, self.graph = pages, pages.composer, pages.composer.graph

    def keys(self) -> dict[str, str]:
        composer, former = self.composer, sorted(self.graph.standing.former.items())
        key = digest_of(cache.code_digest("publish", "graph"), self.graph.build.digests, former)
        of_build = cache.remember("contents", key, dict[str, str], self._of_build)
        setting, remarks = self._setting(), composer.module_remarks()
        return {
            name: digest_of(setting, of_build[name], composer.proofs.get(name), remarks.get(name))
            for name in self.pages.modules
        }

    def _setting(self) -> str:
        composer, design, build = self.composer, self.pages.design, self.graph.build
        return digest_of(
            (design.digest, cache.code_digest("graph", "base"), self.pages.site, most_neighbours(self.graph)),
            (composer.settings, composer.authors, composer.notice, composer.docs),
            (composer.source_url, build.commit, build.sources) if composer.source_url else None,
            # Ours print nothing that names the build, and link to few modules.
            (composer.front_document().head, self.pages.modules) if design.templates else None,
            (self.graph.standing.trust, build.recipe, build.gaps),
        )

    def _of_build(self) -> dict[str, str]:
        """Each module, and the place of all that it uses, is used by, or may name in a docstring."""
        graph, paths = self.graph, self.pages.modules
        places = {
            name: _mark(
                [name, each.module, graph.origin(name), paths.get(each.module), self.index.places.get(name)]
            )
            for name, each in graph.declarations.items()
        }
        # Of what has no page, a text shows only the name and the module that it has itself.
        paged = {name: places[name] for name in graph.read | graph.own}
        by_word = defaultdict(list)
        for name, owner in chain(((name, name) for name in places), graph.folded.items()):
            by_word["".join(_words(name.rpartition(".")[2])[-1:])].append(name + places.get(owner, ""))
        namesakes = {word: _mark(found) for word, found in by_word.items()}
        renamed = _mark((old, new, places.get(new)) for old, new in sorted(graph.standing.former.items()))

        modules = {
            m.name: (m, content) for m, content in zip(graph.build.modules, graph.build.digests, strict=True)
        }
        users = graph.users

        def of(name: str) -> str:
            module, content = modules[name]
            docs = [*(text for _, text in module.docs), *(each.doc or "" for each in module.declarations)]
            words = sorted({"", *_words(" ".join(docs))} & namesakes.keys())
            return digest_of(
                (content, renamed, self.index.numbers[name], [*map(paths.get, (name, *module.imports))]),
                "".join(map(places.__getitem__, chain.from_iterable(e.uses for e in module.declarations))),
                ["".join(map(places.__getitem__, users[each.name])) for each in module.declarations],
                [paged.get(mention) for _, mention in module.mentions],
                [*map(namesakes.__getitem__, words)],
            )

        with spread(of, [*paths], len(places) > _WORTH_FORKING) as keys:
            return dict(zip(paths, keys, strict=True))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", unicodedata.normalize("NFC", text))


def _mark(values: Iterable[object]) -> str:
    return digest_of([*values])[:16]
