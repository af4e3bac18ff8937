"""Other machines than ours: their paths, locales, clocks and tools."""

import os
import shutil
import subprocess
import sys

import pytest

from proofpress.cli.main import main
from proofpress.lean import toolchain
from support.projects import REPOSITORY, LeanProject, files_in, proofpress

WITHOUT_PANGO = """
import sys, cffi
from proofpress.cli.main import main
def absent(self, name, *flags):
    raise OSError(f"cannot load library {name}")
cffi.FFI.dlopen = absent
main(sys.argv[1:])
"""


def started_with(environment, *arguments, program=("-m", "proofpress")):
    command = [sys.executable, *program, *map(str, arguments)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, encoding="utf-8")


def test_a_shallow_clone_at_an_odd_path_in_a_c_locale_and_another_zone(completed, tmp_path, empty_cache):
    completed.run("build")
    clone = LeanProject(tmp_path / "Thèse de l'été" / "e\u0301 $HOME #1")
    completed.git("clone", "--quiet", "--depth=1", completed.folder.as_uri(), clone.folder)
    clone.lake_build()
    cache = empty_cache().rename(tmp_path / "mémoire cache")
    odd = {"LC_ALL": "C", "LANG": "C", "TZ": "Pacific/Kiritimati", "PROOFPRESS_CACHE": str(cache)}
    for command in (["build"], ["check"]):
        assert (result := started_with(odd, *command, "-p", clone.folder)).returncode == 0, result.stderr
    assert files_in(clone.folder / "_site") == files_in(completed.folder / "_site")
    recorded = started_with(odd, "comment", "main", "-m", "∀ é", "--as=Zoë", "-p", clone.folder)
    assert "Zoë's comment" in recorded.stdout
    assert "∀ é" in clone.run("show", "main").stdout


def test_a_project_without_git_on_a_machine_without_it(started, tmp_path, monkeypatch):
    shutil.rmtree(started.folder / ".git")
    which = shutil.which
    monkeypatch.setattr(shutil, "which", lambda name, **rest: None if name == "git" else which(name, **rest))
    started.approve_all("main").run("check")
    started.run("build", "--no-pdf")
    checks = {each["what"]: each["state"] for each in started.answer("doctor")["checks"]}
    assert [what for what, state in checks.items() if state != "ok"] == ["Git"]
    assert {"Lean", "Reader", "Project", "Review", "Typst", "WeasyPrint"} < checks.keys()


def test_nothing_is_called_anonymous_while_git_refuses_the_repository(started, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    assert started.document()["head"]["commit"] is None
    assert "cannot be withheld" in started.refusal("build", "--anonymous")


def test_reading_writes_nothing_in_the_project(completed, tmp_path):
    def stamps():
        return {file: file.stat().st_ctime_ns for file in (completed.folder, *completed.folder.rglob("*"))}

    completed.run("status")
    before = stamps()
    for command in (["build", "--no-pdf", "-o", tmp_path / "site"], ["check"], ["verify"], ["seek", "pair"]):
        completed.run(*command)
    assert stamps() == before


def test_without_pango_only_weasyprint_is_refused(primes, tmp_path):
    def run(*arguments):
        return started_with({}, *arguments, "-p", primes.folder, program=("-c", WITHOUT_PANGO))

    assert run("export", "euclid", "--margin=21", "-o", tmp_path / "a.pdf").returncode == 0
    refused = run("export", "euclid", "--margin=21", "--engine=weasyprint", "-o", "-", "--format=pdf")
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "needs the Pango library" in refused.stderr
    assert "warning  WeasyPrint:    WeasyPrint needs the Pango" in run("doctor").stdout


def test_a_lean_that_does_not_compile_the_reader_is_named_with_the_tested_one(started, tmp_path, monkeypatch):
    monkeypatch.setattr(toolchain, "PROGRAMS", tmp_path / "programs")
    LeanProject(tmp_path / "programs").write({"Reader.lean": "#check Lean.callOfAnotherRelease"})
    monkeypatch.setattr(toolchain.Toolchain, "version", lambda _: "4.99.0")
    for said in (started.refusal("status"), started.run("doctor", exit_code=1).stdout):
        assert f"does not compile with Lean 4.99.0. It is tested with Lean {toolchain.TESTED}" in said


def test_the_doctor_goes_on_after_a_problem(started):
    started.edit("Demo.lean", ":= 5", ":= 6")
    assert "Run `lake build`" in started.answer("doctor", exit_code=1)["checks"][-1]["found"]
    started.write({"review/proofpress.toml": "titel = 1"})
    checks = {each["what"]: each for each in started.answer("doctor", exit_code=1)["checks"]}
    assert "proofpress.toml:1: unknown key titel" in checks["Review"]["found"]
    assert checks["Reader"]["state"] == "ok"


def test_each_command_has_an_example_and_a_place_in_the_manual():
    manual = (REPOSITORY / "docs/commands.md").read_text("utf-8")
    paths = [[name] for name in main.commands] + [
        ["library", name] for name in main.commands["library"].commands
    ]
    for path in paths:
        helped = " ".join(proofpress(*path, "--help").stdout.split())
        assert f"proofpress {' '.join(path)}" in helped.partition("Example: ")[2]
        assert f"`{' '.join(path)}" in manual


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_shell_completion(shell):
    program = "-c", "from proofpress.cli.main import main; main(prog_name='proofpress')"
    asked = {"COMP_WORDS": "proofpress export --eng", "COMP_CWORD": "--eng" if shell == "fish" else "2"}
    assert (
        "--engine"
        in started_with(asked | {"_PROOFPRESS_COMPLETE": f"{shell}_complete"}, program=program).stdout
    )
