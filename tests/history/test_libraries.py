"""A trusted library that changes beneath a review."""

import shutil
from xml.etree import ElementTree

import pytest

from support.projects import LeanProject, files_in

LIBRARY = """def base := 1
def wrapped := base + 1
def other := base + 2
def unused := 4
theorem lemma : base = base := rfl
class Size (α : Type) where size : Nat
instance small : Size Nat := ⟨1⟩
"""
SOURCE = """import Dep
def first := wrapped
def second := other + Size.size Nat
def third := Size.size Nat
theorem main : first + second + third = first + second + third := rfl
"""
DEP = "dep/Dep.lean"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    files = {
        "Demo.lean": SOURCE,
        DEP: LIBRARY,
        "dep/lakefile.toml": 'name = "dep"\n[[lean_lib]]\nname = "Dep"',
    }
    project = LeanProject.made(tmp_path_factory.mktemp("libraries"), files)
    project.edit("lakefile.toml", "[[lean_lib]]", '[[require]]\nname = "dep"\npath = "dep"\n[[lean_lib]]')
    project.lake_build().record("trust", "Dep")
    project.approve_all("main").commit()
    return project


@pytest.fixture
def project(original, tmp_path):
    return original.copy(tmp_path / "project")


def causes(project):
    return {each["name"]: each["approvals"] for each in project.status("main")["underneath"]}


def test_a_deep_change_is_reported_once_by_its_cause(project, tmp_path):
    project.rewrite("base := 1", "base := 7", "unused := 4", "unused := 5", file=DEP)
    assert causes(project) == {"base": ["first", "second"]}
    status = project.status("main")
    assert status["complete"]
    assert status["verdict"].startswith("Complete; 1 library definition changed since.")
    assert "1 library definition changed since" in project.run("check").stdout
    project.run("check", "--since", "HEAD")
    assert "def base := [-1-]{+7+}" in project.export("md", "--target", "main").decode()
    assert [each["name"] for each in project.answer("diff")["library"]] == ["base"]
    project.run("build", "--no-pdf")
    badge = ElementTree.fromstring(files_in(project.folder / "_site")["targets/main.svg"])
    assert badge.get("aria-label") == "statement review: complete; 1 library definition changed since"

    # A kept build says the same where there is no Lean.
    project.run("keep")
    assert causes(LeanProject.copied(project.folder, tmp_path / "clone")) == causes(project)


def test_a_policy_makes_it_fail_until_the_approvals_are_renewed(project):
    project.write({"review/proofpress.toml": '[policy]\nlibrary_changes = "Fail"'}).commit()
    project.rewrite("base := 1", "base := 7", "⟨1⟩", "⟨2⟩", file=DEP)
    for since in ([], ["--since", "HEAD"]):
        assert "`base`, in Dep, changed beneath" in project.run("check", *since, exit_code=1).stdout
    assert "No approval by Second" in project.record("review", "--cause", by="Second", keys="aa").stdout

    result = project.record("review", "--cause", keys="a s")
    assert result.stdout.count("def base := [-1-]{+7+}") == 1
    assert causes(project) == {"base": ["second"], "small": ["second", "third"]}
    project.record("review", "--cause", keys="a a")
    assert "changed since" not in project.run("check").stdout
    project.run("verify")
    project.write({"review/proofpress.toml": ""})
    assert "no longer fails" in project.run("check", "--since", "HEAD", exit_code=1).stdout


def test_a_library_that_changes_by_its_options_alone_is_another(project):
    before = project.read().build.libraries
    project.edit("dep/lakefile.toml", "[[lean_lib]]", "leanOptions = { autoImplicit = false }\n[[lean_lib]]")
    assert project.lake_build().read().build.libraries != before


def test_proofs_layout_and_names_beneath_change_nothing(project):
    project.rewrite(
        ":= rfl", ":= by simp", "def wrapped", "/-- Doc. -/\ndef wrapped", "base", "root", file=DEP
    )
    assert project.status("main")["verdict"].startswith("Complete. ")


@pytest.mark.parametrize(
    ("rest", "status"),
    [
        ("", "approved"),
        ('@[deprecated covered (since := "2027-01-01")] def wrapped := covered\n', "approved"),
        ("def wrapped := base + 1\n", "stale"),
    ],
    ids=["gone", "deprecated", "still-there"],
)
def test_a_rename_in_a_library_is_followed(project, tmp_path, rest, status):
    project.edit(DEP, "def wrapped := base + 1\n", f"def covered := base + 1\n{rest}")
    project.rewrite("wrapped", "covered")
    assert (project.statuses("main")["first"], causes(project)) == (status, {})
    assert (["wrapped", "covered"] in project.answer("diff")["renamed"]) == (status == "approved")
    project.run("keep")
    assert LeanProject.copied(project.folder, tmp_path / "clone").statuses("main")["first"] == status


def test_a_rename_in_a_library_and_a_change_beneath_it_are_both_seen(project):
    project.edit(DEP, "wrapped", "covered").edit(DEP, "base := 1", "base := 7").rewrite("wrapped", "covered")
    assert (project.statuses("main")["first"], causes(project)) == ("approved", {"base": ["first", "second"]})


def test_a_rename_in_a_library_with_an_edit_is_stale_and_the_edit_is_shown(project):
    project.edit(DEP, "wrapped := base + 1", "covered := base + 8").rewrite("wrapped", "covered")
    assert project.statuses("main")["first"] == "stale"
    assert "base + [-1-]{+8+}" in project.record("review", keys="q").stdout


@pytest.mark.parametrize("flags", [[], ["--cause"]])
def test_a_stale_approval_does_not_hide_a_change_beneath_it(project, flags):
    project.write({DEP: LIBRARY.replace("base + 2", "base + 600") + "instance large : Size Nat := ⟨1⟩"})
    assert "base + [-2-]{+600+}" in project.lake_build().record("review", *flags, keys="a s s").stdout
    assert project.statuses("main")["second"] == ("stale" if flags else "approved")


def test_a_library_macro_is_one_cause_and_shows_what_it_now_stands_for(project):
    project.write({DEP: LIBRARY + 'macro "two" : term => `(2)'})
    project.rewrite(":= wrapped", ":= two", "third := Size.size Nat", "third := two + 5").approve_all("main")
    shown = project.rewrite("`(2)", "`(3)", file=DEP).record("review", "--cause", keys="a").stdout
    assert "[1/1] One cause, beneath 2" in shown
    assert "([-2-]{+3+} : Nat)" in shown
    project.run("check")


def test_a_private_namesake_is_not_taken_for_an_earlier_version(project):
    private = "private def twin := 1\ndef viaPrivate := twin"
    project.write({"dep/Dep/Inner.lean": private, DEP: f"import Dep.Inner\n{LIBRARY}def twin := 2\n"})
    project.rewrite(":= wrapped", ":= twin + viaPrivate").approve_all("main")
    project.rewrite("unused := 4", "unused := 5", file=DEP)
    assert (project.answer("diff")["library"], causes(project)) == ([], {})


@pytest.mark.parametrize("name", ["first", "foremost"])
def test_an_objection_to_what_leaves_for_a_library_is_still_told(project, name):
    project.record("comment", "first", "-m", "Wrong.", by="Second")
    project.write({DEP: f"{LIBRARY}def {name} := wrapped"}).rewrite(
        "def first := wrapped\n", "", "first", name
    )
    status = project.status("main")
    assert status["overruled"] == [name]
    assert status["verdict"].startswith("Complete, despite objections to 1 trusted declaration.")
    assert project.answer("lost")["lost"] == []


@pytest.mark.parametrize(("body", "changed"), [("wrapped", {}), ("0", {"first": ["main"]})])
def test_a_definition_that_leaves_for_a_library_is_compared_with_what_it_was(project, body, changed):
    project.write({DEP: f"{LIBRARY}def first := {body}"}).rewrite("def first := wrapped\n", "")
    assert causes(project) == changed


def test_a_change_beneath_a_trusted_part_of_the_project_is_seen(project):
    project.record("trust", "first")
    project.rewrite("base + 1", "base + 5", file=DEP)
    assert causes(project) == {"wrapped": ["main"]}


def test_a_change_is_reported_though_the_earlier_build_is_lost(project):
    shutil.rmtree(project.folder / "review" / "builds")
    assert causes(project) == {}
    project.rewrite("base := 1", "base := 7", file=DEP)
    assert causes(project) == {"other": ["second"], "wrapped": ["first"]}


def test_a_rerouted_instance_is_shown_once_and_approved_together(project):
    project.write({DEP: LIBRARY + "instance large : Size Nat := ⟨9⟩"}).rewrite(":= wrapped", ":= wrapped + 1")
    assert list(project.statuses("main").values()) == ["stale", "stale", "stale", "approved"]
    shown = project.record("review", "--cause", keys="a").stdout
    assert "[1/1] One cause, beneath 2 declarations" in shown
    assert shown.count("no longer refer to small") == shown.count("instance large : Size Nat := ⟨9⟩") == 1
    assert list(project.statuses("main").values()) == ["stale", "approved", "approved", "approved"]


def test_a_kept_build_does_not_stand_in_once_a_dependency_in_a_folder_has_changed(original, tmp_path):
    clone = LeanProject.copied(original.folder, tmp_path / "clone").edit(DEP, "base := 1", "base := 7")
    assert "the dependency dep has changed" in clone.refusal("status")
