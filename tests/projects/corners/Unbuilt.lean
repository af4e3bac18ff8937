def unbuilt : Nat := 0
