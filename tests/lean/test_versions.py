"""A version changes with a declaration's meaning, and with nothing else."""

import pytest

from support.projects import LeanProject

KEPT = {
    "layout": ("def x (n : Nat) := n + 1", "/-- Doc. -/\ndef x (n : Nat) :=\n  -- why\n  (n  +  1)"),
    "place_of_a_panic": ('def x : Nat := panic! "a"', '-- above\ndef x : Nat :=\n  panic! "a"'),
    "place_of_a_sorry": ("def x : Nat := sorry", "-- above\ndef x : Nat :=\n  sorry"),
    "binders": ("def x (n : Nat) := fun m => n + m", "def x (a b : Nat) := a + b"),
    "proof": ("theorem x : 1 = 1 := rfl", "theorem x : 1 = 1 := by omega"),
    "inner_proof": ("def x : Fin 3 := ⟨1, by decide⟩", "def x : Fin 3 := ⟨1, by omega⟩"),
    "step": ("def x : Nat := 1", "def x : Nat := have _h : True := trivial; 1"),
    "used_definition": ("def y := 1\ndef x := y", "def y := 2\ndef x := y"),
    "folded_lemma": ("structure x where\n  a : Nat", "@[ext] structure x where\n  a : Nat"),
    "universes": ("def x.{u} (α : Type u) := α", "def x.{v} (α : Type v) := α"),
    "shared_matcher": (
        "def x : Bool → Nat | true => 1 | false => 2",
        "def y : Bool → Nat | true => 5 | false => 6\ndef x : Bool → Nat | true => 1 | false => 2",
    ),
    "decision": (
        "def x (n : Nat) := if n = 1 then 2 else 3",
        "open Classical in\nnoncomputable def x (n : Nat) := @ite _ (n = 1) (propDecidable _) 2 3",
    ),
}
CHANGED = {
    "body": ("def x := 1", "def x := 2"),
    "text": ('def x := "a"', 'def x := "b"'),
    "statement": ("theorem x : 1 ≤ 2 := by decide", "theorem x : 1 < 2 := by decide"),
    "hypothesis": ("theorem x : 1 = 1 := rfl", "theorem x (_h : False) : 1 = 1 := rfl"),
    "argument_order": ("def x (a b : Nat) := a - b", "def x (a b : Nat) := b - a"),
    "which_definition": ("def y := 1\ndef x := y", "def z := 1\ndef x := z"),
    "field_order": ("structure x where\n  (a b : Nat)", "structure x where\n  (b a : Nat)"),
    "field_default": ("structure x where\n  a : Nat := 1", "structure x where\n  a : Nat := 2"),
    "constructor": ("inductive x | a | b", "inductive x | a | c"),
    "pattern": ("def x : Nat → Nat | 1 => 5 | _ => 6", "def x : Nat → Nat | 2 => 5 | _ => 6"),
    "helper": ("def x := go where go := 1", "def x := go where go := 2"),
    "recursion": ("def x : Nat → Nat | 0 => 0 | n + 1 => x n", "def x : Nat → Nat | 0 => 1 | n + 1 => x n"),
    "well_founded": (
        "def x (n : Nat) : Nat := if n = 0 then 0 else x (n / 2)",
        "def x (n : Nat) : Nat := if n = 0 then 0 else x (n / 3)",
    ),
    "partial_body": (
        "partial def x (n : Nat) : Nat := x (n + 1)",
        "partial def x (n : Nat) : Nat := x (n + 2)",
    ),
    "assumed": ("theorem x : True := trivial", "axiom x : True"),
    "other_instance": ("def x : Nat := 1 + 1", "local instance : Add Nat := ⟨(· * ·)⟩\ndef x : Nat := 1 + 1"),
    "other_macro": ('local notation "k" => 1\ndef x := k', 'local notation "k" => 2\ndef x := k'),
}


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    project = LeanProject.made(tmp_path_factory.mktemp("versions"), {})
    graphs = []
    for side in (0, 1):
        cases = (f"namespace {name}\n{texts[side]}\nend {name}\n" for name, texts in (KEPT | CHANGED).items())
        renamed = f"def name{side} : Nat → Nat | 0 => 0 | n + 1 => name{side} n\ndef user := name{side} 1\n"
        graphs.append(project.write({"Demo.lean": "".join(cases) + renamed}).lake_build().read())
    return graphs


@pytest.mark.parametrize("case", [*KEPT, *CHANGED])
def test_version(builds, case):
    before, after = (graph[f"{case}.x"].version for graph in builds)
    assert before
    assert (before == after) == (case in KEPT)


def test_a_rename_changes_only_the_names_that_users_refer_to(builds):
    before, after = builds
    assert before["name0"].version == after["name1"].version
    assert before["user"].shape == after["user"].shape
    assert [name.replace("name0", "name1") for name in before["user"].names] == list(after["user"].names)
