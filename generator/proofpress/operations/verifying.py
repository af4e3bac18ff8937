"""Checks receipts: those of the opinions and the kept builds, and that of a site or a document.

Nothing here believes the cache.
"""

import contextlib
import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import msgspec

from proofpress.base import cache
from proofpress.base.digest import digest
from proofpress.base.errors import InputError
from proofpress.document.model import Document, Request
from proofpress.document.receipts import GAPS, Badge, Finding, compared
from proofpress.graph.library import reached
from proofpress.graph.model import Commit
from proofpress.graph.records import Opinion
from proofpress.lean import package
from proofpress.lean.toolchain import NoLeanError, NotCompiledError
from proofpress.operations.auditing import Auditor
from proofpress.operations.project import Loaded, Project, differences_between, stand_in_notice
from proofpress.operations.publishing import origin_of, report_document, site_of, view_document
from proofpress.publish import formats
from proofpress.publish.output import INVENTORY, inventory_of
from proofpress.publish.receipt import RECEIPT, Options, SiteReceipt
from proofpress.publish.stamp import stamp_in
from proofpress.review.kept import Record


class Item(msgspec.Struct, omit_defaults=True):
    what: str
    badge: Badge
    why: str = ""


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
        return _verification([*_records(project), *_claims(project, loaded), *_site(project, loaded, folder)])


def verify_document(project: Project, file: Path) -> Verification:
    """Also makes an exported document again, from the compiled project or else from its kept build."""
    if not file.is_file():
        raise InputError(f"There is no file {file}.")
    with cache.disbelieved():
        return _verification([*_records(project), *_document(project, file)])


def _verification(items: list[Item]) -> Verification:
    return Verification(all(item.badge != "damaged" for item in items), items)


def _item(what: str, finding: Finding) -> Item:
    return Item(what, finding.badge, GAPS.get(finding.gap, ""))


def _damaged(what: str, *gaps: str) -> Item:
    return Item(what, "damaged", " ".join(GAPS[gap] for gap in gaps))


def _records(project: Project) -> Iterator[Item]:
    kept, standing, review = project.kept, project.standing, project.review.path
    is_unreviewed = review == project.folder / "review" and (
        package.is_package(project.folder) or project.roots
    )
    if not review.is_dir() and not is_unreviewed:
        raise InputError(f"There is no review folder {review}. Name a project with --project.")
    if project.design.overrides:
        yield _item("the design", Finding("not-on-record", "own-design"))
    replaced = {old for record in standing.records for old in record.replaces}
    for missing in sorted(replaced - {record.id for record in standing.records}):
        yield _item(f"record {missing}", Finding("not-on-record", "no-record"))
    yield from (_damaged(line, "unreadable") for line in standing.damage)
    yield from (_damaged(f"builds/{name}.json", "unreadable") for name in kept.unreadable)
    for name, record in kept.records.items():
        damage = kept.damage(record)
        yield (
            _damaged(f"builds/{name}.json: {damage[:-1]}", "unreadable")
            if damage
            else Item(f"builds/{name}.json", "verified")
        )
    for sha in standing.files:
        yield (
            Item(f"library/{sha}", "verified")
            if project.shelf.contents(sha)
            else _damaged(f"library/{sha}", "unreadable")
        )
    auditor = Auditor(kept, standing.records)
    for each in standing.records:
        if isinstance(each, Opinion):
            what = f"opinion {each.id} of {each.by} on {each.name}"
            yield from (_item(f"{what}: {field}", finding) for field, finding in auditor.audit(each).items())


def _claims(project: Project, loaded: Loaded) -> Iterator[Item]:
    """Of each kept build that would stand in for these files where there is no Lean."""
    kept, inputs = project.kept, project.inputs()
    readings = {project.standing.trust: loaded}
    for name, record in kept.records.items():
        if kept.damage(record) or differences_between(record.inputs, inputs):
            continue
        if project.changed_texts(kept.build(record, without=set(loaded.graph.build.digests))):
            continue
        what = f"builds/{name}.json: graph"
        if record.recipe != loaded.graph.build.recipe:
            yield _item(what, Finding("not-on-record", "other-recipe"))
            continue
        fresh = readings[record.trust] = readings.get(record.trust) or project.compiled(record.trust)
        if record.id != fresh.graph.build.id:
            yield _damaged(what, "other-graph")
        else:
            yield (
                Item(what, "verified")
                if _has_true_details(project, record, fresh)
                else _damaged(what, "other-details")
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


def _commit(project: Project, what: str, claimed: Commit | None) -> Item:
    if claimed is None or claimed.dirty:
        return _item(what, Finding("not-on-record", "no-commit"))
    if package.head(project.folder) is None:
        return _item(what, Finding("not-on-record", "no-git"))
    is_true = package.has_sources_of(project.folder, claimed.hash)
    return Item(what, "verified") if is_true else _damaged(f"{what} {claimed.hash}", "other-input")


def _inputs(what: str, claimed: Mapping[str, str], found: Mapping[str, str]) -> Iterator[Item]:
    for name in {**found, **claimed}:
        gap = {"roots": "other-roots", "build": "other-input"}.get(name, "other-review")
        yield _item(f"{what}: {name}", compared(claimed.get(name, ""), found.get(name, ""), gap))


def _site(project: Project, loaded: Loaded, folder: Path) -> Iterator[Item]:
    present = _hashes_in(folder)
    receipt = _receipt_in(folder) if present.get(RECEIPT) else None
    options = Options(settings=project.review.configuration.document, engine="typst", anonymous=False)
    origin = origin_of(project, loaded, receipt.origin.options if receipt else options)
    hints = [] if receipt else ["no-options"]
    if receipt:
        claimed = receipt.origin
        yield from _inputs("site", claimed.inputs, origin.inputs)
        yield _commit(project, "site: commit", claimed.commit)
        hints += ["other-tool"] * (claimed.tool != origin.tool) + ["other-names"] * claimed.options.anonymous
        # What was just checked, or cannot be, is taken over, so that it does not make every page differ.
        origin = msgspec.structs.replace(claimed, inputs=origin.inputs)
        loaded.graph.build.commit = loaded.graph.build.commit if claimed.options.anonymous else claimed.commit
        stand_ins = project.kept.by_id.get(loaded.graph.build.id, ()) if claimed.from_kept else ()
        loaded = replace(loaded, notice=next(map(stand_in_notice, stand_ins), None))
    files = site_of(project, loaded, origin).files()
    rebuilt = {path: digest(data) for path, data in files.items()} | {INVENTORY: digest(inventory_of(files))}
    listed = receipt.files if receipt else {}
    for path in sorted({*present, *rebuilt, *listed}):
        if path == RECEIPT and not receipt:
            yield _damaged(path, "malformed" if path in present else "removed")
        elif path not in present or present[path] != rebuilt.get(path):
            gap = "removed" if path not in present else "changed" if path in rebuilt else "added"
            yield _damaged(path, *[gap] * bool(receipt), *hints)
        elif not receipt:
            yield _item(path, Finding("reconstructed", "no-receipt"))
        elif path not in (RECEIPT, INVENTORY):
            yield _item(path, compared(listed.get(path, ""), rebuilt[path]))


def _hashes_in(folder: Path) -> dict[str, str]:
    """A link is never followed, and has no hash."""
    hashes = {}
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if Path(parent, name) != folder / ".git"]
        for path in (Path(parent, name) for name in (*files, *folders)):
            if path.is_symlink() or not path.is_dir():
                is_plain = path.is_file() and not path.is_symlink()
                name = os.fsencode(path.relative_to(folder).as_posix()).decode(errors="replace")
                hashes[name] = digest(path.read_bytes()) if is_plain else ""
    return hashes


def _receipt_in(folder: Path) -> SiteReceipt | None:
    try:
        return msgspec.json.decode((folder / RECEIPT).read_bytes(), type=SiteReceipt)
    except (ValueError, RecursionError):
        return None


def _document(project: Project, file: Path) -> Iterator[Item]:
    data, what = file.read_bytes(), file.name
    if (stamp := stamp_in(data)) is None:
        yield _damaged(what, "no-stamp")
        return
    claimed, request = stamp.receipt, stamp.receipt.request
    try:
        document = _again(project, request)
    except InputError:
        yield _damaged(what, "not-rebuilt")
        return
    yield from _inputs(what, claimed.inputs, document.receipt.inputs if document.receipt else {})
    if not request.past:
        yield _commit(project, f"{what}: commit", request.commit)
    # The bytes hold the receipt, with its hash of the content and its fingerprint.
    if formats.write(document, stamp.form, stamp.engine, project.design) == data:
        yield Item(f"{what}: content", "verified")
    else:
        yield _damaged(f"{what}: content", "changed", *["other-names"] * request.anonymous)


def _again(project: Project, request: Request) -> Document:
    loaded = None
    with contextlib.suppress(NoLeanError, NotCompiledError):
        loaded = None if request.past else project.compiled()
    if loaded is None or loaded.graph.build.id != request.build:
        loaded = project.past(request.build)
    if not request.past:
        loaded = replace(loaded, past=None)
        loaded.graph.build.commit = loaded.graph.build.commit if request.anonymous else request.commit
    settings, anonymous = request.settings, request.anonymous
    if request.target is not None:
        return report_document(project, settings, request.target, anonymous=anonymous, loaded=loaded)
    view = request.view or ""
    return view_document(
        project, settings, view_id=view, scope=request.scope, anonymous=anonymous, loaded=loaded
    )
