import Proofpress.Notation
import Proofpress.Passages
import Proofpress.Visibility

/-!
Names and symbols that had a meaning already. Each is given with the module of that meaning, since only
the caller knows which modules lie outside the project.
-/

open Lean Parser

namespace Proofpress

/-- For each constant that the text names in a way that fits another too: it, and the other. -/
def Grammar.shadows (grammar : Grammar) (declaration : Name) (scope : Scope) (names : Array Name)
    (used : Array Name) : Array (Name × Name) :=
  let env := grammar.library.env
  let isImported (name : Name) := (env.getModuleIdxFor? name).any fun (index : ModuleIdx) => grammar.visible.contains index
  let byEnding := used.groupByKey lastComponent
  let spaces := scope.spaces (writtenName declaration)
  names.flatMap fun name => Id.run do
    let some constants := byEnding[lastComponent name]? | return #[]
    let meanings := spaces.map (· ++ name)
    let aliases := meanings.flatMap (getAliases env · name.isAtomic)
    let isReachable (other : Name) := other == name || !(name.isAtomic && isProtected env other)
    -- Where the text means both, Lean has told them apart and neither is hidden.
    let isHidden (other : Name) := !used.contains other && !(env.find? other).any isSyntaxDescription
    let hidden := ((meanings.filter isImported).filter isReachable ++ aliases.filter isImported).filter isHidden
    let meant := constants.filter ((meanings ++ aliases).contains <| writtenName ·)
    return meant.flatMap fun constant => hidden.eraseDups.toArray.map (constant, ·)

partial def symbolsOf (description : Expr) : Array String :=
  if [``ParserDescr.symbol, ``ParserDescr.nonReservedSymbol, ``ParserDescr.unicodeSymbol].any description.isAppOf then
    description.getAppArgs.filterMap fun
      | .lit (.strVal text) => some text.trimAscii.toString
      | _ => none
  else description.getAppArgs.flatMap symbolsOf

/-- The first module that gives each symbol a meaning. Lean's built-in symbols are under `Lean`. -/
def symbolHome? (grammar : Grammar) (parsers : Entries ParserExtension.Entry) (builtin : TokenTable) (symbol : String) :
    Option Name :=
  let library := grammar.library
  let declares (module : Nat) := grammar.visible.contains module && parsers[module]!.any fun
    | .global (.token token) => token == symbol
    | _ => false
  if (builtin.find? symbol).isSome then some `Lean
  else ((List.range parsers.size).find? declares).map library.moduleAt <|> do
    let index ← library.env.getModuleIdxFor? symbol.toName
    guard (grammar.visible.contains index.toNat)
    library.moduleOf symbol.toName

/-- The kinds of syntax that a notation command has rules for. -/
def Grammar.interpreted (grammar : Grammar) (info : ConstantInfo) : Array Name :=
  let own := #[info.name] ++ grammar.library.partsOf info.name
  grammar.rules.toArray.filter (·.2.any (own.contains ·.constant)) |>.map (·.1) |>.qsort Name.lt

def Grammar.isTactic (grammar : Grammar) (parsers : Entries ParserExtension.Entry) (info : ConstantInfo) : Bool :=
  let kinds := if isSyntaxDescription info then #[info.name] else grammar.interpreted info
  !kinds.isEmpty && kinds.all fun kind => (grammar.library.env.getModuleIdxFor? kind).any fun (module : ModuleIdx) =>
    parsers[module.toNat]!.any fun
      | .global (.parser category name ..) | .scoped _ (.parser category name ..) => name == kind && category == `tactic
      | _ => false

/-- A notation takes over if all its symbols had a meaning, and a rule if it is for imported syntax. -/
def Grammar.takeovers (grammar : Grammar) (parsers : Entries ParserExtension.Entry) (builtin : TokenTable)
    (info : ConstantInfo) : Array (String × Name) := Id.run do
  let library := grammar.library
  if isSyntaxDescription info then
    let homes := (symbolsOf (valueOf info)).mapM fun symbol => (symbolHome? grammar parsers builtin symbol).map (symbol, ·)
    return homes.getD #[]
  return (grammar.interpreted info).map fun kind => Id.run do
    let some parser := library.env.find? kind | return (if kind == anyKind then "built-in syntax" else kind.toString, `Lean)
    let symbols := " ".intercalate (symbolsOf (valueOf parser)).toList
    return (if symbols.isEmpty then kind.toString else symbols, library.moduleOf kind)

end Proofpress
