"""What is read is what the sources say, or nothing is."""

import os
import shutil

import pytest

from support.projects import LeanProject, files_in

SOURCES = {
    "Demo.lean": "import Demo.Base\ntheorem main : base = base := rfl\n",
    "Demo/Base.lean": "def base : Nat := 1\n",
}
LIBRARY = 'name = "demo"\ndefaultTargets = ["Demo"]\n[[lean_lib]]\nname = "Demo"\n'


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return LeanProject.made(tmp_path_factory.mktemp("original"), SOURCES).lake_build()


@pytest.fixture
def project(original, tmp_path):
    return LeanProject(shutil.copytree(original.folder, tmp_path / "a café"))


def test_a_project_that_is_not_built_is_refused_and_left_alone(tmp_path):
    project = LeanProject.made(tmp_path, SOURCES)
    before = files_in(tmp_path)
    message = project.refusal("build")
    assert "Demo/Base.lean" in message
    assert "lake build" in message
    assert files_in(tmp_path) == before


def test_a_folder_without_a_lakefile_is_refused(tmp_path):
    assert "no lakefile" in LeanProject(tmp_path).refusal()


def test_an_edit_is_noticed_whatever_the_size_and_time_of_the_file(project):
    assert project.query("file(Demo)") == ["base", "main"]
    file = project.folder / "Demo" / "Base.lean"
    times = file.stat()
    file.write_text("def base : Nat := 2\n")
    os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert "\n  Demo/Base.lean has changed\nRun `lake build`." in project.refusal()
    assert "def base : Nat := 2" in project.lake_build().run("show", "base").stdout


def test_new_times_and_line_ends_are_no_change(original, project):
    project.write({name: text.replace("\n", "\r\n") for name, text in SOURCES.items()})
    assert project.graph.build.id == original.graph.build.id


def test_a_module_compiled_before_its_import_changed_is_refused(project):
    project.write({"Demo/Base.lean": "def base : Nat := sorry\n"}).lake_build("Demo.Base")
    assert "Demo.lean was compiled with other imports" in project.refusal()
    assert project.lake_build().query("sorry except external") == ["base", "main"]


def test_other_options_are_a_change(project):
    project.write({"lakefile.toml": LIBRARY + "leanOptions = {autoImplicit = false}\n"})
    assert "Demo/Base.lean was compiled with other imports, options" in project.refusal()


def test_a_failed_compilation_is_refused(project):
    project.write({"Demo.lean": "import Demo.Base\ntheorem main : False := rfl\n"})
    with pytest.raises(AssertionError):
        project.lake_build()
    assert "Demo.lean" in project.refusal()


def test_a_compiled_file_whose_source_is_gone_is_not_read(project):
    (project.folder / "Demo" / "Base.lean").unlink()
    assert "Demo.Base is imported, but its source is gone" in project.refusal()
    project.write({"Demo.lean": "def alone := 1\n"}).lake_build()
    assert list(project.folder.rglob("Base.olean"))
    assert project.query("all except external") == ["alone"]


def test_a_compiled_file_that_is_gone_is_refused(project):
    next(project.folder.rglob("Base.olean")).unlink()
    assert "lake build" in project.refusal()


def test_a_build_changes_nothing_in_the_project(project, tmp_path):
    project.commit()
    before = files_in(project.folder)
    project.run("build", "--no-pdf", "-o", tmp_path / "site")
    assert files_in(project.folder) == before


def test_a_dependency_is_held_to_its_sources_and_its_revision(tmp_path):
    lakefile = {"lakefile.toml": 'name = "dep"\n[[lean_lib]]\nname = "Dep"\n'}
    dependency = LeanProject.made(tmp_path / "dep", lakefile | {"Dep.lean": "def dep := 1\n"})
    first = dependency.commit()
    revision = dependency.write({"Dep.lean": "def dep := 2\n"}).commit()
    requirement = f'[[require]]\nname = "dep"\ngit = "{dependency.folder.as_uri()}"\nrev = "main"\n'
    files = {"lakefile.toml": LIBRARY + requirement, "Demo.lean": "import Dep\ndef own := dep\n"}
    project = LeanProject.made(tmp_path / "demo", files).lake_build()
    assert project.graph.build.dependencies == {"dep": revision}

    clone = LeanProject(project.folder / ".lake" / "packages" / "dep")
    clone.write({"Dep.lean": "def dep := 3\n"})
    assert "dep/Dep.lean has changed" in project.refusal()
    clone.git("checkout", "--force", first)
    assert "dep is not at the manifest's revision" in project.refusal()
    assert clone.git("rev-parse", "HEAD") == first
