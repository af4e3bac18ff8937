import Proofpress.Roles

/-! Which declarations give a kind of syntax its meaning: its parser, its macros, its elaborators. -/

open Lean

namespace Proofpress

/-- The names that a term spells out as `Name` values, such as those in a quotation. -/
def quotedNames (term : Expr) : Array Name := runST fun σ => do
  let found ← ST.mkRef (σ := σ) (#[] : Array Name)
  term.forEach' (ω := σ) (m := ST σ) fun inner => do
    let some name := literal? inner | return true
    found.modify (·.push name)
    return false
  found.get
where literal? : Expr → Option Name
  | .app (.app (.const ``Name.str _) parent) (.lit (.strVal last))
  | .app (.app (.const ``Name.mkStr _) parent) (.lit (.strVal last)) => (literal? parent).map (.str · last)
  | .app (.app (.const ``Name.num _) parent) last | .app (.app (.const ``Name.mkNum _) parent) last =>
    return .num (← literal? parent) (← last.nat? <|> last.rawNatLit?)
  | term => term.name?

def valueOf (info : ConstantInfo) : Expr := (info.value? (allowOpaque := true)).getD info.type

structure Rule where
  constant : Name
  module : Nat

abbrev Rules := Std.HashMap Name (Array Rule)

def Rules.add (rules : Rules) (kind : Name) (rule : Rule) : Rules :=
  rules.alter kind fun known => (known.getD #[]).push rule

def Rules.ofEnvironment (env : Environment) : Rules := Id.run do
  let mut rules := {}
  for module in [:env.header.moduleData.size] do
    let entriesOf {γ} (table : KeyedDeclsAttribute γ) := table.ext.ext.getModuleEntries env module
    for entry in entriesOf Elab.macroAttribute ++ entriesOf Elab.Term.termElabAttribute
        ++ entriesOf Elab.Command.commandElabAttribute ++ entriesOf Elab.Tactic.tacticElabAttribute
        ++ entriesOf Elab.Do.doElemElabAttribute do
      let entry := match entry with | .global entry | .scoped _ entry => entry
      rules := Rules.add rules entry.key { constant := entry.declName, module }
  return rules

def isInterpreter (info : ConstantInfo) : Bool :=
  [``Macro, ``Elab.Term.TermElab, ``Elab.Command.CommandElab, ``Elab.Tactic.Tactic, ``Elab.Do.DoElab].any info.type.isConstOf

/-- Every text is taken to hold it. -/
def anyKind : Name := .anonymous

/-- A `local` rule leaves no entry. Its kind is the first that its code tests for, if its name agrees. -/
def Rules.withLocal (rules : Rules) (module : Nat) (placement : Placement) : Rules :=
  let registered := rules.fold (init := ({} : NameSet)) fun names _ listed =>
    listed.foldl (fun names rule => if rule.module == module then names.insert rule.constant else names) names
  placement.placed.foldl (init := rules) fun rules { info, .. } => Id.run do
    unless isInterpreter info && isSyntaxRule info.name && !registered.contains info.name do return rules
    let tested := (valueOf info).find? (·.isAppOfArity ``Syntax.isOfKind 2) |>.bind fun test => (quotedNames test.appArg!)[0]?
    let isNamed (kind : Name) := (lastComponent info.name).contains s!"Rules_{(kind.toString false).replace "." "_"}_"
    return Rules.add rules ((tested.filter isNamed).getD anyKind) { constant := info.name, module }

/-- What one module's notation can mean. -/
structure Grammar where
  library : Library
  rules : Rules
  module : Nat
  visible : Std.HashSet Nat

def Grammar.sees (grammar : Grammar) (name : Name) : Bool :=
  (grammar.library.env.getModuleIdxFor? name).any fun (index : ModuleIdx) =>
    index.toNat == grammar.module || grammar.visible.contains index

/-- The declarations behind a kind of syntax, as it is used at a position of the module. -/
def Grammar.behind (grammar : Grammar) (kind : Name) (position : Position) : Array Name :=
  let library := grammar.library
  let inForce (rule : Rule) :=
    if rule.module != grammar.module then grammar.visible.contains rule.module
    else (library.placementOf rule.constant).byName[rule.constant]?.all (·.ranges.range.pos.lt position)
  let rules := (grammar.rules.getD kind #[]).filter inForce |>.map (·.constant)
  let isParser := grammar.sees kind && (library.env.find? kind).any fun info =>
    isSyntaxDescription info || [``Parser.Parser, ``Parser.TrailingParser].any info.type.isConstOf
  (if isParser then #[kind] ++ rules else rules).filterMap library.ownerOf?

/-- The constants that a notation's quotations name. -/
def mentionedConstants (env : Environment) (value : Expr) : Array Name := runST fun σ => do
  let found ← ST.mkRef (σ := σ) (#[] : Array Name)
  value.forEach (ω := σ) (m := ST σ) fun inner => do
    if inner.isAppOfArity ``Syntax.Preresolved.decl 2 then
      found.modify (· ++ (quotedNames inner.appFn!.appArg!).filter env.contains)
  found.get

end Proofpress
