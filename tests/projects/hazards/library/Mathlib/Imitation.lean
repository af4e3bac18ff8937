/-! Stands in for a trusted library. -/
def Even (n : Nat) : Prop := n % 2 = 0
notation "ℕ" => Nat
axiom Library.conjecture : ∀ n : Nat, n ≤ n * n
theorem Library.unfinished : 1 = 1 := sorry
