"""Brings an output folder up to date, and touches no file there that it did not write."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from proofpress.base.cache import cache_folder
from proofpress.base.digest import digest
from proofpress.base.errors import InputError, some_of
from proofpress.base.stamps import stamp_of

INVENTORY = "proofpress-files.json"
DRAFTS = ".proofpress-drafts"


class File(NamedTuple):
    """Its bytes are fetched only if they must be written, so a site need not fit in memory."""

    hash: str
    read: Callable[[], bytes]

    @classmethod
    def of(cls, data: bytes) -> "File":
        return cls(digest(data), lambda: data)


class Inventory(msgspec.Struct):
    version: Literal[1]
    files: list[str]


def update_folder(folder: Path, files: Mapping[str, File]) -> str:
    """Gives its stamp. Nothing is replaced until all is written, so a failure leaves the earlier site."""
    from filelock import FileLock

    folder = folder.resolve()
    lock = cache_folder() / "locks" / digest(bytes(folder))
    lock.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(lock):
        ours = _written_before(folder)
        changed = {path: file for path, file in files.items() if _hash_of(folder / path) != file.hash}
        _refuse_what_is_in_the_way(folder, changed, ours)
        drafts = folder / DRAFTS
        # Those of a build that was killed.
        shutil.rmtree(drafts, ignore_errors=True)
        if changed or ours != files.keys() or not (folder / INVENTORY).exists():
            drafts.mkdir(parents=True)
            try:
                _replace(folder, drafts, files, changed, ours)
            finally:
                shutil.rmtree(drafts, ignore_errors=True)
        return stamp_of_folder(folder, files)


def stamp_of_folder(folder: Path, paths: Iterable[str]) -> str:
    return stamp_of(f"{folder}/{path}" for path in (INVENTORY, DRAFTS, *paths))


def inventory_of(paths: Iterable[str]) -> bytes:
    return msgspec.json.encode(Inventory(1, sorted(paths))) + b"\n"


def _replace(
    folder: Path, drafts: Path, files: Mapping[str, File], changed: Mapping[str, File], ours: set[str]
) -> None:
    gone, folded = ours - files.keys(), {path.casefold(): path for path in files}
    # On some file systems, an old name may be a new one in other letter case.
    respelt = {path: new for path in gone if (new := folded.get(path.casefold()))}
    written = {**changed, **{new: files[new] for new in respelt.values()}}
    for number, file in enumerate(written.values()):
        (drafts / str(number)).write_bytes(file.read())
    (drafts / "meanwhile").write_bytes(inventory_of(ours | files.keys()))
    (drafts / "after").write_bytes(inventory_of(files))
    # Listed before they are in place, so that a build that is killed can be run again.
    (drafts / "meanwhile").replace(folder / INVENTORY)
    for path in respelt:
        _remove(folder, folder / path)
    for parent in {(folder / path).parent for path in written}:
        parent.mkdir(parents=True, exist_ok=True)
    # What is new comes before the pages that link to it, and what is gone goes after those that did.
    for number, path in sorted(enumerate(written), key=lambda pair: pair[1] in ours):
        (drafts / str(number)).replace(folder / path)
    for path in sorted(gone - respelt.keys()):
        _remove(folder, folder / path)
    (drafts / "after").replace(folder / INVENTORY)


def _hash_of(file: Path) -> str | None:
    if not file.is_file():
        return None
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()


def _refuse_what_is_in_the_way(folder: Path, changed: Iterable[str], ours: set[str]) -> None:
    found = {path for path in changed if (path not in ours and os.path.lexists(folder / path))}
    found |= {path for path in changed if (folder / path).is_dir()}
    for parent in {parent for path in {*map(os.path.dirname, changed)} for parent in Path(path, "x").parents}:
        is_no_folder = os.path.lexists(folder / parent) and not (folder / parent).is_dir()
        found |= {parent.as_posix()} if is_no_folder or not _stays_inside(folder, parent) else set()
    if found:
        raise InputError(
            f"{folder} holds files that Proofpress did not write:{some_of(sorted(found))}\n"
            "Move them, or name another folder with -o."
        )


def _stays_inside(folder: Path, parent: Path) -> bool:
    return (folder / parent).resolve().is_relative_to(folder) and ".." not in parent.parts


def _written_before(folder: Path) -> set[str]:
    if not os.path.lexists(folder / INVENTORY):
        return set()
    try:
        listed = msgspec.json.decode((folder / INVENTORY).read_bytes(), type=Inventory).files
    except (ValueError, OSError):
        raise InputError(
            f"{folder / INVENTORY} is damaged, or too new. Delete the site, or name another with -o."
        ) from None
    inside = {each for each in {*map(os.path.dirname, listed)} if _stays_inside(folder, Path(each))}
    return {path for path in listed if os.path.dirname(path) in inside}  # noqa: PTH120 - far quicker.


def _remove(folder: Path, file: Path) -> None:
    if not file.is_dir():
        file.unlink(missing_ok=True)
    if file.parent != folder and file.parent.is_dir() and not any(file.parent.iterdir()):
        file.parent.rmdir()
