import Lake
import Lake.Load.Workspace

/-!
Asks Lake which modules a project has, where their files are, and whether they are up to date.

    workspace REQUEST_FILE REPLY_FILE
-/

open Lean Lake System

namespace Proofpress.Workspace

structure Request where
  /-- Absent when the roots lie in the toolchain and there is no Lake project. -/
  directory : Option FilePath
  sysroot : FilePath
  roots : Array String
  deriving FromJson

structure Source where
  name : String
  file : FilePath
  /-- Absent for a module of the toolchain. -/
  package : Option String := none
  imports : Array String := #[]
  options : Array (String × String) := #[]
  /-- Their layout differs between releases, so they are only passed on. -/
  artifacts : Option ImportArtifacts := none
  ilean : Option FilePath := none
  dynlibs : Array FilePath := #[]
  plugins : Array FilePath := #[]
  /-- Lake's hashes of the compiled files. -/
  hash : String := ""
  /-- One of `fresh`, `changed`, `unbuilt`, `outdated` and `missing`. -/
  state : String := "fresh"
  deriving ToJson

structure Reply where
  version : String := Lean.versionString
  githash : String := Lean.githash
  /-- Names and folders; the root package is first. -/
  packages : Array (String × FilePath) := #[]
  roots : Array String
  /-- What stands in for default targets, where the lakefile has none. -/
  targets : Array String := #[]
  modules : Array Source
  deriving ToJson

def standInTargets (package : Package) : Array Name :=
  if package.defaultTargets.any fun name => (package.findLeanLib? name).isSome || (package.findLeanExe? name).isSome then #[]
  else if package.leanLibs.isEmpty then package.leanExes.map (·.name) else package.leanLibs.map (·.name)

def defaultRoots (package : Package) : IO (Array Name) := do
  let targets := package.defaultTargets ++ standInTargets package
  let (libraries, programs) := (targets.filterMap package.findLeanLib?, targets.filterMap package.findLeanExe?)
  return ((← libraries.flatMapM (·.getModuleArray)) ++ programs.map (·.root)).map (·.name)

def optionsOf (module : Lake.Module) : Array (String × String) :=
  let configured := module.leanOptions.values.toArray.map fun (name, value) =>
    (name.toString, match value with | .ofString text => text | _ => value.asCliFlagValue)
  let flags := (" ".intercalate (module.weakLeanArgs ++ module.leanArgs).toList).replace "-D " "-D"
  configured ++ (flags.splitOn " ").toArray.filterMap fun flag =>
    match flag.splitOn "=" with
    | [name, value] => if name.startsWith "-D" then some ((name.drop 2).toString, value) else none
    | _ => none

/-- The modules that the roots import. The toolchain's are followed only if a root lies in it. -/
def discover (find : Name → Option Lake.Module) (sysroot : FilePath) (roots : Array Name) :
    IO (Array Source) := do
  let intoToolchain := roots.any (find · |>.isNone)
  let mut seen : NameSet := {}
  let mut pending := roots.toList
  let mut sources := #[]
  repeat
    let name :: rest := pending | break
    pending := rest
    if seen.contains name then continue
    seen := seen.insert name
    let mut source : Source := { name := name.toString, file := "" }
    if let some module := find name then
      source := { source with
        file := module.leanFile, package := module.pkg.prettyName, options := optionsOf module }
    else
      let folder := if name.getRoot == `Lake then "src/lean/lake" else "src/lean"
      source := { source with file := modToFilePath (sysroot / folder) name "lean" }
      let compiled ← (modToFilePath (sysroot / "lib" / "lean") name "olean").pathExists
      if compiled && !intoToolchain then continue
    if ← source.file.pathExists then
      -- A header that does not parse has changed since it was compiled, which Lake reports.
      let header ← (parseImports' (← IO.FS.readFile source.file) name.toString).toBaseIO
      let imports := (header.toOption.map (·.imports.map (·.module))).getD #[]
      pending := imports.toList ++ pending
      sources := sources.push { source with imports := imports.map (·.toString) }
    else
      sources := sources.push { source with state := "missing" }
  return sources

/-- Why Lake wants to compile a module again. Its trace holds the hash of the text it last saw. -/
def staleness (module : Lake.Module) : IO String := do
  unless ← module.traceFile.pathExists do return "unbuilt"
  let trace ← IO.FS.readFile module.traceFile
  let text ← computeTextFileHash module.leanFile
  let listsInputs := (trace.splitOn "\"inputs\"").length > 1
  return if listsInputs && (trace.splitOn text.hex).length == 1 then "changed" else "outdated"

def withCompiledFiles (module : Lake.Module) (native : Bool) (source : Source) : FetchM Source := do
  let some built ← (← module.leanArts.fetch).wait? | return { source with state := ← staleness module }
  let data := #[some built.olean, built.oleanServer?, built.oleanPrivate?].filterMap id
  let exported ← (← module.exportInfo.fetch).wait?
  let setup ← if native then (← module.setup.fetch).wait? else pure none
  -- Lake does not compile again when a weak argument is dropped, but its log keeps the command.
  let skipped := (← IO.FS.readFile module.traceFile |>.toBaseIO).toOption.any (·.contains "debug.skipKernelTC=true")
  return { source with
    options := source.options ++ if skipped then #[("debug.skipKernelTC", "true")] else #[]
    artifacts := exported.map (·.allArts)
    ilean := built.ilean.path
    dynlibs := (setup.map (·.dynlibs)).getD #[]
    plugins := (setup.map (·.plugins.map fun plugin => by first | exact plugin.path | exact plugin)).getD #[]
    hash := " ".intercalate ((data.push built.ilean).map (·.hash.hex)).toList }

def loadProject (directory sysroot : FilePath) : IO Lake.Workspace := do
  let lean ← LeanInstall.get sysroot (collocated := true)
  let lakeEnv ← (Env.compute (.ofLean lean) lean none (noCache := true)).toIO .userError
  let some workspace ← (loadWorkspace { lakeEnv, wsDir := directory }).toBaseIO
    | throw (.userError "Lake could not load the project")
  return workspace

def run (request : Request) (reply : Reply → IO Unit) : IO Unit := do
  let asked := request.roots.map (·.toName)
  let some directory := request.directory
    | reply { roots := request.roots, modules := ← discover (fun _ => none) request.sysroot asked }
  let workspace ← loadProject directory request.sysroot
  let roots ← if asked.isEmpty then defaultRoots workspace.root else pure asked
  let find := workspace.findTargetModule?
  let sources ← discover find request.sysroot roots
  let native := workspace.packages.any (·.leanLibs.any fun library =>
    (by first | exact library.precompileLibrary || library.precompileImports | exact false : Bool) ||
    library.precompileModules || !library.dynlibs.isEmpty || !library.plugins.isEmpty)
  -- The reply is written inside the build, since Lake exits when something is out of date.
  workspace.runBuild (cfg := { noBuild := true, verbosity := .quiet }) do
    let modules ← sources.mapM fun source => do
      match find source.name.toName, source.state with
      | some module, "fresh" => withCompiledFiles module native source
      | _, _ => pure source
    let packages := workspace.packages.map fun package => (package.prettyName, package.dir)
    reply { packages, roots := roots.map (·.toString), targets := (standInTargets workspace.root).map (·.toString), modules }
    return Job.nil

end Proofpress.Workspace

def main (arguments : List String) : IO Unit := do
  let [requestFile, replyFile] := arguments | throw (.userError "expected two files")
  let request ← IO.ofExcept (Json.parse (← IO.FS.readFile requestFile) >>= fromJson?)
  Proofpress.Workspace.run request fun reply => IO.FS.writeFile replyFile (toJson reply).compress
