import Lean

open Lean Elab Command Term

namespace Notation

def twice (n : Nat) : Nat := 2 * n

scoped prefix:max "‼" => twice
theorem scoped_user : ‼2 = 4 := rfl
theorem in_proof_only : 2 = 2 := (rfl : ‼1 = 2)

section
local notation "three" => (3 : Nat)
theorem local_user : three = 3 := rfl
variable (n : Nat) (h : n = three)
include h
theorem variable_user : n = 3 := h
end

-- The word is free again once its section has ended.
def three : Nat := 3

syntax "inner%" : term
syntax "outer%" : term
macro_rules | `(outer%) => `(inner%)
macro_rules | `(inner%) => `(twice 1)
theorem nested_user : outer% = 2 := rfl

def quoted : Expr := mkNatLit 7
elab "seven%" : term => pure quoted
theorem elab_user : seven% = 7 := rfl

theorem before_takeover : (5 : Nat) - 2 = 3 := rfl
section
local macro_rules | `($a - $b) => `($a + $b)
theorem taken_over : (5 : Nat) - 2 = 7 := rfl
end
theorem after_takeover : (5 : Nat) - 2 = 3 := rfl

section
local syntax "later%" : term
local macro_rules | `(later%) => `(8)
theorem local_rule_user : later% = 8 := rfl
end

end Notation

open Notation in
theorem opened_user : ‼1 = 2 := rfl

namespace Later
open Notation
theorem shadowed_user : ‼1 = 2 := rfl
def Notation.declaredLater : Nat := 0
end Later
