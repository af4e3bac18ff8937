namespace Hidden
def half (n : Nat) : Nat := n / 2
scoped prefix:max "½" => half
end Hidden

-- Only elaboration shows that this command brings notation into scope.
macro "reveal" : command => `(open $(Lean.mkIdent `Hidden):ident)
reveal
theorem Unparsable.user : ½4 = 2 := by decide
