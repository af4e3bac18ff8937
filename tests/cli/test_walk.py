"""`review` and `status`."""

import json
import os
import pty
import re
import subprocess
import sys
import termios
import time

from support.reviews import MEMBERS


def shown(result):
    return re.findall(r"^\[\d+/\d+\] \w+ (.*)", result.stdout, re.MULTILINE)


def test_keys_come_first_and_one_key_decides_each(started):
    started.record("key", "main", "bumped")
    started.record("comment", "Pair", "-m", "Which is *low*?", "--agent", by="Model")
    result = started.record("review", keys="a c Why a pair?\n x s a q")
    assert shown(result) == ["bumped", *MEMBERS[:4]]
    assert "Needed by:     main → Pair" in result.stdout
    assert "Which is *low*?" in result.stdout
    assert list(started.statuses("main").values()) == [
        *("commented", "unreviewed", "approved", "unreviewed", "unreviewed", "approved", "unreviewed")
    ]
    assert shown(started.record("review", keys="s" * 9)) == ["instAddPair", "double", "limit", "main"]
    assert shown(started.record("review", "--all", by="Second", keys="s" * 9)) == [
        "bumped",
        *MEMBERS[:5],
        "main",
    ]


def test_for_a_stale_opinion_only_the_change_is_shown(completed):
    completed.edit("Demo.lean", "  high : Nat", "  high : Nat := 7").edit("Demo.lean", ":= low)", ":= high)")
    output = completed.lake_build().record("review", "main", keys="sss").stdout
    assert "high : Nat{+ := 7+}" in output
    assert "structure Pair where" not in output
    assert "Its text is the same" in output
    assert "[-instAddPair-]" in output
    assert "structure Pair where" in completed.record("review", keys="wq").stdout
    assert "structure Pair where" in completed.record("review", by="Second", keys="q").stdout


def test_at_a_terminal_a_key_needs_no_return(started):
    controller, terminal = pty.openpty()
    command = [sys.executable, "-m", "proofpress", "review", "--as", "First"]
    with subprocess.Popen(command, cwd=started.folder, stdin=terminal, stdout=terminal) as process:
        os.close(terminal)
        for key in (b"a", b"q"):
            seen = b""
            while not seen.endswith(b"[q]uit "):
                seen += os.read(controller, 4096)
            # What is typed before the terminal is raw is dropped, so that nothing is judged unseen.
            while termios.tcgetattr(controller)[3] & termios.ICANON:
                time.sleep(0.01)
            os.write(controller, key)
        assert process.wait(60) == 0
    os.close(controller)
    assert started.statuses("main")["Pair"] == "approved"


def test_status_counts_lines_and_names_the_next_command(started):
    started.record("approve", "Pair")
    text = started.run("status").stdout
    assert "1 of 7 declarations approved" in text
    assert "Left to read: 6 lines." in text
    assert text.endswith("Next: proofpress review main\n")
    started.record("approve", *MEMBERS)
    progress = json.loads(started.run("status", "--json").stdout)
    assert [(each["name"], each["complete"], each["lines_left"]) for each in progress["targets"]] == [
        ("main", True, 0)
    ]
    assert progress["next"] == "proofpress check"
