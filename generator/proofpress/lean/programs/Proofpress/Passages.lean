import Proofpress.Binders

/-! What the syntax tree says of each command: its parts, its notation and the scope around it. -/

open Lean Parser

namespace Proofpress

/-- One binder of a `variable` command. -/
structure SectionVariable where
  names : Array Name
  kinds : Array Name
  mentioned : Array Name
  deriving ToJson, FromJson

structure Scope where
  «namespace» : Name := .anonymous
  /-- The commands in force, such as `open` and `variable`. -/
  commands : Array Span := #[]
  variables : Array SectionVariable := #[]
  opened : Array Name := #[]
  /-- The names, as written, that a `local` attribute has made a macro or an elaborator. -/
  interpreters : Array Name := #[]
  /-- What the text has set `debug.skipKernelTC` to. -/
  skipsKernel : Option Bool := none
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
  /-- Those of its attributes and its proofs of termination, which decide nothing that it says. -/
  sideKinds : Array Name := #[]
  signature : Signature := {}
  members : Array Signature := #[]
  /-- The identifiers, but for those in a theorem's proof. -/
  names : Array Name := #[]
  /-- The components of those, and of each field after a dot. -/
  words : Array Name := #[]
  changesScope : Bool := false
  isLocal : Bool := false
  /-- Whether it names a way around the kernel, other than to close it. -/
  namesSwitch : Bool := false
  deriving Inhabited, ToJson, FromJson

def isLocalCommand (command : Syntax) : Bool :=
  !command.isOfKind ``Command.declaration && !command.isOfKind ``Command.mutual
    && !command.isOfKind ``Command.in && !(outermost (·.isOfKind ``Term.local) command).isEmpty

def isKernelSwitch (name : Name) : Bool := name.anyS fun word => word == "skipKernelTC" || word == "addDeclWithoutChecking"

partial def namesSwitch : Syntax → Bool
  | .ident _ _ name _ => isKernelSwitch name
  | .atom _ text => text.startsWith "`" && text.endsWith "skipKernelTC"
  | stx@(.node _ _ children) =>
    let closes := children.size > 3 && stx[0].getAtomVal == "set_option" && stx[3].getAtomVal == "false"
    children.any namesSwitch (start := if closes then 4 else 0)
  | .missing => false

/-- The namespaces whose names an `open` command brings into scope, as they are written. -/
def namespacesOpened (command : Syntax) : Array Name :=
  let opening := command[1]
  if !command.isOfKind ``Command.open then #[]
  else if opening.isOfKind ``Command.openSimple then opening[0].getArgs.map (·.getId)
  else if opening.isOfKind ``Command.openHiding then #[opening[0].getId]
  else #[]

def localInterpreters (command : Syntax) : Array Name :=
  let makesOne (stx : Syntax) := stx.isOfKind ``Term.attrInstance && stx[0][0][0].isOfKind ``Term.local
    && (stx[1].isOfKind ``Attr.macro || [`term_elab, `command_elab, `tactic, `doElem_elab].contains stx[1][0].getId)
  if command.isOfKind ``Command.attribute then
    if command[2].getArgs.any makesOne then command[4].getArgs.map (·.getId) else #[]
  else if command.isOfKind ``Command.declaration && !(outermost makesOne command[0]).isEmpty then
    #[command[1][1][0].getId]
  else #[]

/-- The namespaces in which a name is looked up here. -/
def Scope.spaces (scope : Scope) (declaration : Name) : List Name :=
  let enclosing (space : Name) := space.components.scanl (· ++ ·) .anonymous
  let opened := scope.opened.toList.flatMap fun space => (enclosing scope.namespace).map (· ++ space)
  (enclosing declaration.getPrefix ++ enclosing scope.namespace ++ opened).eraseDups

def Scope.note (scope : Scope) (command : Syntax) : Scope :=
  let variables := if command.isOfKind ``Command.variable then
    command[1].getArgs.map fun binder =>
      { names := (bindersOf binder).map (·.name) |>.filter (!·.isAnonymous), kinds := kindsIn binder,
        mentioned := (namesIn binder).map (·.getRoot) }
  else #[]
  let setsSwitch := command.isOfKind ``Command.set_option && command[1].getId.eraseMacroScopes == `debug.skipKernelTC
  { scope with
    commands := scope.commands ++ (spanOf? command).toArray, variables := scope.variables ++ variables
    opened := scope.opened ++ namespacesOpened command, interpreters := scope.interpreters ++ localInterpreters command
    skipsKernel := if setsSwitch then some (command[3].getAtomVal != "false") else scope.skipsKernel }

def changesScope (command : Syntax) : Bool :=
  [``Command.open, ``Command.variable, ``Command.universe, ``Command.set_option, ``Command.include,
    ``Command.omit].contains command.getKind

def Scope.after (scope : Scope) (command : Syntax) : Scope :=
  if changesScope command || isLocalCommand command then scope.note command
  else { scope with interpreters := scope.interpreters ++ localInterpreters command }

/-- How a command changes the stack of scopes. -/
inductive ScopeChange where
  /-- One new scope for each name, which is anonymous unless it is a namespace. -/
  | push (names : List Name)
  | pop (count : Nat)
  | stay

def scopeChange (command : Syntax) : ScopeChange :=
  let name (_ : Unit) := ((outermost (·.isIdent) command)[0]?.map (·.getId)).getD .anonymous
  if command.isOfKind ``Command.namespace then .push (name ()).components
  else if command.isOfKind ``Command.section then .push (.replicate (max 1 (name ()).getNumParts) .anonymous)
  else if command.isOfKind ``Command.end then .pop (max 1 (name ()).getNumParts)
  else .stay

def isValue (stx : Syntax) : Bool :=
  [``Command.declValSimple, ``Command.declValEqns, ``Command.whereStructInst].contains stx.getKind

def isDecreasing (stx : Syntax) : Bool := stx.isOfKind ``Termination.decreasingBy

def isAttributes (stx : Syntax) : Bool := stx.isOfKind ``Term.attributes

def keywordOf (declaration : Syntax) : String :=
  let words := ["abbrev", "def", "theorem", "opaque", "instance", "axiom", "example", "inductive",
    "coinductive", "structure", "class"]
  ((declaration.find? (words.contains ·.getAtomVal)).map (·.getAtomVal)).getD "def"

def passageOf (scope : Scope) (block : Option Nat) (wrappers : Array Name) (command : Syntax) : Option Passage := do
  let values := outermost isValue command
  let decreasing := outermost isDecreasing command
  let showsType := command.isOfKind ``Command.declaration || !(outermost (·.isOfKind ``Command.declSig) command).isEmpty
  let isProof := command[1].isOfKind ``Command.theorem || command[1][0].getAtomVal == "lemma"
  let passage : Passage := {
    span := ← spanOf? command, scope, block, kind := command.getKind
    value := if values.size == 1 && showsType then spanOf? values[0]! else none
    decreasing := decreasing.filterMap (spanOf? ·[1])
    headerKinds := wrappers ++ kindsIn command fun stx => isValue stx || isAttributes stx
    valueKinds := values.flatMap (kindsIn · isDecreasing)
    sideKinds := (decreasing ++ outermost isAttributes command[0]).flatMap (kindsIn ·)
    signature := ((outermost (fun stx => isSignature stx || isValue stx) command).find? isSignature).elim {} signatureOf
    members := if values.isEmpty then memberSignatures command else #[]
    names := namesIn command fun stx => stx.isOfKind ``Command.declModifiers || isProof && isValue stx
    words := (outermost (fun stx => stx.isIdent || isProof && isValue stx) command).flatMap (·.getId.components.toArray)
    changesScope := changesScope command, isLocal := isLocalCommand command
    namesSwitch := !changesScope command && namesSwitch command }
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

/-- The commands so far. -/
structure Outline where
  scopes : List Scope := [{}]
  /-- In the order of the text; a passage comes before those inside it. -/
  passages : Array Passage := #[]

def Outline.add (outline : Outline) (command : Syntax) : Outline :=
  let ⟨scopes, passages⟩ := outline
  let scope := scopes.headD {}
  match scopeChange command with
  | .push names =>
    let enter (scopes : List Scope) (name : Name) :=
      let outer := scopes.headD {}
      { outer with «namespace» := outer.namespace ++ name } :: scopes
    ⟨names.foldl enter scopes, passages⟩
  | .pop count => ⟨scopes.drop count, passages⟩
  | .stay => ⟨scope.after command :: scopes.tail, passages ++ passagesIn scope none #[] command⟩

end Proofpress
