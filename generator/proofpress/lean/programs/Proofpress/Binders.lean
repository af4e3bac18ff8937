import Proofpress.Trees

/-!
The binders that a declaration has but does not write. Lean puts them first: its section variables,
then the names that it bound automatically.
-/

open Lean Parser

namespace Proofpress

structure Binder where
  /-- Anonymous for `_`, and for an instance with no name. -/
  name : Name
  isInstance : Bool := false
  deriving ToJson, FromJson

def bindersOf (binder : Syntax) : Array Binder :=
  if binder.isOfKind ``Term.instBinder then #[{ name := binder[1][0].getId, isInstance := true }]
  else if binder.isIdent || binder.isOfKind ``Term.hole then #[{ name := binder.getId }]
  else binder[1].getArgs.map ({ name := ·.getId })

/-- The binders that a type opens with. -/
partial def bindersOpening (type : Syntax) : Array Binder :=
  if type.isOfKind ``Term.forall then type[1].getArgs.flatMap bindersOf ++ bindersOpening type.getArgs.back!
  else if type.isOfKind ``Term.depArrow then bindersOf type[0] ++ bindersOpening type.getArgs.back!
  else if type.isOfKind ``Term.paren then bindersOpening type[1]
  else #[]

/-- Of a declaration, or of one of its constructors or fields. -/
structure Signature where
  member : Name := .anonymous
  written : Array Binder := #[]
  mentioned : Array Name := #[]
  deriving Inhabited, ToJson, FromJson

def isSignature (stx : Syntax) : Bool := stx.isOfKind ``Command.declSig || stx.isOfKind ``Command.optDeclSig

def signatureOf (stx : Syntax) : Signature :=
  let type := if stx.isOfKind ``Command.declSig then stx[1][1] else stx[1][0][1]
  { written := stx[0].getArgs.flatMap bindersOf ++ bindersOpening type, mentioned := (namesIn stx).map (·.getRoot) }

def memberSignatures (command : Syntax) : Array Signature :=
  let kinds := [``Command.ctor, ``Command.structSimpleBinder, ``Command.structExplicitBinder,
    ``Command.structImplicitBinder, ``Command.structInstBinder]
  (outermost (kinds.contains ·.getKind) command).flatMap fun member =>
    let parts := member.getArgs.flatMap fun part => if part.isOfKind nullKind then part.getArgs else #[part]
    (parts.filter isSignature).flatMap fun signature =>
      (parts.filter (·.isIdent)).map fun name => { signatureOf signature with member := name.getId }

def leadingBinders : Expr → List (Name × BinderInfo)
  | .forallE name _ body info => (name, info) :: leadingBinders body
  | _ => []

def Signature.unwritten (signature : Signature) (type : Expr) (sectionNames : Array Name) : List (Name × BinderInfo) :=
  let binders := leadingBinders type
  let possible := binders.takeWhile fun (name, info) => !info.isExplicit || sectionNames.contains name
  let writtenFrom (count : Nat) := count + signature.written.size ≤ binders.length
    && (signature.written.toList.zip (binders.drop count)).all fun (written, name, info) =>
      written.isInstance == info.isInstImplicit && (written.name.isAnonymous || written.name == name)
  -- The last place that fits, since instances have no names to tell them apart.
  possible.take (((List.range (possible.length + 1)).reverse.find? writtenFrom).getD possible.length)

/-- `bound` are the names that are bound around it, and `mentioned` those that occur there. -/
def Signature.autoBound (signature : Signature) (type : Expr) (bound mentioned : Array Name) : Array Name :=
  (signature.unwritten type bound).toArray.filterMap fun (name, _) =>
    if !bound.contains name && (signature.mentioned.contains name || mentioned.contains name) then name else none

def fieldType? (field : Name) : Expr → Option Expr
  | .forallE name type rest _ => fieldType? field rest <|> if name == field then some type else none
  | _ => none

def autoBoundInMembers (env : Environment) (type : InductiveVal) (members : Array Signature) (bound : Array Name) :
    Array Name :=
  let constructors := type.ctors.filterMap env.find?
  members.flatMap fun signature =>
    let memberType := if isStructure env type.name then constructors.findSome? (fieldType? signature.member ·.type)
      else constructors.find? (signature.member.isSuffixOf ·.name) |>.map (·.type)
    memberType.elim #[] (signature.autoBound · bound #[])

end Proofpress
