"""Runs a command again and again, and stops it at another of its changes to the disk each time.

python interrupting.py kill|full FOLDER COUNT ARGUMENT...

Each run is a fork, on a fresh copy of FOLDER. It leaves that in FOLDER-N, and prints N and its exit code.
"""

import errno
import os
import shutil
import signal
import sys
from pathlib import Path

from proofpress.cli.main import main
from proofpress.operations import building, keeping, publishing, recording  # noqa: F401 - once, for all forks.

CHANGES = ("os.rename", "os.remove", "os.mkdir", "os.rmdir")


def run(fault, folder, arguments, stop):
    count, fsync = 0, os.fsync

    def change(needs_room):
        nonlocal count
        count += 1
        if 0 < stop <= count and fault == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        if 0 < stop <= count and needs_room:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def audit(event, details):
        is_written = event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)
        if (is_written or event in CHANGES) and str(details[0]).startswith(str(folder)):
            change(is_written)

    sys.addaudithook(audit)
    os.fsync = lambda file: (change(True), fsync(file))
    os.dup2(2, 1)
    try:
        main([*arguments, f"--project={folder}"])
    except SystemExit as end:
        if not stop:
            folder.with_name("count").write_text(str(count))
        os._exit(end.code)
    finally:
        os._exit(70)


def each_run(fault, original, most, arguments):
    folder = original.with_name("run")

    def attempt(stop):
        shutil.copytree(original, folder)
        if not (child := os.fork()):
            run(fault, folder, arguments, stop)
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        folder.rename(f"{original}-{stop}")
        print(stop, code, flush=True)

    attempt(0)
    total = int(folder.with_name("count").read_text())
    for stop in sorted({1 + (total - 1) * step // (most - 1) for step in range(most)}):
        attempt(stop)


if __name__ == "__main__":
    each_run(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]), sys.argv[4:])
