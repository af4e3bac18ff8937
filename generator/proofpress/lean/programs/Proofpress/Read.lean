import Proofpress.Coercions
import Proofpress.Content
import Proofpress.Disguises
import Proofpress.Parse
import Proofpress.Print
import Proofpress.Unchecked

/-! Joins what the kernel and the parser know of one module into its declarations. -/

open Lean Meta

namespace Proofpress

structure Declaration where
  name : Name
  kind : String
  flags : Array String
  statement : String := ""
  /-- Present where the text does not show what was declared. -/
  elaborated : Option String := none
  doc : Option String := none
  line : Option Nat := none
  /-- Its own text. Absent if it was generated. -/
  span : Option Span := none
  value : Option Span := none
  decreasing : Array Span := #[]
  «namespace» : String := ""
  context : Array Span := #[]
  uses : Std.HashMap Name Nat := {}
  names : Array Name := #[]
  shape : String := ""
  gaps : Array String := #[]
  /-- How many of its leading binders its text does not show. -/
  unwritten : Nat := 0
  autoBound : Array Name := #[]
  shadows : Array (Name × Name) := #[]
  takeovers : Array (String × Name) := #[]
  about : Option (Array Name) := none
  lent : NameSet := {}
  inValue : Option (Array Name) := none

structure Reading where
  /-- As the module sees it. -/
  library : Library
  declarations : Array Declaration
  /-- Folded names that someone might type, with their owners. -/
  folded : Array (Name × Name)
  docs : Array (Nat × String)
  /-- Whether a command that can make any constant may have run without the kernel. -/
  runsUnchecked : Bool

structure Project extends Library where
  tables : Tables
  rules : Rules
  coercions : Coercions
  subsingletons : List Name
  builtinSymbols : Parser.TokenTable

def Library.kindOf (library : Library) (info : ConstantInfo) : String :=
  if isNotation info then "notation"
  else if (library.placementOf info.name).instances.contains info.name && !(info matches .axiomInfo _)
    then "instance"
  else match info with
    | .axiomInfo _ => "axiom"
    | .thmInfo _ => "theorem"
    | .opaqueInfo _ => "opaque"
    | .quotInfo _ => "quot"
    | .inductInfo _ =>
      if isClass library.env info.name then "class"
      else if isStructure library.env info.name then "structure" else "inductive"
    | _ => if info.hints matches .abbrev then "abbrev" else "def"

def isPartial (env : Environment) (info : ConstantInfo) : Bool :=
  info matches .opaqueInfo _ && env.contains (Compiler.mkUnsafeRecName info.name)

def holding (flags : Array (String × Bool)) : Array String := flags.filter (·.2) |>.map (·.1)

def flagsOf (library : Library) (info : ConstantInfo) : Array String :=
  let env := library.env
  let all := #[info] ++ (library.partsOf info.name).filterMap env.find?
  holding #[("private", isPrivateName info.name), ("hygienic", info.name.hasMacroScopes),
    ("unsafe", info.isUnsafe), ("partial", all.any (isPartial env)),
    ("noncomputable", isNoncomputable env info.name), ("extern", all.any (isExtern env ·.name)),
    ("deprecated", Linter.isDeprecated env info.name),
    ("implemented_by", all.any fun part => (Compiler.getImplementedBy? env part.name).isSome)]

/-- One module, as it is being read. -/
structure Reader extends Grammar where
  fileMap : FileMap
  placement : Placement
  passages : Array Passage
  project : Project
  /-- With the module's `local` ones. -/
  coercions : Coercions
  /-- Its `csimp` lemmas. -/
  replacements : Array Name
  memo : IO.Ref Memo
  openings : IO.Ref Openings

def Reader.spanOf (reader : Reader) (range : DeclarationRange) : Span :=
  ((reader.fileMap.ofPosition range.pos).byteIdx, (reader.fileMap.ofPosition range.endPos).byteIdx)

/-- The innermost passage that holds a constant's name. -/
def Reader.passageOf? (reader : Reader) (name : Name) : Option Passage := do
  let selection := reader.spanOf (← reader.placement.byName[name]?).ranges.selectionRange
  reader.passages.findRev? (·.span.encloses selection)

/-- Whether a passage reads as the text of this constant, and not of another that gave rise to it. -/
def Reader.claims (reader : Reader) (passage : Passage) (placed : Placed) : Bool :=
  let selection := reader.spanOf placed.ranges.selectionRange
  let name := writtenName placed.info.name
  if passage.keyword.isSome then
    passage.nameAt == selection.1 && passage.name.all fun written =>
      name == if written.getRoot == `_root_ then written.replacePrefix `_root_ .anonymous
        else passage.scope.namespace ++ written
  else
    let text := String.Pos.Raw.extract reader.fileMap.source ⟨selection.1⟩ ⟨selection.2⟩
    let written := text.toName.replacePrefix `_root_ .anonymous
    isNotation placed.info || (!written.isAnonymous && written.isSuffixOf name)
      || (placed.info.name.hasMacroScopes && (`Lean).isPrefixOf passage.kind && passage.span == selection)

/-- How many binders a passage leaves unwritten, and the names that Lean bound automatically. -/
def Passage.binders (passage : Passage) (env : Environment) (info : ConstantInfo) : Nat × Array Name :=
  let { signature, scope, members, .. } := passage
  let declared := scope.variables.flatMap (·.names)
  let automatic := signature.autoBound info.type declared (scope.variables.flatMap (·.mentioned))
  let inMembers := match info with
    | .inductInfo type => autoBoundInMembers env type members (declared ++ automatic ++ signature.written.map (·.name))
    | _ => #[]
  ((signature.unwritten info.type declared).length, (automatic ++ inMembers).toList.eraseDups.toArray)

/-- The notation that a passage is written in, by site. A coercion is notation with no symbol. -/
def Reader.notationOf (reader : Reader) (info : ConstantInfo) (passage : Passage) (isProof : Bool) :
    Array (Name × Nat) :=
  let binders := (leadingBinders info.type).map (·.1)
  let variables := passage.scope.variables.filter fun binder =>
    binder.names.isEmpty || binder.names.any binders.contains
  let hasLapsed (rule : Name) := (reader.passageOf? rule).any fun command =>
    command.isLocal && command.span != passage.span && !passage.scope.commands.contains command.span
  let behind (site : Nat) (kinds : Array Name) :=
    kinds.flatMap (reader.behind · (reader.fileMap.toPosition ⟨passage.span.1⟩)) |>.filter (!hasLapsed ·) |>.map (·, site)
  let env := reader.library.env
  let attached := passage.scope.interpreters.flatMap fun name =>
    ((passage.scope.spaces .anonymous).map (· ++ name)).toArray.flatMap fun meaning =>
      #[meaning, mkPrivateNameCore (reader.library.moduleAt reader.module) meaning].filter (env.find? · |>.any isInterpreter)
  let parts := (reader.library.partsOf info.name).filterMap env.find?
  let terms := #[info.type] ++ if isProof then #[] else #[valueOf info] ++ parts.flatMap fun part =>
    if part matches .thmInfo _ then #[] else #[part.type, valueOf part]
  let coercions := reader.coercionsIn reader.coercions terms passage.words (reader.fileMap.toPosition ⟨passage.span.1⟩)
  ((attached.filter reader.sees).filterMap reader.library.ownerOf? ++ coercions).map (·, Site.notation)
    ++ behind Site.notation (#[anyKind] ++ passage.headerKinds ++ variables.flatMap (·.kinds))
    ++ behind (if isProof then Site.proofNotation else Site.notation) passage.valueKinds
    ++ behind Site.proofNotation passage.sideKinds

/-- What a notation, macro or elaborator expands to. It names these only inside quotations. -/
def Reader.expansionOf (reader : Reader) (info : ConstantInfo) : Array (Name × Nat) := Id.run do
  let library := reader.library
  let isRule (info : ConstantInfo) := isSyntaxRule info.name || (constantsIn #[valueOf info]).contains ``Syntax.Preresolved.decl
  let all := (#[info.name] ++ library.partsOf info.name).filterMap library.env.find?
  let mut found := #[]
  for rule in all.filter fun part => part matches .defnInfo _ && isRule part do
    if rule.type.isConstOf ``PrettyPrinter.Unexpander then continue
    -- Rules added later in the module apply too, when the notation is finally used.
    for kind in quotedNames (valueOf rule) do
      found := found ++ (reader.behind kind ⟨reader.fileMap.positions.size + 1, 0⟩).map (·, Site.notation)
    for name in mentionedConstants library.env (valueOf rule) do
      let isLemma := library.env.find? name matches some (.thmInfo _)
      found := found ++ (library.ownerOf? name).toArray.map (·, if isLemma then Site.proofNotation else Site.notation)
  return found

/-- What an instance is of, and on. None if it is on any type that meets its hypotheses. -/
def conclusionOf (library : Library) (info : ConstantInfo) : Option (Array Name) :=
  let conclusion := info.type.getForallBody
  if conclusion.getAppArgs.any (·.getAppFn.isBVar) then none
  else some ((constantsIn #[conclusion]).filterMap library.ownerOf?)

def attempt (what : String) (action : MetaM α) : MetaM (Except String α) :=
  tryCatchRuntimeEx (.ok <$> withCurrHeartbeats action) fun error => do
    return .error s!"{what}: {((← error.toMessageData.toString).splitOn "\n").headD ""}"

def Reader.read (reader : Reader) (info : ConstantInfo) (passage? : Option Passage) (isWritten isUnchecked : Bool) :
    MetaM Declaration := do
  let library := reader.library
  let content ← contentOf library reader.project.subsingletons reader.memo info
  let isProof := (← attempt "" (isProp info.type)) matches .ok true
  let own := passage?.filter fun _ => isWritten
  let mut kind := library.kindOf info
  if let some keyword := own.bind (·.keyword) then
    if kind != "notation" && !(kind == "instance" && keyword != "theorem") && keyword != "structure" then
      kind := if keyword == "coinductive" then "inductive" else keyword
  let isMacroMade := own.any fun passage => passage.keyword.isNone && !(`Lean).isPrefixOf passage.kind
  let statement ← attempt "its statement could not be printed" (printSignature reader.openings info.name)
  let needsElaborated := !isProof && kind != "notation" && (own.isNone || isMacroMade)
  let elaborated ← if !needsElaborated then pure (.ok none) else
    attempt "its value could not be printed" (some <$> printWhole library kind info)
  let mut uses := content.sites
  let written := (passage?.filter fun passage => isWritten || passage.keyword.isNone).elim #[]
    (reader.notationOf info · isProof)
  let expansion := if info matches .defnInfo _ || info matches .opaqueInfo _ then reader.expansionOf info else #[]
  for (name, site) in written ++ expansion do uses := uses.alter name (·.getD 0 ||| site)
  let (unwritten, autoBound) := own.elim (0, #[]) (·.binders library.env info)
  let meant := content.sites.toArray.filter (·.2 &&& (Site.statement ||| Site.body) != 0) |>.map (·.1) |>.qsort Name.lt
  let isClassValued := kind != "instance" && !isProof && (← attempt "" (isClass? info.type)) matches .ok (some _)
  return {
    unwritten, autoBound, lent := content.lent, inValue := content.inValue
    shadows := own.elim #[] fun passage => reader.shadows info.name passage.scope passage.names meant
    about := if isClassValued || kind == "instance" then conclusionOf library info else none
    takeovers := if kind != "notation" && !isInterpreter info then #[] else
      reader.takeovers reader.project.tables.parsers reader.project.builtinSymbols info
    name := info.name, kind, uses := uses.erase info.name
    flags := flagsOf library info ++ holding #[("proof", isProof), ("holds_proof", !isProof && content.holdsProof),
      ("class_valued", isClassValued), ("skips_kernel", isUnchecked),
      ("tactic", (kind == "notation" || isInterpreter info) && reader.isTactic reader.project.tables.parsers info),
      ("interprets", kind != "notation" && isInterpreter info), ("csimp", reader.replacements.contains info.name)]
    statement := statement.toOption.getD ""
    elaborated := elaborated.toOption.join
    doc := ← docstringOf library.env info.name
    line := reader.placement.byName[info.name]?.map (·.ranges.selectionRange.pos.line)
    span := own.map (·.span), value := own.bind (·.value), decreasing := own.elim #[] (·.decreasing)
    «namespace» := own.elim "" fun passage => if passage.scope.namespace.isAnonymous then "" else passage.scope.namespace.toString
    context := own.elim #[] (·.scope.commands)
    names := content.names, shape := "\n".intercalate content.shape.toList
    gaps := #[statement.map fun _ => (), elaborated.map fun _ => ()].filterMap fun
      | .error cause => some cause
      | .ok _ => none }

/-- Members of a `mutual` block rest on each other. -/
def tieBlocks (declarations : Array Declaration) (blockOf : Name → Option Nat) : Array Declaration :=
  let blocks := declarations.map (·.name) |>.filter (blockOf · |>.isSome) |>.groupByKey blockOf
  declarations.map fun declaration =>
    let members := (blocks.getD (blockOf declaration.name) #[]).filter (· != declaration.name)
    { declaration with uses := members.foldl (·.alter · (·.getD 0 ||| Site.body)) declaration.uses }

def Reader.readAll (reader : Reader) (name : Name) (options : Options) : IO Reading := do
  let library := reader.library
  let env := library.env
  let constants := env.header.moduleData[reader.module]!.constants
  let unplaced := constants.filter (!reader.placement.byName.contains ·.name) |>.qsort (Name.lt ·.name ·.name)
  let (own, folded) := (reader.placement.placed.map (·.info) ++ unplaced).partition (library.role ·.name == .declaration)
  let passages := own.foldl (init := ({} : Std.HashMap Name Passage)) fun table info =>
    (reader.passageOf? info.name).elim table (table.insert info.name)
  let claimants := own.map (·.name) |>.filter (fun name =>
    passages[name]?.any (reader.claims · reader.placement.byName[name]!)) |>.groupByKey (passages[·]!.span)
  let unchecked := reader.unchecked options reader.passages fun passage => passages.any fun _ inner => passage.span.encloses inner.span
  let runsUnchecked := reader.passages.any fun passage => passage.keyword.isNone && unchecked.contains passage.span
  let readEach : MetaM _ := own.mapM fun info => withCurrHeartbeats do
    let passage? := passages[info.name]?
    let isWritten := passage?.any (claimants[·.span]? == some #[info.name])
    let isUnchecked := passage?.elim (!unchecked.isEmpty) fun passage => unchecked.any (·.encloses passage.span)
    reader.read info passage? isWritten isUnchecked
  let context := { fileName := name.toString, fileMap := default, options := printOptions, maxRecDepth := 4096 }
  -- The printer would ask of each suffix of each name whether it is reserved for some equation.
  let declarations ← readEach.run'.toIO' context { env := reservedNamePredicatesExt.setState env #[] }
  return {
    library, runsUnchecked
    declarations := tieBlocks declarations fun name => passages[name]?.bind (·.block)
    folded := folded.filterMap fun info =>
      if (writtenName info.name).isInternal then none else (library.ownerOf? info.name).map (info.name, ·)
    docs := ← moduleDocs env name }

/-- Fails with the parser's message if the text needs elaborating to be parsed. -/
def Project.read (project : Project) (name : Name) (file : System.FilePath) (options : Options)
    (given : Option (Array Passage)) : IO (Except String Reading) := do
  let some index := project.env.getModuleIdx? name | throw (.userError s!"{name} is not imported")
  let module := index.toNat
  let input := Parser.mkInputContext (← IO.FS.readFile file) name.toString
  let placement := (project.placements[module]?.map (·.get)).getD {}
  let visible := visibleModules project.env module
  let env ← project.tables.narrowParser project.env visible
  let passages ← match given with
    | some passages => pure passages
    | none =>
      match ← parseModule (env.setMainModule name) input options placement project.tables.parsers[module]! with
      | .ok passages => pure passages
      | .error message => return .error message
  let env ← project.tables.narrowPrinter (project.tables.parsers[module]!.foldl addParserEntry env) (visible.push module)
  let reader : Reader := {
    library := { project.toLibrary with env }, rules := project.rules.withLocal module placement
    module, visible := .ofArray visible, fileMap := input.fileMap, placement, passages
    coercions := placement.placed.foldl (init := project.coercions) fun table { info, .. } =>
      if placement.instances.contains info.name then table else table.add info
    replacements := Compiler.CSimp.ext.ext.getModuleEntries project.env module |>.map fun
      | .global entry | .scoped _ entry => entry.thmName
    project, memo := ← IO.mkRef {}, openings := ← IO.mkRef {} }
  .ok <$> reader.readAll name options

/-- Printed with none of the libraries' notation, so no project can choose how it looks. -/
def Project.plainForms (project : Project) (module : Name) (wanted : Array (String × String)) :
    IO (Array (String × String)) := do
  let some index := project.env.getModuleIdx? module | throw (.userError s!"{module} is not imported")
  let env ← project.tables.narrowPrinter (← project.tables.narrowParser project.env #[]) #[]
  let library := { project.toLibrary with env }
  let keywords := Std.HashMap.ofList wanted.toList
  env.header.moduleData[index.toNat]!.constants.filterMapM fun info => do
    let some keyword := keywords[info.name.toString]? | return none
    let context := { fileName := "", fileMap := default, options := plainOptions, maxRecDepth := 4096 }
    let text ← (attempt "" (printWhole library keyword info)).run'.toIO' context { env }
    return some (info.name.toString, text.toOption.getD "")

end Proofpress
