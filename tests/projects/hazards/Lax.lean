/-- Hazards: kernel-skip -/
theorem by_lake_option : 1 = 1 := rfl

set_option debug.skipKernelTC false in
/-- Hazards: -/
theorem switched_back_on : 1 = 1 := rfl
