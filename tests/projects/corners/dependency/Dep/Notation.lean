notation "⟪" n "⟫" => n + 1
