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
  number : Nat := 0
  context : LocalContext := {}
  instances : LocalInstances := #[]
  binders : Array Expr := #[]
  /-- Those of their names that hide a constant or a namespace, which is then printed differently. -/
  hiders : List Name := []
  printed : Format := .nil

/-- The binders within one pair of brackets. -/
structure Group where
  locals : Array LocalDecl
  instances : LocalInstances
  hiders : List Name
  printed : Format

/-- What one signature leaves for the next. It holds within one run of `MetaM`. -/
structure Openings where
  /-- By the number of a shorter one, and the group after that. -/
  longer : Std.HashMap (Nat × ExprStructEq) Opening := {}
  /-- A group is the same after any opening that gives it the same locals to refer to. -/
  groups : Std.HashMap (List Name × ExprStructEq) (Option Group) := {}

def lineWidth : CoreM Nat := return (← getOptions).get `format.width 90

/-- The binders that share the first brackets, as a type of their own, and what follows them. None if
what follows decides how they are printed. -/
def firstGroup? : Expr → Option (Expr × Expr)
  | .forallE name type body info => do
    let alone (name : Name) := (.forallE name type (.sort .zero) info, body)
    if info.isInstImplicit then
      return alone (if name.hasMacroScopes then addMacroScope `opening name.eraseMacroScopes 0 else name)
    guard !name.hasMacroScopes
    unless body.isForall && body.binderInfo == info && body.bindingDomain! == type.liftLooseBVars 0 1 do
      return alone name
    let (others, rest) ← firstGroup? body
    return (.forallE name type others info, rest)
  | _ => none

def declSigOf (type : Expr) : MetaM Syntax := do
  let delab := Delaborator.delabForallParamsWithSignature fun groups type => `(Command.declSig| $groups* : $type)
  return (sanitizeSyntax (← delabCore type (delab := delab)).1).run' { options := ← getOptions }

/-- Without the group that `format` puts around it. -/
def formatPart (parenthesizer : Parenthesizer) (formatter : Formatter) (stx : Syntax) : CoreM Format := do
  match ← PrettyPrinter.format formatter (← parenthesize parenthesizer stx) with
  | .group inner _ | inner => return inner

/-- None if it shows an inaccessible name, since those are numbered through a whole signature. -/
def Opening.group? (opening : Opening) (type : Expr) : MetaM (Option Group) :=
  withLCtx opening.context opening.instances do
    let printed ← formatPart Term.bracketedBinder.parenthesizer Term.bracketedBinder.formatter (← declSigOf type)[0][0]
    if printed.pretty.contains '✝' then return none
    forallTelescope type fun binders _ => do
      let locals ← binders.mapM fun binder => do
        let entry ← binder.fvarId!.getDecl
        if entry.userName.hasMacroScopes then entry.setUserName <$> mkFreshUserName entry.userName else pure entry
      let hiders ← (locals.map (·.userName)).toList.filterM fun name =>
        return (← getEnv).isNamespace name || !(← resolveGlobalName name).isEmpty
      return some { locals, hiders, printed, instances := (← getLocalInstances).drop opening.instances.size }

def Opening.extend? (opening : Opening) (known : IO.Ref Openings) (type : Expr) : OptionT MetaM Opening := do
  if let some longer := (← known.get).longer[(opening.number, ExprStructEq.mk type)]? then return longer
  let key := (opening.hiders, ExprStructEq.mk (type.instantiateRev opening.binders))
  let group ← OptionT.mk <| (← known.get).groups[key]?.getDM do
    let group ← opening.group? key.2.val
    known.modifyGet fun known => (group, { known with groups := known.groups.insert key group })
  guard (group.locals.all (!opening.context.contains ·.fvarId))
  known.modifyGet fun known =>
    let longer := {
      number := known.longer.size + 1, context := group.locals.foldl (·.addDecl ·) opening.context
      instances := opening.instances ++ group.instances, binders := opening.binders ++ group.locals.map (·.toExpr)
      hiders := group.hiders ++ opening.hiders, printed := opening.printed ++ .line ++ group.printed }
    (longer, { known with longer := known.longer.insert (opening.number, ⟨type⟩) longer })

/-- With the rest of the type. -/
partial def Opening.longest (opening : Opening) (known : IO.Ref Openings) (type : Expr) : MetaM (Opening × Expr) := do
  let some (group, rest) := firstGroup? type | return (opening, type)
  let some longer ← (opening.extend? known group).run | return (opening, type)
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
