"""Rebuilds what each opinion's author was shown, from the build kept with it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from proofpress.base import cache
from proofpress.base.digest import digest_of
from proofpress.document.receipts import Finding, audit, judged_of
from proofpress.graph.graph import Graph
from proofpress.graph.records import Judged, Opinion, Record
from proofpress.review.blobs import DamagedError
from proofpress.review.kept import KeptBuilds
from proofpress.visualproof.snapshots import Snapshots

Audits = dict[str, dict[str, Finding]]


class Auditor:
    def __init__(self, kept: KeptBuilds, records: Iterable[Record]) -> None:
        """`records` are as the logs hold them."""
        self.kept = kept
        self.opinions: dict[str, list[Opinion]] = defaultdict(list)
        for record in records:
            if isinstance(record, Opinion):
                self.opinions[record.build].append(record)
        self._audits: Audits = {}
        # The next build shares most of its modules with this one.
        self._last: Graph | None = None

    def audit(self, opinion: Opinion) -> Mapping[str, Finding]:
        """Nothing for one of VisualProof's, which has no receipt."""
        if isinstance(self.kept, Snapshots):
            return {}
        if opinion.id not in self._audits:
            given = self.opinions[opinion.build]
            key = digest_of(
                self.kept.seal(*self.kept.by_id.get(opinion.build, ())), [each.id for each in given]
            )
            self._audits |= cache.remember("audits", key, Audits, lambda: self._audited(opinion.build, given))
        return self._audits[opinion.id]

    def _audited(self, build: str, opinions: list[Opinion]) -> Audits:
        """A build may be kept several times, with more beside it each time. One that fits is enough."""
        audits = {each.id: audit(each, "no-build") for each in opinions}
        doubtful = list(opinions)
        for rebuilt in self._rebuilds(build, {each.name for each in opinions}):
            audits |= {each.id: audit(each, rebuilt.get(each.name, "no-declaration")) for each in doubtful}
            doubtful = [o for o in doubtful if any(f.badge == "damaged" for f in audits[o.id].values())]
            if not doubtful:
                break
        return audits

    def _rebuilds(self, build: str, names: set[str]) -> Iterator[Mapping[str, Judged | str]]:
        for record in self.kept.by_id.get(build, ()):
            try:
                graph = self._last = Graph(self.kept.build(record))
                held = names & graph.declarations.keys()
                proofs = self.kept.proofs(record, sorted({graph[name].module for name in held}))
                yield judged_of(graph, proofs, self.kept.library(record), held)
            except DamagedError:
                continue
