import Lean

/-! What the syntax tree says of each command: its parts, its notation and the scope around it. -/

open Lean Parser

namespace Proofpress

/-- Byte offsets into a text whose line ends are LF. -/
abbrev Span := Nat × Nat

def spanOf? (stx : Syntax) : Option Span :=
  stx.getRange?.map fun range => (range.start.byteIdx, range.stop.byteIdx)

def Span.encloses (outer inner : Span) : Bool := outer.1 ≤ inner.1 && inner.2 ≤ outer.2

/-- The outermost nodes that satisfy a test, outside quotations. -/
partial def outermost (test : Syntax → Bool) (stx : Syntax) (found : Array Syntax := #[]) : Array Syntax :=
  if test stx then found.push stx
  else if stx.isQuot then found
  else stx.getArgs.foldl (fun found child => outermost test child found) found

partial def kindsIn (stx : Syntax) (skip : Syntax → Bool := fun _ => false) : Array Name :=
  (go {} stx).toArray
where go (kinds : NameSet) : Syntax → NameSet
  | stx@(.node _ kind children) => if skip stx then kinds else children.foldl go (kinds.insert kind)
  | _ => kinds

/-- One binder of a `variable` command. -/
structure SectionVariable where
  names : Array Name
  kinds : Array Name
  deriving ToJson, FromJson

structure Scope where
  «namespace» : Name := .anonymous
  /-- The commands in force, such as `open` and `variable`. -/
  commands : Array Span := #[]
  variables : Array SectionVariable := #[]
  deriving Inhabited, ToJson, FromJson

/-- The text of one declaration, or of a command that might have made some. -/
structure Passage where
  span : Span
  scope : Scope
  kind : Name
  /-- The keyword, if this is one of Lean's own declaration commands. -/
  keyword : Option String := none
  /-- Where its name stands, or its keyword if it has no name. -/
  nameAt : Nat := 0
  name : Option Name := none
  value : Option Span := none
  /-- The tactics after each `decreasing_by`. -/
  decreasing : Array Span := #[]
  /-- The start of the `mutual` block that holds it. -/
  block : Option Nat := none
  headerKinds : Array Name := #[]
  valueKinds : Array Name := #[]
  decreasingKinds : Array Name := #[]
  deriving Inhabited, ToJson, FromJson

def isLocalCommand (command : Syntax) : Bool :=
  !command.isOfKind ``Command.declaration && !command.isOfKind ``Command.mutual
    && !command.isOfKind ``Command.in && !(outermost (·.isOfKind ``Term.local) command).isEmpty

def Scope.note (scope : Scope) (command : Syntax) : Scope :=
  let variables := if command.isOfKind ``Command.variable then
    command[1].getArgs.map fun binder =>
      { names := binder[1].getArgs.filter (·.isIdent) |>.map (·.getId), kinds := kindsIn binder }
  else #[]
  { scope with commands := scope.commands ++ (spanOf? command).toArray, variables := scope.variables ++ variables }

def Scope.after (scope : Scope) (command : Syntax) : Scope :=
  let lasting := [``Command.open, ``Command.variable, ``Command.universe, ``Command.set_option,
    ``Command.include, ``Command.omit]
  if lasting.contains command.getKind || isLocalCommand command then scope.note command else scope

/-- How a command changes the stack of scopes. -/
inductive ScopeChange where
  /-- One new scope for each name, which is anonymous unless it is a namespace. -/
  | push (names : List Name)
  | pop (count : Nat)
  | stay

def scopeChange (command : Syntax) : ScopeChange :=
  let name := ((outermost (·.isIdent) command)[0]?.map (·.getId)).getD .anonymous
  if command.isOfKind ``Command.namespace then .push name.components
  else if command.isOfKind ``Command.section then .push (.replicate (max 1 name.getNumParts) .anonymous)
  else if command.isOfKind ``Command.end then .pop (max 1 name.getNumParts)
  else .stay

def isValue (stx : Syntax) : Bool :=
  [``Command.declValSimple, ``Command.declValEqns, ``Command.whereStructInst].contains stx.getKind

def isDecreasing (stx : Syntax) : Bool := stx.isOfKind ``Termination.decreasingBy

def keywordOf (declaration : Syntax) : String :=
  let words := ["abbrev", "def", "theorem", "opaque", "instance", "axiom", "example", "inductive",
    "coinductive", "structure", "class"]
  ((declaration.find? (words.contains ·.getAtomVal)).map (·.getAtomVal)).getD "def"

def passageOf (scope : Scope) (block : Option Nat) (wrappers : Array Name) (command : Syntax) : Option Passage := do
  let values := outermost isValue command
  let decreasing := outermost isDecreasing command
  let showsType := command.isOfKind ``Command.declaration || !(outermost (·.isOfKind ``Command.declSig) command).isEmpty
  let passage : Passage := {
    span := ← spanOf? command, scope, block, kind := command.getKind
    value := if values.size == 1 && showsType then spanOf? values[0]! else none
    decreasing := decreasing.filterMap (spanOf? ·[1])
    headerKinds := wrappers ++ kindsIn command isValue
    valueKinds := values.flatMap (kindsIn · isDecreasing)
    decreasingKinds := decreasing.flatMap (kindsIn ·) }
  unless command.isOfKind ``Command.declaration do return passage
  let selection := Elab.getDeclarationSelectionRef command[1]
  return { passage with
    keyword := keywordOf command[1]
    nameAt := (← spanOf? selection).1
    name := if selection.isIdent then some selection.getId else none }

partial def passagesIn (scope : Scope) (block : Option Nat) (wrappers : Array Name) (command : Syntax) :
    Array Passage :=
  if command.isOfKind ``Command.in then
    passagesIn scope block wrappers command[0] ++ passagesIn (scope.note command[0]) block wrappers command[2]
  else if command.isOfKind ``Command.mutual then
    let scope := command[1].getArgs.foldl Scope.after scope
    command[1].getArgs.flatMap (passagesIn scope ((spanOf? command).map (·.1)) wrappers)
  else if command.isOfKind ``Command.declaration then (passageOf scope block wrappers command).toArray
  else
    let isDeclaration (stx : Syntax) := stx.isOfKind ``Command.declaration
    let inner := wrappers ++ kindsIn command isDeclaration
    (passageOf scope block wrappers command).toArray
      ++ (outermost isDeclaration command).flatMap (passagesIn scope block inner)

/-- In the order of the text; a passage comes before those inside it. -/
def passagesOf (commands : Array Syntax) : Array Passage := Id.run do
  let mut scopes : List Scope := [{}]
  let mut passages := #[]
  for command in commands do
    let scope := scopes.headD {}
    match scopeChange command with
    | .push names =>
      for name in names do
        let outer := scopes.headD {}
        scopes := { outer with «namespace» := outer.namespace ++ name } :: scopes
    | .pop count => scopes := scopes.drop count
    | .stay =>
      passages := passages ++ passagesIn scope none #[] command
      scopes := scope.after command :: scopes.tail
  return passages

end Proofpress
