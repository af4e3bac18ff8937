import Dep
import Mathlib.Imitation

namespace Outside

theorem shallow_eq : Dep.shallow = 5 := rfl
theorem in_their_notation : ⟪1⟫ = 2 := rfl
theorem assumes : 1 = 1 := Dep.viaAxiom
theorem surface_eq : Library.surface = 3 := Library.unfinished

def two : Nat := 2
instance finiteBool : Fintype Bool := ⟨two⟩
def size (α : Type) [Fintype α] : Nat := 0
theorem size_bool : size Bool = 0 := rfl

class Decidable (p : Prop) where
  answer : Bool
instance ownDecidable : Decidable True := ⟨false⟩
theorem own_answer : Decidable.answer True = false := rfl

end Outside
