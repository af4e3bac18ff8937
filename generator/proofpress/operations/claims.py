"""Holds the kept builds that claim a checkout's sources against what Lean reads from those."""

from collections.abc import Iterator

from proofpress.document.receipts import Finding
from proofpress.graph.library import reached
from proofpress.operations.findings import Item, damaged, item_of
from proofpress.operations.project import Loaded, Project, differences_between
from proofpress.review.kept import Record


def claims(project: Project, loaded: Loaded) -> Iterator[Item]:
    """Of each kept build that would stand in for these files where there is no Lean."""
    if project.is_foreign:
        yield item_of("the graph", Finding("not-on-record", "foreign"))
        return
    kept, inputs = project.kept, project.inputs()
    readings = {project.standing.trust: loaded}
    for name, record in kept.records.items():
        if kept.damage(record) or differences_between(record.inputs, inputs):
            continue
        if project.changed_texts(kept.build(record, without=set(loaded.graph.build.digests))):
            continue
        what = f"builds/{name}.json: graph"
        if record.recipe != loaded.graph.build.recipe:
            yield item_of(what, Finding("not-on-record", "other-recipe"))
            continue
        fresh = readings[record.trust] = readings.get(record.trust) or project.compiled(record.trust)
        if record.id != fresh.graph.build.id:
            yield damaged(what, "other-graph")
        else:
            yield (
                Item(what, "verified")
                if _has_true_details(project, record, fresh)
                else damaged(what, "other-details")
            )


def _has_true_details(project: Project, record: Record, fresh: Loaded) -> bool:
    kept, graph = project.kept, fresh.graph
    modules = sorted(kept.blobs.listed(record.proofs))
    plain, library = kept.plain_forms(record), kept.library(record)
    elaborated = {each.module for each in graph.declarations.values() if each.needs_elaboration}
    if not elaborated.issuperset(modules) or not graph.declarations.keys() >= plain.keys():
        return False
    outside = [
        each
        for name, each in graph.declarations.items()
        if name not in graph.own and each.key in library.definitions
    ]
    return (
        kept.proofs(record, modules) == fresh.find_proofs(modules)
        and plain == fresh.plain_for(plain)
        and reached(library.definitions, outside) == fresh.library.beneath(outside)
        and fresh.library.retired(library.retired_names) == set(library.retired_names)
    )
