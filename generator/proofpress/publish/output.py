"""Brings an output folder up to date, and touches no file there that it did not write."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec

from proofpress.base.cache import cache_folder
from proofpress.base.digest import digest
from proofpress.base.errors import InputError, some_of
from proofpress.base.files import write_atomically

INVENTORY = "proofpress-files.json"


class Inventory(msgspec.Struct):
    version: int
    files: list[str]


def update_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    from filelock import FileLock

    folder = folder.resolve()
    lock = cache_folder() / "locks" / digest(bytes(folder))
    lock.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(lock):
        ours = _written_before(folder)
        changed = [path for path, data in files.items() if not _holds(folder / path, data)]
        in_the_way = [path for path in changed if path not in ours and (folder / path).exists()]
        in_the_way += [path for path in changed if not _stays_inside(folder, path)]
        if in_the_way:
            raise InputError(
                f"{folder} holds files that Proofpress did not write:{some_of(sorted(in_the_way))}\n"
                "Move them, or name another folder with -o."
            )
        # Listed before they are written, so that a build that is killed can be run again.
        _record(folder, ours | files.keys())
        gone = sorted(ours - files.keys())
        # First, since on some file systems an old name may be a new one in other letter case.
        for path in gone:
            _remove(folder, folder / path)
        for path in files if gone else changed:
            if not _holds(folder / path, files[path]):
                write_atomically(folder / path, files[path])
        _record(folder, files)


def _holds(file: Path, data: bytes) -> bool:
    return file.is_file() and file.stat().st_size == len(data) and file.read_bytes() == data


def _stays_inside(folder: Path, path: str) -> bool:
    return (folder / path).parent.resolve().is_relative_to(folder) and ".." not in Path(path).parts


def _written_before(folder: Path) -> set[str]:
    if not (folder / INVENTORY).is_file():
        return set()
    try:
        listed = msgspec.json.decode((folder / INVENTORY).read_bytes(), type=Inventory).files
    except msgspec.DecodeError:
        raise InputError(
            f"{folder / INVENTORY} is damaged. Delete the site, or name another with -o."
        ) from None
    return {path for path in listed if _stays_inside(folder, path)}


def inventory_of(paths: Iterable[str]) -> bytes:
    return msgspec.json.encode(Inventory(1, sorted(paths))) + b"\n"


def _record(folder: Path, paths: Iterable[str]) -> None:
    data = inventory_of(paths)
    if not _holds(folder / INVENTORY, data):
        write_atomically(folder / INVENTORY, data)


def _remove(folder: Path, file: Path) -> None:
    file.unlink(missing_ok=True)
    if file.parent != folder and file.parent.is_dir() and not any(file.parent.iterdir()):
        file.parent.rmdir()
