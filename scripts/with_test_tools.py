"""Runs a command with all that the tests need on the PATH, installing whatever is missing.

python scripts/with_test_tools.py COMMAND...
"""

import asyncio
import ctypes.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs

from proofpress.base.progress import say
from proofpress.lean.toolchain import TESTED

EXAMPLE = Path(__file__).parent.parent / "site"

# The Debian package of each program and library.
PROGRAMS = {"chromium": "chromium", "curl": "curl", "git": "git", "pdftotext": "poppler-utils"}
LIBRARIES = {"pangoft2-1.0": "libpangoft2-1.0-0", "harfbuzz-subset": "libharfbuzz-subset0"}


def has_tested_lean() -> bool:
    """Asked in the example, whose `lean-toolchain` tells elan which Lean is meant."""
    if not shutil.which("lean"):
        return False
    answer = subprocess.run(["lean", "--version"], cwd=EXAMPLE, stdout=subprocess.PIPE, text=True)
    return f"version {TESTED}," in answer.stdout


async def install(specification: str, prefix: Path) -> None:
    import rattler

    say(f"Installing {specification} from conda-forge into {prefix}...")
    records = await rattler.solve(
        ["conda-forge"], [specification], virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, prefix, show_progress=sys.stderr.isatty())


def add_to_path(specification: str) -> None:
    prefix = platformdirs.user_cache_path("proofpress-tests") / specification.replace("=", "-")
    if not (prefix / "complete").exists():
        asyncio.run(install(specification, prefix))
        (prefix / "complete").touch()
    os.environ["PATH"] = f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}"


def install_system_packages() -> None:
    missing = [package for program, package in PROGRAMS.items() if not shutil.which(program)]
    missing += [package for library, package in LIBRARIES.items() if not ctypes.util.find_library(library)]
    if not missing:
        return
    if not shutil.which("apt-get"):
        sys.exit(f"The tests need what Debian calls {', '.join(missing)}. Install these and try again.")
    say(f"Installing {', '.join(missing)}...")
    apt = ["sudo"] * (os.geteuid() != 0) + ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    subprocess.run([*apt, "update"], check=True)
    subprocess.run([*apt, "install", "--yes", "--no-install-recommends", *missing], check=True)


def main() -> None:
    install_system_packages()
    if not has_tested_lean():
        add_to_path(f"lean4={TESTED}")
    if not shutil.which("actionlint"):
        add_to_path("actionlint")
    if not shutil.which("redis-server"):
        add_to_path("redis-server")
    os.execvp(sys.argv[1], sys.argv[1:])


if __name__ == "__main__":
    main()
