private def helper : Nat := 1
def Proven.shown : Nat := helper
theorem same_statement : 1 + 1 = 2 := rfl
theorem Proven.user : 1 + 1 = 2 := same_statement
