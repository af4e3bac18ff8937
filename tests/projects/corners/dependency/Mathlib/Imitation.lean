/-! Stands in for a trusted library. -/
class Fintype (α : Type) where
  count : Nat

def Library.beneath : Nat := 3
def Library.surface : Nat := Library.beneath
theorem Library.unfinished : Library.surface = 3 := sorry
