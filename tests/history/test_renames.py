"""What a review keeps when names change, and what it must not."""

import shutil

import pytest

from support.projects import LeanProject, entries_of, files_in
from support.reviews import MEMBERS


def reviewed(folder, source, *targets):
    return LeanProject.made(folder, {"Demo.lean": source}).lake_build().approve_all(*targets or ["main"])


def lost(project, *options):
    return {each["name"]: each for each in project.answer("lost", *options)["lost"]}


def suggested(entry):
    return [each["name"] for each in entry["suggestions"]]


def test_a_rename_carries_opinions_marks_and_views_and_writes_nothing(completed):
    view = 'scope = "tcb(main) except decl(Pair.low)"\n[pins]\nlimit = [0, -999]'
    completed.write({"review/views/mine.toml": view}).record("key", "main", "limit")
    completed.commit()
    before = files_in(completed.folder / "review")
    completed.rewrite("limit", "bound", "Pair", "Couple", "theorem main", "theorem result")

    status = completed.status("result")
    assert status["complete"]
    renamed = {each["name"]: each["approved_as"] for each in status["members"] if each["approved_as"]}
    assert renamed == {
        "Couple": ["Pair"],
        "instAddCouple": ["instAddPair"],
        "bound": ["limit"],
        "result": ["main"],
    }
    assert [each["name"] for each in status["members"] if each["key"]] == ["bound"]
    report = completed.export("md", "--target", "result").decode()
    assert "**First** approved under the name `limit` on" in report
    assert "[`Couple`](#Couple) was `Pair`" in report
    document = completed.document("mine")
    assert (document["gaps"], document["view"]["scope"]) == ([], "tcb(result) except decl(Couple)")
    assert list(entries_of(document))[-1] == "bound"
    completed.run("check")
    completed.run("check", "--since", "HEAD")
    assert "limit is called bound" in completed.record("approve", "limit", exit_code=2).stderr
    assert (lost(completed), files_in(completed.folder / "review")) == ({}, before)


def test_a_namespace_moves_with_its_notation_instances_and_cycles(tmp_path):
    source = """namespace Old
mutual
inductive Tree | node (children : Forest)
inductive Forest | nil | cons (first : Tree) (rest : Forest)
end
instance : Inhabited Tree := ⟨.node .nil⟩
private def seed : Nat := 3
def grow : Nat → Nat | 0 => seed | n + 1 => grow n + 2
scoped notation:max n "⁺" => grow n
macro "base" : term => `(grow 0)
theorem main : base⁺ = 9 ∧ (default : Tree) = default := ⟨rfl, rfl⟩
end Old
"""
    project = LeanProject.made(tmp_path, {"Demo.lean": "import Demo.Old", "Demo/Old.lean": source})
    views = {"names": 'scope = "ns(Old)"\nhide = ["Old"]', "files": 'scope = "file(Demo.Old)"'}
    project.write({f"review/views/{key}.toml": text for key, text in views.items()})
    project.lake_build().approve_all("Old.main")
    (tmp_path / "Demo/Old.lean").unlink()
    project.write({"Demo.lean": "import Demo.New", "Demo/New.lean": source.replace("Old", "Far.New")})

    statuses = project.lake_build().statuses("Far.New.main")
    assert (len(statuses), set(statuses.values())) == (8, {"approved"})
    for view, scope in {"names": "ns(Far.New)", "files": "file(Demo.New)"}.items():
        document = project.document(view)
        assert (document["view"]["scope"], document["gaps"]) == (scope, [])
    assert project.document("names")["view"]["hidden"] == ["Far.New"]


def test_two_definitions_that_swap_names_are_stale(tmp_path):
    project = reviewed(tmp_path, "def a := 1\ndef b := 2\ntheorem main : a + b = 3 := rfl")
    project.rewrite("def a := 1\ndef b := 2", "def b := 1\ndef a := 2")
    assert project.statuses("main") == {"a": "stale", "b": "stale", "main": "approved"}
    assert project.answer("diff")["renamed"] == []


def test_two_identical_bodies_are_not_guessed_at_and_a_move_settles_them(tmp_path):
    source = "def a := 1\ndef b := 1\ndef sum := a + b + b\ntheorem main : sum = 3 := rfl"
    project = reviewed(tmp_path, source)
    project.rewrite("def a", "def c", "def b", "def d", "a + b + b", "c + d + d", "sum", "total")
    unsure = {"c": "unreviewed", "d": "unreviewed", "total": "unreviewed", "main": "stale"}
    assert project.statuses("main") == unsure
    assert {name: suggested(each)[:2] for name, each in lost(project).items() if name != "sum"} == {
        "a": ["c", "d"],
        "b": ["c", "d"],
    }
    assert suggested(lost(project)["sum"])[0] == "total"

    assert "2 more renames" in project.record("move", "a", "c").stdout
    assert set(project.statuses("main").values()) == {"approved"}
    project.record("comment", "c", "-m", "Said since.", by="Second")
    project.record("move", "--undo", "c")
    assert project.statuses("main") == unsure | {"c": "commented"}
    assert set(lost(project)) == {"a", "b", "sum"}


def test_a_rename_with_an_edit_is_only_suggested_and_its_move_leaves_it_stale(completed):
    completed.write({"review/proofpress.toml": 'policy.reviewers = ["First"]'})
    completed.rewrite("limit", "bound", ":= 5", ":= 6")
    assert suggested(lost(completed)["limit"]) == ["bound"]
    assert "Proposed" in completed.record("move", "limit", "bound", "--agent").stdout
    assert "does not count" in completed.record("move", "limit", "bound", by="Stranger", exit_code=2).stderr
    assert "still there" in completed.record("move", "double", "bound", exit_code=2).stderr
    assert [completed.statuses("main")[name] for name in ("bound", "main")] == ["unreviewed", "stale"]
    completed.record("move", "limit", "bound")
    assert [completed.statuses("main")[name] for name in ("bound", "main")] == ["stale", "approved"]

    # It goes on following.
    completed.rewrite("bound", "ceiling")
    assert [completed.statuses("main")[name] for name in ("ceiling", "main")] == ["stale", "approved"]


def test_attaching_to_an_older_declaration_does_not_renew_its_new_users(tmp_path):
    project = reviewed(tmp_path, "def a := 1\ndef b := 2\ntheorem main : 0 < a := by decide")
    project.record("approve", "b")
    project.rewrite("def a := 1\n", "", "< a", "< b").record("move", "a", "b")
    assert (project.statuses("main"), lost(project)) == ({"b": "approved", "main": "stale"}, {})


def test_a_name_that_is_taken_over_does_not_lend_its_approval(tmp_path):
    project = reviewed(tmp_path, "def a := 1\ndef b := 2\ntheorem main : 0 < a := by decide")
    project.record("approve", "b")
    project.rewrite("def a := 1\ndef b := 2", "def a := 2").run("keep")
    project.rewrite("def a", "def b", "< a", "< b")
    assert project.statuses("main") == {"b": "stale", "main": "approved"}
    assert [name[:2] for name in lost(project)] == ["b@"]


def test_an_old_name_that_is_used_again_starts_afresh(completed):
    completed.rewrite("limit", "bound").run("keep")
    completed.rewrite("def bound", "def limit : Nat := 7\ndef bound", "Fin bound", "Fin limit")
    assert [completed.statuses("main")[name] for name in ("limit", "main")] == ["unreviewed", "stale"]
    assert completed.statuses("bound") == {"bound": "approved"}


def test_a_deprecated_alias_does_not_hold_the_review_back(completed):
    alias = '@[deprecated bound (since := "2027-01-01")] def limit := bound\n'
    completed.rewrite("limit", "bound", "def bumped", alias + "def bumped")
    assert completed.status("main")["complete"]
    assert completed.statuses("limit")["limit"] == "unreviewed"


def test_an_objection_follows_and_what_was_withdrawn_never_returns(completed):
    completed.record("comment", "limit", "-m", "Too low.", by="Second")
    completed.rewrite("limit", "bound")
    assert completed.statuses("main")["bound"] == "commented"
    completed.record("withdraw", "bound", by="Second")
    completed.record("withdraw", "bound")
    assert completed.statuses("main")["bound"] == "unreviewed"
    assert completed.rewrite("bound", "limit").statuses("main")["limit"] == "unreviewed"
    shutil.rmtree(completed.folder / "review" / "builds")
    assert completed.statuses("main")["limit"] != "approved"


def test_a_withdrawn_objection_does_not_return_when_the_rename_is_undone(completed):
    completed.record("comment", "limit", "-m", "Too low.", by="Second")
    completed.rewrite("limit", "bound").record("withdraw", "bound", by="Second")
    completed.record("move", "--undo", "bound")
    assert [event["by"] for event in lost(completed)["limit"]["said"]] == ["First"]


def test_a_person_turns_down_what_an_agent_proposes_to_move_or_to_undo(completed):
    completed.rewrite("limit", "bound", ":= 5", ":= 6")
    move, undo = ("move", "limit", "bound"), ("move", "--undo", "limit")
    for proposal, answer, status in ((move, undo, "stale"), (undo, move, "approved")):
        if proposal == undo:
            completed.record(*move)
        completed.record(*proposal, "--agent")
        assert len(completed.answer("status")["proposals"]) == 1
        completed.record(*answer)
        assert (completed.answer("status")["proposals"], completed.statuses("main")["main"]) == ([], status)


def test_a_sure_rename_can_be_undone(completed):
    completed.rewrite("limit", "bound").record("move", "--undo", "bound")
    assert (completed.statuses("main")["bound"], list(lost(completed))) == ("unreviewed", ["limit"])
    completed.record("move", "limit", "bound")
    assert completed.status("main")["complete"]


def test_a_rename_on_one_branch_carries_what_was_said_on_another(started):
    started.git("switch", "--create", "side")
    started.rewrite("Twice a pair", "Twice one pair").record("approve", *MEMBERS)
    started.commit()
    started.git("switch", "main")
    started.rewrite("bumped", "raised").run("keep")
    started.rewrite("theorem main", "theorem result").run("keep")
    started.commit()
    started.git("merge", "--no-edit", "side")
    started.lake_build().run("check")
    started.run("keep")
    started.run("check")
    assert len(started.answer("history")["builds"][0]["predecessors"]) == 2


def test_what_is_lost_waits_and_is_archived_but_never_deleted(completed):
    completed.record("target", "helper")
    completed.record("comment", "helper", "-m", "Is it <b>needed</b>?")
    completed.rewrite("theorem helper : 0 < limit := by decide", "", "  have _ := helper\n", "")
    entry = lost(completed)["helper"]
    assert (len(entry["said"]), entry["text"], entry["unknown"]) == (
        2,
        "theorem helper : 0 < limit := …",
        False,
    )
    assert "waits in `proofpress lost`" in completed.run("status").stdout

    completed.record("lost", "--archive", "helper")
    assert (lost(completed), lost(completed, "--all")["helper"]["archived"]) == ({}, True)
    assert "target is gone" in completed.run("check", exit_code=1).stdout
    completed.run("build", "--no-pdf")
    assert b"Is it &lt;b&gt;needed" in files_in(completed.folder / "_site")["history/lost.html"]
    completed.record("lost", "--restore", "helper")
    assert list(lost(completed)) == ["helper"]
    assert "Did you mean helper?" in completed.record("lost", "--archive", "helpr", exit_code=2).stderr


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_module_that_is_not_read_is_unknown_and_not_gone(tmp_path, is_deleted):
    files = {"Demo.lean": "import Demo.Part\ndef stays := 0", "Demo/Part.lean": "def part := 1"}
    project = LeanProject.made(tmp_path, files).lake_build()
    project.record("approve", "part")
    if is_deleted:
        (tmp_path / "Demo/Part.lean").unlink()
    diff = project.rewrite("import Demo.Part", "def twin := 1").answer("diff")
    if is_deleted:
        assert (diff["renamed"], diff["unknown"]) == ([["part", "twin"]], [])
    else:
        assert (diff["removed"], diff["renamed"], diff["unknown"]) == ([], [], ["Demo.Part"])
        assert lost(project)["part"]["unknown"]
