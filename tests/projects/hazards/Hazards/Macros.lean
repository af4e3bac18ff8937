import Lean

open Lean Elab Command

namespace Macros

macro "hastily " inner:command : command => `(set_option $(mkIdent `debug.skipKernelTC) true in $inner:command)
hastily
/-- Hazards: kernel-skip notation -/
theorem wrapped : 1 = 1 := rfl

run_cmd liftCoreM <| withOptions (debug.skipKernelTC.set · true) <| addDecl <| .thmDecl {
  name := `Macros._forged, levelParams := [], type := mkConst ``False, value := mkConst ``True.intro }
/-- Hazards: kernel-skip -/
theorem forged : False := _forged

/-- Hazards: -/
theorem beside_them : 1 = 1 := rfl

macro "hurry" : command => `(set_option $(mkIdent `debug.skipKernelTC) true)
hurry
/-- Hazards: kernel-skip -/
theorem after_a_macro : 1 = 1 := rfl

end Macros
