"""Whether files have changed, by what the file system says of them."""

import os
from collections.abc import Iterable

from proofpress.base.digest import digest_of


def stamp_of(files: Iterable[str | os.PathLike[str]]) -> str:
    def of(file: str | os.PathLike[str]) -> tuple[object, ...]:
        try:
            found = os.stat(file)  # noqa: PTH116 - a path may be a plain string, which is far quicker.
        except OSError:
            return ()
        return os.fsencode(file), found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns

    return digest_of([*map(of, files)])
