import Proofpress.Binders
import Proofpress.Roles

/-!
Prints signatures as `#check` does. Most of a signature is binders that an earlier one in its module
opened with too, and those are printed only once.
-/

open Lean Meta Parser PrettyPrinter

namespace Proofpress

/-- Some leading binders, in scope and in print. -/
structure Opening where
  context : LocalContext := {}
  instances : LocalInstances := #[]
  binders : Array Expr := #[]
  printed : Format := .nil

/-- By the last binder before a group, and that group. They hold within one run of `MetaM`. -/
abbrev Openings := Std.HashMap (Option Expr × ExprStructEq) Opening

def lineWidth : CoreM Nat := return (← getOptions).get `format.width 90

/-- The binders that share the first brackets, as a type of their own, and what follows them. None if
what follows decides how they are printed. -/
def firstGroup? (depth : Nat) : Expr → Option (Expr × Expr)
  | .forallE name type body info => do
    let alone (name : Name) := (.forallE name type (.sort .zero) info, body)
    if info.isInstImplicit then
      return alone (if name.hasMacroScopes then addMacroScope `opening name.eraseMacroScopes depth else name)
    guard !name.hasMacroScopes
    unless body.isForall && body.binderInfo == info && body.bindingDomain! == type.liftLooseBVars 0 1 do
      return alone name
    let (others, rest) ← firstGroup? depth body
    return (.forallE name type others info, rest)
  | _ => none

def declSigOf (type : Expr) : MetaM Syntax := do
  let delab := Delaborator.delabForallParamsWithSignature fun groups type => `(Command.declSig| $groups* : $type)
  return (sanitizeSyntax (← delabCore type (delab := delab)).1).run' { options := ← getOptions }

/-- Without the group that `format` puts around it. -/
def formatPart (parenthesizer : Parenthesizer) (formatter : Formatter) (stx : Syntax) : CoreM Format := do
  match ← PrettyPrinter.format formatter (← parenthesize parenthesizer stx) with
  | .group inner _ | inner => return inner

/-- None if the group shows an inaccessible name, since those are numbered through a whole signature. -/
def Opening.extend? (opening : Opening) (group : Expr) : MetaM (Option Opening) :=
  withLCtx opening.context opening.instances do
    let group := group.instantiateRev opening.binders
    let printed ← formatPart Term.bracketedBinder.parenthesizer Term.bracketedBinder.formatter (← declSigOf group)[0][0]
    if printed.pretty.contains '✝' then return none
    forallTelescope group fun binders _ => return some {
      context := ← getLCtx, instances := ← getLocalInstances
      binders := opening.binders ++ binders, printed := opening.printed ++ .line ++ printed }

/-- With the rest of the type. -/
partial def Opening.longest (opening : Opening) (known : IO.Ref Openings) (type : Expr) : MetaM (Opening × Expr) := do
  let some (group, rest) := firstGroup? opening.binders.size type | return (opening, type)
  let key := (opening.binders.back?, ⟨group⟩)
  if let some longer := (← known.get)[key]? then return ← longer.longest known rest
  let some longer ← opening.extend? group | return (opening, type)
  known.modify (·.insert key longer)
  longer.longest known rest

/-- The name, binders and type, and how many binders those are. -/
def signatureWithArity (known : IO.Ref Openings) (name : Name) : MetaM (String × Nat) := do
  let type ← inferType (← mkConstWithLevelParams name)
  -- Lean prints a binder differently if an earlier one has its name.
  let names := (leadingBinders type).map (·.1) |>.filter (!·.hasMacroScopes)
  let (opening, rest) ← if names.Nodup then Opening.longest {} known type else pure ({}, type)
  let rest ← withLCtx opening.context opening.instances (declSigOf (rest.instantiateRev opening.binders))
  -- Private and hygienic names are printed as they were written.
  let whole := (← ppTerm (mkIdent (writtenName name))) ++ opening.printed
    ++ (← formatPart Command.declSig.parenthesizer Command.declSig.formatter rest)
  return ((Format.fill (.nest 2 whole)).pretty (← lineWidth), opening.binders.size + (rest[0].getArgs.flatMap bindersOf).size)

def printSignature (known : IO.Ref Openings) (name : Name) : MetaM String := Prod.fst <$> signatureWithArity known name

end Proofpress
