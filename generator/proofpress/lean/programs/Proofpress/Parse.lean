import Proofpress.Passages
import Proofpress.Roles
import Proofpress.Visibility

/-!
Parses a compiled module's text without elaborating it. The module's own syntax comes into force
where the text declares it, and scopes open and close as they did when it was compiled.
-/

open Lean Parser

namespace Proofpress

structure ParserScope where
  «namespace» : Name := .anonymous
  opened : List Name := []
  options : Options := {}
  deriving Inhabited

/-- Every namespace that `open name` could mean. Lean takes only the innermost, but that one may
have been declared later. Too much notation at worst fails the parse, which is noticed. -/
def ParserScope.meanings (scope : ParserScope) (env : Environment) (name : Name) : List Name :=
  let enclosing := scope.namespace.components.scanl (· ++ ·) .anonymous
  ((enclosing ++ scope.opened).map (· ++ name.replacePrefix `_root_ .anonymous)).filter env.isNamespace

def ParserScope.after (scope : ParserScope) (env : Environment) (command : Syntax) : ParserScope × Environment :=
  if command.isOfKind ``Command.open then
    let names := if command[1].isOfKind ``Command.openScoped then command[1][1].getArgs.map (·.getId)
      else namespacesOpened command
    names.foldl (init := (scope, env)) fun (scope, env) name =>
      let spaces := scope.meanings env name
      ({ scope with opened := (spaces ++ scope.opened).eraseDups }, spaces.foldl parserExtension.activateScoped env)
  else if command.isOfKind ``Command.set_option && ["true", "false"].contains command[3].getAtomVal then
    ({ scope with options := scope.options.setBool command[1].getId (command[3].getAtomVal == "true") }, env)
  else (scope, env)

def ParserScope.context (scope : ParserScope) (env : Environment) : ParserModuleContext :=
  { env, options := scope.options, currNamespace := scope.namespace, openDecls := scope.opened.map (.simple · []) }

/-- A module's parser entries with the offset that declares each. Tokens precede their parser. -/
def timeline (entries : Array (ScopedEnvExtension.Entry ParserExtension.Entry)) (offsetOf : Name → Nat) :
    List (Nat × ScopedEnvExtension.Entry ParserExtension.Entry) :=
  entries.foldr (init := []) fun entry later =>
    let offset := match entry with
      | .global inner | .scoped _ inner => match inner with
        | .parser _ name .. | .category _ name _ => offsetOf name
        | _ => (later.head?.map (·.1)).getD 0
    (offset, entry) :: later

def addParserEntry (env : Environment) : ScopedEnvExtension.Entry ParserExtension.Entry → Environment
  | .global entry => parserExtension.addEntry env entry
  | .scoped space entry => parserExtension.addScopedEntry env space entry

/-- `local` syntax leaves a constant but no entry, so its category is read from the command. -/
def addLocalSyntax (env : Environment) (command : Syntax) (description : Name) : IO Environment := do
  let last := command.getArgs.back?.getD .missing
  let category := if command.isOfKind ``Command.syntax then last.getId
    else if command.isOfKind ``Command.macro || command.isOfKind ``Command.elab then last[1].getId
    else `term
  let categories := (parserExtension.getState env).categories
  unless categories.contains category do return env
  let (leading, parser) ← mkParserOfConstant categories description { env, opts := {} }
  let entries := (parser.info.collectTokens []).map .token ++ [.parser category description leading parser 1000]
  return entries.foldl parserExtension.addLocalEntry env

/-- The passages of a text, or the first error. `env` sees only what the module imports. -/
def parseModule (env : Environment) (input : InputContext) (options : Options) (module : Placement)
    (entries : Array (ScopedEnvExtension.Entry ParserExtension.Entry)) : IO (Except String (Array Passage)) := do
  let offsetOf (name : Name) := module.byName[name]?.elim 0 fun placed =>
    (input.fileMap.ofPosition placed.ranges.range.pos).byteIdx
  let mut pending := timeline entries offsetOf
  let mut (_, position, _) ← parseHeader input
  let mut env := env
  let mut scopes : List ParserScope := [{ options }]
  let mut outline : Outline := {}
  repeat
    let scope := scopes.headD {}
    let mut parsed := parseCommand input (scope.context env) position {}
    if parsed.1.isOfKind ``Command.in && parsed.1[0].isOfKind ``Command.open then
      let (inner, opened) := scope.after env parsed.1[0]
      parsed := parseCommand input (inner.context opened) position {}
    let (command, next, messages) := parsed
    if let some message := messages.toList.head? then return .error (← message.toString)
    if isTerminalCommand command then break
    position := next
    outline := outline.add command
    let span := (spanOf? command).getD (0, 0)
    env := (pending.takeWhile (·.1 < span.2)).foldl (addParserEntry · ·.2) env
    pending := pending.dropWhile (·.1 < span.2)
    match scopeChange command with
    | .push names =>
      for name in names do
        let outer := scopes.headD {}
        scopes := { outer with «namespace» := outer.namespace ++ name } :: scopes
        env := parserExtension.activateScoped (parserExtension.pushScope env) (outer.namespace ++ name)
    | .pop count =>
      scopes := scopes.drop count
      env := count.repeat parserExtension.popScope env
    | .stay =>
      let (inner, opened) := scope.after env command
      scopes := inner :: scopes.tail
      env := opened
      let mut last := command
      while last.isOfKind ``Command.in do last := last[2]
      if isLocalCommand last then
        for placed in module.placed do
          let offset := offsetOf placed.info.name
          if isSyntaxDescription placed.info && span.encloses (offset, offset + 1) then
            env ← addLocalSyntax env last placed.info.name
  return .ok outline.passages

end Proofpress
