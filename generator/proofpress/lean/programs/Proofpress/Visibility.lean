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

/-- The state of an extension, and the entries that wait for their namespace. -/
abbrev Loaded (β σ : Type) := σ × ScopedEnvExtension.ScopedEntries β

def addEntries (extension : ScopedEnvExtension α β σ) (loaded : Loaded β σ)
    (entries : Array (ScopedEnvExtension.Entry β)) : Loaded β σ :=
  entries.foldl (init := loaded) fun (state, waiting) => fun
    | .global entry => (extension.descr.addEntry state entry, waiting)
    | .scoped space entry => (state, waiting.insert space entry)

def withEntries (extension : ScopedEnvExtension α β σ) (entries : Entries β) (modules : Array Nat)
    (env : Environment) (start : Option (Loaded β σ) := none) : IO Environment := do
  let start ← start.getDM do return (← extension.descr.mkInitial, {})
  let (state, scopedEntries) := modules.foldl (addEntries extension · entries[·]!) start
  return extension.ext.setState env { stateStack := [{ state }], scopedEntries }

structure Tables where
  parsers : Entries ParserExtension.Entry
  /-- The parser after each of the modules of `Init` that add to it, with which most modules begin. -/
  starts : Array (Nat × Loaded ParserExtension.Entry ParserExtension.State)
  unexpanders : Entries (KeyedDeclsAttribute.AttributeEntry Unexpander)
  delaborators : Entries (KeyedDeclsAttribute.AttributeEntry Delaborator.Delab)
  coercions : Entries (Name × Meta.CoeFnInfo)

def Tables.load (env : Environment) : IO Tables := do
  let parsers ← loadEntries parserExtension env
  let initial := (← parserExtension.descr.mkInitial, {})
  let first := Array.range (env.header.moduleNames.takeWhile (·.getRoot == `Init)).size
  return {
    parsers
    starts := (first.filter (!parsers[·]!.isEmpty)).foldl (init := #[]) fun starts module =>
      starts.push (module, addEntries parserExtension (starts.back?.elim initial (·.2)) parsers[module]!)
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

def Tables.narrowParser (tables : Tables) (env : Environment) (modules : Array Nat) : IO Environment :=
  let modules := modules.filter (!tables.parsers[·]!.isEmpty)
  let shared := (tables.starts.zip modules).takeWhile fun (start, module) => start.1 == module
  withEntries parserExtension tables.parsers (modules.drop shared.size) env (shared.back?.map (·.1.2))

def Tables.narrowPrinter (tables : Tables) (env : Environment) (modules : Array Nat) : IO Environment := do
  let env ← withEntries Delaborator.appUnexpanderAttribute.ext tables.unexpanders modules env
  let env ← withEntries Delaborator.delabAttribute.ext tables.delaborators modules env
  let env ← withEntries Meta.coeExt tables.coercions modules env
  let aliases := modules.flatMap (aliasExtension.getModuleEntries env ·)
  return aliasExtension.setState env (aliases.foldl addAliasEntry {})

end Proofpress
