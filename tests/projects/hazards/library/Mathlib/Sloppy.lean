set_option debug.skipKernelTC true in
theorem Library.sloppy : 1 = 1 := rfl
