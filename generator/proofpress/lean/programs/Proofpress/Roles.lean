import Proofpress.Mentions

/-! Tells the constants that are declarations from those that Lean folds into one. -/

open Lean

namespace Proofpress

inductive Role where
  /-- Stands for itself. -/
  | declaration
  /-- Made by its owner's command, and counted in its owner's content: a constructor, a field, a
  `where` helper, a lemma made by an attribute. -/
  | part (owner : Name)
  /-- Follows from its owner: a recursor, an equation. It also lends its references to each user. -/
  | consequence (owner : Name)
  /-- Lends its references to each user and has no tie to the declaration that first needed it. -/
  | helper
  deriving Inhabited, BEq

def lastComponent (name : Name) : String :=
  match name.eraseMacroScopes with
  | .str _ last => last
  | _ => ""

def writtenName (name : Name) : Name := (privateToUserName name).eraseMacroScopes

def isSyntaxDescription (info : ConstantInfo) : Bool :=
  [``ParserDescr, ``TrailingParserDescr, ``Parser.Category].any info.type.isConstOf

/-- A definition that `macro_rules`, `elab_rules` or `notation` made under a name of its own. -/
def isSyntaxRule (name : Name) : Bool := (lastComponent name).startsWith "_aux_"

def isNotation (info : ConstantInfo) : Bool := isSyntaxDescription info || isSyntaxRule info.name

/-- The type that a constructor, recursor or field belongs to. -/
def typeOfMember? (env : Environment) (info : ConstantInfo) : Option Name :=
  match info with
  | .ctorInfo constructor => some constructor.induct
  | .recInfo _ => some info.name.getPrefix
  | _ =>
    match env.getProjectionFnInfo? info.name with
    | some field => (env.find? field.ctorName).bind fun
      | .ctorInfo constructor => some constructor.induct
      | _ => none
    | none => if (env.getAuxParentProjectionInfo? info.name).isSome then info.name.getPrefix else none

/-- The constant that a name extends by one component, whether either of them is private. The
equations of a private definition are private to whichever module first needed them. -/
def parentConstant? (env : Environment) (name : Name) : Option Name :=
  let written := privateToUserName name.getPrefix
  [name.getPrefix, written].find? env.contains <|> do
    let module := env.header.modules[(← env.getModuleIdxFor? name).toNat]!.module
    [mkPrivateNameCore module written].find? env.contains <|> do
      guard (isPrivateName name)
      (constantsIn #[(← env.find? name).type]).find? (privateToUserName · == written)

structure Placed where
  info : ConstantInfo
  ranges : DeclarationRanges
  deriving Inhabited

def _root_.Lean.DeclarationRange.encloses (outer inner : DeclarationRange) : Bool :=
  !inner.pos.lt outer.pos && !outer.endPos.lt inner.endPos

def Placed.before (a b : Placed) : Bool :=
  let (p, q) := (a.ranges.selectionRange.pos, b.ranges.selectionRange.pos)
  p.lt q || (p == q && Name.lt a.info.name b.info.name)

/-- The constants of one module that have a place in its text. -/
structure Placement where
  /-- In the order of the text. -/
  placed : Array Placed := #[]
  byName : Std.HashMap Name Placed := {}
  owners : Std.HashMap Name Name := {}
  parts : Std.HashMap Name (Array Name) := {}
  instances : NameSet := {}
  deriving Inhabited

def Placement.isDerivedInstance (module : Placement) (name : Name) : Bool :=
  module.instances.contains name && module.byName[name]?.any fun { ranges, .. } => ranges.selectionRange == ranges.range

/-- The constants of a notation command all fold into its category, its syntax or its first rule. -/
def notationLeader (notations : Array Placed) (member : Placed) : Option Name :=
  let family := notations.filter fun other =>
    other.ranges.range.encloses member.ranges.range || member.ranges.range.encloses other.ranges.range
  let leader := family.find? (·.info.type.isConstOf ``Parser.Category)
    <|> family.find? (isSyntaxDescription ·.info) <|> family[0]?
  leader.map (·.info.name)

def directOwner? (env : Environment) (module : Placement) (notations : Array Placed)
    (previous next : Option Placed) (this : Placed) : Option Name := Id.run do
  let name := this.info.name
  let range := this.ranges.range
  if this.info matches .axiomInfo _ then return none
  if let some type := typeOfMember? env this.info then return type
  if isNotation this.info then return notationLeader notations this
  if name.hasMacroScopes && lastComponent name == "initFn" then
    return [previous, next].findSome? fun other => other.bind fun other =>
      if other.ranges.range == range then some other.info.name else none
  if let some parent := (parentConstant? env name).bind (module.byName[·]?) then
    let helpsDerivedInstance := parent.ranges.range == range && module.isDerivedInstance parent.info.name
    let isLocalDefinition := parent.ranges.range.encloses range && !parent.info.isInductive
      && parent.ranges.selectionRange.pos.lt range.pos
    if helpsDerivedInstance || isLocalDefinition then return parent.info.name
  if this.info matches .thmInfo _ && this.ranges.selectionRange == range then
    -- A lemma made by an attribute speaks of its subject. A twin does not, and stays a declaration.
    let subject := module.placed.find? fun other =>
      other.ranges.range.encloses range && range.pos.lt other.ranges.selectionRange.pos
    if let some subject := subject then
      if (directReferences this.info).contains subject.info.name then return subject.info.name
  return none

def placement (env : Environment) (index : Nat) : Placement := Id.run do
  let placed := env.header.moduleData[index]!.constants.filterMap fun info =>
    (declRangeExt.find? (level := .server) env info.name).map (Placed.mk info)
  let placed := placed.qsort Placed.before
  let instances := Meta.instanceExtension.ext.getModuleEntries env index |>.filterMap fun
    | .global entry | .scoped _ entry => entry.globalName?
  let mut module : Placement := {
    placed
    byName := placed.foldl (fun table this => table.insert this.info.name this) {}
    instances := .ofArray instances }
  let notations := placed.filter (isNotation ·.info)
  let mut direct : Std.HashMap Name Name := {}
  for this in placed, i in [:placed.size] do
    let previous := if i == 0 then none else placed[i - 1]?
    if let some owner := directOwner? env module notations previous placed[i + 1]? this then
      if owner != this.info.name then direct := direct.insert this.info.name owner
  let unplacedHelpers := env.header.moduleData[index]!.constants.filterMap fun info =>
    let mayHelp := info matches .defnInfo _ && !module.byName.contains info.name
      && !(lastComponent info.name).startsWith "_" && !Meta.isMatcherCore env info.name
    if mayHelp then (parentConstant? env info.name).filter module.isDerivedInstance |>.map (info.name, ·) else none
  direct := direct.insertMany unplacedHelpers
  for name in placed.map (·.info.name) ++ (unplacedHelpers.map (·.1)).qsort Name.lt do
    let mut owner := name
    for _ in [:direct.size] do
      let some outer := direct[owner]? | break
      owner := outer
    unless direct.contains owner || owner == name do
      module := { module with
        owners := module.owners.insert name owner
        parts := module.parts.alter owner fun parts => (parts.getD #[]).push name }
  return module

/-- An environment, with the placement of each module worked out when it is first needed. -/
structure Library where
  env : Environment
  placements : Array (Thunk Placement)

def Library.ofEnvironment (env : Environment) : Library :=
  { env, placements := (Array.range env.header.moduleData.size).map fun i => .mk fun _ => placement env i }

def Library.moduleAt (library : Library) (index : Nat) : Name := library.env.header.modules[index]!.module

def Library.moduleOf (library : Library) (name : Name) : Name :=
  (library.env.getModuleIdxFor? name).elim .anonymous (library.moduleAt ·.toNat)

def Library.placementOf (library : Library) (name : Name) : Placement :=
  (library.env.getModuleIdxFor? name).bind (library.placements[·.toNat]?) |>.elim {} (·.get)

def Library.partsOf (library : Library) (owner : Name) : Array Name :=
  (library.placementOf owner).parts.getD owner #[]

partial def extendsConstant (env : Environment) (name : Name) : Bool :=
  !name.isAnonymous && ((parentConstant? env name).isSome || extendsConstant env name.getPrefix)

/-- Data under an internal name is a helper only if it was made for some constant. -/
def isHelper (env : Environment) (info : ConstantInfo) : Bool :=
  let isInternal := (privateToUserName info.name).components.any fun component =>
    ["_", "match_", "proof_", "unsafe_"].any fun start => (lastComponent component).startsWith start
  let isSplitter := isPrivateName info.name && lastComponent info.name == "splitter"
  info.name.hasMacroScopes || Meta.isMatcherCore env info.name || isInternal
    && (info matches .thmInfo _ || isSplitter || info.type.isConstOf ``Syntax || extendsConstant env info.name)

/-- A name alone is no evidence: what Lean derives from a constant also speaks of it. -/
def isConsequence (env : Environment) (info : ConstantInfo) : Bool :=
  let name := info.name
  let stem := (lastComponent name).dropEndWhile (fun c => c.isDigit || c == '_') |>.toString
  let isParent (used : Name) := (writtenName used).isPrefixOf (writtenName name)
  isReservedName env name || isAuxRecursor env name || isNoConfusion env name || [
    "below", "brecOn", "casesOn", "ctorElimType", "ctorIdx", "enumToBitVec", "eq", "eq_def",
    "eq_unfold", "functor_unfold", "go", "grind", "inj", "injEq", "noConfusionType", "ofNat",
    "ofNat_ctorIdx", "sizeOf_spec", "toCtorIdx", "congr_simp", "hcongr", "induct", "fun_cases"
  ].contains stem && (constantsIn #[info.type]).any isParent

partial def Library.role (library : Library) (name : Name) : Role := Id.run do
  let module := library.placementOf name
  if let some owner := module.owners[name]? then return .part owner
  if module.byName.contains name then return .declaration
  let some info := library.env.find? name | return .declaration
  if info matches .axiomInfo _ then return .declaration
  let following (parent : Name) : Role := match library.role parent with
    | .declaration => .consequence parent
    | .part owner | .consequence owner => .consequence owner
    | .helper => .helper
  if let some type := typeOfMember? library.env info then return following type
  if isHelper library.env info then return .helper
  if isConsequence library.env info then
    if let some parent := parentConstant? library.env name then return following parent
  return .declaration

/-- The declaration that a constant's name stands for. -/
partial def Library.ownerOf? (library : Library) (name : Name) : Option Name :=
  match library.role name with
  | .declaration => name
  | .part owner | .consequence owner => owner
  | .helper => (parentConstant? library.env name).bind library.ownerOf?

end Proofpress
