"""Checks receipts: those of the opinions and the kept builds, and that of a site or a document.

Nothing here believes the cache.
"""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from proofpress.base import cache
from proofpress.base.errors import InputError
from proofpress.document.receipts import Finding
from proofpress.graph.records import Opinion
from proofpress.lean import package
from proofpress.operations.auditing import Auditor
from proofpress.operations.claims import claims
from proofpress.operations.findings import Item, damaged, item_of
from proofpress.operations.project import Project
from proofpress.operations.remaking import document_items, site_items


class Verification(msgspec.Struct):
    passed: bool
    """Whether nothing is damaged."""
    items: list[Item]


def verify(project: Project) -> Verification:
    """The logs, every opinion field by field, and the kept builds. It needs no Lean."""
    with cache.disbelieved():
        return _verification([*_records(project)])


def verify_site(project: Project, folder: Path) -> Verification:
    """Also reads the compiled project afresh, and checks the kept builds and a site against it."""
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}.")
    with cache.disbelieved():
        loaded = project.compiled()
        return _verification(
            [*_records(project), *claims(project, loaded), *site_items(project, loaded, folder)]
        )


def verify_document(project: Project, file: Path) -> Verification:
    """Also makes an exported document again, from the compiled project or else from its kept build."""
    if not file.is_file():
        raise InputError(f"There is no file {file}.")
    with cache.disbelieved():
        return _verification([*_records(project), *document_items(project, file)])


def _verification(items: list[Item]) -> Verification:
    return Verification(all(item.badge != "damaged" for item in items), items)


def _records(project: Project) -> Iterator[Item]:
    kept, standing, review = project.kept, project.standing, project.review.path
    is_unreviewed = review == project.folder / "review" and (
        package.is_package(project.folder) or project.roots or project.saved_graph
    )
    if not review.is_dir() and not is_unreviewed:
        raise InputError(f"There is no review folder {review}. Name a project with --project.")
    if project.design.overrides:
        yield item_of("the design", Finding("not-on-record", "own-design"))
    replaced = {old for record in standing.records for old in record.replaces}
    for missing in sorted(replaced - {record.id for record in standing.records}):
        yield item_of(f"record {missing}", Finding("not-on-record", "no-record"))
    yield from (damaged(line, "unreadable") for line in (*standing.damage, *project.review.posts()[1]))
    yield from (damaged(f"builds/{name}.json", "unreadable") for name in kept.unreadable)
    for name, record in kept.records.items():
        file, damage = kept.file_of(name), kept.damage(record) or kept.forgery(record)
        yield damaged(f"{file}: {damage[:-1]}", "unreadable") if damage else Item(file, "verified")
    for sha in standing.files:
        file = f"{project.review.library.name}/{sha}"
        yield Item(file, "verified") if project.shelf.contents(sha) else damaged(file, "unreadable")
    auditor = Auditor(kept, standing.records)
    for each in standing.records:
        if isinstance(each, Opinion):
            what = f"opinion {each.id} of {each.by} on {each.name}"
            findings = auditor.audit(each) or {"receipt": Finding("not-on-record", "foreign")}
            yield from (item_of(f"{what}: {field}", finding) for field, finding in findings.items())
