"""Runs a command, and prints its exit code and costs.

Linux counts a parent's memory as its child's, so this is small.
"""

import os
import sys
import time

start, silenced = time.perf_counter(), (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)
_, status, usage = os.wait4(
    os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=[silenced]), 0
)
kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
print(
    os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, time.perf_counter() - start, kilobytes
)
