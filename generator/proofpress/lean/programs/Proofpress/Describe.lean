import Proofpress.Axioms
import Proofpress.Read

/-! A reading as JSON. `readings.py` names the fields, which are given here in their order. -/

open Lean

namespace Proofpress

/-- What is said of a declaration by every reading that refers to it. -/
structure Target where
  fields : Array Json
  axioms : Array Name
  deriving Inhabited

/-- Kept from one reading to the next. -/
structure Catalogue where
  closure : AxiomClosure := {}
  targets : Std.HashMap Name Target := {}

def Catalogue.extend (catalogue : Catalogue) (reading : Reading) (names : Array Name) : IO Catalogue := do
  let library := reading.library
  let ⟨closure, targets⟩ := catalogue
  let wholes := names.filter (!targets.contains ·) |>.map fun name =>
    (name, #[name] ++ library.partsOf name ++ Content.defaultsOf library.env name)
  let walked := reading.declarations.filterMap fun this => this.inValue.map (this.name, ·)
  let closure := closure.extend library.env (wholes.flatMap (·.2)) (.ofArray walked)
  let targets ← wholes.foldlM (init := targets) fun targets (name, whole) => do
    let some info := library.env.find? name | throw (.userError s!"unknown constant {name}")
    let fields := #[toString (library.moduleOf name), toString name, toString (writtenName name), library.kindOf info]
    return targets.insert name { fields := fields.map .str, axioms := closure.of whole }
  return { closure, targets }

/-- An axiom is reviewed even where its module is not read. -/
def Project.axiomFields (project : Project) (library : Library) (info : ConstantInfo) : MetaM (Array Json) := do
  let content ← contentOf library project.subsingletons (← IO.mkRef {}) info
  let statement ← attempt "" (printSignature (← IO.mkRef {}) info.name)
  return #[statement.toOption.getD "", "\n".intercalate content.shape.toList,
    toJson (content.names.map (writtenName · |>.toString))]

def Declaration.fields (this : Declaration) (library : Library) (number : Name → Nat) : Array Json := #[
  number this.name, this.kind, toJson this.flags, this.statement, toJson this.elaborated, toJson this.doc,
  toJson this.line, toJson this.span, toJson this.value, toJson this.decreasing, this.namespace, toJson this.context,
  toJson (this.uses.keysArray.map number), toJson this.uses.valuesArray, toJson (this.names.map number),
  this.shape, toJson this.gaps, this.unwritten, toJson this.autoBound,
  toJson (this.shadows.map fun (name, hidden) => (number name, hidden, library.moduleOf hidden)),
  toJson this.takeovers, toJson (this.about.map (·.filter this.uses.contains |>.map number)),
  toJson (this.lent.toList.map fun name => (library.moduleOf name, library.ownerOf? name)).eraseDups]

/-- Declarations are written as numbers into `targets`, which also describes those of other modules. -/
def Reading.describe (reading : Reading) (project : Project) (catalogue : Catalogue) : IO (Json × Catalogue) := do
  let library := reading.library
  let referred := reading.declarations.foldl (init := Std.HashSet.ofArray (reading.folded.map (·.2)))
    fun referred this => this.uses.fold (fun referred name _ => referred.insert name) (referred.insert this.name)
  let catalogue ← catalogue.extend reading referred.toArray
  let axioms := Std.HashSet.ofArray (referred.toArray.flatMap (catalogue.targets[·]!.axioms))
  let catalogue ← catalogue.extend reading axioms.toArray
  let names := (referred.union axioms).toArray.qsort Name.quickLt
  let numbers := Std.HashMap.ofList names.zipIdx.toList
  let number (name : Name) := numbers.getD name 0
  let targets ← names.mapM fun name => do
    let target := catalogue.targets[name]!
    let fields := target.fields.push (toJson (target.axioms.map number))
    let some info@(.axiomInfo _) := library.env.find? name | return fields
    let context := { fileName := "", fileMap := default, options := printOptions }
    return fields ++ (← (project.axiomFields library info).run'.toIO' context { env := library.env })
  let folded := reading.folded.map fun (name, owner) => #[toJson (toString name), toString (writtenName name), number owner]
  return (Json.mkObj [("targets", toJson targets), ("folded", toJson folded),
    ("declarations", toJson (reading.declarations.map (·.fields library number))),
    ("docs", toJson reading.docs), ("runs_unchecked", reading.runsUnchecked)], catalogue)

end Proofpress
