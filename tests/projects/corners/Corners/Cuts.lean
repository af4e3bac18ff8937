/-! As in `Traps.Proofs`: names that start with `cut` belong to proofs, and those with `keep` do not. -/
namespace Cuts

theorem cutPositive : 0 < 5 := by decide
theorem cutExists : ∃ keepWitness : Nat, 4 < keepWitness := ⟨5, by decide⟩

noncomputable def chosen : Nat := Classical.choose cutExists
noncomputable def chosenByTactic : Nat := Classical.choose (by exact cutExists)
noncomputable def chosenAsWritten : Nat := Classical.choose (by exact cutExists : ∃ n, 4 < n)
noncomputable def chosenByDot : Nat := cutExists.choose
def inferred : { n : Nat // 0 < n } := ⟨_, cutPositive⟩

def bySteps (keepN : Nat) : { m : Nat // keepN < m } := by
  refine ⟨keepN + 1, ?_⟩
  have cutStep := Nat.lt_succ_self keepN
  exact cutStep

structure Positive where
  value : Nat
  law : 0 < value
def oneTacticForBoth : Positive := by
  refine ⟨?_, ?_⟩ <;> first | exact (fun keepShared => keepShared) 7 | decide
def settledByAProof : Positive := by
  apply Positive.mk
  exact Nat.zero_lt_succ ((fun keepSettled => keepSettled) 7)
def boundOf {n : Nat} (_ : 0 < n) : Nat := n
def readFromAProof : Nat := boundOf cutPositive

def withHave (keepK : Nat) : Fin 5 :=
  have keepName : 0 < 5 := cutPositive
  ⟨0, keepName⟩

def onProof {a b : Nat} : a = b → Nat
  | rfl => let keepBranch := 1; keepBranch

def Small (n : Nat) : Prop := n < 3
instance decideSmall (keepM : Nat) : Decidable (Small keepM) :=
  if h : keepM < 3 then isTrue (by have cutYes := h; exact cutYes) else isFalse fun cutNo => h cutNo

class Pointed (α : Type) : Prop where
  witness : Nonempty α
instance pointedNat : Pointed Nat where
  witness := by have cutInstance := 0; exact ⟨cutInstance⟩

def withWhere (keepW : Nat) : { m : Nat // keepW ≤ m } := ⟨keepW, law⟩
where law : keepW ≤ keepW := by have cutWhere := Nat.le_refl keepW; exact cutWhere

theorem commented (keepC : Nat) : keepC = keepC -- the value follows
  := by have cutComment := 1; rfl

mutual
  theorem left (keepL : Nat) :
      keepL = keepL := by have cutLeft := 1; rfl
  theorem right : True := by have cutRight := 1; trivial
end

def unfinishedProof : Fin 5 := ⟨0, sorry⟩
def unfinishedData : Nat := sorry

-- This needs a theorem's real proof to elaborate.
theorem cutComputes : 2 + 2 = 4 := rfl
def afterRfl : Fin (2 + 2) := by
  simp -implicitDefEqProofs only [cutComputes]
  exact ⟨let keepLate := 1; keepLate, by decide⟩

section
variable {α : Type} [Inhabited α] (unused : Nat) (falsehood : False)
def someValue (n : Nat) : α × Nat := (default, n)
include falsehood
omit [Inhabited α] in
theorem from_nothing (falsehood : True) : 0 = 1 := by contradiction
end

end Cuts
