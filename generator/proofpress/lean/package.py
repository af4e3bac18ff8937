"""What the files of a Lake package say without Lean: its manifest, its sources and its commit."""

import os
import shutil
from pathlib import Path

import msgspec

from proofpress.base.digest import digest, digest_of
from proofpress.base.errors import InputError
from proofpress.base.files import read_text
from proofpress.base.git import git
from proofpress.base.stamps import stamp_of
from proofpress.graph.model import Commit

LAKEFILES = ("lakefile.lean", "lakefile.toml")
MANIFEST = "lake-manifest.json"
SOURCES = ("*.lean", *LAKEFILES, MANIFEST, "lean-toolchain")
"""The files that decide a build."""


class Dependency(msgspec.Struct, rename="camel"):
    name: str
    rev: str | None = None
    dir: str | None = None
    sub_dir: str | None = None


class Manifest(msgspec.Struct, rename="camel"):
    packages: list[Dependency] = []
    packages_dir: str = ".lake/packages"

    def folder(self, dependency: Dependency) -> Path:
        return Path(
            dependency.dir or Path(self.packages_dir, dependency.name.strip("«»"), dependency.sub_dir or "")
        )


def is_package(folder: Path) -> bool:
    return any((folder / name).is_file() for name in LAKEFILES)


def read_manifest(folder: Path) -> Manifest | None:
    if not (folder / MANIFEST).is_file():
        return None
    try:
        return msgspec.json.decode(read_text(folder / MANIFEST), type=Manifest)
    except msgspec.DecodeError as error:
        raise InputError(f"{folder / MANIFEST}: {error}. Restore it, or run `lake update`.") from None


def source_files(folder: Path) -> list[str]:
    """The Lean files below a folder, leaving out hidden folders and other packages."""
    found = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name[0] != "." and not is_package(Path(parent, name))]
        sources = (
            name for name in files if name.endswith(".lean") and name[0] != "." and name not in LAKEFILES
        )
        found += [Path(parent, name).relative_to(folder).as_posix() for name in sources]
    return sorted(found)


def settings_digests(folder: Path) -> dict[str, str]:
    """Hashes of the files that decide how the sources are compiled."""
    present = [name for name in (*LAKEFILES, MANIFEST, "lean-toolchain") if (folder / name).is_file()]
    return {name: digest(read_text(folder / name).strip().encode()) for name in present}


def folder_digests(folder: Path) -> dict[str, str]:
    """Hashes of the sources of the dependencies that no revision pins, for those at hand."""
    manifest = read_manifest(folder) or Manifest()
    places = {each.name: folder / each.dir for each in manifest.packages if each.dir}
    return {
        name: digest_of([(file, digest_of(read_text(place / file))) for file in source_files(place)])
        for name, place in places.items()
        if is_package(place)
    }


def stamp(folder: Path) -> str:
    """Changes with the files that decide a build, those of a dependency that no revision pins included."""
    manifest = read_manifest(folder) or Manifest()
    places = filter(is_package, [folder, *(folder / each.dir for each in manifest.packages if each.dir)])
    files = (f"{place}/{name}" for place in places for name in (*SOURCES[1:], *source_files(place)))
    return stamp_of([*files, folder / "lean-toolchain", shutil.which("lean") or ""])


def head(folder: Path) -> str | None:
    return git(folder, "rev-parse", "--verify", "HEAD")


def has_sources_of(folder: Path, commit: str) -> bool:
    """Whether the files below a folder that decide a build are as a commit has them."""
    watched = [*(f":(glob)**/{pattern}" for pattern in SOURCES), ":(exclude,glob)**/.lake/**"]
    if (
        not commit.isalnum()
        or git(folder, "ls-files", "--others", "--exclude-standard", "--", *watched) != ""
    ):
        return False
    return git(folder, "diff", "--quiet", commit, "--", *watched) is not None


def commit_of(folder: Path) -> Commit | None:
    if (revision := head(folder)) is None:
        return None
    return Commit(
        revision, dirty=bool(git(folder, "status", "--porcelain", "-uall", "--", *SOURCES, ":(exclude).lake"))
    )
