"""Makes a site or a document again, and holds the given one against it."""

import contextlib
import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import msgspec

from proofpress.base.digest import digest
from proofpress.base.errors import InputError
from proofpress.document.model import Document, Request
from proofpress.document.receipts import Finding, compared
from proofpress.graph.model import Commit
from proofpress.lean import package
from proofpress.lean.toolchain import NotCompiledError
from proofpress.operations.findings import Item, damaged, item_of
from proofpress.operations.project import Loaded, Project, stand_in_notice
from proofpress.operations.publishing import origin_of, report_document, site_of, view_document
from proofpress.publish import formats
from proofpress.publish.output import INVENTORY, inventory_of
from proofpress.publish.receipt import RECEIPT, Options, SiteReceipt
from proofpress.publish.stamp import stamp_in


def _commit(project: Project, what: str, claimed: Commit | None) -> Item:
    if claimed is None or claimed.dirty:
        return item_of(what, Finding("not-on-record", "no-commit"))
    if project.is_foreign:
        return item_of(what, Finding("not-on-record", "foreign"))
    if package.head(project.folder) is None:
        return item_of(what, Finding("not-on-record", "no-git"))
    is_true = package.has_sources_of(project.folder, claimed.hash)
    return Item(what, "verified") if is_true else damaged(f"{what} {claimed.hash}", "other-input")


def _inputs(what: str, claimed: Mapping[str, str], found: Mapping[str, str]) -> Iterator[Item]:
    for name in {**found, **claimed}:
        gap = {"roots": "other-roots", "build": "other-input"}.get(name, "other-review")
        yield item_of(f"{what}: {name}", compared(claimed.get(name, ""), found.get(name, ""), gap))


def site_items(project: Project, loaded: Loaded, folder: Path) -> Iterator[Item]:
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
    rebuilt = {path: file.hash for path, file in files.items()} | {INVENTORY: digest(inventory_of(files))}
    listed = receipt.files if receipt else {}
    for path in sorted({*present, *rebuilt, *listed}):
        if path == RECEIPT and not receipt:
            yield damaged(path, "malformed" if path in present else "removed")
        elif path not in present or present[path] != rebuilt.get(path):
            gap = "removed" if path not in present else "changed" if path in rebuilt else "added"
            yield damaged(path, *[gap] * bool(receipt), *hints)
        elif not receipt:
            yield item_of(path, Finding("reconstructed", "no-receipt"))
        elif path not in (RECEIPT, INVENTORY):
            yield item_of(path, compared(listed.get(path, ""), rebuilt[path]))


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


def document_items(project: Project, file: Path) -> Iterator[Item]:
    data, what = file.read_bytes(), file.name
    if (stamp := stamp_in(data)) is None:
        yield damaged(what, "no-stamp")
        return
    claimed, request = stamp.receipt, stamp.receipt.request
    try:
        document = _again(project, request)
    except InputError:
        yield damaged(what, "not-rebuilt")
        return
    yield from _inputs(what, claimed.inputs, document.receipt.inputs if document.receipt else {})
    if not request.past:
        yield _commit(project, f"{what}: commit", request.commit)
    # The bytes hold the receipt, with its hash of the content and its fingerprint.
    if formats.write(document, stamp.form, stamp.engine, project.design) == data:
        yield Item(f"{what}: content", "verified")
    else:
        yield damaged(f"{what}: content", "changed", *["other-names"] * request.anonymous)


def _again(project: Project, request: Request) -> Document:
    loaded = None
    with contextlib.suppress(NotCompiledError):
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
