namespace Kernel

set_option debug.skipKernelTC true in
theorem skipped : 1 = 1 := rfl
/-- Hazards: kernel-skip -/
theorem uses_skipped : 1 = 1 := skipped
/-- Hazards: -/
theorem after_it : 2 = 2 := by decide

section
set_option debug.skipKernelTC true
def holder : Fin 9 := ⟨3, by omega⟩
end
/-- Hazards: kernel-skip -/
theorem borrows_a_proof : 3 < 9 := Decidable.byContradiction holder._proof_1
/-- Hazards: -/
theorem after_the_section : 3 = 3 := rfl

/-- Hazards: kernel-skip -/
theorem inside_its_proof : 4 = 4 := by set_option debug.skipKernelTC true in decide +kernel

/-- Hazards: -/
theorem only_spoken_of : "debug.skipKernelTC" ≠ "" := by
  -- set_option debug.skipKernelTC true
  simp

end Kernel
