import Lean

/-!
Narrows the parser and printer of a whole project to what one module could see. A module's reading
then does not depend on which others were loaded beside it, so it can be cached.
-/

open Lean Parser PrettyPrinter

namespace Proofpress

/-- Each module's entries of an extension, evaluated once. -/
abbrev Entries (β : Type) := Array (Array (ScopedEnvExtension.Entry β))

/-- Unless it is specialised, `mapM` copies the array at each step. -/
@[inline] def loadEntries [Inhabited σ] (extension : ScopedEnvExtension α β σ) (env : Environment) : IO (Entries β) := do
  let load entry := extension.descr.ofOLeanEntry (extension.getState env) entry { env, opts := {} }
  (extension.ext.toEnvExtension.getState env).importedEntries.mapM (·.mapM fun
    | .global entry => .global <$> load entry
    | .scoped space entry => .scoped space <$> load entry)

def withEntries (extension : ScopedEnvExtension α β σ) (entries : Entries β) (modules : Array Nat)
    (env : Environment) : IO Environment := do
  let mut state ← extension.descr.mkInitial
  let mut scopedEntries : ScopedEnvExtension.ScopedEntries β := {}
  for module in modules do
    for entry in entries[module]! do
      match entry with
      | .global entry => state := extension.descr.addEntry state entry
      | .scoped space entry => scopedEntries := scopedEntries.insert space entry
  return extension.ext.setState env { stateStack := [{ state }], scopedEntries }

structure Tables where
  parsers : Entries ParserExtension.Entry
  unexpanders : Entries (KeyedDeclsAttribute.AttributeEntry Unexpander)
  delaborators : Entries (KeyedDeclsAttribute.AttributeEntry Delaborator.Delab)
  coercions : Entries (Name × Meta.CoeFnInfo)

def Tables.load (env : Environment) : IO Tables :=
  return {
    parsers := ← loadEntries parserExtension env
    unexpanders := ← loadEntries Delaborator.appUnexpanderAttribute.ext env
    delaborators := ← loadEntries Delaborator.delabAttribute.ext env
    coercions := ← loadEntries Meta.coeExt env }

/-- The modules whose syntax one module can use, in the order in which it loads them. Under the
module system, what an import imports privately is not among them. -/
partial def visibleModules (env : Environment) (module : Nat) : Array Nat :=
  let everything := !env.header.moduleData[module]!.isModule
  (visit everything module true |>.run ({}, #[])).2.2.pop
where visit (everything : Bool) (module : Nat) (whole : Bool) : StateM (Std.HashMap Nat Bool × Array Nat) Unit := do
  let before := (← get).1[module]?
  if before == some true || before == some whole then return
  modify fun (seen, order) => (seen.insert module whole, order)
  for imported in env.header.moduleData[module]!.imports do
    if whole || imported.isExported then
      if let some index := env.getModuleIdx? imported.module then
        visit everything index (everything || (whole && imported.importAll))
  if before.isNone then modify fun (seen, order) => (seen, order.push module)

/-- Narrows all but the parser, which the caller has at hand. -/
def Tables.narrowPrinter (tables : Tables) (env : Environment) (modules : Array Nat) : IO Environment := do
  let env ← withEntries Delaborator.appUnexpanderAttribute.ext tables.unexpanders modules env
  let env ← withEntries Delaborator.delabAttribute.ext tables.delaborators modules env
  let env ← withEntries Meta.coeExt tables.coercions modules env
  let aliases := modules.flatMap (aliasExtension.getModuleEntries env ·)
  return aliasExtension.setState env (aliases.foldl addAliasEntry {})

end Proofpress
