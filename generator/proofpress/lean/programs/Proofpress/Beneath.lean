import Proofpress.Read

/-! The definitions that lie beneath some constants of a library, without their proofs. -/

open Lean

namespace Proofpress

/-- Two libraries may declare the same name. -/
def Library.keyOf (library : Library) (name : Name) : String := s!"{name}@{library.moduleOf name}"

def Project.definition (project : Project) (memo : IO.Ref Memo) (info : ConstantInfo) : MetaM (Json × Array Name) := do
  let library := project.toLibrary
  let content ← contentOf library project.subsingletons memo info (withProofs := false)
  let range := (library.placementOf info.name).byName[info.name]?.map (·.ranges.range)
  return (Json.mkObj [("key", library.keyOf info.name), ("name", (writtenName info.name).toString),
    ("module", (library.moduleOf info.name).toString), ("kind", library.kindOf info),
    ("shape", "\n".intercalate content.shape.toList), ("names", toJson (content.names.map library.keyOf)),
    ("lines", toJson (range.map fun range => (range.pos.line, range.endPos.line)))], content.names)

/-- The constants that a module declares under some spellings. A private name cannot be parsed back. -/
def Library.spelt (library : Library) (module : Name) (spellings : Array String) : Array Name :=
  let wanted := Std.HashSet.ofArray spellings
  (library.env.getModuleIdx? module).elim #[] fun index =>
    library.env.header.moduleData[index.toNat]!.constNames.filter (wanted.contains ·.toString)

/-- All that the roots reach by statements and bodies, short of the keys that are known. -/
def Project.beneath (project : Project) (roots : Array Name) (known : Array String) : IO (Array Json) := do
  let mut seen := Std.HashSet.ofArray known
  let mut found := #[]
  let mut reached := roots
  repeat
    let mut shares : Array (Array ConstantInfo) := .replicate 16 #[]
    for name in reached do
      if seen.contains (project.keyOf name) then continue
      seen := seen.insert (project.keyOf name)
      shares := shares.modify (seen.size % shares.size) (· ++ (project.env.find? name).toArray)
    if shares.all (·.isEmpty) then break
    let tasks ← shares.mapM fun share => IO.asTask do
      (share.mapM (project.definition (← IO.mkRef {}))).run'.toIO'
        { fileName := "", fileMap := default, maxRecDepth := 4096, maxHeartbeats := 0 } { env := project.env }
    let described ← tasks.flatMapM fun task => do IO.ofExcept (← IO.wait task)
    found := found ++ described.map (·.1)
    reached := described.flatMap (·.2)
  return found

/-- Whether a name is still there to be used. -/
def Library.offers (library : Library) (name : String) : Bool :=
  library.env.contains name.toName && !Linter.isDeprecated library.env name.toName

end Proofpress
