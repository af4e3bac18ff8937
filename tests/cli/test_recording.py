"""Opinions and marks, on real Lean."""

import json
import os
import pty
import shutil
import subprocess
import sys

import pytest

from proofpress.review.kept import KeptBuilds
from proofpress.review.logs import read_logs
from support.projects import LeanProject
from support.reviews import MEMBERS

COMMAND = [sys.executable, "-m", "proofpress"]


def records(project):
    return sorted(read_logs(project.folder / "review").records, key=lambda record: record.at)


def not_approved(project):
    return {
        name: status for name, status in project.lake_build().statuses("main").items() if status != "approved"
    }


def test_layout_binder_names_and_proofs_keep_an_approval(completed):
    completed.edit(
        "Demo.lean", "(pair : Pair) : Pair := pair + pair", "(q : Pair) :\n    Pair :=\n  (q + q) -- twice"
    )
    completed.edit("Demo.lean", "⟨0, by decide⟩", "⟨0, helper⟩")
    completed.edit("Demo.lean", "  have _ := helper\n", "")
    assert not_approved(completed) == {}
    completed.run("check")


@pytest.mark.parametrize(
    ("old", "new", "statuses"),
    [
        ("limit : Nat := 5", "limit : Nat := 6", {"limit": "stale"}),
        ("priority := low", "priority := high", {"double": "stale", "crossed": "unreviewed"}),
        ("`(2)", "`(3)", {"termStep": "stale", "bumped": "stale"}),
        ("  low : Nat\n  high : Nat", "  high : Nat\n  low : Nat", {"Pair": "stale"}),
    ],
    ids=["body", "instance", "macro", "field-order"],
)
def test_a_change_of_meaning_makes_an_approval_stale(completed, old, new, statuses):
    assert not_approved(completed.edit("Demo.lean", old, new)) == statuses
    completed.run("check", exit_code=1)


def test_an_opinion_records_what_was_judged_and_keeps_its_build(started):
    printed = started.record("approve", "double").stdout
    assert "def double (pair : Pair) : Pair := pair + pair" in printed
    opinion = records(started)[-1]
    assert (opinion.version, opinion.judged.doc.strip()) == (started.graph["double"].version, "Twice a pair.")
    assert opinion.judged.source in printed
    assert KeptBuilds(started.folder / "review").find(opinion.build).id == started.graph.build.id


def test_the_command_on_a_page_is_refused_once_the_declaration_has_changed(started):
    entries = started.document("--target", "main")["items"][-1]["section"]["items"][1:]
    asked = {each["decl"]["name"]: each["decl"]["command"].split()[-1] for each in entries}
    started.edit("Demo.lean", ":= 5", ":= 6").lake_build()
    result = started.record("approve", asked["limit"], asked["bumped"], exit_code=2)
    assert "limit has changed since" in result.stderr
    assert "def bumped" not in result.stdout
    assert [record.name for record in records(started)[1:]] == ["bumped"]


def test_a_batch_is_answered_item_by_item(started):
    result = started.record("approve", "Pair.low", "limt", "Nat", "limit", "Pair", "--json", exit_code=2)
    folded, misspelt, trusted, plain, repeated = json.loads(result.stdout)["results"]
    assert (folded["name"], folded["folded"], folded["recorded"], plain["recorded"]) == (
        "Pair",
        True,
        True,
        True,
    )
    assert "Did you mean limit" in misspelt["error"]
    assert "is trusted" in trusted["error"]
    assert (repeated["recorded"], repeated["id"]) == (False, folded["id"])


def test_a_comment_stands_until_its_author_replaces_or_withdraws_it(completed):
    def status():
        return completed.statuses("main")["limit"]

    completed.record("comment", "limit", "-m", "Too small.", by="Second")
    completed.record("approve", "limit", "-m", "No, it is right.")
    assert status() == "commented"
    assert "Too small." in completed.run("show", "limit").stdout
    completed.record("withdraw", "limit", by="second")
    assert status() == "approved"
    completed.record("withdraw", "limit")
    assert status() == "unreviewed"
    assert "has no opinion" in completed.record("withdraw", "limit", exit_code=2).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["approve", "limit"], "--as"),
        (["approve", "limit", "--as", " "], "A name must have"),
        (["approve", "limit", "--as", "a\u202eb"], "visible"),
        (["approve", "limit@12", "--as", "X"], "at least its first 8"),
        (["comment", "limit", "-m", " ", "--as", "X"], "needs some text"),
        (["comment", "limit", "-m", "x" * 10_001, "--as", "X"], "10,000 characters"),
        (["target", "helper", "mian", "--as", "X"], "Did you mean main"),
        (["key", "main", "helper", "--as", "X"], "not in the review set"),
        (["key", "helper", "limit", "--as", "X"], "not a target"),
        (["trust", "Dem", "--as", "X"], "Did you mean Demo"),
        (["trust", "--off", "Init.Data", "--as", "X"], "lies under Init"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_records_nothing(reviews_made, arguments, message):
    project = reviews_made[0]
    assert message in project.refusal(*arguments)
    assert project.git("status", "--porcelain") == ""


def test_nothing_is_recorded_on_sources_that_changed_since_they_were_compiled(started):
    started.edit("Demo.lean", ":= 5", ":= 6")
    assert "lake build" in started.record("approve", "limit", exit_code=2).stderr


def test_at_a_terminal_a_person_goes_by_the_name_that_git_has(started):
    started.git("config", "user.name", "From Git")
    controller, terminal = pty.openpty()
    with os.fdopen(controller, "rb"), os.fdopen(terminal, "rb") as stdin:
        for flags, code in (([], 0), (["--agent"], 2)):
            result = subprocess.run([*COMMAND, "approve", "limit", *flags], cwd=started.folder, stdin=stdin)
            assert result.returncode == code
    assert records(started)[-1].by == "From Git"


def test_an_agent_moves_no_count(started):
    assert "does not count" in started.record("approve", *MEMBERS, "--agent").stdout
    assert "Proposed" in started.record("trust", "Demo", "--agent").stdout
    assert "Proposed" in started.record("target", "--off", "main", "--agent").stdout
    assert set(started.statuses("main").values()) == {"unreviewed"}
    assert started.query("advice(approve)") == MEMBERS
    assert "proposes to trust `Demo`" in started.run("status").stdout
    started.record("trust", "Demo")
    started.record("target", "main")
    assert list(started.statuses("main")) == ["main"]
    assert "proposes" not in started.run("status").stdout


def test_taking_trust_back_reads_a_library(corners, tmp_path):
    review = ("--review", tmp_path)
    corners.record("trust", "--off", "Mathlib", *review)
    corners.record("trust", "Dep", *review)
    assert corners.query(
        "tcb(Outside.surface_eq, Outside.shallow_eq) and external except trusted", *review
    ) == [
        "Library.beneath",
        "Library.surface",
    ]


def test_a_referee_without_lean_records_on_a_kept_build(started, tmp_path, monkeypatch):
    started.run("keep")
    referee = LeanProject.copied(started.folder, tmp_path / "referee")
    with monkeypatch.context() as patch:
        patch.setenv("PATH", str(tmp_path))
        referee.record("approve", *MEMBERS, by="Referee")
        assert referee.status("main")["complete"]
        referee.run("check", exit_code=1)
    shutil.copytree(referee.folder / "review", started.folder / "review", dirs_exist_ok=True)
    started.run("check")


def test_the_reviews_of_two_branches_merge(started):
    started.git("switch", "--create", "side")
    started.record("approve", *MEMBERS[:4])
    started.record("key", "main", "limit", by="Second")
    started.commit()
    started.git("switch", "main")
    started.record("approve", *MEMBERS[3:])
    started.commit()
    started.git("merge", "--no-edit", "side")
    assert started.query("key(targets)") == ["limit", "main"]
    started.run("check")


def test_twenty_writers_at_once_lose_no_record(started):
    writers = [
        subprocess.Popen(
            [*COMMAND, "comment", MEMBERS[index % 7], "-m", f"Remark {index}", "--as", f"Writer {index % 3}"],
            cwd=started.folder,
            stdout=subprocess.DEVNULL,
        )
        for index in range(20)
    ]
    assert [writer.wait() for writer in writers] == [0] * 20
    logs = read_logs(started.folder / "review")
    assert logs.damage == []
    assert {getattr(record, "comment", "") for record in logs.records} == {
        "",
        *(f"Remark {n}" for n in range(20)),
    }
    assert len(KeptBuilds(started.folder / "review").records) == 1
