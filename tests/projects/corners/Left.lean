def clash : Nat := 1
theorem left_eq : clash = 1 := rfl
