import Lake
open Lake DSL

package corners where
  leanOptions := #[⟨`autoImplicit, false⟩]

require dep from "dependency"

@[default_target] lean_lib Corners where
  globs := #[.submodules `Corners]

-- These declare the same names as each other, so no one environment can hold them.
@[default_target] lean_lib Left
@[default_target] lean_lib Right

-- A library of the project under the name of one of the toolchain.
@[default_target] lean_lib Borrowed where
  roots := #[`Std.Borrowed]

lean_lib Unbuilt
