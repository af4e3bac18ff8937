"""Binders are printed once for a whole module. Each signature must still be as Lean prints it alone."""

import json

import pytest

from support.projects import LeanProject, entries_of, text_of

DEMO = """
class Sized (α : Type) where size : Nat
def weight (_ : Nat) := 0
def Scale.unit := 1
abbrev Of (α : Type) (_ : Sized α) := α

theorem plain (n : Nat) (h : weight n = Scale.unit) : h = h := rfl
theorem hides_constant (weight : Bool) (n : Nat) (h : _root_.weight n = Scale.unit) : h = h := rfl
theorem hides_namespace (Scale : Bool) (n : Nat) (h : weight n = _root_.Scale.unit) : h = h := rfl
theorem hides_alias (some : Bool) (h : Option.some 1 = none) : h = h := rfl
theorem with_alias (h : some 1 = none) : h = h := rfl
theorem other_type (n : Int) (h : n = n) : h = h := rfl
theorem same_text (n : Nat) (h : n = n) : h = h := rfl
theorem later (b : Bool) (n : Nat) (h : n = n) : h = h ∧ b = b := ⟨rfl, rfl⟩
theorem merged {α β : Type} (a b : α) {c d : β} ⦃e : β⦄ : (a, b, c, d, e) = (a, b, c, d, e) := rfl
theorem unmerged {α β : Type} (a : α) (b : β) : (a, b) = (a, b) := rfl
theorem repeated (n : Nat) (h : n = n) (n : Nat) (g : n = n) : h = h ∧ g = g := ⟨rfl, rfl⟩
theorem twice {α : Type} [Sized α] [Sized α] : Sized.size α = Sized.size α := rfl
theorem shown {α β : Type} [Sized α] [Sized β] (a : Of α ‹_›) : ∀ _ : Of β ‹_›, a = a := fun _ => rfl
theorem shown_last {α β : Type} [Sized α] [Sized β] : Of α ‹_› × Of β ‹_› → True := fun _ => trivial
theorem named {α : Type} [s : Sized α] (a : Of α s) : a = a := rfl
theorem arrows (n : Nat) : Nat → ∀ n m : Nat, n = m → m = n := fun _ _ _ => Eq.symm
def defaulted (n : Nat := 3) (m : Nat := 3) (h : n = m := by rfl) : Fin (m + 1) := ⟨n, by omega⟩
theorem a_name_so_long_that_the_binders_which_follow_it_are_broken_at_other_places
    {α β : Type} (a b : α) {c d : β} ⦃e : β⦄ : (a, b, c, d, e) = (a, b, c, d, e) := rfl

section
variable {α β : Type} [Sized α] (a : α)
def both (_ : β) := (a, Sized.size α)
def both_again (_ : β) := (a, Sized.size α)
def fewer := a
variable (b : α)
def as_many := (a, b, Sized.size α)
end
"""

ALONE = """
import Demo
import Lean
open Lean PrettyPrinter
set_option pp.funBinderTypes true
set_option pp.deepTerms true
run_meta
  let printed ← NAMES.mapM fun (name : String) => do
    let term ← mkConstWithLevelParams name.toName
    let (signature, _) ← delabCore term (delab := Delaborator.delabConstWithSignature (universes := false))
    return (← ppTerm signature).pretty 90
  IO.println (toJson printed)
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return LeanProject.made(tmp_path_factory.mktemp("signatures"), {"Demo.lean": DEMO}).lake_build()


def test_each_signature_is_as_lean_prints_it(project):
    names = sorted(project.graph.own)
    project.write({"Alone.lean": ALONE.replace("NAMES", json.dumps(names))})
    alone = json.loads(project.call("lake", "env", "lean", "Alone.lean"))
    assert [project.graph[name].statement for name in names] == alone
    assert all(any(mark in each for each in alone) for mark in ("_root_.weight", "inst✝¹", "Option.some"))


def test_each_declaration_has_its_own_variables(project):
    entries = entries_of(project.document())
    assert [text_of(entries[name]["variables"]) for name in ("both", "both_again", "fewer", "as_many")] == [
        "variable {α β : Type} [Sized α] (a : α)",
        "variable {α β : Type} [Sized α] (a : α)",
        "variable {α : Type} (a : α)",
        "variable {α : Type} [Sized α] (a b : α)",
    ]
