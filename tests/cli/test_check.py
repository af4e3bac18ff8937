"""The gate, and the workflow that runs it."""

import json
import shutil

import pytest

from support.projects import LeanProject, files_in
from support.reviews import MEMBERS, SOURCE

HELPER = "theorem helper : 0 < limit := by decide"
UNFINISHED = "theorem helper : 0 < limit := sorry"
DEPENDENCY = {"lakefile.toml": 'name = "dep"\n[[lean_lib]]\nname = "Dep"', "Dep.lean": "def dep := 1"}


def depending(folder, source):
    project = LeanProject.made(folder, {"Demo.lean": "import Dep\ntheorem main : dep = dep := rfl"})
    project.edit("lakefile.toml", "[[lean_lib]]", f'[[require]]\nname = "dep"\n{source}\n[[lean_lib]]')
    project.lake_build().record("target", "main")
    project.commit()
    return project


def failure(project, *arguments):
    return project.run("check", *arguments, exit_code=1).stdout


def test_a_complete_review_passes_and_any_other_says_what_to_run(started, completed):
    assert "Passed: 1 of 1 target complete." in completed.run("check").stdout
    assert "unreviewed: `limit`" in failure(started)
    assert "Run: proofpress review main" in failure(started)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda project: project.record("target", "--off", "main"), "There is no target"),
        (lambda project: shutil.rmtree(project.folder / "review"), "There is no target"),
        (
            lambda project: project.edit(
                "Demo.lean", "theorem main", "theorem mains (_ : True)"
            ).lake_build(),
            "target is gone",
        ),
        (lambda project: project.edit("Demo.lean", ":= 5", ":= 6"), "Demo.lean has changed"),
        (lambda project: shutil.rmtree(project.folder / ".lake"), "not built"),
        (lambda project: project.write({"review/log/x-0.jsonl": "\n{"}), "log/x-0.jsonl:2"),
    ],
    ids=["dropped", "no-review", "vanished", "stale-build", "only-kept", "damaged"],
)
def test_what_fails_with_or_without_a_baseline(completed, change, message):
    change(completed)
    assert message in failure(completed)
    assert message in failure(completed, "--since", "HEAD")


def test_a_policy_is_obeyed(completed):
    completed.write({"review/proofpress.toml": '[policy]\napprovals = 2\nreviewers = ["First", "Second"]'})
    completed.record("approve", *MEMBERS, by="Stranger")
    assert "1 of 2 approvals: `limit`" in failure(completed)
    completed.record("approve", *MEMBERS, by="Second")
    completed.run("check")


def test_a_verdict_says_when_part_of_the_project_is_trusted(completed):
    completed.record("trust", "Pair")
    assert completed.status("main")["verdict"].startswith("Complete, trusting 1 declaration of the project.")


def test_debt_that_was_there_passes(started):
    started.edit("Demo.lean", HELPER, UNFINISHED).commit()
    started.edit("Demo.lean", ":= 5", ":= 6").lake_build().record("target", "helper")
    assert "sorry: `helper`" in failure(started)
    assert "nothing is worse" in started.run("check", "--since", "HEAD").stdout
    before = files_in(started.folder)
    assert "new sorry: `helper`" in failure(started, "--since", "HEAD~1")
    assert files_in(started.folder) == before


def edit_first_log(project, change):
    file = project.logs()[0]
    file.write_text(
        "".join(change(file.read_text(encoding="utf-8").splitlines(keepends=True))), encoding="utf-8"
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            lambda p: p.edit("Demo.lean", HELPER, "axiom helper : 0 < limit").lake_build(),
            "new axiom: `helper`",
        ),
        (lambda p: p.edit("Demo.lean", ":= 5", ":= 6").lake_build(), "No longer approved: `limit`"),
        (lambda p: p.record("comment", "limit", "-m", "No.", by="Second"), "No longer approved: `limit`"),
        (lambda p: (p.record("target", "helper"), p.record("target", "--off", "main")), "no longer a target"),
        (lambda p: p.record("trust", "Pair"), "`Pair` is newly trusted"),
        (lambda p: [log.unlink() for log in p.logs()], "was edited or removed"),
        (lambda p: edit_first_log(p, lambda lines: lines[:-1]), "was edited or removed"),
        (
            lambda p: edit_first_log(p, lambda lines: [x.replace("First", "Other") for x in lines]),
            "edited or removed",
        ),
    ],
    ids=["axiom", "stale", "comment", "dropped", "trust", "no-logs", "line-removed", "line-edited"],
)
def test_what_got_worse_fails(completed, change, message):
    change(completed)
    assert message in failure(completed, "--since", "HEAD")


def test_an_approval_does_not_cover_a_new_definition_beneath_it(completed):
    completed.edit("Demo.lean", "def limit : Nat := 5", "def five := 5\ndef limit : Nat := five").lake_build()
    completed.record("approve", "limit")
    assert "No longer approved with everything beneath" in failure(completed, "--since", "HEAD")
    completed.record("approve", "five")
    completed.run("check", "--since", "HEAD")


def test_a_weaker_policy_is_wider_trust(completed):
    completed.write(
        {"review/proofpress.toml": '[policy]\napprovals = 2\nreviewers = ["First", "Second"]'}
    ).commit()
    message = failure(completed.write({"review/proofpress.toml": ""}), "--since", "HEAD")
    assert "fewer approvals" in message
    assert "more people" in message


def test_what_the_reference_gained_later_is_not_a_loss(started):
    started.git("branch", "side")
    started.record("approve", "limit")
    started.commit()
    started.git("switch", "side")
    started.run("check", "--since", "main")
    assert "git knows no commit nowhere" in started.refusal("check", "--since", "nowhere")


def test_a_shallow_clone_is_refused_and_not_compared_with_the_wrong_commit(completed, tmp_path):
    completed.git("branch", "side")
    completed.write({"main.txt": ""}).commit()
    completed.git(
        "clone", "--depth=1", "--no-single-branch", "-b", "side", completed.folder.as_uri(), "../shallow"
    )
    assert "--unshallow" in LeanProject(tmp_path / "shallow").lake_build().refusal(
        "check", "--since", "origin/main"
    )


def test_a_baseline_in_a_subfolder_with_no_default_target(tmp_path):
    repository = LeanProject(tmp_path).write({"README": ""})
    repository.commit()
    files = {
        "lakefile.toml": 'name = "demo"\n[[lean_lib]]\nname = "Demo"',
        "Demo.lean": SOURCE.replace(HELPER, UNFINISHED),
    }
    project = LeanProject.made(tmp_path / "lean", files).lake_build()
    assert "Run `lake build Demo`." in project.refusal()
    repository.commit()
    project.edit("Demo.lean", ":= 5", ":= 6").lake_build("Demo").record("target", "main")
    project.run("check", "--since", "HEAD")
    assert "new sorry" in failure(project, "--since", "HEAD~1")


def test_a_baseline_with_a_git_dependency_leaves_that_as_it_is(tmp_path):
    dependency = LeanProject.made(tmp_path / "dep", DEPENDENCY)
    dependency.commit()
    project = depending(tmp_path / "demo", f'git = "{dependency.folder.as_uri()}"\nrev = "main"')
    project.edit("Demo.lean", ":= rfl", ":= sorry").lake_build()
    before = files_in(project.folder)
    assert "new sorry" in failure(project, "--since", "HEAD")
    assert files_in(project.folder) == before


def test_only_a_kept_build_says_what_a_dependency_beside_the_repository_held(tmp_path):
    dependency = LeanProject.made(tmp_path / "dep", DEPENDENCY)
    project = depending(tmp_path / "demo", 'path = "../dep"')
    shutil.rmtree(project.folder / "review" / "builds")
    project.commit()
    assert "outside the repository" in project.refusal("check", "--since", "HEAD")
    project.run("keep")
    project.commit()
    project.run("check", "--since", "HEAD")
    dependency.write({"Dep.lean": "def dep : Nat := sorry"})
    assert "new sorry: `dep`" in failure(project.lake_build(), "--since", "HEAD")


def test_a_target_may_not_be_swapped_for_its_namesake_in_another_root(completed):
    completed.edit("lakefile.toml", "[[lean_lib]]", '[[lean_lib]]\nname = "Twin"\n[[lean_lib]]')
    completed.write({"Twin.lean": SOURCE, "review/proofpress.toml": 'roots = ["Twin"]'}).lake_build("Twin")
    assert "The roots leave out `Demo`" in failure(completed, "--since", "HEAD")


def test_a_fault_of_the_earlier_commit_is_said_to_be_one(completed):
    commit = completed.write({"review/proofpress.toml": "bogus = 1"}).commit()
    message = completed.write({"review/proofpress.toml": ""}).refusal("check", "--since", "HEAD")
    assert f"at {commit[:12]}, cannot be read:\n./review/proofpress.toml:1: unknown key" in message


def test_the_summary_for_a_pull_request(started):
    summary = failure(started, "--format", "markdown")
    assert "**Failed: 1 problem.**" in summary
    assert "| `main` | Not complete. 0 of 7 declarations approved. | 9 | 1 notation |" in summary


def test_init_marks_the_solutions_of_a_comparator(tmp_path):
    libraries = '[[lean_lib]]\nname = "Challenge"\n[[lean_lib]]\nname = "Solution"'
    listed = {"challenge_module": "Challenge", "solution_module": "Solution", "theorem_names": ["goal"]}
    files = {
        "lakefile.toml": f'name = "demo"\n{libraries}',
        "Challenge.lean": "theorem goal : 1 = 1 := sorry",
        "Solution.lean": "theorem goal : 1 = 1 := rfl",
        "comparator.json": json.dumps(listed),
    }
    project = LeanProject.made(tmp_path, files).lake_build("Challenge", "Solution")
    assert "--as" in project.run("init", exit_code=2).stderr
    assert not (tmp_path / "review").exists()
    project.record("init")
    (target,) = json.loads(project.run("status", "--json").stdout)["targets"]
    assert (target["name"], target["hazards"]) == ("goal@Solution", [])


@pytest.mark.parametrize("source", [[], ["--source", "git+https://example.org/proofpress@v1"]])
def test_init_writes_a_workflow_that_passes_actionlint_and_overwrites_nothing(tmp_path, source):
    repository = LeanProject(tmp_path).write({"README": ""})
    repository.commit()
    project = LeanProject.made(tmp_path / "my lean", {"Demo.lean": ""})
    project.run("init", "--github", "--root", "Demo", *source)
    repository.call("actionlint")
    workflow = (tmp_path / ".github" / "workflows" / "proofpress.yml").read_text()
    assert 'working-directory: "my lean"' in workflow
    assert (source[-1] if source else "vars.PROOFPRESS_SOURCE") in workflow
    assert 'roots = ["Demo"]' in (project.folder / "review" / "proofpress.toml").read_text()
    before = files_in(tmp_path)
    assert "left as it is" in project.run("init", "--github").stdout
    assert files_in(tmp_path) == before
