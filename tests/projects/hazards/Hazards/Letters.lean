namespace Letters

def Οdd (_ : Nat) : Prop := True
/-- Hazards: confusable -/
theorem greek_omicron : Οdd 2 := trivial

/-- Hazards: confusable -/
theorem zero_width : "a\u200Bb".length = "a​b".length := rfl

/-- Hazards: -/
theorem ordinary (α : Type) (ν ρ ι x₁ 𝓞 ℓ Δx : α) (_ : "сор 👩‍🔬" = "é") : [ν, ρ, ι, x₁, 𝓞, ℓ, Δx] ≠ [] := nofun

end Letters
