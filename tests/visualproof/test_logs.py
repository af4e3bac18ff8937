import json

import pytest

from support.projects import entries_of

HALF, EVEN, MAIN = "Demo.half", "Demo.Even", "Demo.Results.main"


def approve_all(site, graph):
    for name in (HALF, EVEN, MAIN):
        site.say(graph, name)


def test_a_review_is_complete_and_says_whose_graph_it_is_of(site, graph):
    assert site.statuses() == dict.fromkeys([HALF, EVEN, MAIN], "unreviewed")
    site.run("check", exit_code=1)
    approve_all(site, graph)
    assert site.status()["verdict"] == "Complete, by VisualProof's graph. 3 of 3 declarations approved."
    assert site.answer("show", HALF)["version"] == graph.version(HALF)
    site.run("check")


@pytest.mark.parametrize(
    ("lines", "status"),
    [
        ([{}, {"by": "Second", "verdict": "comment"}], "commented"),
        ([{"verdict": "comment"}, {}], "approved"),
        ([{"hash": "0" * 16}], "stale"),
        ([{"hash": None}], "approved"),
        ([{"agent": True}], "unreviewed"),
        ([{}, {"verdict": "comment", "agent": True}], "approved"),
        # Only an author's last opinion counts, on whichever version.
        ([{"verdict": "comment"}, {"hash": "0" * 16}], "stale"),
        ([{"verdict": "comment"}, {}, "withdraw"], "unreviewed"),
        (["withdraw", {}], "approved"),
        ([{"verdict": "comment"}, {"by": "first"}], "commented"),
        ([{"verdict": "comment"}, {"person": "0123456789"}], "commented"),
        ([{"verdict": "comment", "person": "0123456789"}, {"by": "New", "person": "0123456789"}], "approved"),
        ([{"verdict": "comment", "by": "Second"}, {"for_": "Second"}], "approved"),
        ([{"verdict": "comment"}, {"for_": "Second"}], "commented"),
        (
            [{"verdict": "comment", "person": "0123456789"}, {"for_": "X", "forPerson": "0123456789"}],
            "approved",
        ),
        ([{"for_": "Second"}, "withdraw"], "approved"),
        # A file's own order holds, and a tie goes to the smaller name.
        ([{"verdict": "comment", "at": "2027"}, {"at": "2020"}], "approved"),
        ([{"file": "b", "at": "2027"}, {"verdict": "comment", "file": "a", "at": "2027"}], "approved"),
    ],
)
def test_statuses_follow_its_own_rules(site, graph, lines, status):
    for line in lines:
        site.log("withdraw", name=HALF) if line == "withdraw" else site.say(graph, HALF, **line)
    assert site.statuses()[HALF] == status
    assert site.answer("status")["damage"] == []


@pytest.mark.parametrize(
    "line",
    [
        {"verdict": "dispute"},
        {"agent": True, "file": "a-00000000"},
        {"file": "a-00000000.agent"},
        {"person": "0123456789", "file": "9876543210.person"},
        {"file": "visualproof.server"},
        {"for_": "First"},
        {"for_": "Second", "agent": True},
    ],
)
def test_a_line_that_breaks_a_rule_is_reported_and_left_out(site, graph, line):
    site.say(graph, EVEN, by="Other")
    site.say(graph, HALF, **line)
    (damage,) = site.answer("status")["damage"]
    assert damage.startswith("log/")
    assert site.statuses() == {HALF: "unreviewed", EVEN: "approved", MAIN: "unreviewed"}


def test_a_log_as_an_editor_saves_it_and_one_that_is_being_written(site, graph):
    approve_all(site, graph)
    site.log("checkpoint")
    (log,) = (site.folder / "log").iterdir()
    log.write_bytes(b"\xef\xbb\xbf" + log.read_bytes().replace(b"\n", b"\r\n\r\n").rstrip())
    assert site.status()["complete"]
    log.write_bytes(log.read_bytes() + b'\n{"op":"opinion","name":"Demo.half","verdict":"comm')
    assert site.status()["state"] == "damaged"


def test_an_outside_declaration_keeps_its_status_but_completes_nothing(site, graph):
    approve_all(site, graph)
    site.log("trust", prefix="Init", on=False)
    site.say(graph, "Nat", comment="The **usual** one.")
    site.say(graph, "Eq")
    target = site.status()
    assert {member["status"] for member in target["members"]} == {"approved"}
    assert (target["complete"], target["state"]) == (False, "unread")
    entry = entries_of(site.document("--target", MAIN))["Nat"]
    assert [each["comment"] for each in entry["opinions"]] == ["The **usual** one."]
    assert "only the name" in entry["remarks"][0]
    assert "Nat" not in entries_of(site.document("--scope", f"tcb({MAIN})"))
    site.log("trust", prefix="@external", on=True)
    assert site.status()["complete"]


def test_what_an_agent_would_hide_is_a_proposal(site):
    site.log("trust", prefix="Demo.Basic", on=True, agent=True)
    site.log("target", name=MAIN, on=False, agent=True)
    assert len(site.answer("status")["proposals"]) == 2
    assert len(site.statuses()) == 3
    site.log("trust", prefix="Demo.Basic", on=True)
    assert list(site.statuses()) == [MAIN]
    assert len(site.answer("status")["proposals"]) == 1
    site.log("trust", prefix="Demo.Basic", on=False, agent=True)
    assert len(site.statuses()) == 3


def test_a_docstring_that_is_not_on_record_has_not_changed(site, graph):
    approve_all(site, graph)
    assert site.answer("show", HALF)["doc"]
    assert not any(member["docstring_changed"] for member in site.status()["members"])


def test_half_a_character_does_not_cost_a_line(site, graph):
    site.say(graph, HALF, "comment", comment="\\ud835 𝔸 \ud835")
    (opinion,) = entries_of(site.document("--target", MAIN))[HALF]["opinions"]
    assert opinion["comment"] == "\\ud835 𝔸 \ufffd"


def test_without_a_graph_nothing_is_known_to_be_lost_and_no_remedy_records(site):
    (site.folder / "history/snapshots/1.json.gz").unlink()
    assert [each["unknown"] for each in site.answer("lost")["lost"]] == [True]
    assert "proofpress" not in site.run("lost").stdout


@pytest.mark.parametrize("mover", [{"auto": "same version", "by": "VisualProof", "snap": 2}, {"agent": True}])
def test_a_rename_changes_no_version_and_can_be_undone(site, graph, mover):
    approve_all(site, graph)
    site.log("key", target=MAIN, name=HALF, on=True)
    site.snapshot(graph.rename(HALF, "Demo.halve"))
    assert site.statuses() == {"Demo.halve": "unreviewed", EVEN: "stale", MAIN: "approved"}
    site.log("move", from_=HALF, to="Demo.halve", on=True, rename=True, **mover)
    target = site.status()
    assert target["complete"]
    assert (target["members"][0]["key"], target["members"][0]["approved_as"]) == (True, [HALF])
    difference = site.answer("diff")
    assert (difference["renamed"], difference["changed"]) == ([[HALF, "Demo.halve"]], [])
    assert site.document("--target", MAIN, "--version", "1")["report"]["complete"]
    site.say(graph, "Demo.halve", "comment", by="Second")
    site.log("move", from_=HALF, to="Demo.halve", on=False, rename=True)
    assert [each["by"] for each in site.answer("show", "Demo.halve")["opinions"]] == ["Second"]
    assert site.statuses()[EVEN] == "stale"


def test_a_target_moves_with_its_keys(site, graph):
    site.log("key", target=MAIN, name=HALF, on=True)
    site.snapshot(graph.rename(MAIN, "Demo.Results.best"))
    assert site.status()["state"] == "missing"
    site.log("move", from_=MAIN, to="Demo.Results.best", on=True)
    assert [each["name"] for each in site.status()["members"] if each["key"]] == [HALF]


def test_an_early_kernel_hash_stands_for_its_version(site, graph):
    site.say(graph, HALF, hash=graph.nodes[HALF]["hash"])
    assert site.statuses()[HALF] == "approved"
    graph.nodes[HALF]["hash"] = "f" * 16
    assert site.snapshot(graph).statuses()[HALF] == "approved"
    assert site.snapshot(graph.edit(HALF, "n / 2", "n / 3")).statuses()[HALF] == "stale"


def test_a_stale_opinion_shows_what_changed_and_no_proof(site, graph):
    site.say(
        graph, MAIN, text="section\nopen Nat\n\n/-- The claim. -/\ntheorem main : Even 4 := by\n\n  oldTactic"
    )
    site.snapshot(graph.edit(MAIN, "Even 4", "Even 6"))
    text = site.run("export", "--target", MAIN, "--format", "md", "-o", "-").stdout
    assert "theorem main : Even [-4-]{+6+} := …" in text
    assert "Since First last looked" in text
    assert not any(
        word in text for word in ("oldTactic", "secretTactic", "Refers to", "Docstring,", "approve Demo")
    )


def test_a_quote_finds_an_opinion_that_another_entered(site, graph):
    first = site.say(graph, HALF, "comment", for_="Second", comment="Why?")
    site.say(graph, HALF, by="Third", comment=f"> [**Second**](opinion:{HALF}#First@{first['at']}):\n> Why?")
    entry = entries_of(site.document("--target", MAIN))[HALF]
    assert entry["opinions"][0]["remarks"] == ["First entered this for them."]
    assert f'"opinion": "{entry["opinions"][0]["id"]}"' in json.dumps(entry["review"])


def test_what_is_lost_and_archived(site, graph):
    said = site.say(graph, "Demo.small")
    del graph.nodes["Demo.small"]
    site.snapshot(graph)
    (lost,) = site.answer("lost")["lost"]
    assert (lost["name"], lost["text"][:9]) == ("Demo.small", "def small")
    site.append("history/archive.jsonl", {"key": f"opinion:Demo.small#First@{said['at']}", "on": True})
    assert site.answer("lost")["lost"] == []
