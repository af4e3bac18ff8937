"""The gate, and the workflow that runs it."""

import json
import shutil

import pytest

from support.projects import LeanProject, files_in
from support.reviews import MEMBERS, SOURCE

HELPER = "theorem helper : 0 < limit := by decide"
UNFINISHED = "theorem helper : 0 < limit := sorry"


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
            lambda project: project.edit("Demo.lean", "theorem main", "theorem mains").lake_build(),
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
    failure(completed)
    completed.record("approve", *MEMBERS, by="Second")
    completed.run("check")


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


def test_a_baseline_in_a_subfolder_with_a_dependency_beside_the_repository(tmp_path):
    LeanProject.made(
        tmp_path / "dep", {"lakefile.toml": 'name = "dep"\n[[lean_lib]]\nname = "Dep"', "Dep.lean": ""}
    )
    repository = LeanProject(tmp_path / "repository").write({"README": ""})
    repository.commit()
    project = LeanProject.made(
        repository.folder / "lean", {"Demo.lean": "import Dep\n" + SOURCE.replace(HELPER, UNFINISHED)}
    )
    project.edit(
        "lakefile.toml", "[[lean_lib]]", '[[require]]\nname = "dep"\npath = "../../dep"\n[[lean_lib]]'
    )
    project.lake_build()
    repository.commit()
    project.edit("Demo.lean", ":= 5", ":= 6").lake_build().record("target", "main")
    project.run("check", "--since", "HEAD")
    assert "new sorry" in failure(project, "--since", "HEAD~1")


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
