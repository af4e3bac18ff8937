import Proofpress.Passages

/-! Elaborates a module again, to learn which pieces of its text are proofs. -/

open Lean Elab Parser

namespace Proofpress

structure Proof where
  span : Span
  /-- What it proves, where that decides the value around it, as in `Classical.choose h`. -/
  claim : Option String := none
  /-- Whether it is one tactic of a block that builds data. -/
  step : Bool := false
  deriving ToJson

structure Findings where
  proofs : Array Proof := #[]
  /-- A macro or a tactic may run one piece of text twice. If either run gives data, it is not cut. -/
  data : Std.HashSet Span := {}

def writtenSpan? (stx : Syntax) : Option Span :=
  if stx.getHeadInfo matches .original .. && stx.getTailInfo matches .original .. then spanOf? stx else none

/-- Patterns bind names and select cases, so they stay even when they match on a proof. -/
partial def patternsIn (stx : Syntax) : Array Span :=
  let own := if stx.isOfKind ``Term.matchAlt then spanOf? stx[1]
    else if [``Term.letPatDecl, ``Term.doPatDecl, ``Term.basicFun].contains stx.getKind then spanOf? stx[0]
    else none
  own.toArray ++ stx.getArgs.flatMap patternsIn

def holds (test : IO Bool) : IO Bool := return (← test.toBaseIO) matches .ok true

/-- Whether a function takes some data that only the propositions of its proofs give away. -/
def takesDataFromProofs (application : Expr) : MetaM Bool := do
  Meta.forallBoundedTelescope (← Meta.inferType application.getAppFn) application.getAppNumArgs fun parameters result => do
    let (proofs, data) ← parameters.toList.partitionM (Meta.isProof ·)
    let shown ← data.filterM fun parameter => return (← parameter.fvarId!.getBinderInfo) matches .default | .instImplicit
    let (claims, visible) := (← proofs.mapM Meta.inferType, result :: (← shown.mapM Meta.inferType))
    data.anyM fun parameter => do
      let binder ← parameter.fvarId!.getDecl
      return binder.binderInfo matches .implicit | .strictImplicit && !binder.type.isSort
        && claims.any (·.containsFVar binder.fvarId) && !visible.any (·.containsFVar binder.fvarId)

/-- Whether the reader needs a proof's proposition to know the value that it is an argument of. -/
def decidesValue (parent : TermInfo) (type : Expr) : MetaM Bool := do
  let application ← instantiateMVars parent.expr
  if parent.stx.getArgs.any (·.getArgs.any (·.isOfKind ``Term.hole)) then return true
  if !application.getAppFn.isConst || (← Meta.isConstructorApp application) then return false
  return (← Meta.whnfR type).isAppOf ``Exists || (← takesDataFromProofs application)

def claimOf (parent? : Option TermInfo) (type : Expr) : MetaM (Option String) := do
  let type ← instantiateMVars type
  unless ← parent?.toList.anyM (decidesValue · type) do return none
  return " ".intercalate (((← Meta.ppExpr type).pretty 10000).splitOn "\n" |>.map (·.trimAscii.toString))

def isByBlock (stx : Syntax) : Bool := stx.isOfKind ``Term.byTactic || stx.isOfKind ``Term.byTactic'

inductive Work where
  | proves | builds
  /-- It proves something that is not fully known, and so may settle data. -/
  | settles

def workOf (context : ContextInfo) (step : TacticInfo) : IO (Option Work) := do
  let worked := step.goalsBefore.filter (!step.goalsAfter.contains ·)
  let found : Except IO.Error Work ← EIO.toBaseIO <| { context with mctx := step.mctxBefore }.runMetaM {} do
    let types ← worked.filterMapM fun (goal : MVarId) => goal.withContext do
      let type ← instantiateMVars (← goal.getType)
      return if ← Meta.isProp type then some type else none
    if !isByBlock step.stx && types.any (·.hasExprMVar) then return Work.settles
    return if types.length == worked.length then Work.proves else Work.builds
  return if worked.isEmpty then none else some (found.toOption.getD .builds)

partial def findProofs (kept : Array Span) (context? : Option ContextInfo) (parent? : Option TermInfo) :
    InfoTree → StateRefT Findings IO Unit
  | .context inner tree => findProofs kept (inner.mergeIntoOuter? context?) parent? tree
  | .hole _ => pure ()
  | .node info children => do
    let mut parent? := parent?
    if let (some context, some span) := (context?, writtenSpan? info.stx) then
      if kept.any (·.encloses span) then return
      match info with
      | .ofTermInfo term =>
        -- The name of a hypothesis, or a hole, is as short as the mark and says more.
        if term.isBinder || (term.stx.isIdent && term.expr.getAppFn.isFVar) then return
        if term.stx.isOfKind ``Term.hole || term.stx.isOfKind ``Term.syntheticHole then return
        if ← holds (term.runMetaM context (Meta.isProof term.expr)) then
          let claim ← (term.runMetaM context do claimOf parent? (← Meta.inferType term.expr)).toBaseIO
          modify fun found => { found with proofs := found.proofs.push { span, claim := claim.toOption.join } }
          return
        modify fun found => { found with data := found.data.insert span }
        parent? := term
      | .ofTacticInfo step =>
        let isTactic := step.stx matches .node .. && !step.stx.isOfKind nullKind && !isDecreasing step.stx
        match ← if isTactic then workOf context step else pure none with
        | some .proves =>
          let claim ← EIO.toBaseIO <| context.runMetaM {} <| step.goalsBefore.findSomeM? fun goal =>
            goal.withContext do claimOf parent? (← goal.getType)
          let proof := { span, claim := claim.toOption.join, step := !isByBlock step.stx }
          modify fun found => { found with proofs := found.proofs.push proof }
          return
        | some work =>
          modify fun found => { found with data := found.data.insert span }
          if work matches .settles then return
        | none => pure ()
        parent? := none
      | _ => pure ()
    children.forM (findProofs kept (info.updateContext? context?) parent?)

structure Elaboration where
  passages : Array Passage
  proofs : Array Proof
  errors : Array String
  deriving ToJson

/-- Commands that declare nothing and can be slow. -/
def isCheck (command : Syntax) : Bool :=
  command[1].isOfKind ``Command.example || [``Command.check, ``Command.print].contains command.getKind

/--
With `quick`, theorems are not proved and the kernel checks nothing, which rarely changes how a
definition elaborates; when it does, there is an error. Elaboration stops at the offset `until?`.
-/
def elaborate (setup : ModuleSetup) (file : System.FilePath) (options : Options) (quick : Bool)
    (until? : Option Nat) : IO Elaboration := do
  let input := mkInputContext (← IO.FS.readFile file) file.toString
  let (header, start, messages) ← parseHeader input
  let header : HeaderSyntax := header
  let (env, messages) ← processHeaderCore header.startPos header.imports header.isModule options messages input
    (trustLevel := 1024) (plugins := setup.plugins) (leakEnv := true) (mainModule := setup.name)
    (package? := setup.package?) (arts := setup.importArts)
  if let some error := messages.toList.find? (·.severity == .error) then
    return { passages := #[], proofs := #[], errors := #[← error.data.toString] }
  Command.lintersRef.set #[]
  let options := (← Language.Lean.reparseOptions options)
    |>.setBool `debug.skipKernelTC quick |>.setBool `debug.proofAsSorry quick
  let mut state := Command.mkState env {} options
  let mut position := start
  let mut outline : Outline := {}
  let mut proofs := #[]
  let mut errors := #[]
  while until?.all (position.pos.byteIdx < ·) do
    let scope := state.scopes.head!
    let context := { env := state.env, options := scope.opts, currNamespace := scope.currNamespace, openDecls := scope.openDecls }
    let (command, next, messages) := parseCommand input context position {}
    if isTerminalCommand command then break
    outline := outline.add command
    unless isCheck command do
      let action : Command.CommandElabM Unit := Command.elabCommandTopLevel command
      let run := action
        { cmdPos := position.pos, fileName := input.fileName, fileMap := input.fileMap, snap? := none, cancelTk? := none }
      let before := { state with messages, infoState := { enabled := true } }
      (_, state) ← (StateRefT'.run run before).toIO fun _ => .userError "elaboration was interrupted"
      unless command.getPos?.any (String.Pos.Raw.get input.fileMap.source · == '#') do
        for message in state.messages.toList.filter (·.severity == .error) do
          errors := errors.push s!"line {message.pos.line}: {← message.data.toString}"
      let trees := state.infoState.substituteLazy.get.trees
      let (_, found) ← (trees.forM (findProofs (patternsIn command) none none)).run {}
      proofs := proofs ++ found.proofs.filter fun proof => !found.data.any proof.span.encloses
    position := next
  return { passages := outline.passages, proofs, errors }

end Proofpress
