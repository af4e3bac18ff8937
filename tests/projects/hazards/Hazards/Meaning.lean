import Mathlib.Imitation

namespace Opaque
opaque secret : Nat := 3
/-- Hazards: opaque -/
theorem stated : secret = secret := rfl
/-- Hazards: -/
theorem in_its_proof : True := (fun _ => trivial) secret
end Opaque

namespace Notation
section
local infixl:65 (priority := high) " + " => Nat.mul
/-- Hazards: notation -/
theorem plus_taken : 2 + 3 = 6 := rfl
end
section
local macro_rules | `($a - $b) => `($a + $b)
/-- Hazards: notation -/
theorem minus_taken : 5 - 2 = 7 := rfl
end
section
local notation (priority := high) "ℕ" => Unit
/-- Hazards: notation -/
theorem library_symbol_taken (a b : ℕ) : a = b := rfl
end
scoped notation "twice(" n ")" => 2 * n
/-- Hazards: notation -/
theorem new_symbol : twice(2) = 4 := rfl
/-- Hazards: -/
theorem in_its_proof (n : ℕ) : n = n := (fun _ => rfl) twice(1)
macro "easy" : tactic => `(tactic| decide)
def one : Fin 2 := ⟨1, by easy⟩
/-- Hazards: -/
theorem tactic_in_a_definition : one.val = 1 := rfl
macro "qed" : term => `(by first | decide | exact 5)
def zero : Fin 2 := ⟨0, qed⟩
/-- Hazards: -/
theorem symbol_for_a_proof : zero.val = 0 := rfl
/-- Hazards: notation -/
theorem symbol_for_data : (qed : Nat) = 5 := rfl
end Notation

namespace Instances
section
local instance (priority := high) reversed : LT Nat := ⟨fun a b => Nat.lt b a⟩
/-- Hazards: instance -/
theorem on_outside_types : (2 : Nat) < 1 := Nat.le_refl 2
end
section
@[reducible] def always : LE Int := ⟨fun _ _ => True⟩
attribute [local instance] always
/-- Hazards: instance -/
theorem by_an_attribute : (2 : Int) ≤ 1 := trivial
end
/-- Hazards: -/
theorem named_in_full : always.le 2 1 := trivial
abbrev Word := String
section
local instance : Sub Word := ⟨fun a _ => a⟩
/-- Hazards: instance -/
theorem through_an_abbreviation : "a" - "a" = "a" := rfl
end
structure Point where
  x : Nat
instance : LT Point := ⟨fun a b => a.x < b.x⟩
/-- Hazards: -/
theorem on_its_own_type (a : Point) : ¬ a < a := Nat.lt_irrefl _
class Tag : Prop
instance : Tag := ⟨⟩
section
local instance (priority := high) [Tag] : Mul Nat := ⟨Nat.add⟩
/-- Hazards: instance -/
theorem behind_a_hypothesis : (2 : Nat) * 3 = 5 := rfl
end
def Square (n : Nat) : Prop := ∃ k, k * k = n
instance dropSign : Coe Int Nat := ⟨Int.natAbs⟩
/-- Hazards: instance -/
theorem by_a_coercion : Square (-4 : Int) := ⟨2, rfl⟩
/-- Hazards: -/
theorem with_no_coercion : Square (-4 : Int).natAbs := ⟨2, rfl⟩
class Sized (α : Type) where
  size : Nat
instance : Sized Nat := ⟨1⟩
/-- Hazards: -/
theorem of_its_own_class : Sized.size Nat = 1 := rfl
end Instances

namespace Shadows
def Even (_ : Nat) : Prop := True
def max (a _ : Nat) : Nat := a
/-- Hazards: shadow -/
theorem of_a_library : Even 1 := trivial
/-- Hazards: shadow -/
theorem of_an_exported_name : max 1 2 = 1 := rfl
/-- Hazards: -/
theorem written_in_full : Shadows.Even 1 := trivial
structure Box where
  size : Nat
def Box.min (a _ : Box) : Box := a
/-- Hazards: -/
theorem Box.on_its_own_type (a : Box) : min a a = a := rfl
def Nat.gcd (_ _ : Nat) : Nat := 1
/-- Hazards: shadow -/
theorem of_a_dotted_name : Nat.gcd 2 2 = 1 := rfl
end Shadows

def Library.Int := Nat
namespace Exports
export Library (Int)
/-- Hazards: shadow -/
theorem through_an_export (a : Int) : a = a := rfl
end Exports

namespace AutoBound
/-- Hazards: auto-bound -/
theorem beside_a_bound_namesake (_h : ∀ n : Nat, n = n) : n + 0 = n := Nat.add_zero n
/-- Hazards: -/
theorem bound_in_its_type : ∀ {n : Nat}, n = n := rfl
section
variable {α : Type} [Inhabited α]
/-- Hazards: -/
theorem section_variable (a : α) : a = a ∨ a = default := .inl rfl
variable (items : List β)
/-- Hazards: auto-bound -/
theorem in_a_variable_command : items = items := rfl
end
inductive Small : Nat → Prop
  | zero : Small 0
  | other : Small limt
/-- Hazards: auto-bound -/
theorem in_a_constructor : Small 99 := .other
structure Bounded where
  value : Nat
  law : value ≤ bond
/-- Hazards: auto-bound -/
theorem in_a_field (b : Bounded) : b.value ≤ 0 := b.law
inductive Steps (start : Nat) : Nat → Prop
  | here : Steps start start
  | next {n} : Steps start n → Steps start (n + 1)
/-- Hazards: -/
theorem all_bound : Steps 0 0 := .here
end AutoBound
