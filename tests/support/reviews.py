"""A small project under review."""

from support.projects import LeanProject

SOURCE = """structure Pair where
  low : Nat
  high : Nat

instance : Add Pair := ⟨fun a b => ⟨a.low + b.low, a.high + b.high⟩⟩
instance (priority := low) crossed : Add Pair := ⟨fun a b => ⟨a.low + b.high, a.high + b.low⟩⟩
macro "step" : term => `(2)

/-- Twice a pair. -/
def double (pair : Pair) : Pair := pair + pair
def limit : Nat := 5
def bumped (n : Nat) : Nat := n + step

theorem helper : 0 < limit := by decide

/-- The **claim**, in words. -/
theorem main (p : Pair) : double p = double p ∧ (⟨0, by decide⟩ : Fin limit).val < bumped 0 := by
  have _ := helper
  exact ⟨rfl, by decide⟩
"""
MEMBERS = ["Pair", "instAddPair", "termStep", "double", "limit", "bumped", "main"]


def started(folder):
    """With `main` as its target, no opinion, and all of it committed."""
    project = LeanProject.made(folder, {"Demo.lean": SOURCE}).lake_build()
    project.commit()
    project.record("target", "main")
    project.commit()
    return project


def completed(project, folder):
    project = project.copy(folder)
    project.record("approve", *MEMBERS)
    project.commit()
    return project
