import Lean

/-!
A second opinion on the reader, sharing no code with it and written for plainness, not speed.

    lean --run Oracle.lean REQUEST_FILE

It walks the meaning of each listed theorem constant by constant, within the listed modules, and gives
what `#print axioms` gives for every constant of those modules that has a place in the text.
-/

open Lean Meta

structure Request where
  modules : Array String
  theorems : Array String
  deriving FromJson

def isIrrelevant (term : Expr) : MetaM Bool := do
  if ← isProof term then return true
  withTransparency .all <| forallTelescopeReducing (← inferType term) (whnfType := true) fun _ result =>
    pure (result.isAppOf ``Decidable)

partial def visit (term : Expr) : MonadCacheT Expr Unit (StateRefT NameSet MetaM) Unit :=
  checkCache term fun _ => do
    if ← isIrrelevant term then return
    match term with
    | .const name _ => modify (·.insert name)
    | .app function argument =>
      visit function
      unless function.isAppOfArity ``autoParam 1 do visit argument
    | .lam name type body info | .forallE name type body info =>
      visit type
      withLocalDecl name info type fun bound => visit (body.instantiate1 bound)
    | .letE name type value body _ =>
      unless ← isIrrelevant value do visit type; visit value
      withLetDecl name type value fun bound => visit (body.instantiate1 bound)
    | .proj type _ value => modify (·.insert type); visit value
    | .mdata _ inner => visit inner
    | _ => pure ()

def meaningOf (name : Name) : MetaM (Array Name) := do
  let env ← getEnv
  let info ← getConstInfo name
  let terms := #[info.type] ++ (info.value? (allowOpaque := true)).toArray
  let (_, found) ← (terms.forM visit).run.run {}
  let defaults := if isStructure env name then
    (getStructureFields env name).filterMap (getDefaultFnForField? env name) else #[]
  let siblings : List Name := match info with
    | .inductInfo type => type.ctors ++ type.all
    | .opaqueInfo _ => [name ++ `_unsafe_rec].filter env.contains ++ (getInitFnNameFor? env name).toList ++ info.all
    | _ => info.all
  -- A `where` helper is part of the command that holds it.
  let holders ← #[name.getPrefix].filterM fun parent => do
    let (some outer, some inner) := (← findDeclarationRangesCore? parent, ← findDeclarationRangesCore? name) | return false
    return env.getModuleIdxFor? parent == env.getModuleIdxFor? name
      && outer.range.pos.lt inner.range.pos && !outer.range.endPos.lt inner.range.endPos
  return found.toArray ++ defaults ++ siblings.toArray ++ holders

def answer (request : Request) : MetaM Json := do
  let env ← getEnv
  let modules := NameSet.ofArray (request.modules.map (·.toName))
  let moduleOf (name : Name) := env.header.moduleNames[(env.getModuleIdxFor? name).get!.toNat]!
  let identify (name : Name) := toJson (moduleOf name, (privateToUserName name).eraseMacroScopes)
  let mut meanings : NameMap (Array Name) := {}
  let mut walks := #[]
  for root in request.theorems do
    let mut reached : NameSet := {}
    let mut pending := [root.toName]
    while !pending.isEmpty do
      let name := pending.head!
      pending := pending.tail
      if reached.contains name || !modules.contains (moduleOf name) then continue
      reached := reached.insert name
      unless meanings.contains name do meanings := meanings.insert name (← withCurrHeartbeats (meaningOf name))
      pending := (meanings.getD name #[]).toList ++ pending
    walks := walks.push <| ← reached.toArray.filterM fun name =>
      return !name.hasMacroScopes
        && ((← findDeclarationRanges? name).isSome || !((privateToUserName name).isInternal || isMatcherCore env name))
  let mut axioms := #[]
  for module in env.header.moduleNames, data in env.header.moduleData do
    for name in if modules.contains module then data.constNames else #[] do
      if (← findDeclarationRangesCore? name).isSome then
        axioms := axioms.push (identify name, (← collectAxioms name).map identify)
  return Json.mkObj [("walks", toJson (walks.map (·.map identify))), ("axioms", toJson axioms)]

unsafe def main (arguments : List String) : IO Unit := do
  let request : Request ← IO.ofExcept (Json.parse (← IO.FS.readFile arguments.head!) >>= fromJson?)
  initSearchPath (← findSysroot)
  enableInitializersExecution
  let env ← importModules (request.modules.map ({ module := ·.toName })) {} (loadExts := true)
  let reply ← (answer request).run'.toIO' { fileName := "", fileMap := default, maxRecDepth := 10000 } { env }
  IO.println reply.compress
