import Proofpress.Beneath
import Proofpress.Describe
import Proofpress.Elaborate

/-!
Reads compiled modules. Requests are lines of JSON on standard input. Replies are lines of JSON on
standard output after a marker, since the code of a project may print there too.

The first line is a `Setup`. With `elaborate`, one reply follows. Otherwise the first reply says
whether the import worked, and each further line is a `Question`.
-/

open Lean System

namespace Proofpress

structure Job where
  name : Name
  file : FilePath
  options : Array (Name × String)
  /-- From an elaboration, for a text that could not be parsed without one. -/
  passages : Option (Array Passage) := none
  deriving FromJson

inductive Question where
  /-- There is a reply for each job. -/
  | read (jobs : Array Job)
  /-- Constants with their keywords, to be printed without notation. -/
  | plain (module : Name) (wanted : Array (String × String))
  /-- Constants by module. -/
  | beneath (roots : Array (Name × Array String)) (known : Array String)
  | offered (names : Array String)
  deriving FromJson

structure ElaborationJob extends Job where
  package : Option String
  quick : Bool
  stop : Option Nat
  deriving FromJson

structure Setup where
  sysroot : FilePath
  artifacts : Array (Name × ImportArtifacts)
  dynlibs : Array FilePath
  plugins : Array FilePath
  imports : Array Name
  /-- The modules whose `Fintype` and `Unique` are Mathlib's. -/
  mathlib : Array Name
  elaborate : Option ElaborationJob
  deriving FromJson

def reply (message : Json) : IO Unit := do
  let output ← IO.getStdout
  output.putStr s!"\n@proofpress {message.compress}\n"
  output.flush

def receive (α : Type) [FromJson α] : IO (Option α) := do
  let line ← (← IO.getStdin).getLine
  if line.isEmpty then return none
  IO.ofExcept (Json.parse line >>= fromJson?)

/-- Lean reads a textual option when it knows its type; the parser needs only the switches. -/
def Job.leanOptions (job : Job) : Options :=
  job.options.foldl (init := {}) fun options (name, value) =>
    if ["true", "false"].contains value then options.setBool name (value == "true") else options.set name value

/-- Lean lets two modules state the same theorem, and keeps one of the proofs. A module that imports
only one of them must be read in a process of its own. -/
def faithfulModules (library : Library) : Array Name := Id.run do
  let env := library.env
  let mut rivals : Std.HashSet (Nat × Nat) := {}
  for module in env.header.moduleData, index in [:env.header.moduleData.size] do
    for name in module.constNames do
      let first := (env.getModuleIdxFor? name).elim index (·.toNat)
      if first != index && library.role name == .declaration then rivals := rivals.insert (first, index)
  if rivals.isEmpty then return env.header.moduleNames
  let mut closures : Array Nat := #[]
  for module in env.header.moduleData do
    let imported := module.imports.filterMap (env.getModuleIdx? ·.module)
    closures := closures.push (imported.foldl (· ||| closures.getD ·.toNat 0) (1 <<< closures.size))
  return (env.header.moduleNames.zip closures).filterMap fun (name, closure) =>
    if rivals.all fun (a, b) => closure.testBit a == closure.testBit b then some name else none

def Project.answer (project : Project) (jobs : Array Job) (catalogue : Catalogue) : IO Catalogue := do
  let mut catalogue := catalogue
  let mut tasks ← jobs.toList.mapM fun job => IO.asTask (project.read job.name job.file job.leanOptions job.passages)
  repeat
    let task :: rest := tasks | break
    tasks := rest
    match ← IO.ofExcept (← IO.wait task) with
    | .error message => reply (Json.mkObj [("unparsed", message)])
    | .ok reading =>
      let (json, extended) ← reading.describe project catalogue
      catalogue := extended
      reply (Json.mkObj [("reading", json)])
  return catalogue

unsafe def serve (env : Environment) (mathlib : Array Name) : IO Unit := do
  let library := Library.ofEnvironment env
  -- Threads share what is persistent without counting references to it.
  let project : Project := {
    library with
    tables := ← Runtime.markPersistent (← Tables.load env)
    coercions := ← Runtime.markPersistent (Coercions.ofEnvironment env)
    builtinSymbols := ← Parser.builtinTokenTable.get
    rules := ← Runtime.markPersistent (Rules.ofEnvironment env)
    subsingletons := ``Decidable :: [`Fintype, `Unique].filter (mathlib.contains <| library.moduleOf ·) }
  reply (Json.mkObj [("loaded", toJson ((faithfulModules library).map (·.toString)))])
  let mut catalogue : Catalogue := {}
  repeat
    match ← receive Question with
    | none => break
    | some (.read jobs) => catalogue ← project.answer jobs catalogue
    | some (.plain module wanted) => reply (toJson (← project.plainForms module wanted))
    | some (.beneath roots known) =>
      reply (.arr (← project.beneath (roots.flatMap fun (module, names) => library.spelt module names) known))
    | some (.offered names) => reply (toJson (names.filter library.offers))

unsafe def run : IO Unit := do
  let some setup ← receive Setup | return
  -- Modules outside the toolchain are named file by file, so that no leftover can be found.
  searchPathRef.set [setup.sysroot / "lib" / "lean"]
  enableInitializersExecution
  setup.dynlibs.forM loadDynlib
  let arts := setup.artifacts.foldl (fun table (name, files) => table.insert name files) {}
  if let some job := setup.elaborate then
    let module := { name := job.name, package? := job.package, importArts := arts, plugins := setup.plugins.map fun (path : FilePath) => path }
    reply (toJson (← elaborate module job.file job.leanOptions job.quick job.stop))
  else
    let imports := setup.imports.map ({ module := · })
    let imported := importModules imports {} (plugins := setup.plugins.map fun (path : FilePath) => path) (leakEnv := true) (loadExts := true) (arts := arts)
    match ← imported.toBaseIO with
    | .ok env => serve env setup.mathlib
    | .error error => reply (Json.mkObj [("error", toString error)])

end Proofpress

unsafe def main : IO Unit := do
  Proofpress.run
  -- Freeing an environment takes time and serves nobody.
  IO.Process.exit 0
