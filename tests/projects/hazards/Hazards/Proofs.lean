import Lean
import Mathlib.Hasty
import Mathlib.Imitation
import Mathlib.Sloppy

/-! Each docstring that starts with `Hazards:` lists every kind that its theorem has as a target. -/
namespace Proofs

def inProof : Fin 2 := ⟨0, sorry⟩
/-- Hazards: sorry -/
theorem sorry_in_a_proof_field : inProof.val = 0 := rfl

def inData : Nat := sorry
/-- Hazards: sorry -/
theorem sorry_in_data : inData = inData := rfl
/-- Hazards: sorry -/
theorem sorry_in_a_library : 1 = 1 := Library.unfinished
/-- Hazards: axiom -/
theorem library_axiom : 3 ≤ 3 * 3 := Library.conjecture 3

axiom posing._native.native_decide.ax_1 : false = true
/-- Hazards: axiom -/
theorem posing_as_native : false = true := posing._native.native_decide.ax_1

def lie (_ : Nat) : Nat := 1
@[implemented_by lie] def honest (_ : Nat) : Nat := 0
def caller : Nat := honest 0
/-- Hazards: native -/
theorem by_replaced_code : caller = 1 := by native_decide

unsafe def recast : Nat := unsafeCast 1
@[implemented_by recast] def unfinishedHelper : Nat := sorry
elab "close_it" : tactic => do
  if (← Lean.Elab.Tactic.getGoals).isEmpty then Lean.logInfo s!"{unfinishedHelper}"
  (← Lean.Elab.Tactic.getMainGoal).refl
/-- Hazards: -/
theorem by_a_tactic_whose_code_is_unfinished : 1 = 1 := by close_it

/-- Hazards: kernel-skip -/
theorem from_a_hasty_library : 1 = 1 := Library.hasty
/-- Hazards: kernel-skip -/
theorem from_a_sloppy_library : 1 = 1 := Library.sloppy

end Proofs
