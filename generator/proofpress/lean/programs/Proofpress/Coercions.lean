import Proofpress.Notation

/-!
Lean unfolds a coercion where it inserts it, so no term refers to its instance. An instance is taken to
be used where its function occurs in a declaration whose text does not name that function.
-/

open Lean

namespace Proofpress

structure Coercion where
  instance_ : Name
  /-- What it converts to, in which each bound variable stands for anything. -/
  pattern : Expr

/-- By the constant at the head of their patterns. -/
abbrev Coercions := Std.HashMap Name (Array Coercion)

def coercionClasses := [``Coe, ``CoeOut, ``CoeTail, ``CoeHead, ``CoeDep, ``CoeFun, ``CoeSort, ``CoeTC, ``CoeOTC, ``CoeHTC, ``CoeHTCT, ``CoeT]

partial def underLambdas (term : Expr) : Expr :=
  match term.consumeMData with
  | .lam _ _ body _ => underLambdas body
  | other => other

def Coercions.add (table : Coercions) (info : ConstantInfo) : Coercions := Id.run do
  unless coercionClasses.any info.type.getForallBody.isAppOf do return table
  let value := underLambdas (valueOf info)
  let pattern := underLambdas (if value.isApp then value.appArg! else value)
  let .const head _ := pattern.getAppFn | return table
  return table.alter head fun known => (known.getD #[]).push { instance_ := info.name, pattern }

def Coercions.ofEnvironment (env : Environment) : Coercions := Id.run do
  let mut table := {}
  for module in [:env.header.moduleData.size] do
    for entry in Meta.instanceExtension.ext.getModuleEntries env module do
      let entry := match entry with | .global entry | .scoped _ entry => entry
      if entry.keys[0]?.any fun | .const name _ => coercionClasses.contains name | _ => false then
        table := (entry.globalName?.bind env.find?).elim table (Coercions.add table)
  return table

partial def fits (pattern term : Expr) : Bool :=
  match pattern.consumeMData, term.consumeMData with
  | .app function argument, .app function' argument' => fits function function' && fits argument argument'
  | .const name _, .const name' _ => name == name'
  | .lit literal, .lit literal' => literal == literal'
  | .app .., _ | .const .., _ | .lit _, _ => false
  | _, _ => true

/-- `terms` are a declaration's, and `words` the components of the names in its text. -/
def Grammar.coercionsIn (grammar : Grammar) (table : Coercions) (terms : Array Expr) (words : Array Name)
    (position : Position) : Array Name :=
  let library := grammar.library
  let precedes (name : Name) := library.moduleOf name != library.moduleAt grammar.module
    || (library.placementOf name).byName[name]?.all (·.ranges.range.endPos.lt position)
  let used := constantsIn terms
  let unnamed := used.filter fun head => table.contains head && !words.contains (.mkSimple (lastComponent head))
  (unnamed.flatMap (table.getD · #[])).filterMap fun { instance_, pattern } => do
    guard (grammar.sees instance_ && precedes instance_ && terms.any (·.find? (fits pattern) |>.isSome))
    library.ownerOf? instance_

end Proofpress
