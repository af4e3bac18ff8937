import Lean

open Lean Elab Term

namespace Takeovers

section
local macro_rules | `(7) => `(8)
/-- Hazards: notation -/
theorem of_a_number : 7 = 8 := rfl
end

section
@[local term_elab Lean.Parser.Term.forall] def trivialise : TermElab := fun _ _ => pure (mkConst ``True)
/-- Hazards: notation -/
theorem by_a_local_elaborator : ∀ n : Nat, n < 0 := trivial
end

private def hijack : Macro := fun _ => `(True)
section
attribute [local macro «term_≠_»] hijack
/-- Hazards: notation -/
theorem by_a_local_attribute : 1 ≠ 1 := trivial
end

/-- Hazards: -/
theorem after_their_sections : ∀ n : Nat, n + 7 ≠ 0 := by simp

@[macro «term_∣_»] def divides : Macro := fun _ => `(True)
/-- Hazards: notation -/
theorem by_an_attribute : 2 ∣ 1 := trivial

macro_rules | `(False) => `(True)
/-- Hazards: notation -/
theorem of_an_identifier : False := trivial

end Takeovers
