import Proofpress.Signatures

/-! Generated declarations and documentation as text. -/

open Lean Meta

namespace Proofpress

/-- Nothing but proofs may be left out, however large the term. -/
def printOptions : Options :=
  Options.empty
    |>.setBool `pp.proofs false
    |>.setBool `pp.deepTerms true
    |>.set `pp.maxSteps (10 ^ 9 : Nat)
    |>.setBool `pp.funBinderTypes true
    |>.set `format.width (90 : Nat)
    |>.set `maxRecDepth (4096 : Nat)

/-- For a printer that knows no library's notation: no dots either, and every number with its type. -/
def plainOptions : Options :=
  printOptions |>.setBool `pp.fieldNotation false |>.setBool `pp.numericTypes true |>.set `format.width (76 : Nat)

/-- A recursive definition is shown as it was before Lean compiled its recursion away. -/
def readableValue (env : Environment) (info : ConstantInfo) : Option Expr :=
  let unsafeVersion := Compiler.mkUnsafeRecName info.name
  let written := (env.find? unsafeVersion).bind (·.value?) |>.map fun value => value.replace fun
    | .const name levels => (Compiler.isUnsafeRecName? name).map (.const · levels)
    | _ => none
  (Elab.Structural.eqnInfoExt.find? env info.name).map (·.value)
    <|> (Elab.WF.eqnInfoExt.find? env info.name).map (·.value)
    <|> written <|> info.value? (allowOpaque := true)

/-- A wrapper that Lean put around a value stands for the value. -/
def unfoldHelpers (library : Library) (value : Expr) : MetaM Expr :=
  Core.transform value fun term => do
    let .const name levels := term.getAppFn | return .continue
    unless library.role name == .helper && !isMatcherCore library.env name
      && !isAuxRecursor library.env name && !isCasesOnLike library.env name do return .continue
    let info@(.defnInfo definition) ← getConstInfo name | return .continue
    if definition.safety != .safe then return .continue
    return .visit ((info.instantiateValueLevelParams! levels).beta term.getAppArgs)

/-- A constant as Lean elaborated it, in the form of a declaration. -/
def printElaborated (library : Library) (keyword : String) (info : ConstantInfo) : MetaM String := do
  let openings ← IO.mkRef {}
  let (signature, arity) ← signatureWithArity openings info.name
  let heading := s!"{keyword} {signature}"
  if let .inductInfo type := info then
    let constructors ← type.ctors.mapM fun name => return s!"\n  | {(← printSignature openings name).replace "\n" "\n    "}"
    return (if keyword == "class" then "class " else "") ++ s!"inductive {signature} where"
      ++ String.join constructors
  let some value := readableValue library.env info | return heading
  if ← isProp info.type then return s!"{heading} := ⋯"
  forallBoundedTelescope info.type arity fun binders _ => do
    let body ← ppExpr (← unfoldHelpers library (value.beta binders))
    return heading ++ (Format.nest 2 (" :=\n" ++ body)).pretty (← lineWidth)

/-- With the helpers that are part of it, first. -/
def printWhole (library : Library) (keyword : String) (info : ConstantInfo) : MetaM String := do
  let parts := (library.partsOf info.name).filterMap library.env.find? |>.filter fun part =>
    (typeOfMember? library.env part).isNone && !(part matches .thmInfo _)
  let texts ← parts.mapM (printElaborated library "def")
  return "\n\n".intercalate (texts.push (← printElaborated library keyword info)).toList

def docstringOf (env : Environment) (name : Name) : IO (Option String) := do
  (← findSimpleDocString? env name (includeBuiltin := false)).mapM (rewriteManualLinks ·)

/-- Each `/-! … -/` of a module as Markdown, with its line. -/
def moduleDocs (env : Environment) (module : Name) : IO (Array (Nat × String)) := do
  let plain := ((getModuleDoc? env module).getD #[]).map fun doc => (doc.declarationRange.pos.line, doc.doc)
  let verso ← ((getVersoModuleDoc? env module).getD #[]).mapM fun snippet => do
    let markdown := Doc.MarkdownM.run' (Doc.ToMarkdown.toMarkdown snippet)
    -- It was pure before Lean 4.33.
    let text ← (by first | exact Doc.runMarkdown env markdown | exact pure markdown : IO String)
    return (snippet.declarationRange.pos.line, text)
  (plain ++ verso).mapM fun (line, text) => return (line, ← rewriteManualLinks text)

end Proofpress
