import Proofpress.Notation

/-!
A declaration's kernel content with its proofs erased: what it refers to from which site, and the
shape that its version is a hash of. A change to the shape needs a new recipe number in
`graph/model.py`.
-/

open Lean Meta

namespace Proofpress

namespace Site
def statement := 1
def body := 2
def proof := 4
/-- Notation that a statement or body is written in. -/
def «notation» := 8
def proofNotation := 16
end Site

/-- What every application of a term is. A `decision` has at most one value, like a proof. -/
inductive Nature where
  | data | proof | decision | unknown
  deriving Inhabited, BEq

structure Content where
  sites : Std.HashMap Name Nat := {}
  /-- The declarations that the shape refers to by number. -/
  names : Array Name := #[]
  /-- One line for each distinct subterm. -/
  shape : Array String := #[]
  holdsProof : Bool := false
  /-- The helpers and consequences whose references it has taken for its own. -/
  lent : NameSet := {}
  /-- The constants in its value if that is a proof, which need not be walked again. -/
  inValue : Option (Array Name) := none

/-- What one declaration finds out for the next. It holds within one run of `MetaM`. -/
structure Memo where
  roles : Std.HashMap Name Role := {}
  constants : Std.HashMap Name Nature := {}
  /-- By the innermost binder around a term, and the term. -/
  terms : Std.HashMap (Option Expr × Expr) Nature := {}
  /-- By the binder before, and the type. Most declarations open as some earlier one does. -/
  binders : Std.HashMap (Option Expr × Expr) (LocalContext × Expr × Nature) := {}

namespace Content

structure Context where
  library : Library
  owner : ConstantInfo
  /-- Classes with at most one instance. -/
  subsingletons : List Name
  memo : IO.Ref Memo
  site : Nat := Site.statement
  /-- The binders around the term in hand, outermost first. -/
  locals : Array Expr := #[]
  natures : Array Nature := #[]
  /-- How many of the binders up to each one are kept in the shape. -/
  depths : Array Nat := #[]
  /-- The helpers being unfolded, which may be recursive. -/
  unfolding : List Name := []

structure State extends Content where
  lines : Std.HashMap String Nat := {}
  numbers : Std.HashMap Name Nat := {}
  closed : Std.HashMap Expr Nat := {}
  /-- Subterms already seen under the present binders. -/
  «open» : Std.HashMap Expr Nat := {}
  proofs : Array Expr := #[]

abbrev M := ReaderT Context (StateRefT State MetaM)

def roleOf (name : Name) : M Role := do
  let { library, memo, .. } ← read
  if let some role := (← memo.get).roles[name]? then return role
  let role := library.role name
  memo.modifyGet fun memo => (role, { memo with roles := memo.roles.insert name role })

def natureOfType (type : Expr) : M Nature := do
  let subsingletons := (← read).subsingletons
  let decide : MetaM Nature := do
    if ← isProp type then return .proof
    forallTelescopeReducing type (whnfType := true) fun _ result => do
      if result.isSort then return .data
      if subsingletons.any result.isAppOf then return .decision
      return if (← getLevel result).isNeverZero then .data else .unknown
  tryCatchRuntimeEx (withCurrHeartbeats decide) fun _ => pure .unknown

def natureOfConstant (name : Name) : M Nature := do
  let memo := (← read).memo
  if let some nature := (← memo.get).constants[name]? then return nature
  let nature ← natureOfType (← getConstInfo name).type
  memo.modify fun memo => { memo with constants := memo.constants.insert name nature }
  return nature

/-- Most terms are settled by their head, which is far cheaper than inferring their type. -/
def natureOfHead (inner : Nat) : Expr → M Nature
  | .app function _ | .mdata _ function => natureOfHead inner function
  | .lam _ _ body _ | .letE _ _ _ body _ => natureOfHead (inner + 1) body
  | .const name _ => natureOfConstant name
  | .bvar index => do
    let natures := (← read).natures
    return if index < inner then .unknown else natures[natures.size - 1 - (index - inner)]!
  | .sort _ | .forallE .. | .lit _ => pure .data
  | _ => pure .unknown

def natureOf (term : Expr) : M Nature := do
  let nature ← natureOfHead 0 term
  if nature != .unknown then return nature
  let { locals, memo, .. } ← read
  let key := (if term.hasLooseBVars then locals.back? else none, term)
  if let some nature := (← memo.get).terms[key]? then return nature
  let infer := do natureOfType (← withCurrHeartbeats (inferType (term.instantiateRev locals)))
  let nature ← tryCatchRuntimeEx infer fun _ => pure .unknown
  memo.modify fun memo => { memo with terms := memo.terms.insert key nature }
  return nature

/-- A new local of a type, in its context. -/
def localOf (type : Expr) : M (LocalContext × Expr × Nature) := do
  let { locals, memo, .. } ← read
  let key := (locals.back?, type)
  if let some known := (← memo.get).binders[key]? then return known
  let (type, id) := (type.instantiateRev locals, ← mkFreshFVarId)
  let made := ((← getLCtx).mkLocalDecl id `_ type, .fvar id, ← natureOfType type)
  memo.modify fun memo => { memo with binders := memo.binders.insert key made }
  return made

def Nature.erased (nature : Nature) : Bool := nature == .proof || nature == .decision

/-- Whether the text of an erased term may hold a proof to cut. A hypothesis is left as it is, and a
decision procedure is printed but for the proofs inside it. -/
def mayShowProof (nature : Nature) (erased : Expr) : M Bool := do
  if erased.isBVar || (← get).holdsProof then return false
  if nature == .proof then return true
  (constantsIn #[erased]).anyM fun name =>
    return [``isTrue, ``isFalse, `Decidable.intro].contains name || (← natureOfConstant name) == .proof

def emit (line : String) : M Nat := modifyGet fun state =>
  match state.lines[line]? with
  | some number => (number, state)
  | none =>
    let number := state.shape.size
    (number, { state with lines := state.lines.insert line number, shape := state.shape.push line })

def refer (name : Name) (site : Nat) : M Unit := do
  unless name == (← read).owner.name do
    modify fun state => { state with sites := state.sites.alter name (·.getD 0 ||| site) }

def setAside (proof : Expr) : M Unit :=
  modify fun state => { state with proofs := state.proofs.push proof }

def level (parameters : List Name) : Level → String
  | .zero => "0"
  | .succ u => s!"+{level parameters u}"
  | .max u v => s!"m{level parameters u},{level parameters v}"
  | .imax u v => s!"i{level parameters u},{level parameters v}"
  | .param name => s!"u{parameters.idxOf name}"
  | .mvar _ => "?"

/-- A reference to a declaration, or to something folded into it. -/
def reference (owner name : Name) (levels : List Level) : M Nat := do
  let context ← read
  refer owner context.site
  let target ← if owner == context.owner.name then pure "self" else modifyGet fun state =>
    match state.numbers[owner]? with
    | some number => (toString number, state)
    | none => (toString state.names.size, { state with
        numbers := state.numbers.insert owner state.names.size, names := state.names.push owner })
  let member := if name == owner then "" else
    ((writtenName name).replacePrefix (writtenName owner) .anonymous).toString
  emit s!"c {target} {member.quote} {levels.map (level context.owner.levelParams)}"

/-- `panic!` and `sorry` are given their place in the text, which is layout. -/
def withoutPlace (function : Expr) (arguments : Array Expr) : Array Expr :=
  let count := if function.isConstOf ``panicWithPosWithDecl then 4 else if function.isConstOf ``panicWithPos then 3
    else if function.isConstOf ``sorryAx then 1 else 0
  if count == 0 then arguments else arguments.take 2 ++ arguments.drop (2 + count)

/-- A declaration that notation names in a quotation. As a reference, it can be renamed. -/
def quotation (name : Name) : M (Option Nat) := do
  let library := (← read).library
  let (some info, some owner) := (library.env.find? name, library.ownerOf? name) | return none
  let site := if info matches .thmInfo _ then Site.proofNotation else Site.notation
  withReader ({ · with site }) do emit s!"q {← reference owner name []}"

/-- The kind of a node of syntax, which is the name of the notation that makes it. -/
def quotedKind (function argument : Expr) : M (Option Nat) := do
  let { library, owner, .. } ← read
  unless isNotation owner && [``Syntax, ``ParserDescr].contains function.constName.getPrefix do return none
  let some info := (quotedNames.literal? argument).bind library.env.find? | return none
  if isSyntaxDescription info then quotation info.name else return none

/-- An identifier in a quotation stands for what it was resolved to, however it is spelt. -/
def quotedIdentifier (expr : Expr) : M (Option Nat) := do
  unless isNotation (← read).owner && expr.isAppOfArity ``Syntax.ident 4 do return none
  let meanings := (expr.appArg!.listLit?.elim [] (·.2)).filter (·.isAppOfArity ``Syntax.Preresolved.decl 2)
  let parts ← meanings.filterMapM fun meaning => do
    let some name := quotedNames.literal? meaning.appFn!.appArg! | return none
    return (← quotation name).map (·, toString meaning.appArg!)
  if parts.isEmpty || parts.length < meanings.length then return none else emit s!"i {parts.map fun (name, fields) => (name, fields.quote)}"

def underBinder (entry : Expr) (nature : Nature) (kept : Bool) (action : M Nat) : M Nat := do
  let outer ← modifyGet fun state => (state.open, { state with «open» := {} })
  let result ← withReader (fun context => { context with
    locals := context.locals.push entry
    natures := context.natures.push nature
    depths := context.depths.push (context.depths.back?.getD 0 + kept.toNat) }) action
  modify ({ · with «open» := outer })
  return result

mutual

partial def term (expr : Expr) : M Nat := do
  let isOpen := expr.hasLooseBVars
  if let some known ← modifyGet fun state => ((if isOpen then state.open else state.closed)[expr]?, state) then
    return known
  let nature ← natureOf expr
  let number ← if Nature.erased nature then do
    setAside expr
    if ← mayShowProof nature expr then modify ({ · with holdsProof := true })
    emit "_"
  else data expr
  modify fun state =>
    if isOpen then { state with «open» := state.open.insert expr number }
    else { state with closed := state.closed.insert expr number }
  return number

/-- A term that is known not to be a proof. -/
partial def data (expr : Expr) : M Nat := do
  match expr with
  | .bvar index =>
    let depths := (← read).depths
    emit s!"v {depths.back! - depths[depths.size - 1 - index]!}"
  | .sort u => emit s!"s {level (← read).owner.levelParams u}"
  | .lit (.natVal number) => emit s!"n {number}"
  | .lit (.strVal text) => emit s!"t {text.quote}"
  | .mdata _ inner => data inner
  | .const name levels => constant name levels
  | .proj type index value => emit s!"p {← constant type []} {index} {← term value}"
  | .lam _ type body _ => binder "l" type body data
  | .forallE _ type body _ => binder "f" type body term
  | .letE name type value body _ => binding name type value body
  | .app .. =>
    -- The tactic that fills an argument in is no part of its type.
    if expr.isAppOfArity ``autoParam 2 then return ← term expr.appFn!.appArg!
    if let some number ← quotedIdentifier expr then return number
    let mut line := s!"a {← data expr.getAppFn}"
    for argument in withoutPlace expr.getAppFn expr.getAppArgs do
      line := s!"{line} {← (← quotedKind expr.getAppFn argument).getDM (term argument)}"
    emit line
  | .fvar _ | .mvar _ => emit "?"

partial def binder (tag : String) (type body : Expr) (visit : Expr → M Nat) : M Nat := do
  let domain ← term type
  let (context, entry, nature) ← localOf type
  let body ← withLCtx' context (underBinder entry nature true (visit body))
  emit s!"{tag} {domain} {body}"

/-- A `have` that names a proof is a step of that proof, and leaves no trace. -/
partial def binding (name : Name) (type value body : Expr) : M Nat := do
  let locals := (← read).locals
  let nature ← natureOfType (type.instantiateRev locals)
  let inside (kept : Bool) := withLetDecl name (type.instantiateRev locals) (value.instantiateRev locals)
    fun entry => underBinder entry nature kept (data body)
  if Nature.erased nature then
    setAside type
    setAside value
    modify ({ · with holdsProof := true })
    inside false
  else emit s!"e {← term type} {← term value} {← inside true}"

partial def constant (name : Name) (levels : List Level) : M Nat := do
  let { library, owner, .. } ← read
  let isMember (info : ConstantInfo) := (typeOfMember? library.env info).isSome
  match ← roleOf name with
  | .declaration => reference name name levels
  | .helper => unfold (← getConstInfo name) levels
  | .part parent =>
    if parent != owner.name then return ← reference parent name levels
    -- Renaming a `where` helper is like renaming a binder.
    let info ← getConstInfo name
    if isMember info then reference parent name levels else unfold info levels
  | .consequence parent =>
    let (number, info) := (← reference parent name levels, ← getConstInfo name)
    if isMember info || isAuxRecursor library.env name || isNoConfusion library.env name then
      setAside (.const name levels)
      return number
    emit s!"g {number} {← unfold info levels}"

/-- A helper's own content, in place of its name. -/
partial def unfold (info : ConstantInfo) (levels : List Level) : M Nat := do
  if let some depth := (← read).unfolding.idxOf? info.name then return ← emit s!"r {depth}"
  modify fun state => { state with lent := state.lent.insert info.name }
  let key := Expr.const (info.name ++ `_unfolded) levels
  if let some known := (← get).closed[key]? then return known
  let pieces := (#[info.type] ++ (← meaning info)).map (·.instantiateLevelParams info.levelParams levels)
  let numbers ← withReader (fun context => { context with unfolding := info.name :: context.unfolding })
    (pieces.mapM term)
  let number ← emit s!"h {numbers}"
  modify fun state => { state with closed := state.closed.insert key number }
  return number

/-- What a constant says beyond its type. The written body of a `partial` definition is included. -/
partial def meaning (info : ConstantInfo) : M (Array Expr) := do
  let library := (← read).library
  let helper (name : Name) := (library.env.find? name).bind fun found =>
    if library.role name == .helper then some (Expr.const name (found.levelParams.map .param)) else none
  match info with
  | .inductInfo type => type.ctors.toArray.mapM fun name => return (← getConstInfo name).type
  | .opaqueInfo hidden =>
    let written := helper (Compiler.mkUnsafeRecName info.name)
      <|> (Compiler.getImplementedBy? library.env info.name).bind helper
    return #[hidden.value] ++ written.toArray
  | _ => return (info.value? (allowOpaque := true)).toArray

end

/-- Notes what the erased proofs refer to, through every helper that they use. -/
def referFromProofs : M Unit := do
  let value? := (← read).owner.value? (allowOpaque := true)
  let (whole, others) := (← get).proofs.partition (some · == value?)
  let inValue := constantsIn whole
  unless whole.isEmpty do modify ({ · with inValue })
  let mut pending := (inValue ++ constantsIn others).toList
  let mut lent : NameSet := {}
  repeat
    let name :: rest := pending | break
    pending := rest
    let role ← roleOf name
    match role with
    | .declaration => refer name Site.proof
    | .part owner | .consequence owner => refer owner Site.proof
    | .helper => pure ()
    if role matches .helper | .consequence _ && !lent.contains name then
      lent := lent.insert name
      pending := (directReferences (← getConstInfo name)).toList ++ pending
  modify fun state => { state with lent := state.lent ++ lent }

/-- The definitions that give a structure's fields their default values. -/
def defaultsOf (env : Environment) (type : Name) : Array Name :=
  if isStructure env type then
    (getStructureFieldsFlattened env type).filterMap (getDefaultFnForField? env type)
  else #[]

def declaration : M Unit := do
  let { library, owner, .. } ← read
  let env := library.env
  let kind := match owner with
    | .inductInfo _ => "inductive" | .axiomInfo _ => "axiom" | .opaqueInfo _ => "opaque"
    | .thmInfo _ => "theorem" | _ => "definition"
  let mut heading := s!"{kind} {owner.isUnsafe} {owner.levelParams.length} {← term owner.type}"
  if let .inductInfo type := owner then
    let fields := if isStructure env owner.name then getStructureFields env owner.name else #[]
    let members := (type.ctors.toArray ++ fields).map lastComponent
    heading := s!"{heading} {type.numParams} {members.map String.quote} {← (← meaning owner).mapM term}"
  modify ({ · with closed := {} })
  heading := heading ++ (← withReader ({ · with site := Site.body }) do
    let mut numbers ← if owner.isInductive then pure #[] else (← meaning owner).mapM term
    for name in library.partsOf owner.name ++ defaultsOf env owner.name do
      let part ← getConstInfo name
      if (typeOfMember? env part).isSome then continue
      if (← natureOfConstant name) == .proof then
        for piece in #[part.type] ++ (← meaning part) do setAside piece
        modify ({ · with holdsProof := true })
      else numbers := numbers.push (← unfold part (part.levelParams.map .param))
    return s!" {numbers}")
  discard (emit heading)

end Content

def contentOf (library : Library) (subsingletons : List Name) (memo : IO.Ref Memo)
    (owner : ConstantInfo) (withProofs := true) : MetaM Content := withTransparency .all do
  let walk := do
    Content.declaration
    if withProofs then Content.referFromProofs
  return (← (walk.run { library, owner, subsingletons, memo }).run {}).2.toContent

end Proofpress
