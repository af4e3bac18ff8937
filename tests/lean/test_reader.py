"""The reader on the toolchain's own libraries, without a C compiler, and when things go wrong."""

import shutil

import agreement
import pytest

from proofpress.lean.toolchain import Toolchain
from support.projects import LeanProject, entries_of, text_of


def test_tcbs_and_axioms_agree_with_an_independent_walk_on_std_time(tmp_path):
    graph = LeanProject(tmp_path).read("Std.Time")
    result = agreement.compare(tmp_path, graph, 200)
    assert result.disagreements == []
    assert result.theorems == 200
    assert result.constants > 1_500
    assert [each.name for each in graph.declarations.values() if each.gaps] == []
    assert not any(tmp_path.iterdir())


def test_the_independent_walk_notices_a_missing_definition(example):
    graph = example.read()
    assert agreement.compare(example.folder, graph, 50).disagreements == []
    del graph["Primes.unbounded"].uses["Primes.Prime"]
    graph["Primes.fundamental"].axioms = ()
    found = agreement.compare(example.folder, graph, 50).disagreements
    assert [line.partition(" [")[0] for line in found] == [
        "Primes.unbounded: lacks",
        "Primes.fundamental: lacks the axioms",
    ]


def test_without_a_c_compiler_the_reader_is_interpreted_to_the_same_result(traps, tmp_path, monkeypatch):
    compiled = traps.graph.build.id, traps.document("--scope", "ns(Proofs)")
    monkeypatch.setenv("PROOFPRESS_CACHE", str(tmp_path))
    monkeypatch.setenv("LEAN_CC", str(tmp_path / "absent"))
    assert (traps.read().build.id, traps.document("--scope", "ns(Proofs)")) == compiled
    assert "--run" in Toolchain.find(traps.folder).program("Reader").command


def test_a_module_reads_the_same_whatever_is_loaded_beside_it(corners, empty_cache):
    whole = corners.graph.build.id
    empty_cache()
    corners.read("Corners.Outside")
    corners.read("Corners.Cuts")
    assert corners.read().build.id == whole


def test_a_damaged_cache_heals(traps, empty_cache):
    cache = empty_cache()
    before = traps.document()
    for kind in ("builds", "readings", "proofs"):
        for file in (cache / kind).iterdir():
            file.write_bytes(file.read_bytes().replace(b"Base", b"Case")[:-1])
    assert traps.document() == before


UNPRINTABLE = """
import Lean
open Lean PrettyPrinter
def odd : Nat := 1
syntax "odd!" : term
@[app_unexpander odd] def showOdd : Unexpander := fun _ => pure (.node .none `noSuchKind #[])
theorem about_odd : odd = 1 := rfl
"""

FRAGILE = """
import Lean
open Lean Elab Term
elab "from_file%" : term => return mkNatLit (← IO.FS.readFile "number.txt").length
def fragile : Fin 9 := ⟨from_file%, by have visible := 1; decide⟩
"""


def test_a_statement_that_cannot_be_printed_is_listed_with_the_cause(tmp_path):
    project = LeanProject.made(tmp_path, {"Demo.lean": UNPRINTABLE}).lake_build()
    entry = entries_of(project.document())["about_odd"]
    assert text_of(entry["code"]) == "theorem about_odd : odd = 1 := …"
    assert entry["remarks"][0].startswith("Its statement could not be printed: ")
    assert "odd" in project.query("tcb(about_odd)")


def test_a_module_that_cannot_be_elaborated_again_keeps_its_proofs_and_says_so(tmp_path):
    project = LeanProject.made(tmp_path, {"Demo.lean": FRAGILE, "number.txt": "123"}).lake_build()
    shutil.move(tmp_path / "number.txt", tmp_path / "away.txt")
    entry = entries_of(project.document())["fragile"]
    assert "visible" in text_of(entry["code"])
    assert "elaborating its module failed" in entry["remarks"][0]
    shutil.move(tmp_path / "away.txt", tmp_path / "number.txt")
    assert text_of(entries_of(project.document())["fragile"]["code"]).endswith("⟨from_file%, …⟩")


@pytest.mark.parametrize("targets", ['defaultTargets = ["tool"]', ""])
def test_an_executable_and_a_source_folder(tmp_path, targets):
    lakefile = f'name = "demo"\n{targets}\n[[lean_exe]]\nname = "tool"\nroot = "Main"\nsrcDir = "src"\n'
    files = {"lakefile.toml": lakefile, "src/Main.lean": "def main : IO Unit := pure ()\n"}
    project = LeanProject.made(tmp_path, files).lake_build("+Main")
    assert "src/Main.lean:1" in project.run("show", "main").stdout


def test_what_lean_generates_for_private_declarations_is_folded(tmp_path):
    sealed = """module
inductive Slot | empty | full (n : Nat) deriving Inhabited
def count : List Nat → Nat | [] => 0 | _ :: rest => count rest + 1
"""
    user = "module\nimport all Demo.Sealed\ntheorem count_nil : count [] = 0 := by rw [count]\n"
    project = LeanProject.made(tmp_path, {"Demo.lean": user, "Demo/Sealed.lean": sealed}).lake_build()
    assert project.graph.own == {"Slot", "instInhabitedSlot", "count", "count_nil"}
