def rightSeed : Nat := 2
def clash : Nat := rightSeed
theorem right_eq : clash = 2 := rfl
