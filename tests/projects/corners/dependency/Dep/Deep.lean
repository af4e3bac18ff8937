def Dep.deep : Nat := 4
def Dep.neverReached : Nat := 5
def Dep.AssumedShape (n : Nat) : Prop := n = n
axiom Dep.assumed : ∀ n, Dep.AssumedShape n
