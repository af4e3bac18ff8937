theorem Library.hasty : 1 = 1 := rfl
