"""Questions to git. A project need not be in a repository, nor git installed."""

import os
import re
import shutil
import subprocess
from pathlib import Path


def git(folder: Path, *arguments: str, index: Path | None = None) -> str | None:
    """None if it fails. With `index`, that file stands in for the repository's own."""
    if not shutil.which("git"):
        return None
    environment = os.environ | ({"GIT_INDEX_FILE": str(index)} if index else {})
    command = ["git", "--no-optional-locks", *arguments]
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True)
    return None if result.returncode else os.fsdecode(result.stdout).strip()


def top_level(folder: Path) -> Path | None:
    found = git(folder, "rev-parse", "--show-toplevel")
    return Path(found).resolve() if found else None


def is_refused(folder: Path) -> bool:
    """Whether it lies in a repository that git will not read, as when another user owns it."""
    return any((each / ".git").exists() for each in (folder, *folder.parents)) and not top_level(folder)


def committers(folder: Path) -> set[str]:
    """The authors of the commits that touch a folder."""
    return set((git(folder, "log", "--format=%an", "--", ".") or "").splitlines())


def commits(folder: Path) -> list[str]:
    return (git(folder, "rev-list", "HEAD") or "").split()


def has_changes(folder: Path) -> bool:
    return folder.is_dir() and bool(git(folder, "status", "--porcelain", "--", "."))


def public_addresses(folder: Path) -> set[str]:
    """Where the remotes, their owners and their Pages sites are, without a scheme."""
    addresses = set()
    for host, owner, name in re.findall(
        r"([\w.-]+\.[a-z]+)(?::\d+)?[:/]([^/\s]+)/(\S+?)(?:\.git)?/? ", git(folder, "remote", "-v") or ""
    ):
        addresses |= {
            f"{host}/{owner}",
            f"{host}:{owner}",
            f"{owner}/{name}",
            f"{owner}.{host.partition('.')[0]}.io/{name}",
        }
    return addresses
