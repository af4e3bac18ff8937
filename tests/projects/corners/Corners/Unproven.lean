private def helper : Nat := 2
def Unproven.shown : Nat := helper
theorem same_statement : 1 + 1 = 2 := sorry
theorem Unproven.user : 1 + 1 = 2 := same_statement
