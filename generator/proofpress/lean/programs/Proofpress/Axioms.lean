import Proofpress.Roles

/-!
Every axiom that a constant reaches. `collectAxioms` loses some in cycles, such as that between a
type and its constructors, so this closure runs to a fixed point.
-/

open Lean

namespace Proofpress

structure AxiomClosure where
  axioms : Array Name := #[]
  /-- A bit for each of `axioms`. -/
  reached : Std.HashMap Name Nat := {}

namespace AxiomClosure

/-- The body of a `partial` definition is not in the kernel, but a `sorry` in it must show. -/
def successors (env : Environment) (info : ConstantInfo) : Array Name :=
  let written := Compiler.mkUnsafeRecName info.name
  if info matches .opaqueInfo _ && env.contains written then (directReferences info).push written
  else directReferences info

/-- `walked` has the constants in some values. -/
def extend (closure : AxiomClosure) (env : Environment) (roots : Array Name)
    (walked : Std.HashMap Name (Array Name)) : AxiomClosure := Id.run do
  let ⟨axioms, reached⟩ := closure
  let mut axioms := axioms
  let mut reached := reached
  -- An explicit stack, since chains of lemmas are deeper than the machine's.
  let mut stack : List (Name × Option (Array Name)) := roots.toList.map (·, none)
  let mut usedFirst : Array (Name × Array Name) := #[]
  repeat
    let (name, entered) :: rest := stack | break
    stack := rest
    if let some used := entered then
      usedFirst := usedFirst.push (name, used)
    else if !reached.contains name then
      let some info := env.find? name | continue
      if info matches .axiomInfo _ then
        reached := reached.insert name (1 <<< axioms.size)
        axioms := axioms.push name
      else reached := reached.insert name 0
      let used := match info, walked[name]? with
        | .thmInfo _, some inValue => constantsIn #[info.type] ++ inValue
        | _, _ => successors env info
      stack := used.foldl (init := (name, some used) :: stack) fun stack next =>
        if reached.contains next then stack else (next, none) :: stack
  let mut grew := true
  while grew do
    grew := false
    for (name, used) in usedFirst do
      let before := reached.getD name 0
      let after := used.foldl (· ||| reached.getD · 0) before
      if after != before then
        reached := reached.insert name after
        grew := true
  return { axioms, reached }

/-- The axioms of constants that `extend` has seen. -/
def of (closure : AxiomClosure) (names : Array Name) : Array Name := Id.run do
  let mut bits := names.foldl (· ||| closure.reached.getD · 0) 0
  let mut found := #[]
  while bits != 0 do
    found := found.push closure.axioms[bits.log2]!
    bits := bits ^^^ (1 <<< bits.log2)
  return found.qsort Name.lt

end AxiomClosure

end Proofpress
