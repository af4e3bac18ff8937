def Std.borrowed : Nat := 1
theorem Std.borrowed_eq : Std.borrowed = 1 := rfl
